#include "cars/path_pen.h"

#include "base/error.h"

// Nearer waypoints than this, in metres, are noise to a car.
#define LEAST_LEG 1.5F
// The tangent of half of the slightest bend, about 2 degrees.
#define LEAST_BEND 0.02F
// In turning radii. Steering lags, so even a slight bend is begun this early.
#define LEAST_RADIUS 0.5F
#define MOST_RADIUS 1.7F

static Waypoint *last_waypoint(const PathPen *pen) {
    return &pen->roads->waypoints[pen->roads->waypoint_count - 1];
}

// A point too near the one before is skipped, unless it ends the path: then it replaces that one.
static void put_point(PathPen *pen, Vec2 at, bool ends) {
    const Vec2 before = pen->count ? last_waypoint(pen)->at : pen->start;
    const bool near = vec2_length(vec2_sub(at, before)) < LEAST_LEG;
    if (pen->failed || (near && !ends)) {
        return;
    }
    if (!near || pen->count == 0) {
        pen->failed = !thr_roads_add_waypoints(pen->roads, pen->allocator, 1, pen->error);
        pen->count += !pen->failed;
    }
    if (!pen->failed) {
        *last_waypoint(pen) =
            (Waypoint){.at = at,
                       .direction = pen->leg.direction,
                       .limit = (uint16_t)(pen->leg.road->speed_limit / LIMIT_UNIT),
                       .level = pen->leg.road->level,
                       .flags = pen->flags};
    }
}

static Vec2 to_the_side(Leg leg) {
    return vec2_scale((Vec2){leg.direction.y, -leg.direction.x}, leg.offset);
}

static void add_leg(PathPen *pen, Vec2 from, Leg leg) {
    if (pen->leg.road) {
        // A mitre, kept short where the bend is sharp.
        const float stretch = 1 / thr_max(1 + vec2_dot(pen->leg.direction, leg.direction), 0.5F);
        put_point(pen,
                  vec2_add_scaled(from, vec2_add(to_the_side(pen->leg), to_the_side(leg)), stretch),
                  false);
    } else {
        pen->start = vec2_add(from, to_the_side(leg));
    }
    pen->leg = leg;
}

void thr_pen_follow(PathPen *pen, uint32_t way, float from, float to) {
    const Streets *streets = pen->streets;
    float passed = 0;
    for (uint32_t i = 0; i < way_arc_count(streets, way) && passed < to; i++) {
        const uint32_t arc = way_arc(streets, way, i);
        const Vec2 start = streets->nodes[arc_start(streets, arc)];
        const Vec2 along = vec2_sub(streets->nodes[arc_start(streets, arc ^ 1)], start);
        const float length = vec2_length(along);
        const float first = thr_max(from - passed, 0), last = thr_min(to - passed, length);
        if (first < last) {
            const Vec2 direction = vec2_scale(along, 1 / length);
            add_leg(pen, vec2_add_scaled(start, direction, first),
                    (Leg){vec2_add_scaled(start, direction, last), direction,
                          way_offset(streets, way), road_of(streets, arc)});
        }
        passed += length;
    }
}

void thr_pen_turn_round(PathPen *pen, uint32_t way) {
    // In turning radii: ahead, and toward the kerb.
    static const Vec2 loop[] = {{1.3F, 1},     {2.1F, 1},  {2.7F, 0.4F},
                                {2.7F, -0.4F}, {2.1F, -1}, {1.3F, -1}};
    const Streets *streets = pen->streets;
    const Street *street = street_of(streets, way);
    const float line = street->length - street->trim[1 - way % 2];
    thr_pen_follow(pen, way, line - LEAST_LEG / 2, line);
    if (!pen->leg.road) {
        return;
    }
    const Vec2 middle = pen->leg.end, side = to_the_side(pen->leg);
    const Vec2 ahead = vec2_scale(pen->leg.direction, streets->scale.turning_radius);
    const Vec2 kerb = vec2_scale(side, streets->scale.turning_radius / fabsf(pen->leg.offset));
    for (size_t i = 0; i < THR_COUNT(loop); i++) {
        put_point(pen, vec2_add_scaled(vec2_add_scaled(middle, ahead, loop[i].x), kerb, loop[i].y),
                  false);
    }
    pen->leg.direction = vec2_scale(pen->leg.direction, -1);
}

void thr_pen_run_up(PathPen *pen, uint32_t way) {
    const float start = street_of(pen->streets, way)->trim[way % 2];
    thr_pen_follow(pen, way, start, start + LEAST_LEG / 2);
    pen->leg.end = pen->start;
    pen->start = vec2_add_scaled(pen->start, pen->leg.direction, -1.5F * pen->streets->scale.slot);
}

static void shape_bend(Waypoint *waypoint, Vec2 onward, RoadScale scale) {
    const Vec2 turn = vec2_in_frame(onward, waypoint->direction);
    const float half_tangent = fabsf(turn.y) / thr_max(1 + turn.x, 1e-3F);
    if (half_tangent > LEAST_BEND || turn.x < 0) {
        waypoint->radius =
            scale.turning_radius *
            (turn.x < -0.9F ? MOST_RADIUS : thr_clamp(half_tangent, LEAST_RADIUS, MOST_RADIUS));
        // On the arc that starts at the radius.
        const float arc_radius = waypoint->radius / thr_max(half_tangent, LEAST_BEND);
        waypoint->speed = sqrtf(scale.cornering * (turn.x < 0 ? scale.turning_radius : arc_radius));
    }
}

float thr_pen_lift(PathPen *pen) {
    if (!pen->failed && !pen->leg.road) {
        pen->failed =
            !THR_REFUSE(pen->error, "a road is too small to measure so far from the origin");
    }
    put_point(pen, vec2_add(pen->leg.end, to_the_side(pen->leg)), true);
    if (pen->failed) {
        return 0;
    }
    Waypoint *last = last_waypoint(pen), *first = last - (pen->count - 1);
    last->flags |= WAYPOINT_LAST;
    float length = 0;
    for (uint32_t i = pen->count; i-- > 0;) {
        const Vec2 along = vec2_sub(first[i].at, i ? first[i - 1].at : pen->start);
        const float leg = vec2_length(along);
        first[i].direction = leg > 0 ? vec2_scale(along, 1 / leg) : first[i].direction;
        first[i].to_end = length;
        length += leg;
        // A lane's last waypoint is a stop line, where no bend may begin early.
        if (first + i < last || pen->flags & WAYPOINT_IN_TURN) {
            shape_bend(&first[i], first + i < last ? first[i + 1].direction : pen->leg.direction,
                       pen->streets->scale);
        }
    }
    return length;
}
