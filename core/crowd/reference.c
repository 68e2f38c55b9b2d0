// The walker model, one walker at a time. docs/walkers.md says the same in words.
#include "crowd/step.h"

#include "base/random.h"
#include "crowd/columns.h"

static void walker_path(const CrowdStep *step, CrowdChunk *chunk, uint32_t walker) {
    const Vec2 position = step->grid->bodies[walker].position;
    const Vec2 goal = {step->goal_x[walker], step->goal_y[walker]};
    const bool given = step->pref_x && !isnan(step->pref_x[walker]);
    Vec2 way = vec2_sub(goal, position);
    if (given) {
        way = (Vec2){step->pref_x[walker], step->pref_y[walker]};
    } else if (step->route) {
        way = thr_route_waypoint(&step->terrain->routes, step->route[walker], position, goal);
    }
    const float distance_squared = vec2_dot(way, way), distance = sqrtf(distance_squared);
    const Vec2 toward = vec2_scale(way, distance_squared > THR_TINY_SQUARED ? 1 / distance : 0);
    const float speed = thr_min(column_value_or(step->speed, walker, step->def.speed),
                                distance * step->horizons.per_step);

    const Vec2 turn = vec2_from_angle(step->sidestep[walker]);
    const Vec2 turned = {vec2_dot(turn, toward), vec2_cross(turn, toward)};
    const Vec2 preferred = given ? way : vec2_scale(turned, speed);

    const uint32_t at = walker - chunk->walkers.begin;
    chunk->toward_x[at] = toward.x;
    chunk->toward_y[at] = toward.y;
    chunk->preferred_x[at] = preferred.x;
    chunk->preferred_y[at] = preferred.y;
    chunk->wanted_speed[at] = given ? 0 : speed;
}

static float radius_of(const CrowdStep *step, uint32_t walker) {
    return column_value_or(step->radius, walker, step->def.radius);
}

static bool within(Vec2 offset, float distance) {
    return vec2_dot(offset, offset) < distance * distance;
}

// Asks the grid, since whoever overlaps need not be among the walker's neighbours.
static bool overlaps_anyone(const CrowdStep *step, uint32_t walker) {
    const Body *bodies = step->grid->bodies;
    const float radius = radius_of(step, walker);
    GridScan scan = thr_grid_scan(step->grid, bodies[walker].position,
                                  OVERLAP_SHARE * (radius + step->largest_radius));
    for (Span run; thr_grid_scan_next(&scan, &run);) {
        for (uint32_t other = run.begin; other < run.end; other++) {
            if (other != walker && within(vec2_sub(bodies[other].position, bodies[walker].position),
                                          OVERLAP_SHARE * (radius + radius_of(step, other)))) {
                return true;
            }
        }
    }
    return false;
}

// Returns how many there are, and notes whether the walker overlaps anyone.
static int neighbor_planes(const CrowdStep *step, CrowdChunk *chunk, uint32_t walker,
                           HalfPlane *planes) {
    const uint32_t at = walker - chunk->walkers.begin;
    const Body self = step->grid->bodies[walker];
    const float radius = radius_of(step, walker);
    bool overlaps = false;
    float farthest_squared = 0;
    int count = 0;
    for (; count < step->nearest.limit; count++) {
        const uint32_t other = chunk->neighbors.index[count][at];
        if (other == step->grid->count) {
            farthest_squared = step->nearest.radius * step->nearest.radius;
            break;
        }
        const Body body = step->grid->bodies[other];
        const Encounter meeting = {vec2_sub(body.position, self.position),
                                   vec2_sub(self.velocity, body.velocity),
                                   radius + radius_of(step, other)};
        if (!agent_half_plane(meeting, self.velocity, step->horizons, &planes[count])) {
            uint64_t draw =
                thr_random(step->seed, step->id[walker], step->number, RANDOM_SEPARATION);
            float angle = (2 * thr_random_low(draw) - 1) * (float)THR_PI;
            planes[count] = half_plane_from_centre(meeting, self.velocity, step->horizons, angle);
        }
        overlaps |= within(meeting.offset, OVERLAP_SHARE * meeting.radius);
        farthest_squared = vec2_dot(meeting.offset, meeting.offset);
    }
    const float overlap_range = OVERLAP_SHARE * (radius + step->largest_radius);
    if (!overlaps && farthest_squared < overlap_range * overlap_range) {
        overlaps = overlaps_anyone(step, walker);
    }
    chunk->flags[at] = overlaps ? WALKER_OVERLAPS : 0;
    return count;
}

// Adds the walls' half-planes to the problem, and their push to its preferred velocity.
static void add_wall_planes(const CrowdStep *step, CrowdChunk *chunk, uint32_t walker,
                            SolverProblem *problem) {
    const Walls *walls = &step->terrain->walls;
    const Vec2 position = step->grid->bodies[walker].position;
    const float radius = radius_of(step, walker);
    const float range = radius + problem->max_speed * step->wall_horizon;
    const Span near = thr_walls_near(walls, position);
    for (uint32_t member = near.begin; member < near.end; member++) {
        const WallContact contact = wall_contact(walls->segments[walls->members[member]], position);
        if (!(contact.distance < range)) {
            continue;
        }
        const float escape = (radius - contact.distance) * step->horizons.per_wall;
        if (escape > 0) {
            problem->preferred = vec2_add_scaled(problem->preferred, contact.normal, escape);
        }
        chunk->wall_contacts[problem->wall_count] = contact;
        problem->walls[problem->wall_count++] = (HalfPlane){contact.normal, thr_min(escape, 0)};
    }
}

void thr_walker_avoid(const CrowdStep *step, CrowdChunk *chunk, uint32_t walker) {
    const uint32_t at = walker - chunk->walkers.begin;
    HalfPlane planes[THRONG_MAX_NEIGHBORS];
    SolverProblem problem = {
        .walls = chunk->wall_planes,
        .agents = planes,
        .agent_count = neighbor_planes(step, chunk, walker, planes),
        .preferred = {chunk->preferred_x[at], chunk->preferred_y[at]},
        .max_speed = column_value_or(step->max_speed, walker, step->def.max_speed),
    };
    add_wall_planes(step, chunk, walker, &problem);
    const Vec2 velocity = thr_solve(&problem);

    // The move as it will really be, rounded to the positions that floats can hold.
    const Vec2 position = step->grid->bodies[walker].position;
    const Vec2 move = vec2_sub(vec2_add_scaled(position, velocity, step->dt), position);
    bool halted = false;
    for (int i = 0; i < problem.wall_count; i++) {
        if (half_plane_violation(problem.walls[i], velocity) > -WALL_EDGE_SPEED) {
            chunk->flags[at] |= WALKER_ON_WALL;
        }
        const float gain = vec2_dot(chunk->wall_contacts[i].normal, move);
        halted |= gain < 0 && chunk->wall_contacts[i].distance + gain <
                                  WALL_GUARD_SHARE * radius_of(step, walker);
    }
    chunk->vx[at] = halted ? 0 : velocity.x;
    chunk->vy[at] = halted ? 0 : velocity.y;
}

// Whether a neighbour stands close by on the goal's side.
static bool is_crowded(const CrowdStep *step, const CrowdChunk *chunk, uint32_t walker) {
    const uint32_t at = walker - chunk->walkers.begin;
    const Body *bodies = step->grid->bodies;
    for (int k = 0; k < step->nearest.limit && chunk->neighbors.index[k][at] != step->grid->count;
         k++) {
        const uint32_t other = chunk->neighbors.index[k][at];
        const Vec2 offset = vec2_sub(bodies[other].position, bodies[walker].position);
        if (vec2_dot(offset, (Vec2){chunk->toward_x[at], chunk->toward_y[at]}) > 0 &&
            within(offset, step->def.sidestep.blocked_gap *
                               (radius_of(step, walker) + radius_of(step, other)))) {
            return true;
        }
    }
    return false;
}

static float next_sidestep(const CrowdStep *step, const CrowdChunk *chunk, uint32_t walker,
                           float speed) {
    const ThrongSidestepDef *rule = &step->def.sidestep;
    const uint32_t at = walker - chunk->walkers.begin;
    const float possible = thr_min(chunk->wanted_speed[at],
                                   column_value_or(step->max_speed, walker, step->def.max_speed));
    const bool on_wall = chunk->flags[at] & WALKER_ON_WALL;
    if (speed < rule->blocked_speed * possible && !on_wall && is_crowded(step, chunk, walker)) {
        return thr_min(step->sidestep[walker] + rule->turn, rule->limit);
    }
    return thr_max(step->sidestep[walker] - (on_wall ? rule->wall_relax : rule->relax), 0);
}

static int32_t tally_units(float value) {
    return (int32_t)(value * TALLY_UNIT + (value < 0 ? -0.5F : 0.5F));
}

static void walker_move(const CrowdStep *step, CrowdChunk *chunk, uint32_t walker) {
    const uint32_t at = walker - chunk->walkers.begin;
    const Vec2 velocity = {chunk->vx[at], chunk->vy[at]};
    const Vec2 position = vec2_add_scaled(step->grid->bodies[walker].position, velocity, step->dt);
    step->x[walker] = position.x;
    step->y[walker] = position.y;
    step->vx[walker] = velocity.x;
    step->vy[walker] = velocity.y;

    const float speed = sqrtf(vec2_dot(velocity, velocity));
    step->sidestep[walker] = next_sidestep(step, chunk, walker, speed);

    const float own_speed = column_value_or(step->speed, walker, step->def.speed);
    const float onward = vec2_dot(velocity, (Vec2){chunk->toward_x[at], chunk->toward_y[at]});
    const float progress = own_speed > 0 ? onward / own_speed : 0;
    chunk->tally.speed += tally_units(speed);
    chunk->tally.progress +=
        tally_units(thr_clamp(progress, -TALLY_MOST_PROGRESS, TALLY_MOST_PROGRESS));
    chunk->tally.overlapping += (chunk->flags[at] & WALKER_OVERLAPS) != 0;

    const Vec2 goal = {step->goal_x[walker], step->goal_y[walker]};
    if (within(vec2_sub(goal, position), step->def.arrival_radius)) {
        chunk->tally.arrivals += thr_walker_arrive(step, walker);
    }
}

static void path_reference(const CrowdStep *step, CrowdChunk *chunk) {
    for (uint32_t walker = chunk->walkers.begin; walker < chunk->walkers.end; walker++) {
        walker_path(step, chunk, walker);
    }
}

static void avoid_reference(const CrowdStep *step, CrowdChunk *chunk) {
    for (uint32_t walker = chunk->walkers.begin; walker < chunk->walkers.end; walker++) {
        thr_walker_avoid(step, chunk, walker);
    }
}

static void move_reference(const CrowdStep *step, CrowdChunk *chunk) {
    for (uint32_t walker = chunk->walkers.begin; walker < chunk->walkers.end; walker++) {
        walker_move(step, chunk, walker);
    }
}

const CrowdKernels thr_crowd_kernels_reference = {
    .keys = thr_grid_keys_reference,
    .path = path_reference,
    .neighbors = thr_nearest_chunk_reference,
    .avoid = avoid_reference,
    .move = move_reference,
};
