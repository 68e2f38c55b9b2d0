// The state of agents that live in a grid, a column for each field. Rows are reordered every step;
// the id column says who is who.
#ifndef THRONG_SPACE_BODY_STORE_H
#define THRONG_SPACE_BODY_STORE_H

#include "space/grid.h"

enum {
    // The sort makes bodies of the first four columns, and the move writes them anew. It carries
    // the rest along, from a column into its twin, and the first of those is the id.
    STORE_ID = 4,
    STORE_MOST_COLUMNS = STORE_ID + GRID_MOST_CARRIED,
};

#define STORE_BYTES_PER_BODY(columns)                                                              \
    ((2 * (columns)-STORE_ID) * sizeof(Word) + GRID_BYTES_PER_BODY)

typedef struct BodyStore {
    uint32_t count, capacity;
    Team team;
    int first_optional;
    Word *columns[STORE_MOST_COLUMNS];
    Word *twins[STORE_MOST_COLUMNS];
    Grid grid;
    bool touched;
    bool rows_known;   // row_of_id matches the order of the rows
    bool grid_current; // the grid shows the bodies as they are now
    Block slab, optional_blocks[STORE_MOST_COLUMNS], row_of_id;
} BodyStore;

static inline float *store_floats(const BodyStore *store, int column) {
    return (float *)store->columns[column];
}

static inline uint32_t *store_ints(const BodyStore *store, int column) {
    return (uint32_t *)store->columns[column];
}

static inline float column_value_or(const float *column, uint32_t row, float otherwise) {
    return column ? column[row] : otherwise;
}

// Columns from `first_optional` on exist only once they are required. Destroy the store whether
// this succeeds or not.
bool thr_store_create(BodyStore *store, const ThrongAllocator *allocator, uint32_t capacity,
                      int first_optional, Team team, ThrongError *error);
void thr_store_destroy(BodyStore *store);

// Makes an optional column exist. If it is new, the agents so far get the bits `fill`.
bool thr_store_require(BodyStore *store, const ThrongAllocator *allocator, int column,
                       uint32_t fill, ThrongError *error);

// Adds a row from a word for each column, of which it keeps those whose column exists.
void thr_store_append(BodyStore *store, const uint32_t *words, int count);

// Gives the sort's memory its pages, each on the node of the worker that will use it.
void thr_store_touch(BodyStore *store);

// Call when rows were overwritten from outside a step.
void thr_store_forget(BodyStore *store);

// Fills in the stages of the sort. The caller runs them, and then writes the first four columns.
void thr_store_plan_sort(BodyStore *store, GridKeyKernel *key_kernel, float row_height,
                         Stage stages[GRID_SORT_STAGES]);

// Makes the grid current between steps.
void thr_store_sort(BodyStore *store, GridKeyKernel *key_kernel, float row_height);

// The row of each id, or NULL; it also refuses ids that do not exist.
const uint32_t *thr_store_rows(BodyStore *store, const ThrongAllocator *allocator, size_t first,
                               size_t count, ThrongError *error);

#endif
