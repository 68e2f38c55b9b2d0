// Shortest routes over a tile map: eight neighbours, diagonals of root two, no corner cutting.
//
// Each destination has one distance field, shared by all who go there. It covers the bounding box
// of the destination's part, and keeps only the way downhill: a byte a tile.
#ifndef THRONG_SPACE_ROUTES_H
#define THRONG_SPACE_ROUTES_H

#include "space/tile_map.h"

#define THR_NO_ROUTE UINT32_MAX

enum {
    // Headings count sixteenths of a turn from east. An odd one lies between two equally good
    // moves.
    ROUTE_HEADINGS = 16,
    ROUTE_HEADING_MASK = ROUTE_HEADINGS - 1,
    ROUTE_ONWARD = 1 << 4, // the heading is set; else the goal is in plain sight
    ROUTE_FAR = 1 << 5,    // the way there is longer than the arrival distance
};

typedef struct Route {
    uint32_t part;
    Tile destination;
    Span siblings; // the routes of the same part, this one among them
    Vec2 corner;   // of the field
    Vec2 last_tile;
    uint32_t width;
    uint8_t *field;
} Route;

typedef struct Routes {
    uint32_t count;
    Route *routes; // by part, then row, then column
    float tiles_per_metre;
    Block block, field_block;
} Routes;

// Builds a route to each tile marked TILE_DESTINATION.
bool thr_routes_build(Routes *routes, const ThrongAllocator *allocator, const TileMap *map,
                      float arrival_distance, int workers, ThrongError *error);
void thr_routes_destroy(Routes *routes);

// The route to a marked tile.
uint32_t thr_route_to(const Routes *routes, const TileMap *map, Tile destination);

static inline uint8_t route_sign_at(const Routes *routes, uint32_t index, Vec2 position) {
    if (index == THR_NO_ROUTE) {
        return 0;
    }
    const Route *route = &routes->routes[index];
    Vec2 tile = vec2_scale(vec2_sub(position, route->corner), routes->tiles_per_metre);
    size_t x = (uint32_t)thr_clamp(tile.x, 0, route->last_tile.x);
    size_t y = (uint32_t)thr_clamp(tile.y, 0, route->last_tile.y);
    return route->field[y * route->width + x];
}

extern const Vec2 thr_route_far_ahead[ROUTE_HEADINGS];

// From a position to its next waypoint: the goal where it is in sight, else a point far along the
// route's heading. A heading, unlike a tile's centre, does not draw a crowd into single file.
static inline Vec2 thr_route_waypoint(const Routes *routes, uint32_t index, Vec2 position,
                                      Vec2 goal) {
    uint8_t sign = route_sign_at(routes, index, position);
    return sign & ROUTE_ONWARD ? thr_route_far_ahead[sign & ROUTE_HEADING_MASK]
                               : vec2_sub(goal, position);
}

// False where the goal, however near, is the long way round.
static inline bool thr_route_nearly_done(const Routes *routes, uint32_t index, Vec2 position) {
    return !(route_sign_at(routes, index, position) & ROUTE_FAR);
}

#endif
