// The tuned kernels of space/, under this instruction set's names.
#ifndef THRONG_SPACE_KERNELS_WIDE_H
#define THRONG_SPACE_KERNELS_WIDE_H

#include "base/wide.h"
#include "space/nearest.h"

GridKeyKernel WIDE_NAME(thr_grid_keys);
NearestKernel WIDE_NAME(thr_nearest_chunk);

typedef struct WideBody {
    WideVec2 position, velocity;
} WideBody;

WIDE_INLINE WideBody wide_load_bodies(const Body *bodies, const uint32_t *index) {
    WideFloat fields[4];
    wide_load_records(bodies, index, fields);
    return (WideBody){{fields[0], fields[1]}, {fields[2], fields[3]}};
}

WIDE_INLINE WideBody wide_load_body_run(const Body *first) {
    return wide_load_bodies(first, WIDE_LANE_NUMBERS);
}

#endif
