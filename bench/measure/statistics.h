#ifndef THRONG_MEASURE_STATISTICS_H
#define THRONG_MEASURE_STATISTICS_H

#include <stddef.h>

typedef struct Samples {
    double *values; // in the order measured
    size_t count;
} Samples;

void samples_add(Samples *samples, double value);
void samples_release(Samples *samples);

// NaN where there is no sample.
double samples_median(const Samples *samples);

// Half the range, as a share of the median. NaN with fewer than two samples.
double samples_spread(const Samples *samples);

#endif
