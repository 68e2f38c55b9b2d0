#include "measure/suite.h"

#include "measure/gbench.h"
#include "report/exit.h"
#include "report/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Suite Suite;

typedef struct Case {
    Suite *suite;
    size_t workload;
    int threads;
    Result result;
} Case;

struct Suite {
    Host *host;
    const SuitePlan *plan;
    Case *cases;
    size_t case_count;
    bool *noted; // by workload

    // One workload is in memory at a time.
    size_t workload;
    ThrongSnapshot *settled;
    ThrongWorld *world;
    Pinning pinning;
};

// A world of its own for each thread count, so that its pages lie where its threads are.
static void use_world(Suite *suite, size_t workload, int threads) {
    if (suite->world && throng_world_def(suite->world)->threads == threads) {
        return;
    }
    throng_world_destroy(suite->world);
    suite->pinning = machine_pin(&suite->host->machine, threads);
    suite->world =
        host_build(suite->host, suite->plan->scenarios[workload], threads, !suite->noted[workload]);
    suite->noted[workload] = true;
}

static void unload(Suite *suite) {
    throng_snapshot_destroy(suite->settled);
    throng_world_destroy(suite->world);
    suite->settled = NULL;
    suite->world = NULL;
}

static void settle(Suite *suite, const Case *bench) {
    if (suite->settled && suite->workload == bench->workload) {
        return;
    }
    unload(suite);
    use_world(suite, bench->workload, suite->plan->threads);
    const ThrongScenarioInfo *scenario = &bench->result.scenario;
    for (uint64_t step = 0; step < SUITE_SETTLE_STEPS; step++) {
        progress_show(scenario->name, "settling", step, SUITE_SETTLE_STEPS);
        host_step(suite->world, scenario);
    }
    ThrongError error;
    suite->settled = throng_world_snapshot(suite->world, &error);
    require(suite->settled != NULL, EXIT_BAD_INPUT, &error);
    suite->workload = bench->workload;
}

static void run_repetition(GbenchState *state, void *user) {
    Case *bench = user;
    Suite *suite = bench->suite;
    Result *result = &bench->result;
    settle(suite, bench);
    use_world(suite, bench->workload, bench->threads);
    ThrongError error;
    require(throng_world_restore(suite->world, suite->settled, &error), EXIT_FAULT, &error);

    char text[80];
    (void)snprintf(text, sizeof text, "threads %d, repetition %zu, step", bench->threads,
                   result->repetitions + 1);
    double before = 0;
    for (uint64_t step = 0; gbench_keep_running(state); step++) {
        if (step < suite->plan->timed_steps) {
            progress_show(result->scenario.name, text, step, suite->plan->timed_steps);
            host_step(suite->world, &result->scenario);
        }
        ThrongStats stats = throng_world_stats(suite->world);
        gbench_set_iteration_time(state, seconds_in(&stats, result->phase) - before);
        before = seconds_in(&stats, result->phase);
    }
    if (!suite->plan->quiet) {
        progress_clear();
    }

    result->pinning = suite->pinning;
    result_record(result, suite->world, &suite->host->references);
    // A counter of zero would put NaN in the library's JSON, and a checksum does not fit a double.
    if (before > 0) {
        gbench_set_counter(state, "agents_per_ms",
                           result->agents_per_ms.values[result->agents_per_ms.count - 1]);
    }
    (void)snprintf(text, sizeof text, "%016" PRIx64 " %s", result->checksum,
                   verification_name(result->verification));
    gbench_set_label(state, text);
}

static void add_case(Suite *suite, size_t workload, int threads, ThrongPhase phase) {
    Case *bench = &suite->cases[suite->case_count++];
    *bench = (Case){suite,
                    workload,
                    threads,
                    {.scenario = throng_scenario_info(suite->plan->scenarios[workload]),
                     .settle_steps = SUITE_SETTLE_STEPS,
                     .phase = phase,
                     .speedup = NAN}};
    char name[4200];
    (void)snprintf(name, sizeof name, "%s/%s/threads:%d", bench->result.scenario.name,
                   phase == WHOLE_STEP ? "step" : throng_phase_name(phase), threads);
    gbench_register(name, run_repetition, bench,
                    suite->plan->timed_steps ? suite->plan->timed_steps : 1);
}

static void add_cases(Suite *suite) {
    const SuitePlan *plan = suite->plan;
    const int teams[2] = {1, plan->threads};
    for (size_t workload = 0; workload < plan->scenario_count; workload++) {
        for (int team = 0; team < (plan->threads > 1 ? 2 : 1); team++) {
            add_case(suite, workload, teams[team], WHOLE_STEP);
            for (int phase = 0; plan->phases && phase < THRONG_PHASE_SERIAL; phase++) {
                if (throng_scenario_info(plan->scenarios[workload]).phases &
                    THRONG_PHASE_BIT(phase)) {
                    add_case(suite, workload, teams[team], (ThrongPhase)phase);
                }
            }
        }
    }
}

// Sets the speed-ups, and holds every run of a workload to the checksum of its first.
static void compare_cases(const Suite *suite) {
    for (Case *bench = suite->cases; bench < suite->cases + suite->case_count; bench++) {
        for (const Case *other = suite->cases; other <= bench && bench->result.repetitions;
             other++) {
            if (other->workload != bench->workload || !other->result.repetitions) {
                continue;
            }
            if (bench->result.verification == NO_REFERENCE) {
                result_expect(&bench->result, other->result.checksum);
            }
            if (other->threads == 1 && other->result.phase == bench->result.phase) {
                bench->result.speedup = samples_median(&bench->result.agents_per_ms) /
                                        samples_median(&other->result.agents_per_ms);
            }
        }
    }
}

SuiteResults suite_run(Host *host, const SuitePlan *plan) {
    const size_t most_cases = plan->scenario_count * 2 * THRONG_PHASE_COUNT;
    Suite suite = {.host = host,
                   .plan = plan,
                   .cases = allocate_or_fail(most_cases, sizeof(Case)),
                   .noted = allocate_or_fail(plan->scenario_count, sizeof(bool))};
    add_cases(&suite);
    if (gbench_run(plan->quiet) == 0) {
        fail(EXIT_BAD_INPUT, "--benchmark_filter is no regular expression or matches nothing; "
                             "--benchmark_list_tests shows the names");
    }
    unload(&suite);
    progress_clear();
    compare_cases(&suite);

    SuiteResults done = {.results = allocate_or_fail(suite.case_count, sizeof(Result))};
    for (size_t i = 0; i < suite.case_count; i++) {
        if (suite.cases[i].result.repetitions) {
            done.results[done.count++] = suite.cases[i].result;
        }
    }
    free(suite.cases);
    free(suite.noted);
    return done;
}

void suite_results_release(SuiteResults *results) {
    for (size_t i = 0; i < results->count; i++) {
        samples_release(&results->results[i].agents_per_ms);
    }
    free(results->results);
    *results = (SuiteResults){0};
}
