// A small lair's table: from each intersection, a sign to every tile.
#include "ghosts/distance.h"
#include "ghosts/survey.h"

// Leaves in `spare`, for each member as a target, the ways from `start` that lead nearer to it and
// above them those that lead no farther. A way leads no farther if a route that starts with it is
// one step too long, and such a route has one step between two tiles equally far from the start.
static void trace_first_ways(const Survey *survey, const Lair *lair, uint32_t start) {
    const uint32_t *tiles = survey->mazes->tiles + lair->base, *distance = survey->distance;
    uint32_t *first_ways = survey->spare;
    survey->queue[0] = start;
    thr_flood_lair(survey, lair, 1);
    for (uint32_t i = 0; i < lair->tiles; i++) {
        first_ways[survey->queue[i]] = 0;
    }
    for (uint32_t ways = tiles[start] & TILE_LINKS; ways; ways &= ways - 1) {
        first_ways[place_beyond(survey->mazes, tiles[start], start, first_way(ways))] =
            ways & -ways;
    }
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 1; i < lair->tiles; i++) {
            const uint32_t place = survey->queue[i], tile = tiles[place];
            for (uint32_t ways = tile & TILE_LINKS; ways; ways &= ways - 1) {
                const uint32_t other = place_beyond(survey->mazes, tile, place, first_way(ways));
                first_ways[place] |= distance[other] < distance[place] ? first_ways[other] : 0;
                first_ways[place] |= distance[other] == distance[place]
                                         ? (first_ways[other] & TILE_LINKS) << WAYS
                                         : 0;
            }
        }
    }
}

void thr_build_table(const Survey *survey, const Lair *lair) {
    const Mazes *mazes = survey->mazes;
    TableKey *keys = mazes->table_keys + lair->base;
    uint16_t rows = 0;
    for (uint32_t i = 0; i < lair->tiles; i++) {
        const uint32_t start = survey->members[i], tile = mazes->tiles[lair->base + start];
        keys[start] = (TableKey){rows, (uint16_t)i};
        if (!is_intersection(tile)) {
            continue;
        }
        trace_first_ways(survey, lair, start);
        uint8_t *row = memset(lair->table + rows++ * table_pitch(lair), 0, table_pitch(lair));
        for (uint32_t column = 0; column < lair->tiles; column++) {
            const uint32_t ways = survey->spare[survey->members[column]];
            row[column / 2] |= (uint8_t)(thr_sign_of(tile & TILE_LINKS, ways, ways >> WAYS)
                                         << column % 2 * SIGN_BITS);
        }
    }
    for (uint32_t place = 0; place < mazes->area; place++) {
        if (mazes->lair_of[lair->base + place] == NO_LAIR) {
            keys[place] = keys[thr_nearest_place(mazes, lair, place)];
        }
    }
}
