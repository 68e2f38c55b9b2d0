// The scenery of a replay.
#ifndef THRONG_PAGES_BACKDROP_H
#define THRONG_PAGES_BACKDROP_H

#include "pages/crop.h"

#include <jansson.h>
#include <stdio.h>

enum {
    BACKDROP_MOST_SHAPES = 200000
};

// Writes the shapes in the square, and describes them in `data`. Where they are too many, it takes
// those of a smaller square and returns false.
bool backdrop_write(const ThrongWorld *world, Square square, json_t *data, FILE *stream);

#endif
