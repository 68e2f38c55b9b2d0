// The inside of a world.
#ifndef THRONG_WORLD_WORLD_H
#define THRONG_WORLD_WORLD_H

#include "crowd/crowd.h"
#include "space/rays.h"
#include "world/model.h"

// Sums over the steps since the world's creation or its last restore.
typedef struct WorldTotals {
    uint64_t steps, rays;
    int threads;
    ThrongIsa isa; // THRONG_ISA_AUTO unless a model says which it used
    double seconds, phases[THRONG_PHASE_COUNT], kind_seconds[THRONG_KIND_COUNT];
} WorldTotals;

struct ThrongWorld {
    ThrongWorldDef def;
    Terrain terrain;
    const Model
        *models[WORLD_MOST_MODELS + 1]; // those in use, in the order that they step, then NULL
    Crowd crowd;
    struct Fleet *cars;
    struct Haunt *ghosts;
    struct City *city;
    uint64_t step_number;
    WorldTotals totals;
    bool routes_stale;
    Block block;
};

// Charges the time since `clock` to the model of a kind of agent, and restarts it.
static inline void thr_world_lap(ThrongWorld *world, ThrongKind kind, int64_t *clock) {
    const int64_t now = thr_nanoseconds();
    world->totals.kind_seconds[kind] += 1e-9 * (double)(now - *clock);
    *clock = now;
}

// From now on the world steps, hashes, snapshots and destroys the model. Call it once for each.
void thr_world_attach(ThrongWorld *world, const Model *model);

// A place in the caller's coordinates, about the world's origin. `what` names it in the error.
bool thr_world_place(const ThrongWorld *world, const char *what, double x, double y, Vec2 *local,
                     ThrongError *error);

// The walls, and the walkers as their last sort left them.
RayScene thr_world_scene(const ThrongWorld *world);

// The open tile under a place, in a world with a map.
bool thr_world_tile(const ThrongWorld *world, const char *what, double x, double y, Tile *tile,
                    ThrongError *error);

// Builds the routes if there are new goals, and gives each walker its own.
bool thr_world_route_walkers(ThrongWorld *world, ThrongError *error);

#endif
