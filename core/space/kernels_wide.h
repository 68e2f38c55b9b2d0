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

// thr_grid_find, for an answer that is probably about a vector past `last`.
WIDE_INLINE uint32_t wide_grid_seek(const Grid *grid, uint32_t last, uint32_t key) {
    enum {
        WINDOW = WIDE_LANES < 8 ? 16 : 3 * WIDE_LANES,
        BEHIND = WIDE_LANES / 2 + 1
    };
    const uint32_t *window = grid->keys + last - BEHIND;
    uint64_t below = 0;
    WIDE_UNROLL
    for (int at = 0; at < WINDOW; at += WIDE_LANES) {
        WideMask less = wide_int_less(wide_load_int(window + at), wide_splat_int((int32_t)key));
        below |= (uint64_t)wide_bits(less) << at;
    }
    uint32_t passed = (uint32_t)__builtin_ctzll(~below);
    if (__builtin_expect(passed == 0 || passed == WINDOW, 0)) {
        return thr_grid_find(grid, key);
    }
    return last - BEHIND + passed;
}

// The bodies of some columns of a row. `last` is any earlier answer, and at best the same row's.
WIDE_INLINE Span wide_grid_run(const Grid *grid, Span last, uint32_t row, uint32_t first_column,
                               uint32_t last_column) {
    last = last.end <= grid->count ? last : (Span){0, 0};
    return (Span){wide_grid_seek(grid, last.begin, grid_key(&grid->shape, row, first_column)),
                  wide_grid_seek(grid, last.end, grid_key(&grid->shape, row, last_column) + 1)};
}

#endif
