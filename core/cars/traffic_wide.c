// The tuned traffic driver: the steering and the Intelligent Driver Model of traffic.c, with a car
// in each element of a vector.
//
// All that it reads of the roads is each car's own waypoint, which it fetches some rows ahead. The
// few cars that pass theirs are picked out for the reference code.
#include "cars/kernels_wide.h"
#include "cars/traffic.h"

// A waypoint's attributes are its last word: its limit, level and flags.
enum {
    LEVEL_SHIFT = 8 * (offsetof(Waypoint, level) - offsetof(Waypoint, limit)),
    FLAGS_SHIFT = 8 * (offsetof(Waypoint, flags) - offsetof(Waypoint, limit)),
    FETCH_AHEAD = 48,
};

typedef struct WideTarget {
    WideVec2 at, direction;
    WideFloat curvature, speed;
    WideInt attributes;
    // The car's ArcPlace.
    WideFloat along, aside;
    WideVec2 tangent;
} WideTarget;

WIDE_INLINE WideInt car_ints(const CarStep *step, CarColumn column, uint32_t first) {
    return wide_load_int(step->now[column] + first);
}

WIDE_INLINE WideTarget load_targets(const CarStep *step, WideMask live, uint32_t first,
                                    WideVec2 position) {
    const WideIndex records =
        wide_index(live, car_ints(step, CAR_TARGET, first) * WAYPOINT_RECORDS);
    WideFloat place[4], leg[4];
    wide_load_records(step->roads->waypoints, records.of, place);
    wide_load_records(&step->roads->waypoints->direction, records.of, leg);
    const WideVec2 at = {place[0], place[1]}, direction = {leg[0], leg[1]};
    const WideVec2 local = wide2_in_frame(wide2_sub(position, at), direction);
    const WideFloat curvature = place[2];
    const WideVec2 tangent = {1 - curvature * local.y, curvature * local.x};
    const WideFloat radii = wide_sqrt(wide2_dot(tangent, tangent));
    const WideFloat half = local.x / wide_max(radii + tangent.x, wide_splat(0.25F));
    const WideFloat squared = curvature * half * (curvature * half);
    return (WideTarget){at,
                        direction,
                        curvature,
                        place[3],
                        (WideInt)leg[3],
                        half * (-30 - 8 * squared) / (15 + 9 * squared),
                        (2 * local.y - curvature * wide2_dot(local, local)) / (1 + radii),
                        tangent};
}

// Only within the chunk, since another worker may be changing the next one's targets.
WIDE_INLINE void fetch_targets(const CarStep *step, Span cars) {
    for (uint32_t car = cars.begin; car < cars.end; car++) {
        __builtin_prefetch(&step->roads->waypoints[step->now[CAR_TARGET][car]]);
    }
}

WIDE_INLINE WideFloat steer_along(const CarStep *step, const TrafficScales *scales,
                                  const WideTarget *target, WideVec2 heading, WideFloat speed) {
    const WideVec2 angle =
        wide2_in_frame(wide2_in_frame(heading, target->direction), target->tangent);
    const WideFloat lock = (WideFloat)((WideInt)wide_splat(1) | ((WideInt)angle.y & INT32_MIN));
    const WideFloat sine = wide_select(wide_less(wide_splat(0), angle.x),
                                       angle.y + target->curvature * speed * (step->dt / 2), lock);
    const WideFloat per_length =
        1 / wide_max(speed * STEERING_SECONDS, wide_splat(scales->least_steering));
    const WideFloat aside = wide_clamp(target->aside, -scales->half_lane, scales->half_lane);
    return target->curvature - (2 * sine + aside * per_length) * per_length;
}

WIDE_INLINE WideFloat speed_at_end(const WideTarget *target, WideInt orders) {
    const WideInt for_turn = orders >> TURN_SPEED_SHIFT & TURN_SPEED_MASK;
    const WideMask at_line =
        wide_int_equal(target->attributes >> FLAGS_SHIFT, wide_splat_int(WAYPOINT_LAST));
    return wide_select(wide_and_not(at_line, wide_is_zero(for_turn)),
                       wide_to_float(for_turn) * TURN_SPEED_UNIT, target->speed);
}

WIDE_INLINE WideMask is_absent(const CarStep *step, uint32_t first) {
    return wide_int_equal(car_ints(step, TRAFFIC_LEVEL, first), wide_splat_int(TAG_ABSENT));
}

void WIDE_NAME(thr_traffic_aim)(const CarStep *step, CarChunk *chunk) {
    const TrafficScales scales = thr_traffic_scales(&step->def);
    const Span cars = chunk->cars;
    FOR_EACH_VECTOR(cars, first, at) {
        const WideMask live = wide_first_elements(cars.end - first),
                       absent = is_absent(step, first);
        const WideBody body = wide_load_body_run(step->bodies + first);
        fetch_targets(step, (Span){at ? first + FETCH_AHEAD : first,
                                   thr_min_u32(first + FETCH_AHEAD + WIDE_WIDTH, cars.end)});
        WideTarget target = load_targets(step, live, first, body.position);
        unsigned passing = wide_bits(
            wide_and_not(wide_and_not(live, absent), wide_less(wide_splat(0), target.along)));
        if (passing) {
            while (passing) {
                thr_traffic_advance(step, first + wide_take_element(&passing));
            }
            target = load_targets(step, live, first, body.position);
        }
        const WideFloat speed = car_floats(step, CAR_SPEED, first);
        const WideInt level =
            wide_select_int(absent, wide_splat_int(TAG_ABSENT),
                            ((target.attributes >> LEVEL_SHIFT & 0xFF) ^ 0x80) - 0x80);
        wide_store_int(step->next[TRAFFIC_LEVEL] + first, level);
        wide2_store(chunk->target_x, chunk->target_y, at, target.at);
        wide_store(chunk->to_target + at, target.along);
        wide_store(chunk->target_speed + at,
                   speed_at_end(&target, car_ints(step, TRAFFIC_ORDERS, first)));
        wide_store(chunk->speed_limit + at,
                   wide_to_float(target.attributes & UINT16_MAX) * LIMIT_UNIT);
        wide_store(chunk->bending + at, wide_abs(target.curvature));
        wide_store(chunk->curvature + at, steer_along(step, &scales, &target, body.heading, speed));

        const WideFloat stopping = speed * scales.per_comfortable_braking;
        const WideFloat length =
            scales.least_sight +
            speed * wide_max(stopping / FIRM_BRAKING, wide_splat(step->def.traffic.headway));
        const WideFloat chord =
            wide_min(car_floats(step, TRAFFIC_GAP, first) + step->def.length, length);
        const WideFloat sine = wide_clamp(target.curvature * chord / 2, -0.5F, 0.5F);
        wide_store(chunk->front_length + at,
                   speed * wide_max(stopping, wide_splat(step->def.front_ray_time)));
        wide_store_sights(chunk->sight + at,
                          wide2_turned(body.heading, (WideVec2){wide_sqrt(1 - sine * sine), sine}),
                          length, level);
    }
}

WIDE_INLINE WideFloat wanted_speed(const CarStep *step, const CarChunk *chunk,
                                   const CarTraits *traits, uint32_t at) {
    const float cornering = step->def.traffic.cornering;
    const WideFloat wanted =
        wide_min(wide_load(chunk->speed_limit + at), wide_splat(step->def.max_speed)) *
        wide_trait(step, traits, at, TRAFFIC_TRAIT_SPEED, TRAFFIC_TRAIT_SPREAD);
    const WideFloat bending = wide_load(chunk->bending + at);
    return wide_select(wide_less(wide_splat(cornering), wanted * wanted * bending),
                       wide_sqrt(cornering / bending), wanted);
}

WIDE_INLINE WideFloat change_for_bend(const CarStep *step, const CarChunk *chunk, uint32_t at,
                                      WideFloat speed) {
    const float comfort = step->def.traffic.comfortable_braking;
    const float blind = step->shape.front_ray_start + step->shape.waypoint_radius;
    const WideMask hit = wide_hits_layer(wide_load_int(chunk->hit_what[THRONG_RAY_FRONT] + at),
                                         THRONG_LAYER_WAYPOINTS);
    const WideFloat distance =
        wide_max(wide_select(hit, wide_load(chunk->hit_distance[THRONG_RAY_FRONT] + at) + blind,
                             wide_load(chunk->to_target + at)),
                 wide_splat(0.5F));
    const WideFloat beyond = wide_load(chunk->target_speed + at),
                    excess = speed * speed - beyond * beyond;
    const WideMask brakes =
        wide_and(wide_or(hit, wide_less(distance, wide_splat(blind + STOP_PLAY))),
                 wide_less(2 * comfort * distance, excess));
    return wide_select(brakes,
                       -wide_min(excess / (2 * distance), wide_splat(FIRM_BRAKING * comfort)),
                       wide_splat(INFINITY));
}

WIDE_INLINE WideFloat wide_change_for_stop(const CarStep *step, WideFloat speed, WideFloat to_stop,
                                           WideInt orders) {
    const float comfort = step->def.traffic.comfortable_braking;
    const WideFloat rate = wide_select(wide_is_zero(orders & ORDER_REFUSED),
                                       wide_splat(FIRM_BRAKING * comfort), wide_splat(comfort));
    const WideMask brakes = wide_or(wide_less(to_stop, STOP_PLAY + speed * step->dt),
                                    wide_less(2 * rate * to_stop, speed * speed));
    const WideFloat needed = speed * speed / (2 * wide_max(to_stop, wide_splat(0.01F)));
    return wide_select(brakes, -wide_max(needed, wide_splat(comfort)), wide_splat(INFINITY));
}

WIDE_INLINE WideFloat follow_leader(const CarStep *step, const CarChunk *chunk,
                                    const TrafficScales *scales, uint32_t first, WideFloat speed) {
    const uint32_t at = first - chunk->cars.begin;
    const WideInt what = wide_load_int(chunk->hit_what[THRONG_RAY_SIGHT] + at),
                  orders = car_ints(step, TRAFFIC_ORDERS, first);
    const WideMask seen =
        wide_and(wide_and_not(wide_int_equal(what, car_ints(step, TRAFFIC_LEADER, first)),
                              wide_hits_nothing(what)),
                 wide_and(wide_is_zero(orders & ORDER_MERGING),
                          wide_first_elements(chunk->cars.end - first)));
    const WideIndex rows = wide_index(seen, wide_load_int(chunk->hit_row[THRONG_RAY_SIGHT] + at));
    const WideFloat gap = wide_select(
        seen, wide_load(chunk->hit_distance[THRONG_RAY_SIGHT] + at) - step->shape.size.half.x,
        car_floats(step, TRAFFIC_GAP, first));
    const WideFloat leader_speed = wide_select(
        seen, wide_gather((const float *)step->now[CAR_SPEED], rows.of),
        wide_to_float(orders >> LEADER_SPEED_SHIFT & LEADER_SPEED_MASK) * LEADER_SPEED_UNIT);
    wide_store(car_next_floats(step, TRAFFIC_GAP) + first, gap + (leader_speed - speed) * step->dt);
    const ThrongTrafficDef *def = &step->def.traffic;
    const WideFloat closing = (speed - leader_speed) * scales->per_comfort;
    return (def->standing_gap + wide_max(speed * (def->headway + closing), wide_splat(0))) /
           wide_max(gap, wide_splat(0.01F));
}

WIDE_INLINE WideFloat wall_distance(const CarStep *step, const CarChunk *chunk, int ray,
                                    uint32_t at) {
    return wide_select(
        wide_hits_layer(wide_load_int(chunk->hit_what[ray] + at), THRONG_LAYER_WALLS),
        wide_load(chunk->hit_distance[ray] + at), wide_splat(step->shape.feeler_length));
}

void WIDE_NAME(thr_traffic_drive)(const CarStep *step, CarChunk *chunk) {
    const ThrongTrafficDef def = step->def.traffic;
    const TrafficScales scales = thr_traffic_scales(&step->def);
    const Span cars = chunk->cars;
    const WideFloat zero = wide_splat(0);
    CarTraits traits;
    draw_traits(step, cars, &traits);
    FOR_EACH_VECTOR(cars, first, at) {
        const WideFloat speed = car_floats(step, CAR_SPEED, first),
                        to_stop = car_floats(step, TRAFFIC_STOP, first);
        const WideFloat ratio = follow_leader(step, chunk, &scales, first, speed);
        const WideFloat share = speed / wide_max(wanted_speed(step, chunk, &traits, at),
                                                 wide_splat(CAR_STANDING_SPEED / 100));
        const WideFloat acceleration =
            def.comfortable_acceleration *
            wide_trait(step, &traits, at, TRAFFIC_TRAIT_ACCELERATION, TRAFFIC_TRAIT_SPREAD);
        WideFloat change = wide_max(acceleration * (1 - share * share * (share * share)),
                                    wide_splat(-FIRM_BRAKING * def.comfortable_braking)) -
                           acceleration * ratio * ratio;
        change = wide_min(change, change_for_bend(step, chunk, at, speed));
        change = wide_min(change, wide_change_for_stop(step, speed, to_stop,
                                                       car_ints(step, TRAFFIC_ORDERS, first)));
        wide_store(car_next_floats(step, TRAFFIC_STOP) + first, to_stop - speed * step->dt);

        const WideFloat per_rate =
            wide_select(wide_less(zero, change), wide_splat(scales.per_acceleration),
                        wide_splat(scales.per_braking));
        const WideFloat push = wall_distance(step, chunk, THRONG_RAY_NOSE_LEFT, at) -
                               wall_distance(step, chunk, THRONG_RAY_NOSE_RIGHT, at);
        wide_store(chunk->pedal + at, wide_clamp(change * per_rate, -1, 1));
        const WideFloat steer = wide_clamp(wide_load(chunk->curvature + at) * scales.least_radius +
                                               scales.feeler_gain * push,
                                           -1, 1);
        wide_store(chunk->steer + at,
                   wide_zero_where(wide_less(wide_abs(steer), wide_splat(STEERING_PLAY)), steer));
        wide_store(chunk->least_speed + at, zero);
    }
}
