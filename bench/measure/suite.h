// Workloads under Google Benchmark, each at one thread and on a larger crew.
#ifndef THRONG_MEASURE_SUITE_H
#define THRONG_MEASURE_SUITE_H

#include "measure/rig.h"

typedef struct SuitePlan {
    ThrongScenario *const *scenarios;
    size_t scenario_count;
    uint64_t timed_steps;
    Crew crew;
    RepeatRule rule; // Google Benchmark is set to its least; the rest follow at once
    bool phases;     // each phase is a benchmark too
    bool quiet;      // Google Benchmark prints no report of its own
} SuitePlan;

typedef struct SuiteResults {
    Result *results; // of the benchmarks that finished
    size_t count;
} SuiteResults;

// Google Benchmark is initialised by now.
SuiteResults suite_run(Host *host, const SuitePlan *plan);
void suite_results_release(SuiteResults *results);

#endif
