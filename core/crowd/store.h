// The walkers' state, a column for each field. Rows are reordered every step; the id column says
// who is who.
#ifndef THRONG_CROWD_STORE_H
#define THRONG_CROWD_STORE_H

#include "base/chunk.h"

// The order feeds every checksum: add at the end.
typedef enum WalkerColumn {
    // The sort makes bodies of these, and the move writes them anew.
    WALKER_X,
    WALKER_Y,
    WALKER_VX,
    WALKER_VY,
    // The sort carries the rest along, from a column into its twin.
    WALKER_ID,
    WALKER_GOAL_X,
    WALKER_GOAL_Y,
    WALKER_SIDESTEP,
    WALKER_REACH, // a hint to the neighbour search, and no part of the model's state
    // These exist only once some walker needs a value of its own.
    WALKER_RADIUS,
    WALKER_SPEED,
    WALKER_MAX_SPEED,
    WALKER_PREF_X, // NaN for a walker that follows its goal
    WALKER_PREF_Y,
    WALKER_ROUTE,
    WALKER_COLUMNS,

    WALKER_FIRST_CARRIED = WALKER_ID,
    WALKER_FIRST_OPTIONAL = WALKER_RADIUS,
} WalkerColumn;

enum {
    WALKER_STORE_BYTES = (2 * WALKER_FIRST_OPTIONAL - WALKER_FIRST_CARRIED) * sizeof(Word)
};

typedef struct WalkerStore {
    uint32_t count, capacity;
    int workers;
    Word *columns[WALKER_COLUMNS];
    Word *twins[WALKER_COLUMNS];
    Block slab, optional_blocks[WALKER_COLUMNS];
} WalkerStore;

static inline float *walker_floats(const WalkerStore *store, WalkerColumn column) {
    return (float *)store->columns[column];
}

static inline uint32_t *walker_ints(const WalkerStore *store, WalkerColumn column) {
    return (uint32_t *)store->columns[column];
}

static inline float walker_value_or(const float *column, uint32_t row, float otherwise) {
    return column ? column[row] : otherwise;
}

bool thr_store_create(WalkerStore *store, const ThrongAllocator *allocator, uint32_t capacity,
                      int workers, ThrongError *error);
void thr_store_destroy(WalkerStore *store);

// Makes an optional column exist. If it is new, the walkers so far get the bits `fill`.
bool thr_store_require(WalkerStore *store, const ThrongAllocator *allocator, WalkerColumn column,
                       uint32_t fill, ThrongError *error);

// Gives the twins their pages, each on the node of the worker that will use it.
void thr_store_touch_twins(const WalkerStore *store);

#endif
