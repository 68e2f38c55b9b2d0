#ifndef THRONG_MEASURE_CLOCK_H
#define THRONG_MEASURE_CLOCK_H

#include <omp.h>

// Wall clock, from some fixed moment.
static inline double clock_seconds(void) {
    return omp_get_wtime();
}

#endif
