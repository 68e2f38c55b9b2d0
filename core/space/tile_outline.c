// The walls of a tile map.
#include "space/tile_map.h"

// An edge runs from corner (x, y) one tile east, or with `up` north. +1 where only the tile on its
// left is open, -1 where only the one on its right is, else 0.
static int open_side(const TileMap *map, int64_t x, int64_t y, bool up) {
    return tile_is_open(map, x - up, y) - tile_is_open(map, x, y - !up);
}

static Wall wall_from(const TileMap *map, int64_t x, int64_t y, bool up) {
    const int side = open_side(map, x, y, up);
    const Vec2 start = tile_point(map, (double)x, (double)y);
    while (open_side(map, x, y, up) == side) {
        x += !up;
        y += up;
    }
    const Vec2 end = tile_point(map, (double)x, (double)y);
    return side > 0 ? (Wall){start, end} : (Wall){end, start};
}

// Counts the walls, or with `walls` writes them. A wall starts at an edge unlike the one before.
static size_t trace(const TileMap *map, Wall *walls) {
    size_t count = 0;
    for (int64_t y = 0; y <= map->height; y++) {
        for (int64_t x = 0; x <= map->width; x++) {
            for (int up = 0; up < 2; up++) {
                const int side = open_side(map, x, y, up);
                const bool starts = side != 0 && side != open_side(map, x - !up, y - up, up);
                if (starts && walls) {
                    walls[count] = wall_from(map, x, y, up);
                }
                count += starts;
            }
        }
    }
    return count;
}

bool thr_tile_map_outline(const TileMap *map, Walls *walls, const ThrongAllocator *allocator,
                          ThrongError *error) {
    Wall *room = thr_walls_append(walls, allocator, trace(map, NULL), error);
    if (room) {
        (void)trace(map, room);
    }
    return room != NULL;
}
