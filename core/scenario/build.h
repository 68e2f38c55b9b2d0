// Building a scenario's world. Each source of walkers first plans the world, then fills it.
#ifndef THRONG_SCENARIO_BUILD_H
#define THRONG_SCENARIO_BUILD_H

#include "scenario/map_file.h"
#include "scenario/settings.h"
#include "scenario/table.h"

typedef struct Area {
    ThrongPoint min, max;
} Area;

static inline void area_include(Area *area, double x, double y) {
    *area = (Area){{fmin(area->min.x, x), fmin(area->min.y, y)},
                   {fmax(area->max.x, x), fmax(area->max.y, y)}};
}

enum {
    BUILD_BATCH = 256,
    BUILD_DISTRICT_DESTINATIONS = 6,
};

typedef struct Build {
    const Settings *settings;
    const ThrongHostDef *host;
    ThrongError *error;
    bool error_is_placed; // it names its file already

    // The plan.
    size_t count;
    Area area; // of the walkers and their goals
    OwnedMap map;
    Table walkers, walls;

    ThrongWorld *world;
    ThrongWalker batch[BUILD_BATCH];
    size_t batched;
} Build;

typedef struct WalkerSource {
    bool (*plan)(Build *build); // sets the count and the area, and may make a map
    bool (*fill)(Build *build); // calls thr_build_add for each walker
    ThrongArrival on_arrival;   // unless the scenario says otherwise
} WalkerSource;

extern const WalkerSource thr_walkers_from_table, thr_plaza_layout, thr_circle_layout,
    thr_streets_layout;

// Refuses a crowd that cannot fit the host's memory, before any of it is made.
bool thr_build_check_memory(const Build *build, size_t extra_bytes_per_walker);

bool thr_build_add(Build *build, const ThrongWalker *walker);

// Adds a walker that is already under way, so that a run starts in steady work. Its speed is
// `pace` times the crowd's.
bool thr_build_add_walking(Build *build, ThrongPoint start, ThrongPoint goal, float pace);

static inline double build_density(const Build *build, double otherwise) {
    return isnan(build->settings->density) ? otherwise : build->settings->density;
}

bool thr_walls_table_read(Build *build);
bool thr_walls_table_add(Build *build);

// Draws a map of separate districts for build->count walkers.
bool thr_generate_districts(Build *build, double density);

#endif
