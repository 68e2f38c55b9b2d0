#include "report/json.h"

#include "machine/allocator.h"
#include "report/exit.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_STEPS "no step was timed"

enum {
    FORMAT_VERSION = 1,
    DIGITS = 9,
};

json_t *report_text(const char *text) {
    json_t *string = json_string(text);
    if (string) {
        return string;
    }
    // A file's name need not be UTF-8.
    size_t length = strlen(text);
    char *ascii = allocate_or_fail(length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        ascii[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
    }
    string = json_string(ascii);
    free(ascii);
    return string;
}

static void add_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void add_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, report_text(text));
}

static void add_reason(json_t *object, const char *key, const char *reason) {
    char name[80];
    (void)snprintf(name, sizeof name, "%s_reason", key);
    add_text(object, name, reason);
}

static json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void report_add_figure(json_t *object, const char *key, double value, const char *reason) {
    json_object_set_new(object, key, real_or_null(value));
    if (!isfinite(value)) {
        add_reason(object, key, reason);
    }
}

void report_add_quality(json_t *object, const char *key, const ThrongFigure *figures,
                        size_t count) {
    json_t *quality = json_object();
    json_object_set_new(object, key, quality);
    for (const ThrongFigure *figure = figures; figure < figures + count; figure++) {
        if (figure->kind == THRONG_FIGURE_COUNT) {
            add_count(quality, figure->name, (uint64_t)figure->value);
        } else {
            json_object_set_new(quality, figure->name, real_or_null(figure->value));
        }
        if (isnan(figure->value)) {
            add_reason(object, key,
                       "a figure is null where the timed steps held nothing to average");
        }
    }
}

json_t *report_samples(const Samples *samples) {
    json_t *array = json_array();
    for (size_t i = 0; i < samples->count; i++) {
        json_array_append_new(array, real_or_null(samples->values[i]));
    }
    return array;
}

static json_t *machine_json(const Machine *machine) {
    json_t *object = json_object();
    add_text(object, "cpu", machine->cpu);
    add_text(object, "architecture", machine->architecture);
    add_text(object, "kernel", machine->kernel);
    add_count(object, "packages", (uint64_t)machine->packages);
    add_count(object, "numa_nodes", (uint64_t)machine->numa_nodes);
    add_count(object, "cores", (uint64_t)machine->cores);
    add_count(object, "cpus", (uint64_t)machine->cpus);
    static const char *const caches[MACHINE_CACHE_LEVELS] = {"l1_bytes", "l2_bytes", "l3_bytes"};
    for (int level = 0; level < MACHINE_CACHE_LEVELS; level++) {
        if (machine->cache_bytes[level]) {
            add_count(object, caches[level], machine->cache_bytes[level]);
        } else {
            report_add_figure(object, caches[level], NAN, "hwloc reports no such cache");
        }
    }
    add_count(object, "memory_bytes", machine->memory_bytes);
    report_add_figure(object, "cpu_quota", machine->cpu_quota, "none is set");
    add_count(object, "default_threads", (uint64_t)machine->default_threads);
    return object;
}

json_t *report_document(const Machine *machine) {
    return json_pack("{si so s{ss ss ss si ss}}", "format", FORMAT_VERSION, "machine",
                     machine_json(machine), "build", "version", THRONG_VERSION, "type",
                     THRONG_BUILD_TYPE, "compiler", THRONG_COMPILER, "openmp", _OPENMP, "allocator",
                     allocator_name());
}

void report_add_result(json_t *object, const Result *result) {
    add_text(object, "scenario", result->scenario.name);
    add_count(object, "workload_version", result->scenario.version);
    if (result->phase != WHOLE_STEP) {
        add_text(object, "phase", throng_phase_name(result->phase));
    }
    add_count(object, "agents", result->agents);
    add_count(object, "seed", result->scenario.seed);
    add_count(object, "settle_steps", result->settle_steps);
    add_count(object, "steps", result->steps);
    add_count(object, "threads", (uint64_t)result->threads);
    add_text(object, "pinning", pinning_name(result->pinning));
    add_text(object, "isa", throng_isa_name(result->isa));
    report_add_figure(object, "agents_per_ms", samples_median(&result->agents_per_ms), NO_STEPS);

    if (result_has_phase(result, THRONG_PHASE_RAYS)) {
        report_add_figure(object, "rays_per_ms", result_rays_per_ms(result), NO_STEPS);
    }

    char checksum[17];
    (void)snprintf(checksum, sizeof checksum, "%016" PRIx64, result->checksum);
    add_text(object, "checksum", checksum);
    add_text(object, "verification", verification_name(result->verification));

    const double to_mean_ms = 1e3 / (double)result->repetitions;
    json_object_set_new(object, "milliseconds", json_real(result->seconds * to_mean_ms));
    json_t *phases = json_object();
    for (int phase = 0; phase < THRONG_PHASE_COUNT; phase++) {
        if (result_has_phase(result, phase)) {
            json_object_set_new(phases, throng_phase_name((ThrongPhase)phase),
                                json_real(result->phase_seconds[phase] * to_mean_ms));
        }
    }
    json_object_set_new(object, "phases", phases);
    report_add_quality(object, "quality", result->quality, result->quality_count);
}

void report_write(json_t *document, const Output *output) {
    int failed = json_dumpf(document, output->stream, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    (void)fputc('\n', output->stream);
    output_check(output);
    if (failed) {
        fail(EXIT_FAULT, "%s %s: out of memory", output->flag, output->path);
    }
    json_decref(document);
}
