// True distances in a lair too large for a table: A*, steered by landmarks.
//
// Two tiles are at least as far apart as their distances to a landmark differ. That estimate
// changes by at most one from a tile to the next, so a few stacks replace the heap.
#include "ghosts/distance.h"
#include "ghosts/survey.h"

#include <sched.h>

static Bearings *lair_bearings(const Mazes *mazes, const Lair *lair) {
    return mazes->bearings + (size_t)(lair->base / mazes->area) * search_cell_count(mazes);
}

// Each landmark is the tile farthest from those before it.
void thr_build_bearings(const Survey *survey, const Lair *lair) {
    const Mazes *mazes = survey->mazes;
    Bearings *bearings = lair_bearings(mazes, lair);
    uint32_t *to_nearest = survey->spare, landmark = survey->members[lair->tiles - 1];
    for (int number = 0; number < LANDMARKS; number++) {
        survey->queue[0] = landmark;
        thr_flood_lair(survey, lair, 1);
        uint32_t farthest = 0;
        for (uint32_t i = 0; i < lair->tiles; i++) {
            const uint32_t place = survey->members[i], distance = survey->distance[place];
            int16_t *to = bearings[search_cell(mazes, place)].to;
            to[number] = (int16_t)thr_min_u32(distance, INT16_MAX);
            to[LANDMARKS] = (int16_t)(mazes->tiles[lair->base + place] % (1U << TILE_SIGN_SHIFT));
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
        const __m128i apart = _mm_max_epi16(_mm_sub_epi16(x, y), _mm_sub_epi16(y, x));
        // The last element is the links, which a shift drops.
        most = _mm_max_epi16(most, i + 8 > LANDMARKS ? _mm_slli_si128(apart, 2) : apart);
    }
    most = _mm_max_epi16(most, _mm_srli_si128(most, 8));
    most = _mm_max_epi16(most, _mm_srli_si128(most, 4));
    return (uint32_t)_mm_extract_epi16(_mm_max_epi16(most, _mm_srli_si128(most, 2)), 0);
}
#elif defined(__aarch64__)
#include <arm_neon.h>

static inline uint32_t estimate_between(const Bearings *a, const Bearings *b) {
    int16x8_t most = vdupq_n_s16(0);
    for (int i = 0; i < LANDMARKS; i += 8) {
        const int16x8_t apart = vabdq_s16(vld1q_s16(&a->to[i]), vld1q_s16(&b->to[i]));
        // The last element is the links.
        most = vmaxq_s16(most, i + 8 > LANDMARKS ? vsetq_lane_s16(0, apart, 7) : apart);
    }
    return (uint32_t)vmaxvq_s16(most);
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
    FETCH_AHEAD = 4,
};
#define NO_ENTRY UINT32_MAX
#define OUT_OF_ROOM UINT32_MAX

typedef struct Frontier {
    uint8_t *marks;
    SearchEntry *entries;
    uint32_t room, count, tops[STACKS];
} Frontier;

static inline void push(Frontier *frontier, SearchEntry entry, uint32_t key) {
    frontier->marks[entry.cell] = (uint8_t)(MARK_OFFERED + key % STACKS);
    entry.below = frontier->tops[key % STACKS];
    frontier->entries[frontier->count] = entry;
    frontier->tops[key % STACKS] = frontier->count++;
}

static inline SearchEntry entry_for(const Bearings *bearings, uint32_t cell, const Bearings *goal) {
    return (SearchEntry){.cell = cell,
                         .estimate = (uint16_t)estimate_between(&bearings[cell], goal),
                         .links = (uint16_t)bearings[cell].to[LANDMARKS]};
}

// A maze as the search sees it: by cells.
typedef struct Chart {
    const Bearings *bearings;
    uint32_t steps[TURNS], last_cell;
} Chart;

static uint32_t settle_until(Frontier *frontier, const Chart *chart, uint32_t target,
                             uint32_t key) {
    const Bearings goal = chart->bearings[target];
    for (uint32_t last = 0; frontier->count + WAYS <= frontier->room;) {
        while (frontier->tops[key % STACKS] == NO_ENTRY) {
            key++;
        }
        const SearchEntry entry = frontier->entries[frontier->tops[key % STACKS]];
        frontier->tops[key % STACKS] = entry.below;
        if (entry.cell == target) {
            return key;
        }
        if (frontier->marks[entry.cell] == MARK_SETTLED) {
            continue;
        }
        frontier->marks[entry.cell] = MARK_SETTLED;
        // The search mostly runs on in a straight line, so what it will read there is sent for.
        const uint32_t lead = FETCH_AHEAD * (entry.cell - last);
        last = entry.cell;
        for (uint32_t ways = entry.links & TILE_LINKS; ways; ways &= ways - 1) {
            const uint32_t next = entry.cell + chart->steps[turn_of(entry.links, first_way(ways))];
            const uint32_t mark = frontier->marks[next];
            if (mark == MARK_SETTLED) {
                continue;
            }
            __builtin_prefetch(&chart->bearings[thr_min_u32(next + lead, chart->last_cell)]);
            const SearchEntry offer = entry_for(chart->bearings, next, &goal);
            const uint32_t rise = WAYS * (1U + offer.estimate - entry.estimate);
            if (mark == 0 || rise < (mark - key) % STACKS) {
                push(frontier, offer, key + rise);
            }
        }
    }
    return OUT_OF_ROOM;
}

// The key of the best route, unless the frontier runs out of room.
static uint32_t search_with(Frontier frontier, const Mazes *mazes, const Lair *lair, uint32_t place,
                            uint32_t ways, uint32_t target) {
    Chart chart = {lair_bearings(mazes, lair), .last_cell = search_cell_count(mazes) - 1};
    const uint32_t pitch = search_cell(mazes, place_of(mazes, 0, 1));
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        chart.steps[turn] = step_of_turn(mazes, turn, pitch);
    }

    memset(frontier.tops, 0xFF, sizeof frontier.tops);
    const uint32_t goal = search_cell(mazes, target), tile = mazes->tiles[lair->base + place];
    uint32_t key = UINT32_MAX;
    for (; ways; ways &= ways - 1) {
        const uint32_t way = first_way(ways);
        const uint32_t next = search_cell(mazes, place_beyond(mazes, tile, place, way));
        const SearchEntry start = entry_for(chart.bearings, next, &chart.bearings[goal]);
        push(&frontier, start, WAYS * start.estimate + way);
        key = thr_min_u32(key, WAYS * start.estimate + way);
    }
    key = settle_until(&frontier, &chart, goal, key);
    for (uint32_t i = 0; i < frontier.count; i++) {
        frontier.marks[frontier.entries[i].cell] = 0;
    }
    return key;
}

uint32_t thr_search_way(const Mazes *mazes, const Lair *lair, const Search *search, uint32_t place,
                        uint32_t ways, uint32_t target) {
    uint32_t key = search_with((Frontier){search->marks, search->entries, search->room}, mazes,
                               lair, place, ways, target);
    if (key == OUT_OF_ROOM) {
        while (atomic_exchange_explicit(&search->spare->taken, true, memory_order_acquire)) {
            (void)sched_yield();
        }
        key = search_with(
            (Frontier){search->marks, search->spare->entries, search_most_entries(mazes)}, mazes,
            lair, place, ways, target);
        atomic_store_explicit(&search->spare->taken, false, memory_order_release);
    }
    return key % WAYS;
}
