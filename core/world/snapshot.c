#include "base/error.h"
#include "world/world.h"

struct ThrongSnapshot {
    StateList state;
    Block block, array_block;
};

static bool list_state(ThrongWorld *world, StateList *list, ThrongError *error) {
    list->count = 0;
    state_list_add(list, &world->step_number, 1, sizeof world->step_number);
    for (const Model *const *model = world->models; *model; model++) {
        if (!(*model)->list_state(world, list, error)) {
            return false;
        }
    }
    return true;
}

typedef struct StateCopy {
    const StateList *from, *to;
    int workers;
} StateCopy;

static void copy_share(void *context, int worker) {
    const StateCopy *copy = context;
    for (int i = 0; i < copy->from->count; i++) {
        const StateArray from = copy->from->arrays[i];
        const Span share = thr_share(from.count, worker, copy->workers);
        const size_t start = share.begin * from.element_size;
        const size_t size = (share.end - share.begin) * from.element_size;
        if (size > 0) {
            memcpy((char *)copy->to->arrays[i].data + start, (const char *)from.data + start, size);
        }
    }
}

static void lay_out(Slab *slab, void *owner) {
    StateList *list = owner;
    for (StateArray *array = list->arrays; array < list->arrays + list->count; array++) {
        array->data = thr_slab_carve(slab, array->count, array->element_size);
    }
}

ThrongSnapshot *throng_world_snapshot(ThrongWorld *world, ThrongError *error) {
    const ThrongAllocator *allocator = &world->def.allocator;
    StateList state;
    Block block = {0};
    if (!list_state(world, &state, error) ||
        !thr_block_allocate(&block, allocator, sizeof(ThrongSnapshot), "a snapshot", error)) {
        return NULL;
    }
    ThrongSnapshot *snapshot = block.data;
    *snapshot = (ThrongSnapshot){.state = state, .block = block};
    if (!thr_slab_allocate(&snapshot->array_block, allocator, lay_out, &snapshot->state,
                           "a snapshot", error)) {
        throng_snapshot_destroy(snapshot);
        return NULL;
    }
    StateCopy copy = {&state, &snapshot->state, world->def.threads};
    thr_team_run_one(thr_team_of(&world->def), copy_share, &copy);
    return snapshot;
}

bool throng_world_restore(ThrongWorld *world, const ThrongSnapshot *snapshot, ThrongError *error) {
    StateList state;
    if (!list_state(world, &state, error)) {
        return false;
    }
    bool fits = state.count == snapshot->state.count;
    for (int i = 0; fits && i < state.count; i++) {
        fits = state.arrays[i].count == snapshot->state.arrays[i].count &&
               state.arrays[i].element_size == snapshot->state.arrays[i].element_size;
    }
    if (!fits) {
        return THR_REFUSE(error, "the snapshot is of a world with other agents or another map");
    }
    StateCopy copy = {&snapshot->state, &state, world->def.threads};
    thr_team_run_one(thr_team_of(&world->def), copy_share, &copy);
    world->totals = (WorldTotals){0};
    for (const Model *const *model = world->models; *model; model++) {
        (*model)->restored(world);
    }
    return true;
}

void throng_snapshot_destroy(ThrongSnapshot *snapshot) {
    if (snapshot) {
        thr_block_release(&snapshot->array_block);
        thr_block_release(&snapshot->block);
    }
}
