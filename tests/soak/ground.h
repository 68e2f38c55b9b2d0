// A world's scenery, kept and searched apart from the engine's own indexes, to judge moves by.
#ifndef THRONG_TESTS_SOAK_GROUND_H
#define THRONG_TESTS_SOAK_GROUND_H

#include "throng/scenery.h"

// Square cells over a box.
typedef struct Lattice {
    ThrongPoint corner;
    double per_side;
    long columns, rows;
} Lattice;

// Each cell lists the lines that come within `reach` of it.
typedef struct LineIndex {
    double reach;
    Lattice lattice;
    size_t *first; // by cell, and one more; NULL where there are no lines
    ThrongWall *lines;
} LineIndex;

typedef struct Ground {
    ThrongPoint least, most; // of all scenery; `least` is the greater where there is none
    LineIndex walls, lanes;
    Lattice tiles;
    uint8_t *open; // by tile; NULL where there are none
    ThrongShape first_solid;
} Ground;

Ground ground_of(const ThrongWorld *world);
void ground_destroy(Ground *ground);

// Touching counts.
bool ground_move_meets_wall(const Ground *ground, ThrongPoint from, ThrongPoint to);

// Whether the middle of a lane or a turn is near. True where there are no roads.
bool ground_is_road(const Ground *ground, ThrongPoint at);

// True where there are no tiles.
bool ground_is_open(const Ground *ground, ThrongPoint at);

// Zeroed, with its pages in place so that they never count as growth. It aborts if there is none.
void *soak_array(size_t count, size_t size);

#endif
