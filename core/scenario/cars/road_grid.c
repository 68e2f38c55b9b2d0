// The generated map of `traffic`: a square grid of two-way streets.
#include "scenario/cars/build.h"

#define SPEED_LIMIT (50 / 3.6F)

enum {
    FEWEST_ACROSS = 3,
    LANES_PER_JUNCTION = 4,
    MAP_BYTES_PER_LANE = 600
};

typedef struct GridMap {
    size_t across;
    ThrongPoint *nodes;
    ThrongRoad *roads;
} GridMap;

static void lay_out(Slab *slab, void *owner) {
    GridMap *grid = owner;
    grid->nodes = thr_slab_carve(slab, grid->across * grid->across, sizeof(ThrongPoint));
    grid->roads = thr_slab_carve(slab, 2 * grid->across * grid->across, sizeof(ThrongRoad));
}

static ThrongRoadMap draw_grid(const GridMap *grid, ThrongPoint corner, double block) {
    ThrongRoadMap map = {grid->nodes, 0, grid->roads, 0};
    for (size_t row = 0; row < grid->across; row++) {
        for (size_t column = 0; column < grid->across; column++) {
            const uint32_t node = (uint32_t)map.node_count++;
            grid->nodes[node] =
                (ThrongPoint){corner.x + (double)column * block, corner.y + (double)row * block};
            if (column > 0) {
                grid->roads[map.road_count++] = (ThrongRoad){node - 1, node, SPEED_LIMIT};
            }
            if (row > 0) {
                grid->roads[map.road_count++] =
                    (ThrongRoad){node - (uint32_t)grid->across, node, SPEED_LIMIT};
            }
        }
    }
    return map;
}

bool thr_build_road_grid(Build *build) {
    const double block = build->settings->cars.block_length;
    const double lanes_per_car = 1000 / (build->settings->cars.density * block);
    // n junctions across have 4 n (n - 1) lanes.
    const double across =
        fmax(round(0.5 + sqrt(0.25 + (double)build->count * lanes_per_car / LANES_PER_JUNCTION)),
             FEWEST_ACROSS);
    GridMap grid = {(size_t)across};
    Block memory = {0};
    if (!thr_build_check_cars(build, (size_t)(MAP_BYTES_PER_LANE * lanes_per_car)) ||
        !thr_build_centred_area(build, (across - 1) * block, (across - 1) * block) ||
        !thr_build_car_world(build) ||
        !thr_slab_allocate(&memory, &build->host->allocator, lay_out, &grid, "the roads",
                           build->error)) {
        return false;
    }
    const ThrongRoadMap map = draw_grid(&grid, build->area.min, block);
    ThrongRoadSummary summary;
    const bool set = throng_world_set_roads(build->world, &map, &summary, build->error);
    thr_block_release(&memory);
    // The grid's four corners are mere bends.
    if (set && summary.junctions + 4 < map.node_count) {
        return THR_REFUSE(
            build->error,
            "blocks of %g m leave no room for these cars between the junctions; raise block_length",
            block);
    }
    if (set && build->count > summary.room) {
        return THR_REFUSE(
            build->error,
            "%zu cars are more than the roads hold: at most %zu fit; lower the density",
            build->count, summary.room);
    }
    return set && throng_world_fill_roads(build->world, build->error);
}
