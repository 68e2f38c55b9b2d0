#include "cars/avoid.h"

#include "base/dispatch.h"
#include "throng/world.h"

// The preferred velocity is where the pedal and steer would lead in this many seconds, and the car
// means to reach the solver's answer in as many.
#define RESPONSE_TIME 0.25F
// Below this speed in m/s, steering is reckoned as if at it: a crawling car cannot swerve.
#define STEERING_SPEED 3.0F
// The most that the solver adds to the steer. More takes a car out of its lane, or into a wall.
#define MOST_SWERVE 0.05F
// The solver slows no car below these, in m/s. Who stands for whom is for the driver to say: a
// second reason to stand could close a circle of waiting cars.
#define TRAFFIC_CREEP 1.0F
#define RACER_CREEP 3.0F
// The car in front will not speed up as the solver asks, so the one behind brakes for both.
#define BRAKING_GAIN 2.0F

bool thr_car_avoidance_prepare(CarAvoidance *avoidance, BodyStore *store, const ThrongCarsDef *def,
                               const ThrongWorldDef *world, ThrongError *error) {
    if (!def->avoidance.enabled) {
        return true;
    }
    const ThrongAllocator *allocator = &world->allocator;
    if (!avoidance->chunks) {
        if (!thr_block_allocate(&avoidance->block, allocator,
                                (size_t)world->threads * sizeof(CarAvoidChunk), "the cars",
                                error)) {
            return false;
        }
        avoidance->chunks = avoidance->block.data;
        avoidance->kernels = THR_KERNELS_FOR(thr_car_avoid_kernels, world->isa);
        thr_team_touch(thr_team_of(world), avoidance->chunks, (uint32_t)world->threads,
                       sizeof(CarAvoidChunk));
    }
    return thr_store_require(store, allocator, CAR_REACH,
                             thr_float_bits(def->avoidance.neighbor_radius), error) &&
           thr_profiles_prepare(&avoidance->profiles, store, CAR_CONTROLS, world, error) &&
           (!store->columns[CAR_CONTROLS + CONTROL_LOCK] ||
            (thr_store_require(store, allocator, CAR_KEPT_ALONG, 0, error) &&
             thr_store_require(store, allocator, CAR_KEPT_ACROSS, 0, error)));
}

void thr_car_avoidance_destroy(CarAvoidance *avoidance) {
    thr_block_release(&avoidance->profiles.block);
    thr_block_release(&avoidance->block);
}

void thr_car_avoidance_plan(CarAvoidance *avoidance, const BodyStore *store, const CarStep *cars,
                            const ThrongWorldDef *world) {
    const ThrongCarAvoidanceDef *own = &cars->def.avoidance;
    const Vec2 half = cars->shape.size.half;
    ThrongAvoidanceDef def = thr_avoidance_in_force(&world->crowd.avoidance);
    def.enabled = def.enabled && !def.replica && own->max_neighbors > 0 &&
                  (own->neighbor_radius > 0 || store->columns[CAR_CONTROLS + CONTROL_RANGE]);
    avoidance->step = (CarAvoidStep){
        .cars = cars,
        .def = def,
        .nearest = {.grid = &store->grid,
                    .ids = store_ints(store, CAR_ID),
                    .radius = own->neighbor_radius,
                    .limit = own->max_neighbors,
                    .reach = store_floats(store, CAR_REACH),
                    .presences = avoidance->profiles.presences,
                    .stances = avoidance->profiles.stances},
        .horizons = {.per_step = 1 / RESPONSE_TIME, .per_agent = 1 / own->time_horizon},
        .spine = thr_max(half.x - CAR_DISC_INSET * half.y, 0),
        .radius = 2 * CAR_DISC_RADIUS * half.y * def.radius_expansion,
        .speed = (const float *)cars->now[CAR_SPEED],
        .realm = (const uint32_t *)cars
                     ->now[cars->def.driver == THRONG_DRIVER_TRAFFIC ? TRAFFIC_LEVEL : CAR_ROUTE],
        .lock = store_floats(store, CAR_CONTROLS + CONTROL_LOCK),
        .along = store_floats(store, CAR_KEPT_ALONG),
        .across = store_floats(store, CAR_KEPT_ACROSS)};
    avoidance->profiling = (ProfileJob){.profiles = &avoidance->profiles,
                                        .columns = store->columns + CAR_CONTROLS,
                                        .count = store->count,
                                        .workers = world->threads,
                                        .dt = cars->dt,
                                        .height_margin = def.height_margin,
                                        .range = own->neighbor_radius,
                                        .own_ranges = true};
}

// From the one's nearest disc to the other's. A body's velocity is its heading.
static Vec2 offset_of_discs(Body self, Body other, float spine) {
    const Vec2 offset = vec2_sub(other.position, self.position);
    float own = thr_clamp(vec2_dot(offset, self.velocity), -spine, spine);
    const float theirs = thr_clamp(
        -vec2_dot(vec2_add_scaled(offset, self.velocity, -own), other.velocity), -spine, spine);
    const Vec2 disc = vec2_add_scaled(offset, other.velocity, theirs);
    own = thr_clamp(vec2_dot(disc, self.velocity), -spine, spine);
    return vec2_add_scaled(disc, self.velocity, -own);
}

// avoid_wide.c mirrors it.
static void solve_reference(const CarAvoidStep *step, Span cars, CarAvoidChunk *chunk) {
    const NearestQuery *nearest = &step->nearest;
    SolverBatch *batch = &chunk->solver;
    for (uint32_t car = cars.begin, at = 0; car < cars.end; car++, at++) {
        const Body self = nearest->grid->bodies[car];
        const Vec2 velocity = vec2_scale(self.velocity, step->speed[car]);
        HalfPlane planes[THRONG_MAX_NEIGHBORS], rounds[SOLVER_MOST_ROUNDS];
        SolverProblem problem = {.walls = rounds,
                                 .agents = planes,
                                 .preferred = {batch->preferred_x[at], batch->preferred_y[at]},
                                 .max_speed = step->cars->def.max_speed};
        for (int k = 0; k < nearest->limit; k++) {
            const uint32_t other = chunk->neighbors.index[k][at];
            if (other == nearest->grid->count || step->realm[other] != step->realm[car]) {
                continue;
            }
            const Body body = nearest->grid->bodies[other];
            const Encounter meeting = {
                offset_of_discs(self, body, step->spine),
                vec2_sub(velocity, vec2_scale(body.velocity, step->speed[other])), step->radius,
                thr_share_against(nearest->presences, nearest->stances, car, other)};
            problem.agent_count +=
                agent_half_plane(meeting, velocity, step->horizons, &planes[problem.agent_count]);
        }
        const Vec2 answer = thr_solve(&problem);
        chunk->diverted[at] = thr_is_diverted(&problem, problem.preferred);
        batch->all.vx[at] = answer.x;
        batch->all.vy[at] = answer.y;
    }
}

const CarAvoidKernels thr_car_avoid_kernels_reference = {thr_nearest_chunk_reference,
                                                         solve_reference};

static float acceleration_at(const ThrongCarsDef *def, float pedal) {
    return pedal * (pedal > 0 ? def->acceleration : def->braking);
}

static void prefer(const CarAvoidStep *step, const CarChunk *chunk, float curvature_at_lock,
                   SolverBatch *batch) {
    const ThrongCarsDef *def = &step->cars->def;
    for (uint32_t car = chunk->cars.begin, at = 0; car < chunk->cars.end; car++, at++) {
        const float speed =
            thr_clamp(step->speed[car] + acceleration_at(def, chunk->pedal[at]) * RESPONSE_TIME,
                      chunk->least_speed[at], def->max_speed);
        const float turn = chunk->steer[at] * curvature_at_lock * speed * RESPONSE_TIME;
        const Vec2 way =
            vec2_turned(step->cars->bodies[car].velocity, vec2_from_angle(thr_clamp(turn, -1, 1)));
        batch->preferred_x[at] = way.x * speed;
        batch->preferred_y[at] = way.y * speed;
    }
}

// A locked car keeps the correction that it last had from the solver, and drives on as usual.
static Vec2 follow_lock(const CarAvoidStep *step, const CarChunk *chunk, uint32_t car,
                        bool diverted, Vec2 correction) {
    const CarStep *cars = step->cars;
    const bool heeds = !step->nearest.stances || step->nearest.stances[car].avoid != 0;
    const uint32_t touched = cars->now[CAR_TOUCHED][car];
    const bool on_wall = touched != 0 && (float)(cars->clock - touched) <= 1000 * cars->dt + 1;
    float seconds = diverted ? step->def.lock_after_avoid : step->def.lock_after_clean;
    if (heeds && step->lock[car] > 0 && !on_wall && !chunk->overlaps[car - chunk->cars.begin]) {
        seconds = step->lock[car];
        correction = (Vec2){step->along[car], step->across[car]};
    }
    step->lock[car] = heeds ? thr_count_down(seconds, cars->dt) : 0;
    step->along[car] = step->lock[car] > 0 ? correction.x : 0;
    step->across[car] = step->lock[car] > 0 ? correction.y : 0;
    return correction;
}

// `correction` is a change of velocity in the car's frame. The driver alone may speed a car up,
// since it alone knows of bends and stop lines; so one that is urged on does nothing.
static void correct(const CarAvoidStep *step, CarChunk *chunk, uint32_t car,
                    float curvature_at_lock, Vec2 correction) {
    const ThrongCarsDef *def = &step->cars->def;
    const uint32_t at = car - chunk->cars.begin;
    const float speed = step->speed[car];
    if (correction.x > 0) {
        return;
    }
    const float creep = def->driver == THRONG_DRIVER_TRAFFIC ? TRAFFIC_CREEP : RACER_CREEP;
    const float wished = thr_max(acceleration_at(def, chunk->pedal[at]), -speed / RESPONSE_TIME);
    const float change = thr_max(wished + BRAKING_GAIN * correction.x / RESPONSE_TIME,
                                 (creep - speed) / RESPONSE_TIME);
    const float pedal = change / (change > 0 ? def->acceleration : def->braking);
    chunk->pedal[at] = thr_min(thr_max(pedal, -1), chunk->pedal[at]);

    const float pace = thr_max(speed, STEERING_SPEED);
    const float swerve = correction.y / (pace * pace * curvature_at_lock * RESPONSE_TIME);
    chunk->steer[at] =
        thr_clamp(chunk->steer[at] + thr_clamp(swerve, -MOST_SWERVE, MOST_SWERVE), -1, 1);
}

void thr_cars_avoid(const CarAvoidance *avoidance, int worker, CarChunk *chunk) {
    const CarAvoidStep *step = &avoidance->step;
    const Span cars = chunk->cars;
    if (!step->def.enabled) {
        if (step->lock) {
            memset(step->lock + cars.begin, 0, (cars.end - cars.begin) * sizeof(float));
        }
        return;
    }
    CarAvoidChunk *own = &avoidance->chunks[worker];
    const SolverBatch *batch = &own->solver;
    const Vec2 full_lock = car_full_lock(&step->cars->def);
    const float curvature_at_lock = full_lock.y / (full_lock.x * step->cars->def.wheelbase);
    prefer(step, chunk, curvature_at_lock, &own->solver);
    avoidance->kernels->neighbors(&step->nearest, cars, &own->neighbors);
    avoidance->kernels->solve(step, cars, own);

    for (uint32_t car = cars.begin, at = 0; car < cars.end; car++, at++) {
        const Vec2 change = {batch->all.vx[at] - batch->preferred_x[at],
                             batch->all.vy[at] - batch->preferred_y[at]};
        Vec2 correction = own->diverted[at]
                              ? vec2_in_frame(change, step->cars->bodies[car].velocity)
                              : (Vec2){0, 0};
        if (step->lock) {
            correction = follow_lock(step, chunk, car, own->diverted[at], correction);
        }
        // One that backs out of a dead stop, or is tangled with another, is left to its driver.
        if ((correction.x != 0 || correction.y != 0) && chunk->least_speed[at] == 0 &&
            !chunk->overlaps[at]) {
            correct(step, chunk, car, curvature_at_lock, correction);
        }
    }
}
