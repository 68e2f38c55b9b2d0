// Every kind of work that a world shares out, with chunks enough for each thread. What the threads
// find must be what one finds; and under ThreadSanitizer this is where a race would show.
#include "support/check.h"
#include "support/dice.h"
#include "support/scheduler.h"
#include "support/worlds.h"
#include "throng/throng.h"

#include <sched.h>

enum {
    RAYS = 2000,
    LEAVING = 20,
};

static uint64_t cast_rays(ThrongWorld *world, ThrongPoint around) {
    static ThrongRay rays[RAYS];
    static ThrongHit hits[RAYS];
    Dice dice = {1};
    for (int i = 0; i < RAYS; i++) {
        const Vec2 from = dice_point(&dice, 30), way = dice_direction(&dice);
        rays[i] = throng_default_ray(around.x + from.x, around.y + from.y, way.x, way.y, 10);
    }
    ThrongError error;
    CHECK_OK(throng_world_cast_rays(world, rays, RAYS, hits, &error), error);
    uint64_t hash = 0;
    for (int i = 0; i < RAYS; i++) {
        hash = thr_hash_more(hash + hits[i].id, thr_float_bits(hits[i].distance));
    }
    return hash;
}

static uint64_t look_around(ThrongWorld *world) {
    ThrongError error;
    ThrongPoint first;
    CHECK_OK(throng_world_read_positions(world, 0, 1, &first, &error), error);
    const ThrongNeighborQuery query = throng_query_at(first.x, first.y, INFINITY);
    ThrongNeighbor nearest[5];
    size_t count = 0;
    CHECK_OK(throng_world_find_neighbors(world, &query, nearest, 5, &count, &error), error);
    return count > 0 ? cast_rays(world, first) + nearest[count - 1].handle.id : 0;
}

static void thin_out(ThrongWorld *world, ThrongKind kind) {
    ThrongError error;
    ThrongHandle leaving[LEAVING];
    if (throng_world_read_handles(world, kind, 0, LEAVING, leaving, NULL)) {
        CHECK_OK(throng_world_remove(world, leaving, LEAVING, &error), error);
    }
}

// Else, with fewer cores than threads, one thread could take every chunk before the next began.
static void give_way(void *user, int worker, ThrongPhase phase) {
    (void)user, (void)worker, (void)phase;
    (void)sched_yield();
}

static uint64_t live(Launch plan) {
    ThrongError error;
    ThrongWorld *world = launch(plan);
    throng_world_set_probe(world, (ThrongProbe){.lap = plan.threads > 1 ? give_way : NULL});
    run_steps(world, TEST_DT, 3);
    ThrongSnapshot *snapshot = throng_world_snapshot(world, &error);
    CHECK_OK(snapshot, error);
    const uint64_t seen = look_around(world);
    thin_out(world, THRONG_KIND_WALKER);
    thin_out(world, THRONG_KIND_CAR);
    run_steps(world, TEST_DT, 2);
    const uint64_t thinned = throng_world_checksum(world);
    CHECK_OK(throng_world_restore(world, snapshot, &error), error);
    throng_snapshot_destroy(snapshot);
    run_steps(world, TEST_DT, 2);
    return thr_hash_more(seen + thinned, final_checksum(world));
}

// ThreadSanitizer does not see loads and stores of over 16 bytes.
static ThrongIsa narrowest_tuned_isa(void) {
    FOR_EACH_TUNED_ISA(isa) {
        return isa;
    }
    return THRONG_ISA_REFERENCE;
}

static void check_threads(const char *scenario, const char *settings) {
    char all[256];
    (void)snprintf(all, sizeof all, "scenario.agents=2100 %s", settings);
    const ThrongIsa tuned = narrowest_tuned_isa();
    int calls = 0;
    const ThrongScheduler own = {thread_for_each, &calls};
    const uint64_t alone = live((Launch){scenario, all, 1, tuned});
    CHECK(live((Launch){scenario, all, 3, THRONG_ISA_REFERENCE}) == alone, "%s, OpenMP", scenario);
    CHECK(live((Launch){scenario, all, 4, tuned, .scheduler = own}) == alone && calls > 0,
          "%s, a host's scheduler", scenario);
}

TEST(every_built_in_scenario) {
    for (size_t i = 0; throng_builtin_name(i); i++) {
        check_threads(throng_builtin_name(i), "");
    }
}

TEST(walkers_with_every_control) {
    check_threads("unreal", "crowd.mixed_controls=on");
}

TEST(walkers_with_routes_of_their_own) {
    check_threads("streets", "crowd.destinations=200");
}

TEST(cars_that_avoid) {
    check_threads("race", "cars.avoidance=on");
    check_threads("traffic", "cars.avoidance=on cars.density=30");
    check_threads("city", "cars.avoidance=on city.cars=60");
}

TEST(ghosts_in_many_mazes_and_in_one_too_large_for_a_table) {
    check_threads("maze-shortest", "ghosts.maze_size=15 ghosts.packs_per_maze=20");
    check_threads("maze-shortest", "ghosts.maze_size=201");
}

RUN_TESTS(CASE(every_built_in_scenario), CASE(walkers_with_every_control),
          CASE(walkers_with_routes_of_their_own), CASE(cars_that_avoid),
          CASE(ghosts_in_many_mazes_and_in_one_too_large_for_a_table))
