// A world's life and its step.
#include "world/world.h"

#include "base/clock.h"
#include "base/error.h"

ThrongWorldDef throng_default_world_def(void) {
    return (ThrongWorldDef){.threads = 1, .seed = 1, .crowd = throng_default_crowd_def()};
}

size_t throng_bytes_per_walker(void) {
    return CROWD_BYTES_PER_WALKER;
}

static bool check_def(const ThrongWorldDef *def, ThrongError *error) {
    if (def->walker_capacity > THRONG_MAX_AGENTS) {
        return THR_REFUSE(error, "%zu walkers are too many; a world holds at most %d",
                          def->walker_capacity, THRONG_MAX_AGENTS);
    }
    if (!throng_isa_available(def->isa)) {
        return THR_REFUSE(error, "this machine cannot run %s; the widest that it can is %s",
                          throng_isa_name(def->isa), throng_isa_name(throng_best_isa()));
    }
    if (!def->allocator.allocate != !def->allocator.release) {
        return THR_REFUSE(error, "an allocator needs both allocate and release");
    }
    const RangeCheck checks[] = {
        {"threads", def->threads, 1, THRONG_MAX_THREADS},
        {"origin_x", def->origin.x, -THRONG_MAX_ORIGIN, THRONG_MAX_ORIGIN},
        {"origin_y", def->origin.y, -THRONG_MAX_ORIGIN, THRONG_MAX_ORIGIN},
    };
    return thr_check_ranges(checks, THR_COUNT(checks), error) &&
           throng_check_crowd_def(&def->crowd, error);
}

ThrongWorld *throng_world_create(const ThrongWorldDef *def, ThrongError *error) {
    Block block = {0};
    if (!check_def(def, error) ||
        !thr_block_allocate(&block, &def->allocator, sizeof(ThrongWorld), "a world", error)) {
        return NULL;
    }
    ThrongWorld *world = block.data;
    *world = (ThrongWorld){.def = *def, .block = block};
    world->def.isa = def->isa == THRONG_ISA_AUTO ? throng_best_isa() : def->isa;
    if (!thr_crowd_create(&world->crowd, &world->def, &world->terrain, error)) {
        throng_world_destroy(world);
        return NULL;
    }
    return world;
}

void throng_world_destroy(ThrongWorld *world) {
    if (!world) {
        return;
    }
    thr_crowd_destroy(&world->crowd);
    thr_routes_destroy(&world->terrain.routes);
    thr_tile_map_destroy(&world->terrain.map);
    thr_walls_destroy(&world->terrain.walls);
    thr_block_release(&world->row_of_id);
    thr_block_release(&world->block);
}

const ThrongWorldDef *throng_world_def(const ThrongWorld *world) {
    return &world->def;
}

size_t throng_world_agent_count(const ThrongWorld *world) {
    return world->crowd.store.count;
}

bool throng_world_prepare(ThrongWorld *world, float dt, ThrongError *error) {
    const RangeCheck check = {"dt", dt, THRONG_MIN_DT, THRONG_MAX_DT};
    if (!thr_check_ranges(&check, 1, error)) {
        return false;
    }
    ThrongArrival arrival = world->def.crowd.on_arrival;
    if (arrival == THRONG_ARRIVAL_TOUR && !terrain_has_map(&world->terrain)) {
        return THR_REFUSE(error, "on_arrival = tour needs a map; give one, or use stay or wander");
    }
    if (arrival == THRONG_ARRIVAL_WANDER && terrain_has_map(&world->terrain)) {
        return THR_REFUSE(error, "on_arrival = wander draws goals inside a map's walls; use tour");
    }
    return thr_world_route_walkers(world, error) &&
           thr_walls_index(&world->terrain.walls, &world->def.allocator,
                           thr_crowd_wall_reach(&world->crowd, dt), error) &&
           thr_crowd_prepare(&world->crowd, error);
}

// Returns the nanoseconds that the whole team worked.
static int64_t step_crowd(ThrongWorld *world, float dt) {
    WorldTotals *totals = &world->totals;
    Stage stages[CROWD_STAGES];
    thr_crowd_plan_step(&world->crowd, dt, world->step_number, stages);
    totals->threads = thr_team_run(world->def.threads, stages, CROWD_STAGES);
    CrowdTally tally = thr_crowd_finish_step(&world->crowd, stages, totals->phases);
    world->rows_known = false;

    totals->walker_steps += world->crowd.store.count;
    totals->speed += (double)tally.speed / TALLY_UNIT;
    totals->progress += (double)tally.progress / TALLY_UNIT;
    totals->overlapping += (double)tally.overlapping;
    // Walkers that stay are counted at their goals again by every step.
    bool staying = world->def.crowd.on_arrival == THRONG_ARRIVAL_STAY;
    totals->arrivals = (staying ? 0 : totals->arrivals) + (uint64_t)tally.arrivals;

    int64_t parallel = 0;
    for (int stage = 0; stage < CROWD_STAGES; stage++) {
        parallel += stages[stage].nanoseconds;
    }
    return parallel;
}

bool throng_world_step(ThrongWorld *world, float dt, ThrongError *error) {
    if (!throng_world_prepare(world, dt, error)) {
        return false;
    }
    int64_t start = thr_nanoseconds();
    int64_t parallel = world->crowd.store.count > 0 ? step_crowd(world, dt) : 0;
    int64_t whole = thr_nanoseconds() - start;
    world->totals.seconds += 1e-9 * (double)whole;
    world->totals.phases[THRONG_PHASE_SERIAL] += 1e-9 * (double)(whole - parallel);
    world->totals.steps++;
    world->step_number++;
    return true;
}

const char *throng_phase_name(ThrongPhase phase) {
    static const char *const names[THRONG_PHASE_COUNT] = {"sort",  "path", "neighbors",
                                                          "avoid", "move", "serial"};
    return (unsigned)phase < THRONG_PHASE_COUNT ? names[phase] : "unknown";
}

ThrongStats throng_world_stats(const ThrongWorld *world) {
    const WorldTotals *totals = &world->totals;
    double samples = totals->walker_steps > 0 ? totals->walker_steps : NAN;
    ThrongStats stats = {.steps = totals->steps,
                         .threads = totals->threads ? totals->threads : world->def.threads,
                         .seconds = totals->seconds,
                         .crowd = {.mean_speed = totals->speed / samples,
                                   .progress = totals->progress / samples,
                                   .overlapping = totals->overlapping / samples,
                                   .arrivals = totals->arrivals}};
    memcpy(stats.phases, totals->phases, sizeof stats.phases);
    return stats;
}
