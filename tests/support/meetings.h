// Small worlds of walkers under avoidance settings, where any error fails the test.
#ifndef THRONG_TESTS_MEETINGS_H
#define THRONG_TESTS_MEETINGS_H

#include "support/check.h"
#include "support/worlds.h"

// It is already under way.
static inline ThrongWalker heading_for(double x, double y, double goal_x, double goal_y) {
    const ThrongCrowdDef def = throng_default_crowd_def();
    ThrongWalker walker = throng_default_walker(&def, x, y);
    const double distance = fmax(hypot(goal_x - x, goal_y - y), 1e-9);
    walker.goal_x = goal_x;
    walker.goal_y = goal_y;
    walker.vx = (float)(def.speed * (goal_x - x) / distance);
    walker.vy = (float)(def.speed * (goal_y - y) / distance);
    return walker;
}

static inline ThrongWorld *world_with(ThrongIsa isa, ThrongAvoidanceDef settings,
                                      const ThrongWalker *walkers, size_t count) {
    ThrongWorldDef def = throng_default_world_def();
    def.isa = isa;
    def.crowd.avoidance = settings;
    return world_of(def, walkers, count);
}

static inline ThrongWorld *viewed_world(ThrongIsa isa, ThrongAvoidanceDef settings,
                                        const ThrongWalker *walkers, size_t count) {
    ThrongError error;
    ThrongWorld *world = world_with(isa, settings, walkers, count);
    CHECK_OK(throng_world_keep_views(world, SIZE_MAX, &error), error);
    return world;
}

static inline ThrongAvoidanceView view_of(ThrongWorld *world, size_t id) {
    ThrongError error;
    ThrongAvoidanceView view;
    CHECK_OK(throng_world_read_views(world, id, 1, &view, &error), error);
    return view;
}

static inline void add_wall(ThrongWorld *world, ThrongWall wall) {
    ThrongError error;
    CHECK_OK(throng_world_add_walls(world, &wall, 1, &error), error);
}

#endif
