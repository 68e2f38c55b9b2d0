// Walkers into a world's columns, and out again.
#include "base/error.h"
#include "world/walker_row.h"

bool throng_world_add_walkers(ThrongWorld *world, const ThrongWalker *walkers, size_t count,
                              ThrongError *error) {
    BodyStore *store = &world->crowd.store;
    if (count > store->capacity - store->count) {
        return THR_REFUSE(error, "the world has room for %u walkers; raise walker_capacity",
                          store->capacity);
    }
    uint32_t words[WALKER_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        if (!thr_check_walker(world, &walkers[i], error)) {
            return thr_fail_item(error, i);
        }
        thr_walker_to_words(world, &walkers[i], 0, words);
        if (!thr_require_walker_columns(world, words, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        thr_walker_to_words(world, &walkers[i], store->count, words);
        thr_store_append(store, words, WALKER_COLUMNS);
        thr_note_walker(world, words);
    }
    return true;
}

bool throng_world_read_walkers(ThrongWorld *world, size_t first, size_t count,
                               ThrongWalker *walkers, ThrongError *error) {
    const uint32_t *rows =
        thr_store_rows(&world->crowd.store, &world->def.allocator, first, count, error);
    for (size_t i = 0; rows && i < count; i++) {
        walkers[i] = thr_walker_at(world, rows[first + i]);
    }
    return rows != NULL;
}
