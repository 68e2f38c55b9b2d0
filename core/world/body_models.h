// The parts of a Model that are the same for any that keeps its agents in a BodyStore.
#ifndef THRONG_WORLD_BODY_MODELS_H
#define THRONG_WORLD_BODY_MODELS_H

#include "world/world.h"

static inline void list_store(const BodyStore *store, StateList *list) {
    for (int column = 0; column < STORE_MOST_COLUMNS; column++) {
        state_list_add_varying(list, store->columns[column], store->count,
                               store->columns[column] ? sizeof(Word) : 0);
    }
}

static inline bool read_store_positions(const ThrongWorld *world, BodyStore *store, size_t first,
                                        size_t count, ThrongPoint *positions, ThrongError *error) {
    const uint32_t *rows = thr_store_rows(store, &world->def.allocator, first, count, error);
    for (size_t i = 0; rows && i < count; i++) {
        positions[i] = thr_world_point(world, store_vec2(store, 0, rows[first + i]));
    }
    return rows != NULL;
}

#endif
