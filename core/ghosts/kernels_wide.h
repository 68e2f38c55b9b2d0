// Movers as the elements of vectors, for the ghosts' tuned kernels.
#ifndef THRONG_GHOSTS_KERNELS_WIDE_H
#define THRONG_GHOSTS_KERNELS_WIDE_H

#include "base/wide.h"
#include "ghosts/step.h"

SubstepPhase WIDE_NAME(thr_ghosts_path);

// Unrolled, but for builds that only check: instrumented or emulated, five copies of a kernel take
// minutes to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(THRONG_AVX512_INTRINSICS)
#define ROLE_UNROLL _Pragma("GCC unroll 1")
#else
#define ROLE_UNROLL WIDE_UNROLL
#endif

WIDE_INLINE WideMask is_zero(WideInt value) {
    return wide_int_equal(value, wide_splat_int(0));
}

WIDE_INLINE WideMask is_state(WideInt state, int32_t wanted) {
    return wide_int_equal(state, wide_splat_int(wanted));
}

WIDE_INLINE WideMask is_below(WideInt value, int32_t limit) {
    return wide_int_less(value, wide_splat_int(limit));
}

WIDE_INLINE WideMask is_positive(WideInt value) {
    return wide_int_less(wide_splat_int(0), value);
}

WIDE_INLINE WideInt without_first(WideInt ways) {
    return ways & (ways - 1);
}

// A vector of rows: where they are, and what their components hold.
typedef struct Rows {
    const Substep *substep;
    const Ghosts *ghosts;
    RowBlock *block;
    BlockScratch *scratch;
    uint32_t row, element;
    bool one_component;
} Rows;

WIDE_INLINE Rows rows_at(const Substep *substep, uint32_t row) {
    Rows rows = {substep,
                 substep->ghosts,
                 &substep->ghosts->blocks[row / BLOCK_ROWS],
                 scratch_at(substep, row),
                 row,
                 row % BLOCK_ROWS};
    const uint32_t *components = &rows.block->component[rows.element];
    rows.one_component = !wide_any(is_positive(wide_load_int(components) ^ (int32_t)components[0]));
    return rows;
}

// The first of each phase's parts of the next chunk.
enum {
    FETCH_IN_PATH = 0,
    FETCH_IN_MOVE = 4,
    FETCH_IN_TOUCH = 6,
    FETCH_PARTS = 8,
};

// While this chunk is worked on, the next is on its way from memory. It comes in parts all through
// the substep, since a burst would take the buffers that loads need too. Another worker's is left
// alone, or it would have to win its lines back.
WIDE_INLINE void fetch_next_chunk(const Substep *substep, uint32_t row, uint32_t part) {
    enum {
        ROW_BYTES = sizeof(RowBlock) / BLOCK_ROWS,
        SPAN = (int)WIDE_WIDTH > FETCH_PARTS ? WIDE_WIDTH : FETCH_PARTS,
    };
    const char *rows = (const char *)substep->ghosts->blocks;
    if (row % SPAN == 0 && row + THR_CHUNK + SPAN <= substep->own_end) {
        WIDE_UNROLL
        for (size_t element = part; element < SPAN; element += FETCH_PARTS) {
            wide_prefetch(rows + (row + THR_CHUNK + element) * ROW_BYTES);
        }
    }
}

WIDE_INLINE WideInt load_homes(const Rows *rows, uint32_t home) {
    const uint32_t *components = &rows->block->component[rows->element];
    WideInt homes =
        wide_splat_int((int32_t)rows->ghosts->mazes.components[components[0]].homes[home]);
    for (int element = 1; !rows->one_component && element < WIDE_WIDTH; element++) {
        homes[element] = (int32_t)rows->ghosts->mazes.components[components[element]].homes[home];
    }
    return homes;
}

typedef struct Movers {
    WideInt ahead, motion, gap;
    // Each of these has the motion's higher bits above its own, which wide_lookup ignores. Above
    // the state, only a runner has any.
    WideInt turn, state;
} Movers;

WIDE_INLINE Movers movers_of(WideInt ahead, WideInt motion) {
    return (Movers){ahead, motion, motion & MOTION_GAP, motion >> MOTION_TURN_SHIFT,
                    motion >> MOTION_STATE_SHIFT};
}

WIDE_INLINE Movers load_movers(const Rows *rows, uint32_t role) {
    return movers_of(wide_load_int(&rows->block->ahead[role][rows->element]),
                     wide_load_int(&rows->block->motion[role][rows->element]));
}

typedef struct Tiles {
    WideInt x, y;
} Tiles;

WIDE_INLINE Tiles tiles_of(const Mazes *mazes, WideInt place) {
    return (Tiles){place & wide_splat_int((1 << mazes->shift) - 1), place >> (int32_t)mazes->shift};
}

WIDE_INLINE Tiles tiles_between(Tiles from, Tiles to) {
    return (Tiles){to.x - from.x, to.y - from.y};
}

WIDE_INLINE Tiles select_tiles(WideMask mask, Tiles yes, Tiles no) {
    return (Tiles){wide_select_int(mask, yes.x, no.x), wide_select_int(mask, yes.y, no.y)};
}

WIDE_INLINE WideInt manhattan(Tiles apart) {
    return wide_abs_int(apart.x) + wide_abs_int(apart.y);
}

WIDE_INLINE WideMask is_behind(const Ghosts *ghosts, const Movers *movers) {
    // Half way rounds to the tile ahead for those who go up or right.
    return wide_int_less(wide_lookup(ghosts->rules.half_way, movers->turn), movers->gap);
}

WIDE_INLINE WideInt nearest_places(const Ghosts *ghosts, const Movers *movers) {
    return movers->ahead -
           wide_keep_int(is_behind(ghosts, movers), wide_lookup(ghosts->mazes.steps, movers->turn));
}

#endif
