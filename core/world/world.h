// The inside of a world.
#ifndef THRONG_WORLD_WORLD_H
#define THRONG_WORLD_WORLD_H

#include "crowd/crowd.h"

// Sums over the steps since the world's creation or its last restore.
typedef struct WorldTotals {
    uint64_t steps, arrivals;
    int threads;
    double seconds, phases[THRONG_PHASE_COUNT];
    double walker_steps, speed, progress, overlapping;
} WorldTotals;

struct ThrongWorld {
    ThrongWorldDef def;
    Terrain terrain;
    Crowd crowd;
    uint64_t step_number;
    WorldTotals totals;
    bool routes_stale;
    bool rows_known; // row_of_id matches the store's order
    Block row_of_id, block;
};

// A place in the caller's coordinates, about the world's origin. `what` names it in the error.
bool thr_world_place(const ThrongWorld *world, const char *what, double x, double y, Vec2 *local,
                     ThrongError *error);

// The open tile under a place, in a world with a map.
bool thr_world_tile(const ThrongWorld *world, const char *what, double x, double y, Tile *tile,
                    ThrongError *error);

// Builds the routes if there are new goals, and gives each walker its own.
bool thr_world_route_walkers(ThrongWorld *world, ThrongError *error);

#endif
