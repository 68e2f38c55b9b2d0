// A crowd's agents_file and walls_file.
#include "base/error.h"
#include "scenario/build.h"

enum {
    X,
    Y,
    VX,
    VY,
    GOAL_X,
    GOAL_Y,
    PREF_VX,
    PREF_VY,
    RADIUS,
    SPEED,
    MAX_SPEED,
    SIDESTEP_ANGLE,
};

static const ColumnSpec WALKER_COLUMNS[] = {
    [X] = {"x", COLUMN_REQUIRED, "m"},
    [Y] = {"y", COLUMN_REQUIRED, "m"},
    [VX] = {"vx", COLUMN_OPTIONAL, "m/s"},
    [VY] = {"vy", COLUMN_OPTIONAL, "m/s"},
    [GOAL_X] = {"goal_x", COLUMN_OPTIONAL, "m"},
    [GOAL_Y] = {"goal_y", COLUMN_PAIRED, "m"},
    [PREF_VX] = {"pref_vx", COLUMN_OPTIONAL, "m/s"},
    [PREF_VY] = {"pref_vy", COLUMN_PAIRED, "m/s"},
    [RADIUS] = {"radius", COLUMN_OPTIONAL, "m"},
    [SPEED] = {"speed", COLUMN_OPTIONAL, "m/s"},
    [MAX_SPEED] = {"max_speed", COLUMN_OPTIONAL, "m/s"},
    [SIDESTEP_ANGLE] = {"sidestep_angle", COLUMN_OPTIONAL, "rad"},
    {"id", COLUMN_SKIPPED, NULL},
    {"neighbor_radius", COLUMN_RESERVED, NULL},
    {"weight", COLUMN_RESERVED, NULL},
    {"group", COLUMN_RESERVED, NULL},
    {"avoid", COLUMN_RESERVED, NULL},
    {"ignore", COLUMN_RESERVED, NULL},
    {"z", COLUMN_RESERVED, NULL},
    {"half_height", COLUMN_RESERVED, NULL},
    {"enabled", COLUMN_RESERVED, NULL},
};

static const ColumnSpec WALL_COLUMNS[] = {
    {"x1", COLUMN_REQUIRED, "m"}, {"y1", COLUMN_REQUIRED, "m"}, {"x2", COLUMN_REQUIRED, "m"},
    {"y2", COLUMN_REQUIRED, "m"}, {"id", COLUMN_SKIPPED, NULL},
};

static ThrongWalker walker_in_row(const Build *build, size_t row) {
    const Table *table = &build->walkers;
    ThrongWalker walker = throng_default_walker(
        &build->settings->crowd, table_value(table, row, X, 0), table_value(table, row, Y, 0));
    walker.goal_x = table_value(table, row, GOAL_X, walker.x);
    walker.goal_y = table_value(table, row, GOAL_Y, walker.y);
    walker.vx = (float)table_value(table, row, VX, 0);
    walker.vy = (float)table_value(table, row, VY, 0);
    walker.has_pref = !isnan(table_value(table, row, PREF_VX, NAN));
    walker.pref_vx = (float)table_value(table, row, PREF_VX, 0);
    walker.pref_vy = (float)table_value(table, row, PREF_VY, 0);
    walker.radius = (float)table_value(table, row, RADIUS, walker.radius);
    walker.speed = (float)table_value(table, row, SPEED, walker.speed);
    walker.max_speed = (float)table_value(table, row, MAX_SPEED, walker.max_speed);
    walker.sidestep = (float)table_value(table, row, SIDESTEP_ANGLE, 0);
    return walker;
}

// Names the row that strays, where the middle of too wide an area would blame an innocent one.
static bool check_spread(const Build *build, size_t row) {
    const Area *area = &build->area;
    double spread = fmax(area->max.x - area->min.x, area->max.y - area->min.y);
    return spread <= 2 * THRONG_MAX_EXTENT ||
           THR_REFUSE(build->error,
                      "%s:%u: this row spreads the crowd over %g km, and a world spans at most %g; "
                      "are the coordinates in metres?",
                      build->walkers.path, build->walkers.lines[row], spread / 1000,
                      2 * THRONG_MAX_EXTENT / 1000);
}

static bool survey_walkers(Build *build) {
    const char *path = build->settings->agents_file;
    Table *table = &build->walkers;
    if (!thr_table_read(table, path, WALKER_COLUMNS, THR_COUNT(WALKER_COLUMNS), build->host,
                        build->error)) {
        return false;
    }
    if (table->rows == 0) {
        return THR_REFUSE(build->error,
                          "%s: the table has a header and no rows; add a row for each walker",
                          path);
    }
    if (build->count > table->rows) {
        return THR_REFUSE(build->error, "%s: %zu agents were asked for, but the table has %zu rows",
                          path, build->count, table->rows);
    }
    build->count = build->count ? build->count : table->rows;
    for (size_t row = 0; row < build->count; row++) {
        ThrongWalker walker = walker_in_row(build, row);
        area_include(&build->area, walker.x, walker.y);
        area_include(&build->area, walker.goal_x, walker.goal_y);
        if (!check_spread(build, row)) {
            return false;
        }
    }
    return true;
}

static bool plan_from_table(Build *build) {
    build->error_is_placed = !survey_walkers(build);
    return !build->error_is_placed && thr_build_check_memory(build, 0);
}

static bool fill_from_table(Build *build) {
    for (size_t row = 0; row < build->count; row++) {
        ThrongWalker walker = walker_in_row(build, row);
        if (!thr_build_add(build, &walker)) {
            return false;
        }
    }
    return true;
}

const WalkerSource thr_walkers_from_table = {plan_from_table, fill_from_table, THRONG_ARRIVAL_STAY};

bool thr_walls_table_read(Build *build) {
    return thr_table_read(&build->walls, build->settings->walls_file, WALL_COLUMNS,
                          THR_COUNT(WALL_COLUMNS), build->host, build->error);
}

bool thr_walls_table_add(Build *build) {
    const Table *table = &build->walls;
    for (size_t row = 0; row < table->rows; row++) {
        ThrongWall wall = {table_value(table, row, 0, 0), table_value(table, row, 1, 0),
                           table_value(table, row, 2, 0), table_value(table, row, 3, 0)};
        if (!throng_world_add_walls(build->world, &wall, 1, build->error)) {
            build->error_is_placed = true;
            return thr_table_blame(table, row, build->error);
        }
    }
    return true;
}
