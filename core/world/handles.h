// Handles to ids and back, and what each kind does when one of it is removed.
#ifndef THRONG_WORLD_HANDLES_H
#define THRONG_WORLD_HANDLES_H

#include "base/contract.h"
#include "world/world.h"

// Refuses a handle that is zeroed, stale, of another world or not of `kind`, and a world or an
// array that is not there.
bool thr_world_check_batch(const ThrongWorld *world, const ThrongHandle *handles, size_t count,
                           ThrongKind kind, const void *items, ThrongError *error);

// Checks the handle of a walker or a car, and finds its row.
bool thr_world_find_row(ThrongWorld *world, ThrongHandle handle, ThrongKind kind, uint32_t *row,
                        ThrongError *error);

// Refuses to read `count` of a kind from rank `first` on where there are fewer.
bool thr_world_check_ranks(const ThrongWorld *world, ThrongKind kind, size_t first, size_t count,
                           const void *items, ThrongError *error);

// Lets so many more of a kind be given ids.
bool thr_world_reserve_ids(ThrongWorld *world, ThrongKind kind, size_t more, ThrongError *error);

// Takes an id that was reserved, and writes its handle to handles[index] if there are handles.
uint32_t thr_world_take_id(ThrongWorld *world, ThrongKind kind, ThrongHandle *handles,
                           size_t index);

// Marks a good handle's id in its roster, and refuses one that is marked already.
bool thr_world_pick(ThrongWorld *world, ThrongHandle handle, ThrongError *error);
void thr_world_unpick(ThrongWorld *world, const ThrongHandle *handles, size_t count);

typedef struct Removal {
    // Sees the whole batch, of good handles of any kinds. Whatever can fail, fails here.
    bool (*prepare)(ThrongWorld *world, const ThrongHandle *handles, size_t count,
                    ThrongError *error);
    void (*remove)(ThrongWorld *world, uint32_t id);
} Removal;

extern const Removal thr_walker_removal, thr_car_removal, thr_mover_removal, thr_wall_removal;

#endif
