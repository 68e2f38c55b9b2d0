// What was measured of one workload at one thread count.
#ifndef THRONG_MEASURE_RESULT_H
#define THRONG_MEASURE_RESULT_H

#include "machine/machine.h"
#include "measure/references.h"
#include "measure/statistics.h"

#define WHOLE_STEP THRONG_PHASE_COUNT

typedef struct Result {
    ThrongScenarioInfo scenario;
    uint64_t settle_steps;
    ThrongPhase phase; // that the samples time, or WHOLE_STEP
    Pinning pinning;
    double speedup; // over one thread, or NaN

    // From result_record.
    size_t repetitions, agents;
    uint64_t steps; // in each repetition
    int threads;
    ThrongIsa isa;
    uint64_t checksum, expected; // the second only after a mismatch
    Verification verification;
    ThrongCrowdQuality quality;
    Samples agents_per_ms;
    double seconds, phase_seconds[THRONG_PHASE_COUNT]; // sums over the repetitions
} Result;

static inline double seconds_in(const ThrongStats *stats, ThrongPhase phase) {
    return phase == WHOLE_STEP ? stats->seconds : stats->phases[phase];
}

// Adds the steps that the world has taken since it was built or restored, as one repetition.
void result_record(Result *result, const ThrongWorld *world, const References *references);

// Marks a mismatch unless the result has this checksum.
void result_expect(Result *result, uint64_t checksum);

// Says so on standard error, and returns true, where the result is a mismatch.
bool result_report_mismatch(const Result *result);

#endif
