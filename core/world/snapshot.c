#include "base/error.h"
#include "world/world.h"

struct ThrongSnapshot {
    uint64_t step_number;
    uint32_t count, route_count;
    float row_height;
    Word *columns[WALKER_COLUMNS];
    Block block, column_block;
};

typedef struct ColumnCopy {
    Word *const *from, *const *to;
    uint32_t count;
    int workers;
} ColumnCopy;

static void copy_share(void *context, int worker) {
    const ColumnCopy *copy = context;
    Span rows = thr_share(copy->count, worker, copy->workers);
    for (int column = 0; column < WALKER_COLUMNS; column++) {
        if (copy->from[column]) {
            memcpy(copy->to[column] + rows.begin, copy->from[column] + rows.begin,
                   (rows.end - rows.begin) * sizeof(Word));
        }
    }
}

typedef struct SnapshotLayout {
    ThrongSnapshot *snapshot;
    const WalkerStore *store;
} SnapshotLayout;

static void lay_out(Slab *slab, void *owner) {
    const SnapshotLayout *layout = owner;
    for (int column = 0; column < WALKER_COLUMNS; column++) {
        if (layout->store->columns[column]) {
            layout->snapshot->columns[column] =
                thr_slab_carve(slab, layout->store->count, sizeof(Word));
        }
    }
}

ThrongSnapshot *throng_world_snapshot(ThrongWorld *world, ThrongError *error) {
    const WalkerStore *store = &world->crowd.store;
    const ThrongAllocator *allocator = &world->def.allocator;
    Block block = {0};
    if (!thr_world_route_walkers(world, error) ||
        !thr_block_allocate(&block, allocator, sizeof(ThrongSnapshot), "a snapshot", error)) {
        return NULL;
    }
    ThrongSnapshot *snapshot = block.data;
    *snapshot = (ThrongSnapshot){.step_number = world->step_number,
                                 .count = store->count,
                                 .route_count = world->terrain.routes.count,
                                 .row_height = world->crowd.row_height,
                                 .block = block};
    SnapshotLayout layout = {snapshot, store};
    if (!thr_slab_allocate(&snapshot->column_block, allocator, lay_out, &layout, "a snapshot",
                           error)) {
        throng_snapshot_destroy(snapshot);
        return NULL;
    }
    ColumnCopy copy = {store->columns, snapshot->columns, store->count, world->def.threads};
    thr_team_run_one(copy.workers, copy_share, &copy);
    return snapshot;
}

bool throng_world_restore(ThrongWorld *world, const ThrongSnapshot *snapshot, ThrongError *error) {
    if (!thr_world_route_walkers(world, error)) {
        return false;
    }
    WalkerStore *store = &world->crowd.store;
    bool fits =
        snapshot->count == store->count && snapshot->route_count == world->terrain.routes.count;
    for (int column = 0; column < WALKER_COLUMNS; column++) {
        fits = fits && !snapshot->columns[column] == !store->columns[column];
    }
    if (!fits) {
        return THR_REFUSE(error, "the snapshot is of a world with other walkers or routes");
    }
    ColumnCopy copy = {snapshot->columns, store->columns, store->count, world->def.threads};
    thr_team_run_one(copy.workers, copy_share, &copy);
    thr_grid_forget(&world->crowd.grid);
    world->crowd.row_height = snapshot->row_height;
    world->step_number = snapshot->step_number;
    world->totals = (WorldTotals){0};
    world->rows_known = false;
    return true;
}

void throng_snapshot_destroy(ThrongSnapshot *snapshot) {
    if (snapshot) {
        thr_block_release(&snapshot->column_block);
        thr_block_release(&snapshot->block);
    }
}
