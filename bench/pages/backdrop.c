#include "pages/backdrop.h"

#include "pages/packed.h"
#include "throng/scenery.h"

#define SHRINKING 0.7
#define LEAST_REACH 1.0

typedef struct Backdrop {
    Square square;
    FILE *stream; // NULL to count only
    size_t count;
    double farthest;
    int64_t x, y; // of the shape before
} Backdrop;

static int64_t from_centre(double value, double centre) {
    return packed_round(value - centre, PACKED_PER_METRE);
}

static void take_shape(void *user, const ThrongShape *shape) {
    Backdrop *backdrop = user;
    const ThrongPoint centre = backdrop->square.centre;
    backdrop->farthest = fmax(backdrop->farthest,
                              fmax(fabs(shape->from.x - centre.x), fabs(shape->from.y - centre.y)));
    if (++backdrop->count > BACKDROP_MOST_SHAPES || !backdrop->stream) {
        return;
    }
    const int64_t x = from_centre(shape->from.x, centre.x),
                  y = from_centre(shape->from.y, centre.y);
    const int64_t numbers[] = {shape->kind,
                               x - backdrop->x,
                               y - backdrop->y,
                               from_centre(shape->to.x, centre.x) - x,
                               from_centre(shape->to.y, centre.y) - y,
                               packed_round(shape->radius, PACKED_PER_METRE),
                               shape->level};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        packed_put(numbers[i], backdrop->stream);
    }
    backdrop->x = x;
    backdrop->y = y;
}

static Backdrop visit(const ThrongWorld *world, Square square, FILE *stream) {
    Backdrop backdrop = {square, stream};
    throng_world_visit_scenery(
        world, (ThrongPoint){square.centre.x - square.reach, square.centre.y - square.reach},
        (ThrongPoint){square.centre.x + square.reach, square.centre.y + square.reach}, take_shape,
        &backdrop);
    return backdrop;
}

bool backdrop_write(const ThrongWorld *world, Square square, json_t *data, FILE *stream) {
    Backdrop trial = visit(world, square, NULL);
    const bool whole = trial.count <= BACKDROP_MOST_SHAPES;
    while (trial.count > BACKDROP_MOST_SHAPES && square.reach > LEAST_REACH) {
        square.reach = SHRINKING * fmin(square.reach, trial.farthest);
        trial = visit(world, square, NULL);
    }
    packed_begin("scenery", stream);
    const size_t count = visit(world, square, stream).count;
    packed_end(stream);
    json_object_update_new(
        data, json_pack("{sI s[sssssssss]}", "shapes",
                        (json_int_t)(count < BACKDROP_MOST_SHAPES ? count : BACKDROP_MOST_SHAPES),
                        "shape_kinds", "solid", "floor", "lane", "turn", "nest", "power", "track",
                        "waypoint", "wall"));
    return whole;
}
