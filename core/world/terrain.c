// Giving a world its walls, map and destinations.
#include "base/error.h"
#include "world/world.h"

bool thr_world_place(const ThrongWorld *world, const char *what, double x, double y, Vec2 *local,
                     ThrongError *error) {
    const ThrongPoint origin = world->def.origin;
    if (!isfinite(x) || !isfinite(y)) {
        return THR_REFUSE(error, "%s (%g, %g) is not a finite place", what, x, y);
    }
    if (fabs(x - origin.x) > THRONG_MAX_EXTENT || fabs(y - origin.y) > THRONG_MAX_EXTENT) {
        return THR_REFUSE(error,
                          "%s (%.10g, %.10g) is over %g km from the world's origin (%.10g, %.10g); "
                          "keep everything closer together, in metres",
                          what, x, y, THRONG_MAX_EXTENT / 1000, origin.x, origin.y);
    }
    *local = (Vec2){(float)(x - origin.x), (float)(y - origin.y)};
    return true;
}

bool thr_world_tile(const ThrongWorld *world, const char *what, double x, double y, Tile *tile,
                    ThrongError *error) {
    const TileMap *map = &world->terrain.map;
    Vec2 local;
    if (!thr_world_place(world, what, x, y, &local, error)) {
        return false;
    }
    if (thr_open_tile_at(map, local, tile)) {
        return true;
    }
    double width = map->width * map->cell_size, height = map->height * map->cell_size;
    if (x < 0 || y < 0 || x > width || y > height) {
        return THR_REFUSE(error,
                          "%s (%g, %g) is off the map; x runs from 0 to %g and y from 0 to %g",
                          what, x, y, width, height);
    }
    return THR_REFUSE(error,
                      "%s (%g, %g) is inside a wall of the map; move it to an open cell (y counts "
                      "up from the bottom)",
                      what, x, y);
}

static bool local_wall(const ThrongWorld *world, const ThrongWall *wall, Wall *local,
                       ThrongError *error) {
    return thr_world_place(world, "the wall's start", wall->x1, wall->y1, &local->from, error) &&
           thr_world_place(world, "the wall's end", wall->x2, wall->y2, &local->to, error);
}

bool throng_world_add_walls(ThrongWorld *world, const ThrongWall *walls, size_t count,
                            ThrongError *error) {
    for (size_t i = 0; i < count; i++) {
        Wall checked;
        if (!local_wall(world, &walls[i], &checked, error)) {
            return thr_fail_item(error, i);
        }
    }
    Wall *room = thr_walls_append(&world->terrain.walls, &world->def.allocator, count, error);
    for (size_t i = 0; room && i < count; i++) {
        (void)local_wall(world, &walls[i], &room[i], error);
    }
    return room != NULL;
}

bool throng_world_read_walls(const ThrongWorld *world, size_t first, size_t count,
                             ThrongWall *walls, ThrongError *error) {
    const size_t total = world->terrain.walls.count;
    if (first > total || count > total - first) {
        return THR_REFUSE(error, "cannot read %zu walls from id %zu: the world has %zu", count,
                          first, total);
    }
    const ThrongPoint origin = world->def.origin;
    for (size_t i = 0; i < count; i++) {
        const Wall wall = world->terrain.walls.segments[first + i];
        walls[i] = (ThrongWall){origin.x + wall.from.x, origin.y + wall.from.y,
                                origin.x + wall.to.x, origin.y + wall.to.y};
    }
    return true;
}

size_t throng_world_wall_count(const ThrongWorld *world) {
    return world->terrain.walls.count;
}

bool throng_world_set_map(ThrongWorld *world, const ThrongMapDef *map, ThrongError *error) {
    Terrain *terrain = &world->terrain;
    if (terrain_has_map(terrain) || world->crowd.store.count > 0) {
        return THR_REFUSE(error, "a world takes one map, before any walker");
    }
    const RangeCheck checks[] = {
        {"the map's width", map->width, 1, THRONG_MAX_MAP_SIDE},
        {"the map's height", map->height, 1, THRONG_MAX_MAP_SIDE},
        {"cell_size", map->cell_size, THRONG_MIN_CELL_SIZE, THRONG_MAX_CELL_SIZE},
    };
    Vec2 corner;
    if (!thr_check_ranges(checks, THR_COUNT(checks), error) ||
        !thr_world_place(world, "the map's corner", 0, 0, &corner, error) ||
        !thr_world_place(world, "the map's corner", map->width * map->cell_size,
                         map->height * map->cell_size, &corner, error) ||
        !thr_tile_map_create(&terrain->map, &world->def.allocator, map, world->def.origin, error)) {
        return false;
    }
    if (!thr_tile_map_outline(&terrain->map, &terrain->walls, &world->def.allocator, error)) {
        thr_tile_map_destroy(&terrain->map);
        return false;
    }
    return true;
}
