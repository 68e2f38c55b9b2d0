// The reference traffic driver: it keeps to its lane, follows its leader and stops where it must.
//
// `aim` advances a car along its arcs. It steers by the arc's own curvature, with a critically
// damped correction for its distance from the arc and its angle to it. A change of lane is no more
// than that correction, toward the arc alongside.
//
// `drive` sets the pedal by the Intelligent Driver Model (Treiber, Hennecke and Helbing, "Congested
// traffic states in empirical observations and microscopic simulations", 2000). The acceleration is
// a * (1 - (v / v0)^4 - (s* / s)^2), where v0 is the wanted speed, s the gap to the leader and s*
// the wanted gap. It departs from the paper in two ways: braking for a lower v0 is limited, and
// bends and stops have rules of their own.
//
// The review names the leader. The sight ray measures the gap to it, and while it is out of sight
// the car reckons the gap from the last that it knew. So neither phase reads any lane or junction.
//
// docs/traffic.md gives the rules in words.
#include "cars/traffic.h"

TrafficScales thr_traffic_scales(const ThrongCarsDef *def) {
    const ThrongTrafficDef *traffic = &def->traffic;
    const RoadScale road = thr_road_scale(def);
    return (TrafficScales){.least_steering = STEERING_RADII * road.turning_radius,
                           .half_lane = fabsf(road.lane_offset),
                           .least_sight = def->length + 3 * traffic->standing_gap,
                           .per_comfortable_braking = 1 / (2 * traffic->comfortable_braking),
                           .per_comfort = 0.5F / sqrtf(traffic->comfortable_acceleration *
                                                       traffic->comfortable_braking),
                           .least_radius = 1 / car_greatest_curvature(def),
                           .feeler_gain = FEELER_GAIN / def->feeler_length,
                           .per_acceleration = 1 / def->acceleration,
                           .per_braking = 1 / def->braking};
}

void thr_traffic_advance(const CarStep *step, uint32_t car) {
    const Roads *roads = step->roads;
    Word *target = &step->now[CAR_TARGET][car], *turn = &step->now[TRAFFIC_TURN][car],
         *orders = &step->now[TRAFFIC_ORDERS][car];
    for (;;) {
        THR_ASSERT(*target < roads->waypoint_count);
        const Waypoint *waypoint = &roads->waypoints[*target];
        if (place_on_arc(waypoint, step->bodies[car].position).along > 0) {
            return;
        }
        if (!(waypoint->flags & WAYPOINT_LAST)) {
            ++*target;
        } else if (waypoint->flags & WAYPOINT_IN_TURN) {
            THR_ASSERT(*orders & ORDER_GRANTED && *turn < roads->turn_count);
            step->now[CAR_ROUTE][car] = roads->turns[*turn].to;
            *target = roads->lanes[roads->turns[*turn].to].first_waypoint;
            *turn = NO_TURN;
            *orders &= ORDER_MERGING | (uint32_t)LEADER_SPEED_MASK << LEADER_SPEED_SHIFT;
        } else if (*orders & ORDER_GRANTED) {
            *target = roads->turns[*turn].first_waypoint;
        } else {
            return;
        }
    }
}

static float steer_along(const CarStep *step, const TrafficScales *scales, const Waypoint *target,
                         ArcPlace place, Vec2 heading, float speed) {
    const Vec2 angle = vec2_in_frame(vec2_in_frame(heading, target->direction), place.tangent);
    // A heading is that of the last move's chord, which lags the arc by half of a step.
    const float sine =
        angle.x > 0 ? angle.y + target->curvature * speed * (step->dt / 2) : copysignf(1, angle.y);
    const float per_length = 1 / thr_max(speed * STEERING_SECONDS, scales->least_steering);
    const float aside = thr_clamp(place.aside, -scales->half_lane, scales->half_lane);
    return target->curvature - (2 * sine + aside * per_length) * per_length;
}

static float speed_at_end(const Waypoint *target, uint32_t orders) {
    const uint32_t for_turn = orders >> TURN_SPEED_SHIFT & TURN_SPEED_MASK;
    return target->flags == WAYPOINT_LAST && for_turn ? (float)for_turn * TURN_SPEED_UNIT
                                                      : target->speed;
}

void thr_traffic_aim(const CarStep *step, CarChunk *chunk) {
    const TrafficScales scales = thr_traffic_scales(&step->def);
    for (uint32_t car = chunk->cars.begin, at = 0; car < chunk->cars.end; car++, at++) {
        const bool present = (int32_t)step->now[TRAFFIC_LEVEL][car] != TAG_ABSENT;
        if (present) {
            thr_traffic_advance(step, car);
        }
        const Body body = step->bodies[car];
        const Waypoint *target = &step->roads->waypoints[step->now[CAR_TARGET][car]];
        const ArcPlace place = place_on_arc(target, body.position);
        const float speed = car_float(step, CAR_SPEED, car);
        THR_ASSERT(speed >= 0 && speed <= step->def.max_speed);
        const int32_t level = present ? target->level : TAG_ABSENT;
        ((int32_t *)step->next[TRAFFIC_LEVEL])[car] = level;
        chunk->target_x[at] = target->at.x;
        chunk->target_y[at] = target->at.y;
        chunk->to_target[at] = place.along;
        chunk->target_speed[at] = speed_at_end(target, step->now[TRAFFIC_ORDERS][car]);
        chunk->speed_limit[at] = (float)target->limit * LIMIT_UNIT;
        chunk->bending[at] = fabsf(target->curvature);
        chunk->curvature[at] = steer_along(step, &scales, target, place, body.heading, speed);

        // The sight ray follows the chord of the arc, as far as the leader.
        const float stopping = speed * scales.per_comfortable_braking;
        const float length = scales.least_sight +
                             speed * thr_max(stopping / FIRM_BRAKING, step->def.traffic.headway);
        const float chord = thr_min(car_float(step, TRAFFIC_GAP, car) + step->def.length, length);
        const float sine = thr_clamp(target->curvature * chord / 2, -0.5F, 0.5F);
        chunk->front_length[at] = speed * thr_max(stopping, step->def.front_ray_time);
        chunk->sight[at] = (Sight){vec2_turned(body.heading, (Vec2){sqrtf(1 - sine * sine), sine}),
                                   length, (int16_t)level, (int16_t)level};
    }
}

static float wanted_speed(const CarStep *step, const CarChunk *chunk, uint32_t car, uint32_t at) {
    const float wanted = thr_min(chunk->speed_limit[at], step->def.max_speed) *
                         car_trait(step, car, TRAFFIC_TRAIT_SPEED, TRAFFIC_TRAIT_SPREAD);
    return wanted * wanted * chunk->bending[at] > step->def.traffic.cornering
               ? sqrtf(step->def.traffic.cornering / chunk->bending[at])
               : wanted;
}

// The most acceleration that the bend beyond its waypoint leaves it, once the front ray has hit
// that waypoint or starts inside it.
static float change_for_bend(const CarStep *step, const CarChunk *chunk, uint32_t at, float speed) {
    const float comfort = step->def.traffic.comfortable_braking;
    const float blind = step->shape.front_ray_start + step->shape.waypoint_radius;
    const bool hit = chunk->hit_what[THRONG_RAY_FRONT][at] != RAY_NOTHING;
    const float distance = thr_max(
        hit ? chunk->hit_distance[THRONG_RAY_FRONT][at] + blind : chunk->to_target[at], 0.5F);
    const float excess = speed * speed - chunk->target_speed[at] * chunk->target_speed[at];
    return (hit || distance < blind + STOP_PLAY) && excess > 2 * comfort * distance
               ? -thr_min(excess / (2 * distance), FIRM_BRAKING * comfort)
               : INFINITY;
}

// Returns the gap ratio, and reckons the gap for the next step.
static float follow_leader(const CarStep *step, const CarChunk *chunk, const TrafficScales *scales,
                           uint32_t car, float speed) {
    const RayHit hit = chunk_hit(chunk, THRONG_RAY_SIGHT, car - chunk->cars.begin);
    const uint32_t orders = step->now[TRAFFIC_ORDERS][car];
    const bool seen = hit.what != RAY_NOTHING && hit.what == step->now[TRAFFIC_LEADER][car] &&
                      !(orders & ORDER_MERGING);
    const float gap =
        seen ? hit.distance - step->shape.size.half.x : car_float(step, TRAFFIC_GAP, car);
    const float leader_speed =
        seen ? car_float(step, CAR_SPEED, hit.row) : ordered_leader_speed(orders);
    car_next_floats(step, TRAFFIC_GAP)[car] = gap + (leader_speed - speed) * step->dt;
    return gap_ratio(&step->def.traffic, scales, speed, gap, leader_speed);
}

static float wall_distance(const CarStep *step, const CarChunk *chunk, int ray, uint32_t at) {
    return ray_layer(chunk->hit_what[ray][at]) == THRONG_LAYER_WALLS ? chunk->hit_distance[ray][at]
                                                                     : step->shape.feeler_length;
}

static float pedal_for(const TrafficScales *scales, float change) {
    return thr_clamp(change * (change > 0 ? scales->per_acceleration : scales->per_braking), -1, 1);
}

void thr_traffic_drive(const CarStep *step, CarChunk *chunk) {
    const ThrongTrafficDef *def = &step->def.traffic;
    const TrafficScales scales = thr_traffic_scales(&step->def);
    for (uint32_t car = chunk->cars.begin, at = 0; car < chunk->cars.end; car++, at++) {
        const float speed = car_float(step, CAR_SPEED, car),
                    to_stop = car_float(step, TRAFFIC_STOP, car);
        const float ratio = follow_leader(step, chunk, &scales, car, speed);
        const float share =
            speed / thr_max(wanted_speed(step, chunk, car, at), CAR_STANDING_SPEED / 100);
        const float acceleration =
            def->comfortable_acceleration *
            car_trait(step, car, TRAFFIC_TRAIT_ACCELERATION, TRAFFIC_TRAIT_SPREAD);
        float change = thr_max(acceleration * (1 - share * share * (share * share)),
                               -FIRM_BRAKING * def->comfortable_braking) -
                       acceleration * ratio * ratio;
        change = thr_min(change, change_for_bend(step, chunk, at, speed));
        change =
            thr_min(change, change_for_stop(step, speed, to_stop, step->now[TRAFFIC_ORDERS][car]));
        car_next_floats(step, TRAFFIC_STOP)[car] = to_stop - speed * step->dt;

        const float push = wall_distance(step, chunk, THRONG_RAY_NOSE_LEFT, at) -
                           wall_distance(step, chunk, THRONG_RAY_NOSE_RIGHT, at);
        chunk->pedal[at] = pedal_for(&scales, change);
        const float steer = thr_clamp(
            chunk->curvature[at] * scales.least_radius + scales.feeler_gain * push, -1, 1);
        chunk->steer[at] = fabsf(steer) < STEERING_PLAY ? 0 : steer;
        chunk->least_speed[at] = 0;
    }
}

float thr_traffic_worst_obstacle(const CarStep *step, const CarChunk *chunk, uint32_t car,
                                 RayHit *worst) {
    float ratio = 0;
    for (int ray = THRONG_RAY_SIGHT; ray <= THRONG_RAY_NOSE_RIGHT; ray++) {
        const RayHit hit = chunk_hit(chunk, ray, car - chunk->cars.begin);
        const bool driven = ray_layer(hit.what) == THRONG_LAYER_VEHICLES && step->guidance &&
                            step->guidance[ray_id(hit.what)].by_host;
        if (!driven && ray_layer(hit.what) != THRONG_LAYER_WALKERS) {
            continue;
        }
        const TrafficScales scales = thr_traffic_scales(&step->def);
        const float away =
            driven ? car_float(step, CAR_SPEED, hit.row) *
                         vec2_dot(step->bodies[hit.row].heading, step->bodies[car].heading)
                   : 0;
        const float own = gap_ratio(&step->def.traffic, &scales, car_float(step, CAR_SPEED, car),
                                    hit.distance - step->shape.size.half.x, away);
        *worst = own > ratio ? hit : *worst;
        ratio = thr_max(own, ratio);
    }
    return ratio;
}

void thr_traffic_mind_obstacles(const CarStep *step, CarChunk *chunk) {
    const TrafficScales scales = thr_traffic_scales(&step->def);
    for (uint32_t car = chunk->cars.begin, at = 0; car < chunk->cars.end; car++, at++) {
        RayHit hit = {0};
        const float ratio = thr_traffic_worst_obstacle(step, chunk, car, &hit);
        if (ratio > 0) {
            const float change = step->def.traffic.comfortable_acceleration * (1 - ratio * ratio);
            chunk->pedal[at] = thr_min(chunk->pedal[at], pedal_for(&scales, change));
        }
    }
}

const CarDriver thr_traffic_driver = {TRAFFIC_COLUMNS, 1U << CAR_SPEED | 1U << TRAFFIC_LEVEL, 0.1F};
