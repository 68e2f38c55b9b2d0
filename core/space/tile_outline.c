// The walls of a tile map.
#include "space/tile_map.h"

// +1 where only the tile above the edge from (x, y) to (x + 1, y) is open, -1 where only the one
// below is, else 0.
static int level_edge(const TileMap *map, int64_t x, int64_t y) {
    return tile_is_open(map, x, y) - tile_is_open(map, x, y - 1);
}

// The same for the edge from (x, y) to (x, y + 1), whose left is the west.
static int upright_edge(const TileMap *map, int64_t x, int64_t y) {
    return tile_is_open(map, x - 1, y) - tile_is_open(map, x, y);
}

// Counts the walls, or with `walls` writes them. A wall starts at an edge unlike the one before.
static size_t trace(const TileMap *map, Wall *walls) {
    size_t count = 0;
    for (int64_t y = 0; y <= map->height; y++) {
        for (int64_t x = 0; x <= map->width; x++) {
            for (int up = 0; up < 2; up++) {
                int across = 1 - up;
                int side = up ? upright_edge(map, x, y) : level_edge(map, x, y);
                int (*edge)(const TileMap *, int64_t, int64_t) = up ? upright_edge : level_edge;
                if (side == 0 || side == edge(map, x - across, y - up)) {
                    continue;
                }
                if (walls) {
                    int64_t end_x = x + across, end_y = y + up;
                    for (; edge(map, end_x, end_y) == side; end_x += across) {
                        end_y += up;
                    }
                    Vec2 start = tile_point(map, (double)x, (double)y);
                    Vec2 end = tile_point(map, (double)end_x, (double)end_y);
                    walls[count] = side > 0 ? (Wall){start, end} : (Wall){end, start};
                }
                count++;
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
