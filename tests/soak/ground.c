#include "soak/ground.h"

#include "support/geometry.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CELLS 1e6
// A move is checked in strides of this length.
#define WALL_REACH 3.0
// A car that comes late to a right angle swings wide by its turning radius, which is 6.15 m.
#define LANE_REACH 8.0

void *soak_array(size_t count, size_t size) {
    void *array = calloc(count + 1, size);
    if (!array) {
        abort();
    }
    explicit_bzero(array, count * size);
    return array;
}

// The nearest, for a place beyond the lattice.
static long nearest_cell(double offset, double per_side, long cells) {
    const double cell = offset * per_side;
    if (cell >= (double)cells) {
        return cells - 1;
    }
    return cell > 0 ? (long)cell : 0;
}

static long column_at(const Lattice *lattice, double x) {
    return nearest_cell(x - lattice->corner.x, lattice->per_side, lattice->columns);
}

static long row_at(const Lattice *lattice, double y) {
    return nearest_cell(y - lattice->corner.y, lattice->per_side, lattice->rows);
}

static long cell_at(const Lattice *lattice, ThrongPoint at) {
    return row_at(lattice, at.y) * lattice->columns + column_at(lattice, at.x);
}

static Lattice lattice_over(const Ground *ground, double side) {
    return (Lattice){ground->least, 1 / side, lround((ground->most.x - ground->least.x) / side) + 1,
                     lround((ground->most.y - ground->least.y) / side) + 1};
}

static void visit_all(const ThrongWorld *world, ThrongShapeVisitor *visit, void *user) {
    throng_world_visit_scenery(world, (ThrongPoint){-INFINITY, -INFINITY},
                               (ThrongPoint){INFINITY, INFINITY}, visit, user);
}

static void measure(void *user, const ThrongShape *shape) {
    Ground *ground = user;
    ground->least.x = fmin(ground->least.x, fmin(shape->from.x, shape->to.x));
    ground->least.y = fmin(ground->least.y, fmin(shape->from.y, shape->to.y));
    ground->most.x = fmax(ground->most.x, fmax(shape->from.x, shape->to.x));
    ground->most.y = fmax(ground->most.y, fmax(shape->from.y, shape->to.y));
}

// A floor is one tile high. The tiles start from the first solid, as the others lie to its right
// and above it.
static void lay_tiles(void *user, const ThrongShape *shape) {
    Ground *ground = user;
    Lattice *tiles = &ground->tiles;
    if (shape->kind == THRONG_SHAPE_SOLID && !ground->open) {
        ground->first_solid = *shape;
    }
    if (shape->kind != THRONG_SHAPE_FLOOR) {
        return;
    }
    if (!ground->open) {
        const double side = shape->to.y - shape->from.y;
        *tiles = lattice_over(ground, side);
        tiles->corner = ground->first_solid.from;
        ground->open = soak_array((size_t)(tiles->columns * tiles->rows), 1);
    }
    const double half = 0.5 / tiles->per_side;
    memset(ground->open + cell_at(tiles, (ThrongPoint){shape->from.x + half, shape->from.y + half}),
           1, (size_t)lround((shape->to.x - shape->from.x) * tiles->per_side));
}

typedef struct Filing {
    LineIndex *index;
    unsigned kinds; // a bit for each
} Filing;

// Counts until there is room for the lines, and then fills each cell's list from its end.
static void file_line(void *user, const ThrongShape *shape) {
    const Filing *filing = user;
    if (!(filing->kinds >> shape->kind & 1)) {
        return;
    }
    const LineIndex *index = filing->index;
    const Lattice *lattice = &index->lattice;
    const ThrongWall line = {shape->from.x, shape->from.y, shape->to.x, shape->to.y};
    for (long row = row_at(lattice, fmin(line.y1, line.y2) - index->reach);
         row <= row_at(lattice, fmax(line.y1, line.y2) + index->reach); row++) {
        for (long column = column_at(lattice, fmin(line.x1, line.x2) - index->reach);
             column <= column_at(lattice, fmax(line.x1, line.x2) + index->reach); column++) {
            size_t *first = &index->first[row * lattice->columns + column];
            if (index->lines) {
                index->lines[--*first] = line;
            } else {
                ++*first;
            }
        }
    }
}

static LineIndex index_lines(const ThrongWorld *world, const Ground *ground, unsigned kinds,
                             double reach) {
    const double area = (ground->most.x - ground->least.x) * (ground->most.y - ground->least.y);
    LineIndex index = {reach, lattice_over(ground, fmax(reach, sqrt(area / MOST_CELLS)))};
    const size_t cells = (size_t)(index.lattice.columns * index.lattice.rows);
    index.first = soak_array(cells + 1, sizeof *index.first);
    visit_all(world, file_line, &(Filing){&index, kinds});
    for (size_t cell = 0; cell < cells; cell++) {
        index.first[cell + 1] += index.first[cell];
    }
    if (index.first[cells] == 0) {
        free(index.first);
        return (LineIndex){0};
    }
    index.lines = soak_array(index.first[cells], sizeof *index.lines);
    visit_all(world, file_line, &(Filing){&index, kinds});
    return index;
}

Ground ground_of(const ThrongWorld *world) {
    Ground ground = {.least = {INFINITY, INFINITY}, .most = {-INFINITY, -INFINITY}};
    visit_all(world, measure, &ground);
    if (ground.least.x <= ground.most.x) {
        visit_all(world, lay_tiles, &ground);
        ground.walls = index_lines(world, &ground, 1U << THRONG_SHAPE_WALL, WALL_REACH);
        ground.lanes = index_lines(world, &ground,
                                   1U << THRONG_SHAPE_LANE | 1U << THRONG_SHAPE_TURN, LANE_REACH);
    }
    return ground;
}

void ground_destroy(Ground *ground) {
    free(ground->walls.first);
    free(ground->walls.lines);
    free(ground->lanes.first);
    free(ground->lanes.lines);
    free(ground->open);
}

// A move along a wall's own line meets nothing.
static bool meets(ThrongWall wall, ThrongWall move) {
    const double before = side_of(wall, move.x1, move.y1), after = side_of(wall, move.x2, move.y2);
    return before * after <= 0 && before != after &&
           side_of(move, wall.x1, wall.y1) * side_of(move, wall.x2, wall.y2) <= 0;
}

bool ground_move_meets_wall(const Ground *ground, ThrongPoint from, ThrongPoint to) {
    const LineIndex *walls = &ground->walls;
    if (!walls->first) {
        return false;
    }
    const ThrongWall move = {from.x, from.y, to.x, to.y};
    const long strides = (long)((fabs(to.x - from.x) + fabs(to.y - from.y)) / WALL_REACH) + 1;
    for (long stride = 0; stride < strides; stride++) {
        const double along = (double)stride / (double)strides;
        const long cell = cell_at(&walls->lattice, (ThrongPoint){from.x + along * (to.x - from.x),
                                                                 from.y + along * (to.y - from.y)});
        for (size_t i = walls->first[cell]; i < walls->first[cell + 1]; i++) {
            if (meets(walls->lines[i], move)) {
                return true;
            }
        }
    }
    return false;
}

bool ground_is_road(const Ground *ground, ThrongPoint at) {
    const LineIndex *lanes = &ground->lanes;
    if (!lanes->first) {
        return true;
    }
    const long cell = cell_at(&lanes->lattice, at);
    for (size_t i = lanes->first[cell]; i < lanes->first[cell + 1]; i++) {
        if (distance_to_wall(lanes->lines[i], at.x, at.y) < LANE_REACH) {
            return true;
        }
    }
    return false;
}

bool ground_is_open(const Ground *ground, ThrongPoint at) {
    return !ground->open || (at.x >= ground->tiles.corner.x && at.y >= ground->tiles.corner.y &&
                             ground->open[cell_at(&ground->tiles, at)]);
}
