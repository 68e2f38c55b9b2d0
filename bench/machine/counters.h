// One thread's performance counters, through perf_event_open. They count user space alone.
#ifndef THRONG_MACHINE_COUNTERS_H
#define THRONG_MACHINE_COUNTERS_H

#include <stdint.h>

typedef enum Counter {
    COUNTER_CYCLES,
    COUNTER_INSTRUCTIONS,
    COUNTER_CACHE_MISSES,
    COUNTER_BRANCH_MISSES,
    COUNTER_TASK_CLOCK, // the kernel's own, which virtual machines have too
    COUNTER_COUNT,
} Counter;

const char *counter_name(Counter counter);

// As the kernel gives a group, with the values in the order of opening.
typedef struct CounterReading {
    uint64_t count, enabled, running;
    uint64_t values[COUNTER_COUNT];
} CounterReading;

typedef struct Counters {
    int leader, descriptors[COUNTER_COUNT]; // -1 where refused
    int refusals[COUNTER_COUNT];            // an errno, or 0
} Counters;

// For the calling thread.
Counters counters_open(void);
void counters_close(Counters *counters);

// By Counter, and 0 for one that was refused.
CounterReading counters_read(const Counters *counters);

// Adds what passed between two readings to `sum`.
void counters_add(CounterReading *sum, const CounterReading *before, const CounterReading *after);

// Scaled up where the kernel let the counter run only part of the time; NaN where it never did.
double counters_value(const CounterReading *sum, Counter counter);

// In words. It lasts until the next call.
const char *counters_refusal(int error_number);

#endif
