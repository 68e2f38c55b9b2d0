// The tuned kernels of crowd/, under this instruction set's names.
#ifndef THRONG_CROWD_KERNELS_WIDE_H
#define THRONG_CROWD_KERNELS_WIDE_H

#include "crowd/step.h"
#include "space/kernels_wide.h"

ChunkKernel WIDE_NAME(thr_crowd_avoid);

WIDE_INLINE WideMask wide_within(WideVec2 offset, WideFloat distance) {
    return wide_less(wide2_dot(offset, offset), distance * distance);
}

WIDE_INLINE WideInt wide_flag(WideMask mask, int32_t flag) {
    return wide_select_int(mask, wide_splat_int(flag), wide_splat_int(0));
}

WIDE_INLINE WideMask wide_has_flag(WideInt flags, int32_t flag) {
    return wide_int_less(wide_splat_int(0), flags & flag);
}

#endif
