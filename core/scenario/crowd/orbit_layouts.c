// The layouts of walkers who orbit: `eddies` at one density, and `festival` at very uneven ones.
//
// Goals drawn at random would let a dense crowd clump, and an uneven one spread out. Here each
// walker keeps to a loop of four goals in one square of a lattice, so every square keeps its count.
// Neighbouring squares turn opposite ways, like gears, and their streams meet only at the corners.
// Streams that sheared past each other along a whole side would start jams, which then grow. Loops
// that are tilted cross, and the faster walkers overtake.
#include "base/maths.h"
#include "base/team.h"
#include "scenario/crowd/build.h"

#define EDDIES_DENSITY 1.5
// Of the square at a festival's stage.
#define FESTIVAL_DENSITY 2.0
// Speeds differ by up to this share.
#define PACE_SPREAD 0.3
// A loop's corners lie off the square's diagonals by up to this share of its half side.
#define TILT 0.2
// In arrival radii: the half side of the smallest loop. On a smaller one a walker would reach each
// corner without leaving the middle.
#define SMALLEST_LOOP 1.2
// With less, a walker that the stream carries past its goal turns back, and starts a jam.
#define ARRIVAL_RADIUS 3.0F

enum {
    FIELD_SIDE = 7, // in squares; each field of a festival has one stage
    FIELD_SQUARES = FIELD_SIDE * FIELD_SIDE,
};

// Squares come in groups, which lie in rows: one square for `eddies`, and a field for `festival`.
typedef struct Lattice {
    double side;   // of a square
    double peak;   // the walkers in a square at the layout's density
    uint32_t span; // of a group, in squares
    uint32_t groups, across;
} Lattice;

// The share of the peak that a square holds. It falls with the cube of the distance to the stage,
// which is measured round the field's edges, so every field holds the same.
static double share_at(uint32_t span, uint32_t column, uint32_t row) {
    const uint32_t x = thr_min_u32(column, span - column), y = thr_min_u32(row, span - row);
    const double squared = 1 + x * x + y * y;
    return 1 / (squared * sqrt(squared));
}

static double group_share(uint32_t span) {
    double sum = 0;
    for (uint32_t square = 0; square < span * span; square++) {
        sum += share_at(span, square % span, square / span);
    }
    return sum;
}

static Lattice lattice_for(const Build *build, uint32_t span, double density) {
    const double wanted = build->settings->crowd.def.orbit_cell;
    const double area = (double)build->count / (density * group_share(span));
    const double groups = fmin(fmax(round(area / (wanted * wanted)), 1), (double)build->count);
    // A whole number of groups has the very density, so the side gives way.
    return (Lattice){(float)sqrt(area / groups), density * area / groups, span, (uint32_t)groups,
                     (uint32_t)ceil(sqrt(groups))};
}

static Lattice lattice_of(const Build *build) {
    return build->settings->crowd.layout == LAYOUT_FESTIVAL
               ? lattice_for(build, FIELD_SIDE, build_density(build, FESTIVAL_DENSITY))
               : lattice_for(build, 1, build_density(build, EDDIES_DENSITY));
}

static bool plan_lattice(Build *build) {
    const Lattice lattice = lattice_of(build);
    const double width = lattice.side * lattice.span * lattice.across;
    build->orbit_cell = (float)lattice.side;
    if (!thr_build_check_spacing(build, lattice.side / sqrt(lattice.peak)) ||
        !thr_build_check_memory(build, throng_bytes_per_walker()) ||
        !thr_build_centred_area(build, "walkers", width, width)) {
        return false;
    }
    // The squares are laid from zero.
    const double corner = -floor(lattice.span * lattice.across / 2.0) * lattice.side;
    build->area = (Area){{corner, corner}, {corner + width, corner + width}};
    return true;
}

// The next corner of the loop through a place, both from the middle of the square.
static ThrongPoint corner_ahead(ThrongPoint at, double turn, double least, double tilt) {
    const double half = fmax(fmax(fabs(at.x), fabs(at.y)), least);
    // Outward from the side that it is on, and onward along it.
    const ThrongPoint out = fabs(at.x) > fabs(at.y) ? (ThrongPoint){copysign(1, at.x), 0}
                                                    : (ThrongPoint){0, copysign(1, at.y)};
    const double outward = half * (1 + tilt), onward = turn * half * (1 - tilt);
    return (ThrongPoint){out.x * outward - out.y * onward, out.y * outward + out.x * onward};
}

// On a jittered grid, of which the spots that stay empty are spread evenly.
static bool fill_square(Build *build, const Lattice *lattice, ThrongPoint middle, Span ids) {
    const ThrongCrowdDef *def = &throng_world_def(build->world)->crowd;
    const uint64_t seed = build->settings->seed;
    const uint32_t count = ids.end - ids.begin, columns = (uint32_t)ceil(sqrt(count));
    const double spacing = lattice->side / columns, most = 0.48 * lattice->side;
    const double turn = orbit_turn(middle, lattice->side);
    for (uint32_t id = ids.begin; id < ids.end; id++) {
        const uint64_t draw = thr_random(seed, id, 0, RANDOM_PLACE);
        const uint64_t spot =
            thr_random_spread(id - ids.begin, count, (uint64_t)columns * columns, draw);
        const uint64_t column = spot % columns, row = spot / columns;
        const ThrongPoint at =
            thr_build_jitter(build, id,
                             (ThrongPoint){((double)column + 0.5) * spacing - lattice->side / 2,
                                           ((double)row + 0.5) * spacing - lattice->side / 2},
                             spacing, 1);
        const uint64_t traits = thr_random(seed, id, 0, RANDOM_SPEED);
        const ThrongPoint corner = corner_ahead(at, turn, SMALLEST_LOOP * def->arrival_radius,
                                                TILT * (2.0 * thr_random_high(traits) - 1));
        const ThrongPoint goal = {middle.x + fmin(fmax(corner.x, -most), most),
                                  middle.y + fmin(fmax(corner.y, -most), most)};
        if (!thr_build_add_walker(build, (ThrongPoint){middle.x + at.x, middle.y + at.y}, goal,
                                  (float)(1 + PACE_SPREAD * (2 * thr_random_low(traits) - 1)))) {
            return false;
        }
    }
    return true;
}

static bool fill_group(Build *build, const Lattice *lattice, uint32_t group) {
    const uint32_t span = lattice->span;
    const Span ids = {(uint32_t)((uint64_t)build->count * group / lattice->groups),
                      (uint32_t)((uint64_t)build->count * (group + 1) / lattice->groups)};
    if (ids.end <= build->own_ids.begin || ids.begin >= build->own_ids.end) {
        return true;
    }
    build->next_id = ids.begin;
    const uint32_t stage = thr_random_below(
        thr_random(build->settings->seed, group, 0, RANDOM_DESTINATION), span * span);
    const double total = group_share(span);
    double passed = 0;
    Span own = {0, ids.begin};
    for (uint32_t square = 0; square < span * span; square++) {
        passed += share_at(span, square % span, square / span);
        own = (Span){own.end, ids.begin + (uint32_t)round(passed / total * (ids.end - ids.begin))};
        const uint32_t column = group % lattice->across * span + (square + stage) % span,
                       row = group / lattice->across * span + (square / span + stage / span) % span;
        const ThrongPoint middle = {build->area.min.x + (column + 0.5) * lattice->side,
                                    build->area.min.y + (row + 0.5) * lattice->side};
        if (!fill_square(build, lattice, middle, own)) {
            return false;
        }
    }
    THR_ASSERT(own.end == ids.end);
    return true;
}

static bool fill_lattice(Build *build) {
    const Lattice lattice = lattice_of(build);
    bool filled = true;
    for (uint32_t group = 0; filled && group < lattice.groups; group++) {
        filled = fill_group(build, &lattice, group);
    }
    return filled;
}

const WalkerSource thr_orbit_layout = {plan_lattice, fill_lattice, THRONG_ARRIVAL_ORBIT,
                                       .draws_goals = true, .arrival_radius = ARRIVAL_RADIUS};
