// Points sorted into a grid, with no world around them.
#ifndef THRONG_TESTS_SORTED_CROWD_H
#define THRONG_TESTS_SORTED_CROWD_H

#include "space/grid.h"
#include "support/check.h"

typedef struct SortedCrowd {
    Grid grid;
    uint32_t *ids; // in the grid's order: each body's index among the points
} SortedCrowd;

static inline SortedCrowd sorted_crowd_create(uint32_t capacity, int workers) {
    SortedCrowd crowd = {.ids = test_array(thr_padded_count(capacity), sizeof(uint32_t))};
    ThrongError error;
    CHECK_OK(thr_grid_create(&crowd.grid, &(ThrongAllocator){0}, capacity, (Team){workers}, &error),
             error);
    thr_grid_touch(&crowd.grid, capacity);
    return crowd;
}

static inline void sorted_crowd_destroy(SortedCrowd *crowd) {
    thr_grid_destroy(&crowd->grid);
    free(crowd->ids);
}

// A body's velocity is its position with the axes swapped.
static inline void sorted_crowd_sort(SortedCrowd *crowd, const Vec2 *points, uint32_t count,
                                     float row_height, const GridKernels *kernels) {
    const size_t padded = thr_padded_count(count);
    float *x = test_array(2 * padded, sizeof *x), *y = x + padded;
    uint32_t *ids = test_array(padded, sizeof *ids);
    for (uint32_t i = 0; i < count; i++) {
        x[i] = points[i].x;
        y[i] = points[i].y;
        ids[i] = i;
    }
    const GridInput input = {count, x, y, y, x, 1, {ids}, {crowd->ids}, kernels};
    Stage stages[GRID_SORT_STAGES];
    thr_grid_plan_sort(&crowd->grid, &input, row_height, stages);
    (void)thr_team_run(crowd->grid.team, stages, GRID_SORT_STAGES);
    free(x);
    free(ids);
}

#endif
