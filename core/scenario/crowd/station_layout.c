// The layout `station`: halls that people cross from the entrances at one end to the stairs at the
// other, through lines of doors. A hall starts full, and its sources replace those who leave.
//
// Halls are walled and of bounded size, so that a search for a route does not grow with the count.
#include "base/maths.h"
#include "base/team.h"
#include "scenario/crowd/build.h"
#include "throng/journeys.h"

// At half as much again, the queues at the doors grow without end.
#define STATION_DENSITY 0.22
// Of their own speed: what walkers make of it along a hall, which sets the sources' rate.
#define PACE_ALONG 0.85

// In cells of the map. A hall is bays side by side, each with a source, an exit, and a door in each
// line of them.
enum {
    HALL_LENGTH = 90,
    ROOM_LENGTH = 30, // from one line of doors to the next
    BAY_WIDTH = 6,
    DOOR_WIDTH = 2,
    MOST_BAYS = 4,
    END_CLEARANCE = 1, // behind the sources and the exits
    HALL_GAP = 3,      // so that walkers do not see those of the next hall
    // In a long run, half of those so near the end are in their exit's bay. They start so too: if
    // all had yet to cross, they would jam there.
    CROSSED_STRETCH = 10,
    // Walkers start between the sources and the exits, and off the lines of doors.
    START_COLUMNS = HALL_LENGTH - 2 * END_CLEARANCE - (HALL_LENGTH / ROOM_LENGTH - 1),
    LONG_PITCH = HALL_LENGTH + HALL_GAP,
    CROSS_PITCH = MOST_BAYS * BAY_WIDTH + HALL_GAP,
    // The map twice over while it is copied, and its walls, their index and mesh.
    BYTES_PER_CELL = 16,
};

typedef struct Station {
    uint32_t bays, halls, across;
    double cell;
} Station;

typedef struct Hall {
    Tile corner;
    Span bays;
} Hall;

static double walkers_per_bay(const Build *build) {
    const double cell = build->settings->cell_size;
    return build_density(build, STATION_DENSITY) * HALL_LENGTH * BAY_WIDTH * cell * cell;
}

static Station station_of(const Build *build) {
    const double count = (double)build->count;
    const uint32_t bays =
        (uint32_t)fmin(fmax(ceil(count / walkers_per_bay(build) - 0.25), 1), count);
    const uint32_t halls = (bays + MOST_BAYS - 1) / MOST_BAYS;
    return (Station){bays, halls, (uint32_t)ceil(sqrt((double)halls * CROSS_PITCH / LONG_PITCH)),
                     build->settings->cell_size};
}

static Hall hall_of(const Station *station, uint32_t hall) {
    return (Hall){{hall % station->across * LONG_PITCH, hall / station->across * CROSS_PITCH},
                  thr_share(station->bays, (int)hall, (int)station->halls)};
}

static bool is_open(uint32_t x, uint32_t y) {
    return x % ROOM_LENGTH != 0 || x == 0 ||
           y % BAY_WIDTH - (BAY_WIDTH - DOOR_WIDTH) / 2 < DOOR_WIDTH;
}

static bool draw_halls(Build *build, const Station *station) {
    const double width = (double)station->across * LONG_PITCH,
                 height = ceil((double)station->halls / station->across) * CROSS_PITCH;
    if (fmax(width, height) > THRONG_MAX_MAP_SIDE) {
        return THR_REFUSE(build->error,
                          "%zu walkers at this density need a map over %d cells wide; use fewer, "
                          "or raise the density",
                          build->count, THRONG_MAX_MAP_SIDE);
    }
    const double bytes = BYTES_PER_CELL * width * height;
    if (!thr_build_check_map_size(build, bytes, "raise [crowd] density or [scenario] cell_size") ||
        !thr_build_check_memory(build, thr_bytes_per_routed_walker() +
                                           (size_t)(bytes / (double)build->count))) {
        return false;
    }
    const Pieces pieces = {station->across, {LONG_PITCH, CROSS_PITCH}, HALL_GAP};
    if (!thr_build_deal_pieces(build, pieces, station->halls)) {
        return false;
    }
    for (uint32_t number = build->pieces.first; number < build->pieces.end; number++) {
        const Span bays = hall_of(station, number).bays;
        const Tile corner = build_piece_corner(build, number);
        for (uint32_t y = 0; y < (bays.end - bays.begin) * BAY_WIDTH; y++) {
            uint8_t *row =
                (uint8_t *)build->map.block.data + (corner.y + y) * (size_t)width + corner.x;
            for (uint32_t x = 0; x < HALL_LENGTH; x++) {
                row[x] = is_open(x, y);
            }
        }
    }
    return true;
}

static bool plan_station(Build *build) {
    const CrowdSettings *crowd = &build->settings->crowd;
    if (*crowd->exits_file || *crowd->sources_file) {
        return THR_REFUSE(build->error, "the layout station has exits and sources of its own; "
                                        "take out exits_file and sources_file, or use area");
    }
    const Station station = station_of(build);
    return thr_check_cell_size(station.cell, crowd->def.radius, build->error) &&
           (build->count <= (size_t)station.bays * START_COLUMNS * BAY_WIDTH ||
            THR_REFUSE(build->error, "a station starts at most one walker on a cell; lower [crowd] "
                                     "density or [scenario] cell_size")) &&
           draw_halls(build, &station);
}

static ThrongPoint place_in(const Station *station, const Hall *hall, double x, double y) {
    return (ThrongPoint){(hall->corner.x + x) * station->cell,
                         (hall->corner.y + y) * station->cell};
}

// Those who enter by a bay leave by the one beside it, so their streams cross.
static uint32_t exit_from(const Hall *hall, uint32_t bay) {
    return THRONG_EXIT(hall->bays.begin +
                       thr_min_u32(bay ^ 1, hall->bays.end - hall->bays.begin - 1));
}

static bool add_exits(Build *build, const Station *station, const Hall *hall) {
    ThrongExit exits[MOST_BAYS];
    const uint32_t count = hall->bays.end - hall->bays.begin;
    for (uint32_t bay = 0; bay < count; bay++) {
        const double x = HALL_LENGTH - END_CLEARANCE;
        const ThrongPoint from = place_in(station, hall, x, bay * BAY_WIDTH + 1),
                          to = place_in(station, hall, x, (bay + 1) * BAY_WIDTH - 1);
        exits[bay] = (ThrongExit){from.x, from.y, to.x, to.y};
    }
    return throng_world_add_exits(build->world, exits, count, build->error);
}

// Each starts at a moment of its own, so that every step has its share of the entries.
static bool add_sources(Build *build, const Station *station, const Hall *hall) {
    const double seconds = (HALL_LENGTH - 2 * END_CLEARANCE) * station->cell /
                           (PACE_ALONG * build->settings->crowd.def.speed);
    const double rate = fmin((double)build->count / station->bays / seconds, THRONG_MAX_RATE);
    ThrongSource sources[MOST_BAYS];
    const uint32_t count = hall->bays.end - hall->bays.begin;
    for (uint32_t bay = 0; bay < count; bay++) {
        const ThrongPoint from = place_in(station, hall, END_CLEARANCE, bay * BAY_WIDTH + 0.5),
                          to = place_in(station, hall, END_CLEARANCE, (bay + 1) * BAY_WIDTH - 0.5);
        const uint64_t draw =
            thr_random(build->settings->seed, hall->bays.begin + bay, 0, RANDOM_JITTER);
        sources[bay] = (ThrongSource){from.x,
                                      from.y,
                                      to.x,
                                      to.y,
                                      .rate = rate,
                                      .start = fmin(thr_random_low(draw) / rate, THRONG_MAX_TIME),
                                      .exit = exit_from(hall, bay)};
    }
    return throng_world_add_sources(build->world, sources, count, build->error);
}

static Span walkers_of_bay(const Build *build, const Station *station, uint32_t bay) {
    return thr_share((uint32_t)build->count, (int)bay, (int)station->bays);
}

static bool fill_bay(Build *build, const Station *station, const Hall *hall, uint32_t bay) {
    const uint64_t seed = build->settings->seed;
    const Span ids = walkers_of_bay(build, station, hall->bays.begin + bay);
    for (uint32_t id = ids.begin; id < ids.end; id++) {
        const uint64_t draw = thr_random(seed, id, 0, RANDOM_PLACE);
        const uint32_t spot = (uint32_t)thr_random_spread(
            id - ids.begin, ids.end - ids.begin, (uint64_t)START_COLUMNS * BAY_WIDTH, draw);
        const uint32_t along = spot / BAY_WIDTH,
                       x = END_CLEARANCE + along + along / (ROOM_LENGTH - 1);
        const ThrongPoint start = thr_build_jitter(
            build, id, place_in(station, hall, x + 0.5, bay * BAY_WIDTH + spot % BAY_WIDTH + 0.5),
            station->cell, 1);
        ThrongWalker walker =
            thr_build_walker(build, start, (ThrongPoint){start.x + 1, start.y}, 1);
        walker.goal_x = start.x;
        const bool has_crossed =
            x >= HALL_LENGTH - CROSSED_STRETCH && thr_random(seed, id, 0, RANDOM_GOAL) >> 63;
        walker.exit = has_crossed ? THRONG_EXIT(hall->bays.begin + bay) : exit_from(hall, bay);
        if (!thr_build_add(build, &walker)) {
            return false;
        }
    }
    return true;
}

static bool fill_station(Build *build) {
    const Station station = station_of(build);
    const Span bays = {hall_of(&station, build->pieces.first).bays.begin,
                       hall_of(&station, build->pieces.end - 1).bays.end};
    build->own_ids = (Span){walkers_of_bay(build, &station, bays.begin).begin,
                            walkers_of_bay(build, &station, bays.end - 1).end};
    build->next_id = build->own_ids.begin;
    const SourceNumbers numbers = {bays.begin, station.bays, build->next_id,
                                   (uint32_t)build->count};
    bool filled = thr_crowd_number_by_source(build->world, numbers, build->error);
    for (uint32_t number = build->pieces.first; filled && number < build->pieces.end; number++) {
        const Hall hall = hall_of(&station, number);
        filled = add_exits(build, &station, &hall) && add_sources(build, &station, &hall);
        for (uint32_t bay = 0; filled && bay < hall.bays.end - hall.bays.begin; bay++) {
            filled = fill_bay(build, &station, &hall, bay);
        }
    }
    return filled;
}

const WalkerSource thr_station_layout = {plan_station, fill_station, THRONG_ARRIVAL_STAY,
                                         .has_sources = true};
