#ifndef THRONG_BASE_CLOCK_H
#define THRONG_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t thr_nanoseconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
