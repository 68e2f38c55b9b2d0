// A lair's posts, power tiles and signs, and finding tiles in it.
#include "base/random.h"
#include "ghosts/survey.h"

enum {
    ANY_MARK = THRONG_TILE_WALL
};

static uint8_t mark_at(const Survey *survey, uint32_t place) {
    const Tile at = tile_of(survey->mazes, place);
    return survey->marks[at.y * survey->mazes->width + at.x];
}

// Orders tiles by their distance from another, then x, then y.
static uint64_t nearness(Tile tile, Tile to) {
    return (uint64_t)squared_tiles(tile, to) << 32 | tile.x << 16 | tile.y;
}

static uint32_t place_of_nearness(const Mazes *mazes, uint64_t key) {
    return place_of(mazes, key >> 16 & 0xFFFF, key & 0xFFFF);
}

// The member nearest to a point of the lair's box, given in quarters of its sides. One with the
// mark comes before all without.
static uint32_t member_near(const Survey *survey, const Lair *lair, Tile quarters, uint8_t mark) {
    const Tile point = {lair->first.x + (lair->last.x - lair->first.x) * quarters.x / 4,
                        lair->first.y + (lair->last.y - lair->first.y) * quarters.y / 4};
    uint64_t best = UINT64_MAX;
    for (uint32_t i = 0; i < lair->tiles; i++) {
        const uint32_t place = survey->members[i];
        const uint64_t key = (uint64_t)(mark_at(survey, place) != mark) << 63 |
                             nearness(tile_of(survey->mazes, place), point);
        best = key < best ? key : best;
    }
    return place_of_nearness(survey->mazes, best);
}

uint32_t thr_sign_of(uint32_t links, uint32_t nearer, uint32_t level) {
    const uint32_t ranked = (nearer & links) | (level & links) << WAYS | links << 2 * WAYS |
                            (uint32_t)TILE_LINKS << 3 * WAYS;
    const uint32_t best = first_way(ranked) & WAY_MASK;
    return best | (first_way(ranked & ~(0x1111U << best)) & WAY_MASK) << 2;
}

// To wherever the survey's distances are measured from.
static uint32_t sign_at(const Survey *survey, uint32_t tile, uint32_t place, uint32_t number) {
    const uint32_t here = survey->distance[place];
    if (number == SIGN_POWER && here == 0) {
        return 0;
    }
    if (!is_intersection(tile) && number != SIGN_POWER) {
        return number == SIGN_NO_CHOICE ? 0 : forced_turn(tile, number);
    }
    uint32_t nearer = 0, level = 0;
    for (uint32_t ways = tile & TILE_LINKS; ways; ways &= ways - 1) {
        const uint32_t way = first_way(ways);
        const uint32_t there = survey->distance[place_beyond(survey->mazes, tile, place, way)];
        nearer |= (uint32_t)(there < here) << way;
        level |= (uint32_t)(there == here) << way;
    }
    return thr_sign_of(tile & TILE_LINKS, nearer, level);
}

// The signs lead to the places at the start of the survey's queue.
static void put_up_signs(const Survey *survey, const Lair *lair, uint32_t sources,
                         uint32_t number) {
    thr_flood_lair(survey, lair, sources);
    uint32_t *tiles = survey->mazes->tiles + lair->base;
    for (uint32_t i = 0; i < lair->tiles; i++) {
        const uint32_t place = survey->members[i];
        tiles[place] |= sign_at(survey, tiles[place], place, number)
                        << (TILE_SIGN_SHIFT + SIGN_BITS * number);
    }
}

// Leaves them at the start of the survey's queue, and returns how many they are.
static uint32_t list_power_tiles(const Survey *survey, const Lair *lair) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < lair->tiles; i++) {
        survey->queue[count] = survey->members[i];
        count += mark_at(survey, survey->members[i]) == THRONG_TILE_POWER;
    }
    const bool marked = count > 0;
    for (uint32_t quadrant = 0; !marked && quadrant < 4; quadrant++) {
        const Tile quarters = {1 + 2 * (quadrant % 2), 1 + 2 * (quadrant / 2)};
        survey->queue[count] = member_near(survey, lair, quarters, ANY_MARK);
        uint32_t first = 0;
        while (survey->queue[first] != survey->queue[count]) {
            first++;
        }
        count += first == count;
    }
    return count;
}

void thr_furnish_lair(const Survey *survey, Lair *lair) {
    lair->first = (Tile){UINT32_MAX, UINT32_MAX};
    for (uint32_t i = 0; i < lair->tiles; i++) {
        const Tile at = tile_of(survey->mazes, survey->members[i]);
        lair->first = (Tile){thr_min_u32(lair->first.x, at.x), thr_min_u32(lair->first.y, at.y)};
        lair->last = (Tile){thr_max_u32(lair->last.x, at.x), thr_max_u32(lair->last.y, at.y)};
        lair->intersections +=
            is_intersection(survey->mazes->tiles[lair->base + survey->members[i]]);
    }
    static const Tile quarters[POSTS] = {[POST_NEST] = {2, 2},
                                         [THRONG_BLINKY] = {4, 4},
                                         [THRONG_PINKY] = {0, 4},
                                         [THRONG_INKY] = {4, 0},
                                         [THRONG_CLYDE] = {0, 0}};
    for (uint32_t post = 0; post < POSTS; post++) {
        lair->posts[post] = survey->queue[0] =
            member_near(survey, lair, quarters[post],
                        post == POST_NEST ? THRONG_TILE_NEST : THRONG_TILE_CORNER);
        put_up_signs(survey, lair, 1, post);
    }
    put_up_signs(survey, lair, list_power_tiles(survey, lair), SIGN_POWER);
}

static bool lair_has(const Mazes *mazes, const Lair *lair, uint32_t place) {
    const uint32_t *lair_of = mazes->lair_of + lair->base;
    return lair_of[place] == lair_of[lair->posts[POST_NEST]];
}

static uint32_t clamp_u32(uint32_t value, uint32_t low, uint32_t high) {
    return thr_min_u32(thr_max_u32(value, low), high);
}

// Looks along a row of the lair's box, outward from the target, for anything nearer than `best`.
static uint64_t nearest_in_row(const Mazes *mazes, const Lair *lair, Tile target, uint32_t y,
                               uint64_t best) {
    const uint32_t start = clamp_u32(target.x, lair->first.x, lair->last.x);
    for (int side = -1; side <= 1; side += 2) {
        for (Tile at = {start, y};
             at.x >= lair->first.x && at.x <= lair->last.x && nearness(at, target) < best;
             at.x += (uint32_t)side) {
            best = lair_has(mazes, lair, place_of(mazes, at.x, y)) ? nearness(at, target) : best;
        }
    }
    return best;
}

uint32_t thr_nearest_place(const Mazes *mazes, const Lair *lair, uint32_t place) {
    const Tile target = tile_of(mazes, place);
    const uint32_t start = clamp_u32(target.y, lair->first.y, lair->last.y);
    const uint32_t rows = lair->last.y - lair->first.y + 1;
    uint64_t best = UINT64_MAX;
    for (uint32_t away = 0; away < rows && (uint64_t)away * away <= best >> 32; away++) {
        if (start + away <= lair->last.y) {
            best = nearest_in_row(mazes, lair, target, start + away, best);
        }
        if (away > 0 && start >= lair->first.y + away) {
            best = nearest_in_row(mazes, lair, target, start - away, best);
        }
    }
    return place_of_nearness(mazes, best);
}

const Lair *thr_draw_lair(const Mazes *mazes, uint32_t maze, uint64_t bits) {
    uint32_t low = mazes->first_lair[maze], high = mazes->first_lair[maze + 1];
    if (low == high) {
        return NULL;
    }
    const Lair *last = &mazes->lairs[high - 1];
    const uint32_t drawn = thr_random_below(bits, last->tiles_before + last->tiles);
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(mazes->lairs[middle].tiles_before <= drawn ? &low : &high) = middle;
    }
    return &mazes->lairs[low];
}

Tile thr_draw_tile(const Mazes *mazes, const Lair *lair, uint64_t bits) {
    for (;;) {
        bits = thr_hash_more(bits, 0);
        const Tile at = {lair->first.x + thr_random_below(bits, lair->last.x - lair->first.x + 1),
                         lair->first.y +
                             thr_random_below(bits << 32, lair->last.y - lair->first.y + 1)};
        if (lair_has(mazes, lair, place_of(mazes, at.x, at.y))) {
            return at;
        }
    }
}
