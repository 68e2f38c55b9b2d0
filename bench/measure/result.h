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
    uint64_t steps, rays; // in each repetition
    int threads;
    ThrongIsa isa;
    uint64_t checksum, expected; // the second only after a mismatch
    Verification verification;
    ThrongFigure quality[THRONG_MOST_FIGURES];
    size_t quality_count;
    Samples agents_per_ms;
    double seconds, phase_seconds[THRONG_PHASE_COUNT]; // sums over the repetitions
} Result;

static inline double seconds_in(const ThrongStats *stats, ThrongPhase phase) {
    return phase == WHOLE_STEP ? stats->seconds : stats->phases[phase];
}

static inline bool result_has_phase(const Result *result, int phase) {
    return result->scenario.phases & THRONG_PHASE_BIT(phase);
}

// Over the same time as the median agents/ms. NaN where no ray was cast.
double result_rays_per_ms(const Result *result);

// Adds the steps that the world has taken since it was built or restored, as one repetition.
void result_record(Result *result, const ThrongWorld *world, const References *references);

// Marks a mismatch unless the result has this checksum.
void result_expect(Result *result, uint64_t checksum);

// Says so on standard error, and returns true, where the result is a mismatch.
bool result_report_mismatch(const Result *result);

#endif
