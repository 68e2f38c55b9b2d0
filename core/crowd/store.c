#include "crowd/store.h"

static void lay_out(Slab *slab, void *owner) {
    WalkerStore *store = owner;
    size_t rows = thr_padded_count(store->capacity);
    for (int column = 0; column < WALKER_FIRST_OPTIONAL; column++) {
        store->columns[column] = thr_slab_carve(slab, rows, sizeof(Word));
    }
    for (int column = WALKER_FIRST_CARRIED; column < WALKER_FIRST_OPTIONAL; column++) {
        store->twins[column] = thr_slab_carve(slab, rows, sizeof(Word));
    }
}

static void touch(const WalkerStore *store, Word *column) {
    thr_team_touch(store->workers, column, thr_padded_count(store->capacity), sizeof(Word));
}

bool thr_store_create(WalkerStore *store, const ThrongAllocator *allocator, uint32_t capacity,
                      int workers, ThrongError *error) {
    *store = (WalkerStore){.capacity = capacity, .workers = workers};
    if (!thr_slab_allocate(&store->slab, allocator, lay_out, store, "the walkers", error)) {
        return false;
    }
    for (int column = 0; column < WALKER_FIRST_OPTIONAL; column++) {
        touch(store, store->columns[column]);
    }
    return true;
}

void thr_store_destroy(WalkerStore *store) {
    thr_block_release(&store->slab);
    for (int column = 0; column < WALKER_COLUMNS; column++) {
        thr_block_release(&store->optional_blocks[column]);
    }
}

typedef struct OptionalColumn {
    WalkerStore *store;
    WalkerColumn column;
} OptionalColumn;

static void lay_out_optional(Slab *slab, void *owner) {
    const OptionalColumn *optional = owner;
    size_t rows = thr_padded_count(optional->store->capacity);
    optional->store->columns[optional->column] = thr_slab_carve(slab, rows, sizeof(Word));
    optional->store->twins[optional->column] = thr_slab_carve(slab, rows, sizeof(Word));
}

bool thr_store_require(WalkerStore *store, const ThrongAllocator *allocator, WalkerColumn column,
                       uint32_t fill, ThrongError *error) {
    if (store->columns[column]) {
        return true;
    }
    OptionalColumn optional = {store, column};
    if (!thr_slab_allocate(&store->optional_blocks[column], allocator, lay_out_optional, &optional,
                           "the walkers", error)) {
        return false;
    }
    touch(store, store->columns[column]);
    for (uint32_t row = 0; row < store->count; row++) {
        store->columns[column][row] = fill;
    }
    return true;
}

void thr_store_touch_twins(const WalkerStore *store) {
    for (int column = 0; column < WALKER_COLUMNS; column++) {
        if (store->twins[column]) {
            touch(store, store->twins[column]);
        }
    }
}
