// When to stop repeating a measurement.
#ifndef THRONG_MEASURE_REPEATER_H
#define THRONG_MEASURE_REPEATER_H

#include "measure/clock.h"
#include "measure/statistics.h"

#include <stdbool.h>

typedef struct RepeatRule {
    size_t least, most;
    double precision; // see estimate_precision
    double budget;    // in seconds
} RepeatRule;

typedef struct Repeater {
    RepeatRule rule;
    Clock *clock;
    double start;
    size_t done;
} Repeater;

static inline Repeater repeater_start(RepeatRule rule, Clock *clock) {
    return (Repeater){rule, clock, clock()};
}

// Counts a repetition as done, and says whether another is due. None begins that would outlast the
// budget at the pace so far.
static inline bool repeater_again(Repeater *repeater, const Samples *samples) {
    const RepeatRule *rule = &repeater->rule;
    const double done = (double)++repeater->done;
    if (repeater->done < rule->least) {
        return true;
    }
    return repeater->done < rule->most && samples->count > 0 &&
           !(estimate_precision(samples_estimate(samples, USUAL_RISK)) <= rule->precision) &&
           (repeater->clock() - repeater->start) * (done + 1) / done <= rule->budget;
}

#endif
