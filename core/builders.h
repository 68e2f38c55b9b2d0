// What the code that builds worlds and writes them out needs beyond the public headers. It is all
// that libthrong-scenario sees of the engine, so it shows no world's or model's inside.
#ifndef THRONG_BUILDERS_H
#define THRONG_BUILDERS_H

#include "base/ranks.h"
#include "base/tiles.h"
#include "throng/city.h"

#include <math.h>

// Models.

typedef struct Model Model;
extern const Model thr_crowd_model, thr_cars_model, thr_ghosts_model, thr_city_model;

// A THRONG_PHASE_BIT for each phase that its step has.
unsigned thr_model_phases(const Model *model);

typedef struct ModelSummary {
    const Model *model;
    ThrongKind kind; // of its agents, if it has any
    uint32_t ids;    // every agent's is below this
    bool dormant;    // the host has neither asked for it nor given it an agent
    bool joins;      // it joins the world's other models
} ModelSummary;

// In the order that the world got them; false past the last.
bool thr_world_model_at(const ThrongWorld *world, int index, ModelSummary *summary);

// Any world.

// An optional column exists once some agent has needed another value than its default.
bool thr_world_has_column(const ThrongWorld *world, ThrongKind kind, const char *name);

// Memory of the builder's own, which the world releases with itself and never reads. The first
// takes the block, once; the second gives NULL until then.
void thr_world_set_user_data(ThrongWorld *world, Block block);
const void *thr_world_user_data(const ThrongWorld *world);

// From now on the world no longer asks its definition's `cancel`.
void thr_world_end_set_up(ThrongWorld *world);

// A world that is spread over ranks. Each rank builds its own share first, as any other world.

// Names the agents with these ids in the whole world, counting from `first`. No step has been
// taken.
bool thr_world_give_world_ids(ThrongWorld *world, ThrongKind kind, Span ids, uint32_t first,
                              ThrongError *error);

typedef struct WorldId {
    uint32_t world_id, id;
} WorldId;

// Returns whether the agents of a kind have such names. If so it lists all, unless `list` is NULL.
bool thr_world_list_world_ids(const ThrongWorld *world, ThrongKind kind, WorldId *list);

typedef struct SpreadPlan {
    // Bodies of this kind lie in bands. With THRONG_KIND_NONE, each rank has parts of its own,
    // which are at least `gap` from any other.
    ThrongKind banded;
    float gap;
    bool holds_all; // every rank has built all of the bodies, and is to keep its share
    // The y at which the rank's band is meant to start. It has the ground for a band that starts
    // and ends within the leeway of that and of the next rank's; 0 is any band.
    double home, leeway;
} SpreadPlan;

// Collective, for a world that is prepared for steps of `dt`. The caller's thr_ranks_agree follows,
// and then the world takes the ranks over.
bool thr_world_spread(ThrongWorld *world, Ranks *ranks, const SpreadPlan *plan, float dt,
                      ThrongError *error);
void thr_world_take_ranks(ThrongWorld *world, Ranks *ranks);

// NULL in one process.
Ranks *thr_world_ranks(const ThrongWorld *world);

// A map of tiles.

// throng_world_set_map, for some rows of a larger map. The calls below count from the first.
bool thr_world_set_map_rows(ThrongWorld *world, const ThrongMapDef *map, uint32_t first_row,
                            ThrongError *error);

typedef struct MapComponents {
    const TileRun *runs; // by row, and then by column
    const MapComponent *components;
    uint32_t run_count, count;
    uint64_t most_tiles; // of any one
} MapComponents;

MapComponents thr_world_map_components(const ThrongWorld *world);

// Whether two tiles are open, and a route joins them.
bool thr_world_tiles_connect(const ThrongWorld *world, Tile from, Tile to);

// Routes that would need more than so many bytes are refused; 0 is no limit.
void thr_world_limit_routes(ThrongWorld *world, size_t bytes);

// What the flow fields take for each tile of a component with so many destinations.
size_t thr_field_bytes_per_tile(uint64_t destinations);

// The routes that a map is to get, before there is a world.
typedef struct RouteBudget {
    size_t limit, taken; // bytes: those that are free, and those that the walkers will take of them
    uint32_t (*destinations)(const void *context, const MapComponents *map, uint32_t component);
    const void *context;
} RouteBudget;

// Refuses them as building them would.
bool thr_check_route_budget(const ThrongMapDef *def, const ThrongAllocator *allocator,
                            RouteBudget budget, ThrongError *error);

// Walkers.

// The longest step that walkers take whole by default. The sidestep's angles are given for it.
#define CROWD_DEFAULT_DT 0.1F

// Whether the rule's goals are points of the plane, which take no notice of a map.
static inline bool arrival_is_on_open_ground(ThrongArrival arrival) {
    return arrival == THRONG_ARRIVAL_WANDER || arrival == THRONG_ARRIVAL_ORBIT;
}

// Of the orbits in the square that holds a place: 1 for anticlockwise, and -1 for clockwise. The
// two alternate like the colours of a chessboard.
static inline double orbit_turn(ThrongPoint place, double side) {
    const double half_parity = (floor(place.x / side) + floor(place.y / side)) / 2;
    return half_parity == floor(half_parity) ? 1 : -1;
}

// Refuses a map's cells where they are narrower than a walker.
bool thr_check_cell_size(double cell_size, float radius, ThrongError *error);

// A walker that is heading straight for its goal already, with a speed of its own.
ThrongWalker thr_walker_under_way(const ThrongCrowdDef *def, ThrongPoint start, ThrongPoint goal,
                                  float speed);

// Its max_speed; or its preferred speed, where that is more than an automatic one would allow.
float thr_max_speed_for_pref(const ThrongWalker *walker);

// As throng_bytes_per_walker, for a world with a map, walls or exits.
size_t thr_bytes_per_routed_walker(void);

// Tells the crowd that its map is of such pieces, so that each gets a mesh of its own.
void thr_crowd_set_pieces(ThrongWorld *world, Pieces pieces);

// Of a world that has an exit for each source: how many there are on the ranks before this one, and
// on all.
typedef struct SourceNumbers {
    uint32_t sources_before, sources;
    uint32_t walkers_before, walkers; // that it starts with
} SourceNumbers;

// Has the crowd name each newcomer by its source and its turn there, so that no walker's draws
// depend on what happens in another piece. Call it before there is any walker, exit or source.
bool thr_crowd_number_by_source(ThrongWorld *world, SourceNumbers numbers, ThrongError *error);

// Makes every walker's goal a destination, so that those with the same goal share a field.
void thr_crowd_share_goals(ThrongWorld *world);

// Builds the routes to the destinations so far, which the next step would do.
bool thr_crowd_build_routes(ThrongWorld *world, ThrongError *error);

// A place on the route to a goal, and the way on from there.
typedef struct Underway {
    ThrongPoint place, direction, goal;
} Underway;

// Moves on to where the next of a touring crowd starts: some cells along the route, or after its
// end a little way along another that is drawn. So routes get walkers in proportion to their
// lengths. Begin with the place and the goal at a destination, where it stays if no route has a
// flow field.
void thr_crowd_move_along_routes(const ThrongWorld *world, const ThrongPoint *destinations,
                                 uint32_t count, uint64_t draw, Underway *walker);

// How long the shortest route from each walker's cell to its goal's is, in cells; NaN where there
// is none.
bool thr_crowd_route_lengths(ThrongWorld *world, const ThrongWalker *walkers, uint32_t count,
                             double *lengths, ThrongError *error);

// Sets `clear` to whether a walker of the radius could stand anywhere on the segment, for all that
// the walls and the map say.
bool thr_crowd_fits_on(ThrongWorld *world, ThrongWall segment, float radius, bool *clear,
                       ThrongError *error);

// Cars.

// Separate square grids of two-way streets.
typedef struct StreetGrids {
    Span grids;          // those that this rank has
    uint32_t across;     // junctions along the side of each
    double block_length; // as the user gave it
    ThrongPoint (*junction)(const void *context, uint32_t grid, uint32_t column, uint32_t row);
    const void *context;
    // Of each grid: the rows that it needs, and those of them that are no other rank's.
    Span rows, own_rows;
} StreetGrids;

// Collective: sets them as the world's roads, and refuses blocks that are too short for its cars.
// The summary's `room` is of all ranks.
bool thr_cars_set_street_grids(ThrongWorld *world, Ranks *ranks, StreetGrids grids,
                               ThrongRoadSummary *summary, ThrongError *error);

// How many rows of such a grid a rank needs on each side of its band.
uint32_t thr_street_rows_needed(const ThrongCarsDef *def, double block_length);

// How far from a racer's band its rank needs the tracks and the walls.
double thr_racer_ground_needed(const ThrongCarsDef *def);

// So many tracks, their waypoints and walls come before the first that this rank has.
void thr_cars_number_tracks_from(ThrongWorld *world, uint32_t tracks, uint32_t waypoints,
                                 uint32_t walls);

// throng_world_fill_roads, for a count that was not known when the world got its room for cars.
// A rank gets those that fall on its own rows.
bool thr_cars_fill_roads(ThrongWorld *world, uint32_t cars, ThrongError *error);

// Ghosts.

enum {
    GHOSTS_MOST_TILES = 1000 // of any length among the rules
};

// Collective: tells the ghosts which of the world's mazes and packs this rank has. Each pack has
// one row. The next rank's first maze may be this one's last.
typedef struct GhostShare {
    uint32_t first_maze, next_maze, all_mazes;
    uint32_t first_pack, all_packs;
} GhostShare;

bool thr_ghosts_set_share(ThrongWorld *world, Ranks *ranks, GhostShare share, ThrongError *error);

// Mover `id` of generated packs: on any tile of its pack's component of the maze, and at any point
// of its round.
ThrongMover thr_world_draw_mover(const ThrongWorld *world, uint32_t id, uint32_t maze);

// Cities.

// Collective: throng_city_create, for the rank's share of the towns. It sets the plan's gap.
ThrongWorld *thr_city_create(const ThrongWorldDef *world_def, const ThrongCityDef *def,
                             Ranks *ranks, SpreadPlan *spread, ThrongError *error);

#endif
