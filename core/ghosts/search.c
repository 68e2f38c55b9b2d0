// True distances in a lair too large for a table: A*, steered by landmarks.
//
// Two tiles are at least as far apart as their distances to a landmark differ. That estimate
// changes by at most one from a tile to the next, so a few stacks replace the heap.
#include "ghosts/distance.h"
#include "ghosts/survey.h"

// Each landmark is the tile farthest from those before it.
void thr_build_bearings(const Survey *survey, const Lair *lair) {
    Bearings *bearings = survey->mazes->bearings + lair->base;
    uint32_t *to_nearest = survey->spare, landmark = survey->members[lair->tiles - 1];
    for (int number = 0; number < LANDMARKS; number++) {
        survey->queue[0] = landmark;
        thr_flood_lair(survey, lair, 1);
        uint32_t farthest = 0;
        for (uint32_t i = 0; i < lair->tiles; i++) {
            const uint32_t place = survey->members[i], distance = survey->distance[place];
            bearings[place].to[number] = (int16_t)thr_min_u32(distance, INT16_MAX);
            to_nearest[i] = number ? thr_min_u32(to_nearest[i], distance) : distance;
            landmark = to_nearest[i] > farthest ? place : landmark;
            farthest = thr_max_u32(farthest, to_nearest[i]);
        }
    }
}

#ifdef __SSE2__
#include <emmintrin.h>

static inline uint32_t estimate_between(const Bearings *a, const Bearings *b) {
    __m128i most = _mm_setzero_si128();
    for (int i = 0; i < LANDMARKS; i += 8) {
        const __m128i x = _mm_load_si128((const __m128i *)&a->to[i]);
        const __m128i y = _mm_load_si128((const __m128i *)&b->to[i]);
        most = _mm_max_epi16(most, _mm_max_epi16(_mm_sub_epi16(x, y), _mm_sub_epi16(y, x)));
    }
    most = _mm_max_epi16(most, _mm_srli_si128(most, 8));
    most = _mm_max_epi16(most, _mm_srli_si128(most, 4));
    return (uint32_t)_mm_extract_epi16(_mm_max_epi16(most, _mm_srli_si128(most, 2)), 0);
}
#else
static inline uint32_t estimate_between(const Bearings *a, const Bearings *b) {
    uint32_t most = 0;
    for (int i = 0; i < LANDMARKS; i++) {
        most = thr_max_u32(most, (uint32_t)__builtin_abs(a->to[i] - b->to[i]));
    }
    return most;
}
#endif

// A key is WAYS times the least length of a route, plus the way that it starts with: so the first
// route to reach the target is the shortest, and of those the first in the tie order.
enum {
    STACKS = 4 * WAYS,     // more than the keys in play can differ by
    MARK_OFFERED = STACKS, // plus the least key that it was offered, modulo STACKS
    MARK_SETTLED = 2 * STACKS,
};
#define NO_ENTRY UINT32_MAX

typedef struct Frontier {
    uint8_t *marks;
    SearchEntry *entries;
    uint32_t count, tops[STACKS];
} Frontier;

static inline void push(Frontier *frontier, uint32_t place, uint32_t estimate, uint32_t key) {
    frontier->marks[place] = (uint8_t)(MARK_OFFERED + key % STACKS);
    frontier->entries[frontier->count] =
        (SearchEntry){place, frontier->tops[key % STACKS], estimate};
    frontier->tops[key % STACKS] = frontier->count++;
}

static uint32_t settle_until(Frontier *frontier, const Mazes *mazes, const Lair *lair,
                             uint32_t target, uint32_t key) {
    const uint32_t *tiles = mazes->tiles + lair->base;
    const Bearings *bearings = mazes->bearings + lair->base, goal = bearings[target];
    for (;;) {
        while (frontier->tops[key % STACKS] == NO_ENTRY) {
            key++;
        }
        const SearchEntry entry = frontier->entries[frontier->tops[key % STACKS]];
        frontier->tops[key % STACKS] = entry.below;
        if (entry.place == target) {
            return key;
        }
        if (frontier->marks[entry.place] == MARK_SETTLED) {
            continue;
        }
        frontier->marks[entry.place] = MARK_SETTLED;
        const uint32_t tile = tiles[entry.place];
        for (uint32_t ways = tile & TILE_LINKS; ways; ways &= ways - 1) {
            const uint32_t next = place_beyond(mazes, tile, entry.place, first_way(ways));
            const uint32_t mark = frontier->marks[next];
            if (mark == MARK_SETTLED) {
                continue;
            }
            const uint32_t estimate = estimate_between(&bearings[next], &goal);
            const uint32_t rise = WAYS * (1 + estimate - entry.estimate);
            if (mark == 0 || rise < (mark - key) % STACKS) {
                push(frontier, next, estimate, key + rise);
            }
        }
    }
}

uint32_t thr_search_way(const Mazes *mazes, const Lair *lair, const Search *search, uint32_t place,
                        uint32_t ways, uint32_t target) {
    const Bearings *bearings = mazes->bearings + lair->base;
    Frontier frontier = {search->marks, search->entries};
    memset(frontier.tops, 0xFF, sizeof frontier.tops);
    uint32_t key = UINT32_MAX;
    for (; ways; ways &= ways - 1) {
        const uint32_t way = first_way(ways);
        const uint32_t next = place_beyond(mazes, mazes->tiles[lair->base + place], place, way);
        const uint32_t estimate = estimate_between(&bearings[next], &bearings[target]);
        push(&frontier, next, estimate, WAYS * estimate + way);
        key = thr_min_u32(key, WAYS * estimate + way);
    }
    key = settle_until(&frontier, mazes, lair, target, key);
    for (uint32_t i = 0; i < frontier.count; i++) {
        frontier.marks[frontier.entries[i].place] = 0;
    }
    return key % WAYS;
}
