// A walker for each row of a Moving AI scenario.
#include "scenario/crowd/build.h"
#include "scenario/crowd/scen_file.h"
#include "scenario/given_ids.h"

#include <strings.h>
#include <unistd.h>

// By the path that the rows give, or by its last part, beside the scenario.
static bool find_map(const Build *build, char *name, char path[SETTING_TEXT_ROOM]) {
    const char *scen = build->settings->scen, *slash = strrchr(scen, '/');
    const int folder = slash ? (int)(slash - scen + 1) : 0;
    for (char *at = name; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    const char *const tries[] = {name, thr_file_name(name)};
    for (size_t i = 0; i < THR_COUNT(tries); i++) {
        if (*tries[i] &&
            snprintf(path, SETTING_TEXT_ROOM, "%.*s%s", *tries[i] == '/' ? 0 : folder, scen,
                     tries[i]) < SETTING_TEXT_ROOM &&
            access(path, F_OK) == 0) {
            return true;
        }
    }
    return THR_REFUSE(build->error,
                      "%s:%u: its map '%.200s' is not beside it; give that with --map", scen,
                      build->agents.lines[0], name);
}

// Collective. The host cannot compare a file of which it does not know.
static bool check_ranks_found_same(const Build *build, const char *path) {
    const ThrongMapDef *map = &build->map.def;
    uint64_t own = thr_hash_more(thr_mix(map->width), map->height);
    for (size_t tile = 0; tile < (size_t)map->width * map->height; tile++) {
        own = thr_hash_more(own, map->open[tile]);
    }
    uint64_t first = own;
    return thr_ranks_follow_first(build->ranks, &first, sizeof first, build->error) &&
           (first == own ||
            THR_REFUSE(build->error, "%s: rank %d does not find the same file as rank 0", path,
                       build->ranks->own));
}

static uint32_t cell_of(const Table *table, size_t row, int column) {
    return (uint32_t)table_value(table, row, column, 0);
}

static bool check_cell(const Build *build, size_t row, int x_column, const char *what) {
    const ThrongMapDef *map = &build->map.def;
    const uint32_t x = cell_of(&build->agents, row, x_column);
    const uint32_t y = cell_of(&build->agents, row, x_column + 1);
    if (x >= map->width || y >= map->height) {
        return THR_REFUSE(build->error, "the %s (%u, %u) is off the map of %u by %u cells", what, x,
                          y, map->width, map->height);
    }
    return map->open[(size_t)(map->height - 1 - y) * map->width + x] ||
           THR_REFUSE(build->error,
                      "the %s (%u, %u) is inside a wall; is this the scenario's own map? (y counts "
                      "down from the top)",
                      what, x, y);
}

static bool check_row(const Build *build, size_t row, const char *map_path) {
    const ThrongMapDef *map = &build->map.def;
    const uint32_t width = cell_of(&build->agents, row, SCEN_WIDTH);
    const uint32_t height = cell_of(&build->agents, row, SCEN_HEIGHT);
    if (width != map->width || height != map->height) {
        return THR_REFUSE(build->error,
                          "the row is for a map of %u by %u cells, but %s has %u by %u; give the "
                          "scenario's own map",
                          width, height, map_path, map->width, map->height);
    }
    return check_cell(build, row, SCEN_START_X, "start") &&
           check_cell(build, row, SCEN_GOAL_X, "goal");
}

static bool read_rows_and_map(Build *build) {
    const Settings *settings = build->settings;
    char name[SETTING_TEXT_ROOM], found[SETTING_TEXT_ROOM];
    if (!thr_scen_read(build, name) || !thr_build_count_rows(build) ||
        (!*settings->map &&
         !(find_map(build, name, found) &&
           thr_map_read(&build->map, found, &build->host->allocator, build->error) &&
           (build->ranks->count == 1 || check_ranks_found_same(build, found))))) {
        return false;
    }
    for (size_t row = 0; row < build->count; row++) {
        if (!check_row(build, row, *settings->map ? settings->map : found)) {
            return THR_FAIL_AT(build->error, "%s:%u", settings->scen, build->agents.lines[row]);
        }
    }
    if (*settings->map && strcasecmp(thr_file_name(name), thr_file_name(settings->map)) != 0) {
        thr_note(build->host, "%s: its rows are for '%s', and run on %s", settings->scen, name,
                 settings->map);
    }
    return true;
}

static bool plan_from_scen(Build *build) {
    const Settings *settings = build->settings;
    return thr_check_cell_size(settings->cell_size, settings->crowd.def.radius, build->error) &&
           build_placed(build, read_rows_and_map(build)) &&
           thr_build_check_memory(build, thr_bytes_per_routed_walker());
}

static Tile tile_of(const Build *build, size_t row, int x_column) {
    return (Tile){cell_of(&build->agents, row, x_column),
                  build->map.def.height - 1 - cell_of(&build->agents, row, x_column + 1)};
}

static bool add_row(const Build *build, size_t row) {
    const ThrongMapDef *map = &build->map.def;
    const Tile start = tile_of(build, row, SCEN_START_X), goal = tile_of(build, row, SCEN_GOAL_X);
    if (!thr_world_tiles_connect(build->world, start, goal)) {
        return THR_REFUSE(
            build->error,
            "no route leads from (%u, %u) to (%u, %u); is this the scenario's own map?", start.x,
            map->height - 1 - start.y, goal.x, map->height - 1 - goal.y);
    }
    ThrongWalker walker =
        throng_default_walker(&build->settings->crowd.def, (start.x + 0.5) * map->cell_size,
                              (start.y + 0.5) * map->cell_size);
    walker.speed = build_draw_speed(build, row);
    walker.goal_x = (goal.x + 0.5) * map->cell_size;
    walker.goal_y = (goal.y + 0.5) * map->cell_size;
    return throng_world_add_walkers(build->world, &walker, 1, build->error);
}

static bool fill_from_scen(Build *build) {
    for (size_t row = 0; row < build->count; row++) {
        if (!build_may_go_on(build) || !add_row(build, row)) {
            return build_placed(build, THR_FAIL_AT(build->error, "%s:%u", build->agents.path,
                                                   build->agents.lines[row]));
        }
    }
    return thr_build_keep_route_lengths(build);
}

const WalkerSource thr_walkers_from_scen = {plan_from_scen, fill_from_scen, THRONG_ARRIVAL_STAY,
                                            .reads_all = true};
