// Plain geometry in doubles, to judge the engine's by.
#ifndef THRONG_TESTS_GEOMETRY_H
#define THRONG_TESTS_GEOMETRY_H

#include "throng/world.h"

#include <math.h>

static inline double distance_to_wall(ThrongWall wall, double x, double y) {
    double dx = wall.x2 - wall.x1, dy = wall.y2 - wall.y1, squared = dx * dx + dy * dy;
    double along = squared > 0 ? ((x - wall.x1) * dx + (y - wall.y1) * dy) / squared : 0;
    along = fmin(fmax(along, 0), 1);
    return hypot(wall.x1 + along * dx - x, wall.y1 + along * dy - y);
}

static inline double side_of(ThrongWall line, double x, double y) {
    return (line.x2 - line.x1) * (y - line.y1) - (line.y2 - line.y1) * (x - line.x1);
}

static inline bool segments_cross(ThrongWall a, ThrongWall b) {
    return side_of(a, b.x1, b.y1) * side_of(a, b.x2, b.y2) < 0 &&
           side_of(b, a.x1, a.y1) * side_of(b, a.x2, a.y2) < 0;
}

#endif
