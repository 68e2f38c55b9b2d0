// Workloads under Google Benchmark: each is settled once, then timed from that snapshot in every
// repetition, so that all repetitions do the same work.
#ifndef THRONG_MEASURE_SUITE_H
#define THRONG_MEASURE_SUITE_H

#include "measure/host.h"
#include "measure/result.h"

// Together they make the built-in scenarios' 70 steps, so `run` and `bench` share their checksums.
enum {
    SUITE_SETTLE_STEPS = 50,
    SUITE_TIMED_STEPS = 20,
};

typedef struct SuitePlan {
    ThrongScenario *const *scenarios;
    size_t scenario_count;
    uint64_t timed_steps;
    int threads; // each workload runs at one thread and at this many
    bool phases; // and each of its phases too
    bool quiet;  // Google Benchmark prints no report of its own
} SuitePlan;

typedef struct SuiteResults {
    Result *results; // of the benchmarks that ran
    size_t count;
} SuiteResults;

// Google Benchmark is initialised by now.
SuiteResults suite_run(Host *host, const SuitePlan *plan);
void suite_results_release(SuiteResults *results);

#endif
