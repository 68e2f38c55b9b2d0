#include "machine/counters.h"

#include "machine/kernel_files.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
    const char *name;
    uint32_t type;
    uint64_t config;
} EVENTS[COUNTER_COUNT] = {
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"task_clock_ns", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
};

const char *counter_name(Counter counter) {
    return EVENTS[counter].name;
}

Counters counters_open(void) {
    Counters counters = {.leader = -1};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        struct perf_event_attr event = {.size = sizeof event,
                                        .type = EVENTS[counter].type,
                                        .config = EVENTS[counter].config,
                                        .exclude_kernel = 1,
                                        .exclude_hv = 1,
                                        .read_format = PERF_FORMAT_GROUP |
                                                       PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                       PERF_FORMAT_TOTAL_TIME_RUNNING};
        const int descriptor =
            (int)syscall(SYS_perf_event_open, &event, 0, -1, counters.leader, PERF_FLAG_FD_CLOEXEC);
        counters.descriptors[counter] = descriptor;
        counters.refusals[counter] = descriptor < 0 ? errno : 0;
        counters.leader = counters.leader < 0 ? descriptor : counters.leader;
    }
    return counters;
}

void counters_close(Counters *counters) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        if (counters->descriptors[counter] >= 0) {
            (void)close(counters->descriptors[counter]);
        }
    }
}

CounterReading counters_read(const Counters *counters) {
    CounterReading packed = {0};
    if (counters->leader < 0 || read(counters->leader, &packed, sizeof packed) <= 0) {
        return (CounterReading){0};
    }
    CounterReading reading = {COUNTER_COUNT, packed.enabled, packed.running};
    const uint64_t *next = packed.values;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        reading.values[counter] = counters->refusals[counter] ? 0 : *next++;
    }
    return reading;
}

void counters_add(CounterReading *sum, const CounterReading *before, const CounterReading *after) {
    sum->enabled += after->enabled - before->enabled;
    sum->running += after->running - before->running;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        sum->values[counter] += after->values[counter] - before->values[counter];
    }
}

double counters_value(const CounterReading *sum, Counter counter) {
    return sum->running ? (double)sum->values[counter] * (double)sum->enabled / (double)sum->running
                        : NAN;
}

const char *counters_refusal(int error_number) {
    static char text[160];
    if (error_number == ENOENT || error_number == EOPNOTSUPP || error_number == ENODEV) {
        return "this machine has no such counter, as is usual in a virtual one";
    }
    if (error_number == EACCES || error_number == EPERM) {
        (void)snprintf(
            text, sizeof text,
            "the kernel forbids it: perf_event_paranoid is %.0f and may be at most 2, and "
            "a container must allow perf_event_open",
            kernel_number("", "proc/sys/kernel/perf_event_paranoid", "", 0));
    } else {
        (void)snprintf(text, sizeof text, "perf_event_open failed: %s", strerror(error_number));
    }
    return text;
}
