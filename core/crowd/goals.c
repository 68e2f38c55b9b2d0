// What a walker does on reaching its goal.
#include "crowd/trips.h"

#include "base/random.h"
#include "builders.h"
#include "throng/tools.h"

// Of the side of its square: how far from the middle an orbit's goal may lie on each axis.
#define ORBIT_MOST_SHARE 0.49

// One axis of a wanderer's next leg.
typedef struct Stretch {
    double at, offset;
    double share; // of the offset that stays within the area
    bool at_edge;
} Stretch;

static Stretch draw_stretch(const ThrongCrowdDef *def, double at, double min, double max,
                            float unit) {
    // The edge may be a wall, from which a walker must still be able to reach its goal.
    const double inset = fmin(fmax(2.0 * def->radius - def->arrival_radius, 0), (max - min) / 2);
    min += inset;
    max = fmax(max - inset, min);
    const double range = fmin(def->wander_range, max - min);
    const double margin = fmin(def->arrival_radius, range / 4);
    at = fmin(fmax(at, min), max);
    const int inward = (at < min + margin) - (at > max - margin);
    // Legs cross a line in proportion to their extent across it.
    const double offset = range * (inward ? inward * sqrt((double)unit) : 2.0 * unit - 1);
    const double room = offset > 0 ? max - at : at - min;
    return (Stretch){at, offset, fabs(offset) > room ? room / fabs(offset) : 1, inward != 0};
}

// The area is like a window on a crowd with no bounds. A leg ends where it would leave, and one
// that starts at the edge is the rest of a leg that came in there. So the density stays even, where
// goals that were simply drawn inside would gather the crowd in the middle.
static ThrongPoint wander_goal(const ThrongCrowdDef *def, uint64_t draw, ThrongPoint at) {
    const bool bounded = wander_has_area(def);
    const ThrongPoint min = bounded ? def->wander_min : (ThrongPoint){-INFINITY, -INFINITY};
    const ThrongPoint max = bounded ? def->wander_max : (ThrongPoint){INFINITY, INFINITY};
    const Stretch x = draw_stretch(def, at.x, min.x, max.x, thr_random_low(draw)),
                  y = draw_stretch(def, at.y, min.y, max.y, thr_random_high(draw));
    const double rest = x.at_edge || y.at_edge ? thr_random_low(thr_mix(draw)) : 1;
    const double share = fmin(rest, fmin(x.share, y.share));
    return (ThrongPoint){fmin(fmax(x.at + share * x.offset, min.x), max.x),
                         fmin(fmax(y.at + share * y.offset, min.y), max.y)};
}

ThrongPoint throng_wander_goal(const ThrongCrowdDef *def, uint64_t seed, uint32_t id, uint64_t step,
                               ThrongPoint at) {
    return def ? wander_goal(def, thr_random(seed, id, step, RANDOM_GOAL), at) : at;
}

ThrongPoint throng_orbit_goal(const ThrongCrowdDef *def, ThrongPoint goal) {
    if (!def) {
        return goal;
    }
    // It keeps clear of the square's sides, so that no rounding takes it into the next.
    const double side = def->orbit_cell, most = ORBIT_MOST_SHARE * side;
    const ThrongPoint middle = {(floor(goal.x / side) + 0.5) * side,
                                (floor(goal.y / side) + 0.5) * side};
    const double turn = orbit_turn(middle, side);
    return (ThrongPoint){middle.x - turn * fmin(fmax(goal.y - middle.y, -most), most),
                         middle.y + turn * fmin(fmax(goal.x - middle.x, -most), most)};
}

static ThrongPoint world_point(const CrowdStep *step, float x, float y) {
    return (ThrongPoint){step->origin.x + x, step->origin.y + y};
}

bool thr_walker_draw_goal(const CrowdStep *step, uint32_t walker, uint64_t draw, Goal *goal) {
    *goal = (Goal){{step->goal_x[walker], step->goal_y[walker]},
                   step->route ? step->route[walker] : THR_NO_ROUTE};
    if (arrival_is_on_open_ground(step->def.on_arrival)) {
        const ThrongPoint drawn =
            step->def.on_arrival == THRONG_ARRIVAL_WANDER
                ? wander_goal(&step->def, draw, world_point(step, step->x[walker], step->y[walker]))
                : throng_orbit_goal(&step->def, world_point(step, goal->place.x, goal->place.y));
        const float edge = (float)THRONG_MAX_EXTENT;
        goal->place = (Vec2){thr_clamp((float)(drawn.x - step->origin.x), -edge, edge),
                             thr_clamp((float)(drawn.y - step->origin.y), -edge, edge)};
        return true;
    }
    return step->def.on_arrival == THRONG_ARRIVAL_TOUR && goal->route != THR_NO_ROUTE &&
           thr_route_tour_on(&step->terrain->routes, &step->terrain->map, draw, &goal->route,
                             &goal->place);
}

void thr_walker_set_goal(const CrowdStep *step, uint32_t walker, Goal goal) {
    THR_ASSERT(isfinite(goal.place.x) && isfinite(goal.place.y));
    THR_ASSERT(step->route || goal.route == THR_NO_ROUTE);
    step->goal_x[walker] = goal.place.x;
    step->goal_y[walker] = goal.place.y;
    if (step->route) {
        step->route[walker] = goal.route;
    }
    if (step->way_x) {
        step->way_x[walker] = NAN;
        step->way_y[walker] = WAY_UNKNOWN;
    }
}

bool thr_walker_is_near_goal(const CrowdStep *step, uint32_t walker, Vec2 place, float distance) {
    const Vec2 goal = {step->goal_x[walker], step->goal_y[walker]};
    if (!is_within(vec2_sub(goal, place), distance)) {
        return false;
    }
    if (walker_has_waypoint(step, walker)) {
        return !walker_is_going_round(step, walker);
    }
    return !step->route ||
           thr_route_nearly_done(&step->terrain->routes, step->route[walker], place);
}

bool thr_walker_arrive(const CrowdStep *step, uint32_t walker) {
    if (walker_has_pref(step, walker) || walker_seeks_exit(step, walker) ||
        walker_is_waiting(step, walker) || walker_is_in_halo(step, walker) ||
        !thr_walker_is_at_goal(step, walker, (Vec2){step->x[walker], step->y[walker]})) {
        return false;
    }
    if (step->trips) {
        thr_trip_end_at_goal(step, walker, TRIP_ARRIVED);
    }
    const Vec2 start = step->grid->bodies[walker].position;
    if (step->def.on_arrival == THRONG_ARRIVAL_STAY) {
        if (step->events.world && !thr_walker_is_at_goal(step, walker, start)) {
            report_walker(step, THRONG_EVENT_ARRIVED, walker);
        }
        return true;
    }
    // A goal that was drawn within reach is drawn again at once, which would count in every step.
    const bool walked = !arrival_is_on_open_ground(step->def.on_arrival) ||
                        !thr_walker_is_at_goal(step, walker, start);
    const uint64_t draw = thr_random(step->seed, step->world_id[walker], step->number, RANDOM_GOAL);
    Goal next;
    if (!thr_walker_draw_goal(step, walker, draw, &next)) {
        return false;
    }
    thr_walker_set_goal(step, walker, next);
    if (walked) {
        report_walker(step, THRONG_EVENT_ARRIVED, walker);
    }
    return walked;
}
