// Seeded crowds in the shapes that trouble a grid.
#ifndef THRONG_TESTS_CROWDS_H
#define THRONG_TESTS_CROWDS_H

#include "support/dice.h"

typedef enum CrowdShape {
    CROWD_EVEN,
    CROWD_CLUMPED,    // tight knots among stragglers
    CROWD_COINCIDENT, // many on each of a few points
    CROWD_LATTICE,    // exact ties everywhere
    CROWD_LEVEL_LINE,
    CROWD_UPRIGHT_LINE,
    CROWD_FAR_CLUSTERS, // so far apart that rows share strips
    CROWD_SPARSE,
    CROWD_SHAPES,
} CrowdShape;

// The caller frees them.
Vec2 *crowd_positions(CrowdShape shape, uint32_t count, uint64_t seed);

#endif
