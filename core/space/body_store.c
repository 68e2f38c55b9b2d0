#include "space/body_store.h"

#include "base/error.h"

#define PURPOSE "the agents"

static void lay_out(Slab *slab, void *owner) {
    BodyStore *store = owner;
    size_t rows = thr_padded_count(store->capacity);
    for (int column = 0; column < store->first_optional; column++) {
        store->columns[column] = thr_slab_carve(slab, rows, sizeof(Word));
    }
    for (int column = STORE_ID; column < store->first_optional; column++) {
        store->twins[column] = thr_slab_carve(slab, rows, sizeof(Word));
    }
}

static void touch(const BodyStore *store, Word *column) {
    thr_team_touch(store->team, column, thr_padded_count(store->capacity), sizeof(Word));
}

bool thr_store_create(BodyStore *store, const ThrongAllocator *allocator, uint32_t capacity,
                      int first_optional, Team team, ThrongError *error) {
    *store = (BodyStore){.capacity = capacity, .team = team, .first_optional = first_optional};
    if (!thr_grid_create(&store->grid, allocator, capacity, team, error) ||
        !thr_slab_allocate(&store->slab, allocator, lay_out, store, PURPOSE, error)) {
        return false;
    }
    for (int column = 0; column < first_optional; column++) {
        touch(store, store->columns[column]);
    }
    return true;
}

void thr_store_destroy(BodyStore *store) {
    thr_grid_destroy(&store->grid);
    thr_block_release(&store->slab);
    thr_block_release(&store->row_of_id);
    for (int column = 0; column < STORE_MOST_COLUMNS; column++) {
        thr_block_release(&store->optional_blocks[column]);
    }
}

typedef struct OptionalColumn {
    BodyStore *store;
    int column;
} OptionalColumn;

static void lay_out_optional(Slab *slab, void *owner) {
    const OptionalColumn *optional = owner;
    size_t rows = thr_padded_count(optional->store->capacity);
    optional->store->columns[optional->column] = thr_slab_carve(slab, rows, sizeof(Word));
    optional->store->twins[optional->column] = thr_slab_carve(slab, rows, sizeof(Word));
}

bool thr_store_require(BodyStore *store, const ThrongAllocator *allocator, int column,
                       uint32_t fill, ThrongError *error) {
    if (store->columns[column]) {
        return true;
    }
    OptionalColumn optional = {store, column};
    if (!thr_slab_allocate(&store->optional_blocks[column], allocator, lay_out_optional, &optional,
                           PURPOSE, error)) {
        return false;
    }
    touch(store, store->columns[column]);
    for (uint32_t row = 0; row < store->count; row++) {
        store->columns[column][row] = fill;
    }
    return true;
}

void thr_store_append(BodyStore *store, const uint32_t *words, int count) {
    for (int column = 0; column < count; column++) {
        if (store->columns[column]) {
            store->columns[column][store->count] = words[column];
        }
    }
    store->count++;
    thr_store_forget(store);
}

void thr_store_touch(BodyStore *store) {
    if (store->touched) {
        return;
    }
    for (int column = 0; column < STORE_MOST_COLUMNS; column++) {
        if (store->twins[column]) {
            touch(store, store->twins[column]);
        }
    }
    thr_grid_touch(&store->grid, store->capacity);
    store->touched = true;
}

void thr_store_forget(BodyStore *store) {
    store->rows_known = store->grid_current = false;
    thr_grid_forget(&store->grid);
}

void thr_store_plan_sort(BodyStore *store, GridKeyKernel *key_kernel, float row_height,
                         Stage stages[GRID_SORT_STAGES]) {
    GridInput input = {.count = store->count,
                       .x = store_floats(store, 0),
                       .y = store_floats(store, 1),
                       .vx = store_floats(store, 2),
                       .vy = store_floats(store, 3),
                       .key_kernel = key_kernel};
    // The twins take the sorted rows and become the columns.
    for (int column = STORE_ID; column < STORE_MOST_COLUMNS; column++) {
        Word *unsorted = store->columns[column];
        if (unsorted) {
            store->columns[column] = store->twins[column];
            store->twins[column] = unsorted;
            input.from[input.carried] = unsorted;
            input.to[input.carried++] = store->columns[column];
        }
    }
    thr_grid_plan_sort(&store->grid, &input, row_height, stages);
    store->rows_known = store->grid_current = false;
}

static void write_bodies_back(void *context, int worker) {
    const BodyStore *store = context;
    Span rows = thr_share(store->count, worker, store->team.workers);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const Body body = store->grid.bodies[row];
        store_floats(store, 0)[row] = body.position.x;
        store_floats(store, 1)[row] = body.position.y;
        store_floats(store, 2)[row] = body.velocity.x;
        store_floats(store, 3)[row] = body.velocity.y;
    }
}

void thr_store_sort(BodyStore *store, GridKeyKernel *key_kernel, float row_height) {
    if (store->grid_current || store->count == 0) {
        return;
    }
    thr_store_touch(store);
    Stage stages[GRID_SORT_STAGES + 1] = {[GRID_SORT_STAGES] = {write_bodies_back, store}};
    thr_store_plan_sort(store, key_kernel, row_height, stages);
    (void)thr_team_run(store->team, stages, GRID_SORT_STAGES + 1);
    store->grid_current = true;
}

static void note_rows(void *context, int worker) {
    const BodyStore *store = context;
    const uint32_t *ids = store_ints(store, STORE_ID);
    uint32_t *row_of_id = store->row_of_id.data;
    Span rows = thr_share(store->count, worker, store->team.workers);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        row_of_id[ids[row]] = row;
    }
}

const uint32_t *thr_store_rows(BodyStore *store, const ThrongAllocator *allocator, size_t first,
                               size_t count, ThrongError *error) {
    if (first > store->count || count > store->count - first) {
        thr_set_error(error, THRONG_BAD_INPUT,
                      "cannot read %zu agents from id %zu: the world has %u", count, first,
                      store->count);
        return NULL;
    }
    if (!store->rows_known) {
        if (!thr_block_grow(&store->row_of_id, allocator, store->count * sizeof(uint32_t),
                            "reading the agents", error)) {
            return NULL;
        }
        thr_team_run_one(store->team, note_rows, store);
        store->rows_known = true;
    }
    return store->row_of_id.data;
}
