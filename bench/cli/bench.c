#include "cli/benchmark_flags.h"
#include "cli/commands.h"
#include "measure/gbench.h"
#include "measure/suite.h"
#include "report/exit.h"
#include "report/json.h"
#include "report/tables.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SUITE_AGENTS "1M"
#define TRIAL_AGENTS "100"

// Those named; else every built-in one, or with a map the one that takes it. NULL past the last.
static const char *workload_name(const Options *options, size_t index) {
    if (options->operands.count > 0) {
        return index < (size_t)options->operands.count ? options->operands.items[index] : NULL;
    }
    if (options->value[FLAG_MAP]) {
        return index == 0 ? throng_builtin_for_map(options->value[FLAG_MAP]) : NULL;
    }
    if (options->value[FLAG_SCEN]) {
        return index == 0 ? "streets" : NULL;
    }
    return throng_builtin_name(index);
}

// So that a fault in a late workload is not found only after the others have been timed.
static void try_building(Host *host, const Options *options, const char *name) {
    ThrongScenario *scenario = options_open_scenario(options, name, NULL);
    ThrongError error;
    require(throng_scenario_info(scenario).sized_by_file ||
                throng_scenario_set(scenario, "scenario.agents", TRIAL_AGENTS, &error),
            EXIT_FAULT, &error);
    throng_world_destroy(host_build(host, scenario, 1, false));
    throng_scenario_close(scenario);
}

static json_t *suite_json(const Machine *machine, const SuiteResults *done) {
    json_t *document = report_document(machine), *list = json_array();
    for (const Result *result = done->results; result < done->results + done->count; result++) {
        json_t *object = json_object();
        report_add_result(object, result);
        json_object_set_new(object, "samples", report_samples(&result->agents_per_ms));
        report_add_figure(object, "spread", samples_spread(&result->agents_per_ms),
                          "it needs two timed repetitions");
        report_add_figure(object, "speedup", result->speedup, "no run at one thread was timed");
        json_array_append_new(list, object);
    }
    json_object_set_new(document, "results", list);
    return document;
}

static int judge(const SuiteResults *done) {
    int status = EXIT_DONE;
    for (const Result *result = done->results; result < done->results + done->count; result++) {
        status = result_report_mismatch(result) ? EXIT_FAULT : status;
        const ThrongFigure *first = &result->quality[0];
        if (result->phase == WHOLE_STEP && first->value < result->scenario.quality_floor) {
            note("warning: %s has %s %.3f, under its floor of %g: its speed is not earned",
                 result->scenario.name, first->name, first->value, result->scenario.quality_floor);
        }
    }
    return status;
}

static int bench(const Options *options) {
    size_t count = 0;
    while (workload_name(options, count)) {
        count++;
    }
    ThrongScenario **scenarios = allocate_or_fail(count, sizeof(ThrongScenario *));
    for (size_t i = 0; i < count; i++) {
        scenarios[i] = options_open_scenario(options, workload_name(options, i), SUITE_AGENTS);
    }
    const Output *json = output_open("--json", options->value[FLAG_JSON]);
    const bool library_prints = benchmark_flags_apply(&options->benchmark_flags);
    if (library_prints && outputs_use_stdout()) {
        fail(EXIT_BAD_INPUT, "--benchmark_format prints to standard output, which another flag has "
                             "taken; name a file there");
    }
    gbench_add_context("throng_version", THRONG_VERSION);
    gbench_add_context("throng_timing",
                       "manual, so a debug build of Google Benchmark does not touch it");

    Host host;
    host_open(&host, options->isa, options->value[FLAG_CHECKSUMS]);
    for (size_t i = 1; i < count; i++) {
        try_building(&host, options, workload_name(options, i));
    }
    for (int i = 0; i < options->settings.count; i++) {
        if (strncasecmp(options->settings.items[i], "scenario.steps=", strlen("scenario.steps=")) ==
            0) {
            note("note: a scenario's steps are those of 'throng run'; set the timed ones with "
                 "--steps");
        }
    }
    const SuitePlan plan = {
        .scenarios = scenarios,
        .scenario_count = count,
        .timed_steps = options_count(options, FLAG_STEPS, 0, INT64_MAX, SUITE_TIMED_STEPS),
        .threads = options->threads ? options->threads : host.machine.default_threads,
        .phases = options->value[FLAG_PHASES] != NULL,
        .quiet = !library_prints};
    SuiteResults done = suite_run(&host, &plan);
    if (json) {
        report_write(suite_json(&host.machine, &done), json);
    }
    if (done.count > 0 && !library_prints && !outputs_use_stdout()) {
        print_machine_line(&host.machine);
        print_suite(done.results, done.count);
        (void)fflush(stdout);
    }
    int status = judge(&done);

    suite_results_release(&done);
    host_close(&host);
    for (size_t i = 0; i < count; i++) {
        throng_scenario_close(scenarios[i]);
    }
    free(scenarios);
    return status;
}

const Command bench_command = {
    .name = "throng bench",
    .operands = "[SCENARIO...]",
    .summary = "Time and verify the standard suite, at one thread and at all cores",
    .most_operands = INT_MAX,
    .flags = WORLD_FLAGS | MAP_FLAGS | FLAG_BIT(FLAG_PHASES) | FLAG_BIT(FLAG_CHECKSUMS) |
             FLAG_BIT(FLAG_BENCHMARK),
    .run = bench,
};
