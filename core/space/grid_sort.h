// What the grid's planning (grid.c) and its sort (grid_sort.c) share.
#ifndef THRONG_SPACE_GRID_SORT_H
#define THRONG_SPACE_GRID_SORT_H

#include "space/grid.h"

enum {
    // Bodies in a row mostly share a strip; taking turns at its counters keeps them independent.
    GRID_CURSORS_PER_STRIP = 4,
    // Two workers can share a strip; this much space between their cursors keeps them apart.
    GRID_CURSOR_GAP = THR_LINE / sizeof(uint32_t) + GRID_CURSORS_PER_STRIP,
    GRID_DIGIT_BITS = 14,
    GRID_LOCAL_ENTRIES = 8192,
};

struct GridWorker {
    // Of its share of the input, from the first stage.
    _Alignas(THR_LINE) KeyRange range;
    Box bounds;
    // The keys that it puts in order in the second.
    Span band;
    _Alignas(THR_LINE) uint32_t counters[1 << GRID_DIGIT_BITS];
    uint64_t entries[GRID_LOCAL_ENTRIES];
};

StageWork thr_grid_key_stage;
StageWork thr_grid_sort_stage;

#endif
