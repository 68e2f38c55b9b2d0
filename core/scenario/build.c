#include "scenario/build.h"

#include "base/error.h"
#include "scenario/scenario.h"

// The origin is a multiple of this, so that nearby inputs, a dump among them, get the same one.
#define ORIGIN_STEP 256.0
// Where neither a count, a table nor a map says how many.
#define USUAL_COUNT 100000

bool thr_build_check_memory(const Build *build, size_t extra_bytes_per_walker) {
    size_t each = throng_bytes_per_walker() + extra_bytes_per_walker,
           limit = build->host->memory_limit;
    if (limit == 0 || build->count <= limit / each) {
        return true;
    }
    thr_set_error(build->error, THRONG_OUT_OF_MEMORY,
                  "%zu agents need %.2f GB of memory, and %.2f GB is free; ask for fewer than %zu",
                  build->count, (double)build->count * (double)each / 1e9, (double)limit / 1e9,
                  limit / each);
    return false;
}

static bool flush_batch(Build *build) {
    size_t first_row = throng_world_agent_count(build->world), count = build->batched;
    build->batched = 0;
    if (throng_world_add_walkers(build->world, build->batch, count, build->error)) {
        return true;
    }
    build->error_is_placed = build->walkers.path != NULL;
    return build->error_is_placed && thr_table_blame(&build->walkers, first_row, build->error);
}

bool thr_build_add(Build *build, const ThrongWalker *walker) {
    build->batch[build->batched++] = *walker;
    return build->batched < BUILD_BATCH || flush_batch(build);
}

bool thr_build_add_walking(Build *build, ThrongPoint start, ThrongPoint goal, float pace) {
    ThrongWalker walker = throng_default_walker(&build->settings->crowd, start.x, start.y);
    walker.goal_x = goal.x;
    walker.goal_y = goal.y;
    walker.speed *= pace;
    double dx = goal.x - start.x, dy = goal.y - start.y, distance = sqrt(dx * dx + dy * dy);
    double speed = fminf(walker.speed, walker.max_speed);
    walker.vx = distance > 0 ? (float)(dx / distance * speed) : 0;
    walker.vy = distance > 0 ? (float)(dy / distance * speed) : 0;
    return thr_build_add(build, &walker);
}

static const WalkerSource *choose_source(const Settings *settings, ThrongError *error) {
    static const WalkerSource *const layouts[] = {[LAYOUT_PLAZA] = &thr_plaza_layout,
                                                  [LAYOUT_CIRCLE] = &thr_circle_layout,
                                                  [LAYOUT_STREETS] = &thr_streets_layout};
    int usual_layout = *settings->map ? LAYOUT_STREETS : LAYOUT_PLAZA;
    int layout = settings->layout == SETTING_UNSET ? usual_layout : settings->layout;
    const char *fault = NULL;
    if (*settings->agents_file) {
        if (settings->layout == SETTING_UNSET) {
            return &thr_walkers_from_table;
        }
        fault = "[crowd] has both a layout and an agents_file; keep one";
    } else if (settings->agents == 0 && settings->layout == SETTING_UNSET && !*settings->map) {
        fault = "it has no walkers; set [crowd] agents_file to a table, or [scenario] agents to a "
                "count";
    } else if (*settings->map && layout != LAYOUT_STREETS) {
        fault = "its layout is on open ground and takes no map; use streets";
    } else {
        return layouts[layout];
    }
    thr_set_error(error, THRONG_BAD_INPUT, "%s", fault);
    return NULL;
}

static bool read_files(Build *build) {
    const Settings *settings = build->settings;
    build->map.def.cell_size = settings->cell_size;
    build->error_is_placed =
        (*settings->map &&
         !thr_map_read(&build->map, settings->map, &build->host->allocator, build->error)) ||
        (*settings->walls_file && !thr_walls_table_read(build));
    return !build->error_is_placed;
}

static double origin_between(double given, double min, double max) {
    if (!isnan(given)) {
        return given;
    }
    // Too wide an area is refused later, by the line of a place that lies outside it.
    double middle = round((min / 2 + max / 2) / ORIGIN_STEP) * ORIGIN_STEP;
    return fabs(middle) <= THRONG_MAX_ORIGIN ? middle : 0;
}

static bool create_world(Build *build, const WalkerSource *source) {
    const Settings *settings = build->settings;
    const ThrongMapDef *map = &build->map.def;
    Area area = build->area;
    if (map->open) {
        area = (Area){{0, 0}, {map->width * map->cell_size, map->height * map->cell_size}};
    }
    ThrongWorldDef def = {.allocator = build->host->allocator,
                          .threads = build->host->threads,
                          .isa = build->host->isa,
                          .seed = settings->seed,
                          .origin = {origin_between(settings->origin.x, area.min.x, area.max.x),
                                     origin_between(settings->origin.y, area.min.y, area.max.y)},
                          .walker_capacity = build->count,
                          .crowd = settings->crowd};
    def.crowd.on_arrival = settings->on_arrival == SETTING_UNSET
                               ? source->on_arrival
                               : (ThrongArrival)settings->on_arrival;
    if (def.crowd.on_arrival == THRONG_ARRIVAL_WANDER) {
        def.crowd.wander_min = area.min;
        def.crowd.wander_max = area.max;
    }
    build->world = throng_world_create(&def, build->error);
    return build->world && (!map->open || throng_world_set_map(build->world, map, build->error));
}

static bool fill_world(Build *build) {
    const WalkerSource *source = choose_source(build->settings, build->error);
    if (source != &thr_walkers_from_table && !*build->settings->map && build->count == 0) {
        build->count = USUAL_COUNT;
    }
    if (!source || !read_files(build) || !source->plan(build) || !create_world(build, source)) {
        return false;
    }
    thr_block_release(&build->map.block);
    return thr_walls_table_add(build) && source->fill(build) && flush_batch(build);
}

ThrongWorld *throng_scenario_build(const ThrongScenario *scenario, const ThrongHostDef *host,
                                   ThrongError *error) {
    Build build = {.settings = &scenario->settings,
                   .host = host,
                   .error = error,
                   .count = scenario->settings.agents,
                   .area = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};
    bool filled = fill_world(&build);
    // The inputs go before the step's own memory is touched, so the two never add up.
    thr_block_release(&build.map.block);
    thr_table_release(&build.walkers);
    thr_table_release(&build.walls);
    if (filled && throng_world_prepare(build.world, (float)scenario->settings.dt, error)) {
        return build.world;
    }
    if (!build.error_is_placed) {
        thr_place_error(error, "%s", scenario->name);
    }
    throng_world_destroy(build.world);
    return NULL;
}
