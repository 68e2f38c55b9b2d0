// What a walker does on reaching its goal.
#include "crowd/step.h"

#include "base/random.h"

// Evenly from the part of the area that is within range, so the area's edge draws no more than
// its share.
static double draw_near(double at, double range, double min, double max, float unit) {
    at = fmin(fmax(at, min), max);
    double low = fmax(at - range, min), high = fmin(at + range, max);
    return low + (high - low) * unit;
}

ThrongPoint throng_wander_goal(const ThrongCrowdDef *def, uint64_t seed, uint32_t id, uint64_t step,
                               ThrongPoint at) {
    if (!def) {
        return at;
    }
    uint64_t draw = thr_random(seed, id, step, RANDOM_GOAL);
    return (ThrongPoint){draw_near(at.x, def->wander_range, def->wander_min.x, def->wander_max.x,
                                   thr_random_low(draw)),
                         draw_near(at.y, def->wander_range, def->wander_min.y, def->wander_max.y,
                                   thr_random_high(draw))};
}

static void wander_on(const CrowdStep *step, uint32_t walker) {
    ThrongPoint at = {step->origin.x + step->x[walker], step->origin.y + step->y[walker]};
    ThrongPoint goal =
        throng_wander_goal(&step->def, step->seed, step->id[walker], step->number, at);
    step->goal_x[walker] = (float)(goal.x - step->origin.x);
    step->goal_y[walker] = (float)(goal.y - step->origin.y);
}

// False where the walker has nowhere else to go.
static bool tour_on(const CrowdStep *step, uint32_t walker) {
    Vec2 goal = {step->goal_x[walker], step->goal_y[walker]};
    const uint64_t draw = thr_random(step->seed, step->id[walker], step->number, RANDOM_GOAL);
    if (!thr_route_tour_on(&step->terrain->routes, &step->terrain->map, draw, &step->route[walker],
                           &goal)) {
        return false;
    }
    step->goal_x[walker] = goal.x;
    step->goal_y[walker] = goal.y;
    return true;
}

bool thr_walker_arrive(const CrowdStep *step, uint32_t walker) {
    if (step->pref_x && !isnan(step->pref_x[walker])) {
        return false;
    }
    if (step->route && !thr_route_nearly_done(&step->terrain->routes, step->route[walker],
                                              (Vec2){step->x[walker], step->y[walker]})) {
        return false;
    }
    switch (step->def.on_arrival) {
    case THRONG_ARRIVAL_WANDER:
        wander_on(step, walker);
        return true;
    case THRONG_ARRIVAL_TOUR:
        return step->route && step->route[walker] != THR_NO_ROUTE && tour_on(step, walker);
    default:
        return true;
    }
}
