#include "crowd/crowd.h"

#include "base/clock.h"

enum {
    // Reading the clock around every chunk's phases would cost a percent.
    CHUNKS_PER_TIMING = 4,
    WALKERS_PER_REACH_SAMPLE = 37,
};

// A row a little higher than the usual search keeps nearly every search to three rows.
#define ROW_HEIGHT_PER_REACH 1.25F
// Changing the height moves everyone to another row, so small drifts are let be.
#define ROW_HEIGHT_DRIFT 0.04F

const CrowdKernels *thr_crowd_kernels_for(ThrongIsa isa) {
    switch (isa) {
#ifdef __x86_64__
    case THRONG_ISA_SSE2:
        return &thr_crowd_kernels_sse2;
    case THRONG_ISA_AVX2:
        return &thr_crowd_kernels_avx2;
    case THRONG_ISA_AVX512:
        return &thr_crowd_kernels_avx512;
#endif
    default:
        return &thr_crowd_kernels_reference;
    }
}

static void lay_out_team(Slab *slab, void *owner) {
    Crowd *crowd = owner;
    size_t workers = (size_t)crowd->world->threads;
    crowd->queues = thr_slab_carve(slab, workers, sizeof(WorkQueue));
    crowd->reports = thr_slab_carve(slab, workers, sizeof(CrowdReport));
    crowd->chunks = thr_slab_carve(slab, workers, sizeof(CrowdChunk));
}

bool thr_crowd_create(Crowd *crowd, const ThrongWorldDef *world, const Terrain *terrain,
                      ThrongError *error) {
    *crowd = (Crowd){.world = world,
                     .terrain = terrain,
                     .kernels = thr_crowd_kernels_for(world->isa),
                     .least_radius = INFINITY};
    const ThrongAllocator *allocator = &world->allocator;
    uint32_t capacity = (uint32_t)world->walker_capacity;
    // The store touches its pages, so it comes last: running out is then found quickly.
    if (!thr_grid_create(&crowd->grid, allocator, capacity, world->threads, error) ||
        !thr_slab_allocate(&crowd->team_block, allocator, lay_out_team, crowd, "the threads",
                           error) ||
        !thr_store_create(&crowd->store, allocator, capacity, world->threads, error)) {
        return false;
    }
    thr_team_touch(world->threads, crowd->chunks, (uint32_t)world->threads, sizeof(CrowdChunk));
    return true;
}

void thr_crowd_destroy(Crowd *crowd) {
    thr_store_destroy(&crowd->store);
    thr_grid_destroy(&crowd->grid);
    thr_block_release(&crowd->team_block);
    thr_block_release(&crowd->wall_block);
}

// A shorter horizon would let a single step cross a wall.
static float wall_horizon(const Crowd *crowd, float dt) {
    return thr_max(crowd->world->crowd.wall_horizon, dt);
}

float thr_crowd_wall_reach(const Crowd *crowd, float dt) {
    return crowd->largest_radius + crowd->fastest * wall_horizon(crowd, dt);
}

static void lay_out_wall_room(Slab *slab, void *owner) {
    Crowd *crowd = owner;
    for (int worker = 0; worker < crowd->world->threads; worker++) {
        CrowdChunk *chunk = &crowd->chunks[worker];
        chunk->wall_planes =
            thr_slab_carve(slab, crowd->wall_room + SOLVER_MOST_ROUNDS, sizeof(HalfPlane));
        chunk->wall_contacts = thr_slab_carve(slab, crowd->wall_room, sizeof(WallContact));
    }
}

bool thr_crowd_prepare(Crowd *crowd, ThrongError *error) {
    if (!crowd->touched) {
        thr_store_touch_twins(&crowd->store);
        thr_grid_touch(&crowd->grid, crowd->store.capacity);
        crowd->touched = true;
    }
    if (crowd->wall_block.data && crowd->wall_room >= crowd->terrain->walls.longest_bucket) {
        return true;
    }
    crowd->wall_room = crowd->terrain->walls.longest_bucket;
    return thr_slab_allocate(&crowd->wall_block, &crowd->world->allocator, lay_out_wall_room, crowd,
                             "the threads", error);
}

// Charges the time since the last lap to a phase. A zero start means that nobody is timing.
static void lap(int64_t *start, CrowdReport *report, ThrongPhase phase) {
    if (*start) {
        int64_t now = thr_nanoseconds();
        report->phase_nanoseconds[phase] += now - *start;
        *start = now;
    }
}

static void walk_stage(void *context, int worker) {
    const Crowd *crowd = context;
    const CrowdStep *step = &crowd->step;
    const CrowdKernels *kernels = crowd->kernels;
    CrowdChunk *chunk = &crowd->chunks[worker];
    CrowdReport report = {0};
    chunk->tally = (CrowdTally){0};

    WorkCursor cursor = {crowd->queues, crowd->world->threads, worker, 0};
    for (uint32_t index = 0, done = 0; thr_queues_claim(&cursor, &index); done++) {
        chunk->walkers = thr_chunk_span(index, crowd->store.count);
        int64_t start = done % CHUNKS_PER_TIMING == 0 ? thr_nanoseconds() : 0;

        kernels->path(step, chunk);
        lap(&start, &report, THRONG_PHASE_PATH);
        if (step->nearest.limit > 0) {
            kernels->neighbors(&step->nearest, chunk->walkers, &chunk->neighbors);
        }
        lap(&start, &report, THRONG_PHASE_NEIGHBORS);
        kernels->avoid(step, chunk);
        lap(&start, &report, THRONG_PHASE_AVOID);
        kernels->move(step, chunk);
        lap(&start, &report, THRONG_PHASE_MOVE);

        for (uint32_t i = chunk->walkers.begin; i < chunk->walkers.end;
             i += WALKERS_PER_REACH_SAMPLE) {
            report.reach_sum += step->nearest.reach[i];
            report.reach_samples++;
        }
    }
    report.tally = chunk->tally;
    crowd->reports[worker] = report;
}

// The twins take the sorted rows and become the columns.
static GridInput swap_for_sort(Crowd *crowd) {
    WalkerStore *store = &crowd->store;
    GridInput input = {.count = store->count,
                       .x = walker_floats(store, WALKER_X),
                       .y = walker_floats(store, WALKER_Y),
                       .vx = walker_floats(store, WALKER_VX),
                       .vy = walker_floats(store, WALKER_VY),
                       .key_kernel = crowd->kernels->keys};
    for (int column = WALKER_FIRST_CARRIED; column < WALKER_COLUMNS; column++) {
        Word *unsorted = store->columns[column];
        if (unsorted) {
            store->columns[column] = store->twins[column];
            store->twins[column] = unsorted;
            input.from[input.carried] = unsorted;
            input.to[input.carried++] = store->columns[column];
        }
    }
    return input;
}

static CrowdStep describe_step(const Crowd *crowd, float dt, uint64_t number) {
    const WalkerStore *store = &crowd->store;
    ThrongCrowdDef def = crowd->world->crowd;
    def.sidestep.limit = def.sidestep.enabled ? def.sidestep.limit : 0;
    return (CrowdStep){
        .def = def,
        .dt = dt,
        .wall_horizon = wall_horizon(crowd, dt),
        .largest_radius = crowd->largest_radius,
        .horizons = {1 / dt, 1 / def.time_horizon, 1 / wall_horizon(crowd, dt)},
        .seed = crowd->world->seed,
        .number = number,
        .origin = crowd->world->origin,
        .grid = &crowd->grid,
        .terrain = crowd->terrain,
        .nearest = {.grid = &crowd->grid,
                    .ids = walker_ints(store, WALKER_ID),
                    .radius = def.neighbor_radius,
                    .limit = def.neighbor_radius > 0 ? def.max_neighbors : 0,
                    .reach = walker_floats(store, WALKER_REACH)},
        .id = walker_ints(store, WALKER_ID),
        .radius = walker_floats(store, WALKER_RADIUS),
        .speed = walker_floats(store, WALKER_SPEED),
        .max_speed = walker_floats(store, WALKER_MAX_SPEED),
        .pref_x = walker_floats(store, WALKER_PREF_X),
        .pref_y = walker_floats(store, WALKER_PREF_Y),
        .x = walker_floats(store, WALKER_X),
        .y = walker_floats(store, WALKER_Y),
        .vx = walker_floats(store, WALKER_VX),
        .vy = walker_floats(store, WALKER_VY),
        .goal_x = walker_floats(store, WALKER_GOAL_X),
        .goal_y = walker_floats(store, WALKER_GOAL_Y),
        .sidestep = walker_floats(store, WALKER_SIDESTEP),
        .route = walker_ints(store, WALKER_ROUTE),
    };
}

// No search goes beyond the neighbour radius, and walkers stand a diameter apart at the least.
static float row_height_for(const Crowd *crowd, float reach) {
    float widest = crowd->world->crowd.neighbor_radius * THR_RANGE_MARGIN * THR_RANGE_MARGIN;
    return thr_max(thr_min(ROW_HEIGHT_PER_REACH * reach, widest), 2 * crowd->least_radius);
}

void thr_crowd_plan_step(Crowd *crowd, float dt, uint64_t number, Stage stages[CROWD_STAGES]) {
    if (crowd->row_height == 0) {
        crowd->row_height = row_height_for(crowd, CROWD_FIRST_REACH * crowd->least_radius);
    }
    GridInput input = swap_for_sort(crowd);
    thr_grid_plan_sort(&crowd->grid, &input, crowd->row_height, stages);
    crowd->step = describe_step(crowd, dt, number);
    thr_queues_fill(crowd->queues, crowd->world->threads, thr_chunk_count(input.count));
    stages[GRID_SORT_STAGES] = (Stage){.work = walk_stage, .context = crowd};
}

CrowdTally thr_crowd_finish_step(Crowd *crowd, const Stage stages[CROWD_STAGES],
                                 double phases[THRONG_PHASE_COUNT]) {
    CrowdReport all = {0};
    int64_t timed = 0;
    for (const CrowdReport *report = crowd->reports;
         report < crowd->reports + crowd->world->threads; report++) {
        all.tally.speed += report->tally.speed;
        all.tally.progress += report->tally.progress;
        all.tally.overlapping += report->tally.overlapping;
        all.tally.arrivals += report->tally.arrivals;
        all.reach_sum += report->reach_sum;
        all.reach_samples += report->reach_samples;
        for (int phase = 0; phase < THRONG_PHASE_COUNT; phase++) {
            all.phase_nanoseconds[phase] += report->phase_nanoseconds[phase];
            timed += report->phase_nanoseconds[phase];
        }
    }

    for (int stage = 0; stage < GRID_SORT_STAGES; stage++) {
        phases[THRONG_PHASE_SORT] += 1e-9 * (double)stages[stage].nanoseconds;
    }
    // The walk's phases interleave, so its wall clock is shared out as the timed chunks' was.
    double walk = 1e-9 * (double)stages[GRID_SORT_STAGES].nanoseconds;
    for (int phase = 0; phase < THRONG_PHASE_COUNT && timed > 0; phase++) {
        phases[phase] += walk * (double)all.phase_nanoseconds[phase] / (double)timed;
    }

    float height = row_height_for(crowd, all.reach_sum / (float)all.reach_samples);
    if (fabsf(height - crowd->row_height) > ROW_HEIGHT_DRIFT * height) {
        crowd->row_height = height;
    }
    return all.tally;
}
