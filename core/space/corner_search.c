#include "space/corner_search.h"

#define UNREACHED UINT64_MAX

CornerSearch thr_corner_search_carve(Slab *slab, const Corners *corners) {
    CornerSearch search = {.corners = corners};
    search.visits = thr_slab_carve(slab, corners->count, sizeof(CornerVisit));
    search.heap = thr_slab_carve(slab, corners->count, sizeof(CornerOffer));
    search.links = thr_slab_carve(slab, corners->count, sizeof(uint32_t));
    return search;
}

static void put_offer(CornerSearch *search, uint32_t place, CornerOffer offer) {
    search->heap[place] = offer;
    search->visits[offer.corner].place = place;
}

static void raise_offer(CornerSearch *search, uint32_t place, CornerOffer offer) {
    for (; place > 0 && offer.total < search->heap[(place - 1) / 2].total;
         place = (place - 1) / 2) {
        put_offer(search, place, search->heap[(place - 1) / 2]);
    }
    put_offer(search, place, offer);
}

static uint32_t take_best(CornerSearch *search) {
    const CornerOffer *heap = search->heap;
    const uint32_t best = heap[0].corner, last = --search->heap_count;
    uint32_t hole = 0;
    for (uint32_t child = 1; child < last; hole = child, child = 2 * child + 1) {
        child += heap[child + 1].total < heap[child].total && child + 1 < last;
        put_offer(search, hole, heap[child]);
    }
    raise_offer(search, hole, heap[last]);
    return best;
}

static uint32_t bound_to_start(const CornerSearch *search, uint32_t corner) {
    const Bearings *bearings = &search->corners->bearings[corner];
    uint32_t bound = open_cost(search->corners->tiles[corner], search->start);
    for (int i = 0; i < CORNER_LANDMARKS; i++) {
        const uint32_t here = bearings->from[i], there = search->start_bearings.from[i];
        bound = thr_max_u32(bound, thr_max_u32(here, there) - thr_min_u32(here, there));
    }
    return bound;
}

static CornerVisit *visit_of(CornerSearch *search, uint32_t corner, bool bounded) {
    CornerVisit *visit = &search->visits[corner];
    if (visit->round != search->round) {
        *visit = (CornerVisit){.cost = UNREACHED,
                               .round = search->round,
                               .bound = bounded ? bound_to_start(search, corner) : 0};
    }
    return visit;
}

// The bound is consistent, so a corner that has left the heap is never offered less.
static inline void offer(CornerSearch *search, uint32_t corner, uint64_t cost, uint32_t onward,
                         bool bounded) {
    CornerVisit *visit = visit_of(search, corner, bounded);
    if (cost < visit->cost) {
        const uint32_t place = visit->cost == UNREACHED ? search->heap_count++ : visit->place;
        visit->cost = cost;
        visit->onward = onward;
        raise_offer(search, place, (CornerOffer){cost + visit->bound, corner});
    } else if (cost == visit->cost && visit->onward != CORNER_GOAL) {
        visit->onward = thr_min_u32(visit->onward, onward);
    }
}

static inline uint32_t settle_best(CornerSearch *search, bool bounded) {
    const Corners *corners = search->corners;
    const uint32_t corner = take_best(search);
    const uint64_t cost = search->visits[corner].cost;
    const Tile tile = corners->tiles[corner];
    const uint32_t *end = corners->links + corners->link_start[corner + 1];
    for (const uint32_t *link = corners->links + corners->link_start[corner]; link < end; link++) {
        offer(search, *link, cost + open_cost(tile, corners->tiles[*link]), corner, bounded);
    }
    return corner;
}

static void begin_round(CornerSearch *search) {
    search->round++;
    search->heap_count = 0;
}

static uint32_t capped(uint64_t cost) {
    return cost < UINT32_MAX ? (uint32_t)cost : UINT32_MAX;
}

// A landmark is the corner that is nearest to one of sixteen places around its part's box.
static uint32_t cost_to_place(const MapPart *part, Tile tile, int landmark) {
    enum {
        PER_SIDE = CORNER_LANDMARKS / 4
    };
    const int along = landmark % PER_SIDE;
    const int across[4] = {along, PER_SIDE, PER_SIDE - along, 0};
    const Tile size = tile_gap(part->first, part->last);
    const Tile place = {part->first.x + size.x * (uint32_t)across[landmark / PER_SIDE] / PER_SIDE,
                        part->first.y +
                            size.y * (uint32_t)across[(landmark / PER_SIDE + 3) % 4] / PER_SIDE};
    return open_cost(tile, place);
}

void thr_corners_survey(CornerSearch *search, int landmark, uint32_t *chosen) {
    const Corners *corners = search->corners;
    const TileMap *map = corners->map;
    memset(chosen, 0xFF, map->part_count * sizeof *chosen);
    for (uint32_t corner = 0; corner < corners->count; corner++) {
        const uint32_t part = thr_tile_part(map, corners->tiles[corner]);
        if (chosen[part] == NO_CORNER ||
            cost_to_place(&map->parts[part], corners->tiles[corner], landmark) <
                cost_to_place(&map->parts[part], corners->tiles[chosen[part]], landmark)) {
            chosen[part] = corner;
        }
    }
    for (uint32_t part = 0; part < map->part_count; part++) {
        begin_round(search);
        if (chosen[part] != NO_CORNER) {
            offer(search, chosen[part], 0, CORNER_GOAL, false);
        }
        while (search->heap_count > 0) {
            const uint32_t corner = settle_best(search, false);
            corners->bearings[corner].from[landmark] = capped(search->visits[corner].cost);
        }
    }
}

// Into search->links. A corner enters the graph by itself.
static uint32_t find_entries(const CornerSearch *search, Tile tile) {
    const uint32_t corner = thr_corner_at(search->corners, tile);
    search->links[0] = corner;
    return corner == NO_CORNER ? thr_corners_around(search->corners, tile, search->links) : 1;
}

static void aim_at(CornerSearch *search, Tile start) {
    const Corners *corners = search->corners;
    const uint32_t entries = find_entries(search, start);
    search->start = start;
    memset(&search->start_bearings, 0xFF, sizeof search->start_bearings);
    for (const uint32_t *entry = search->links; entry < search->links + entries; entry++) {
        const uint64_t cost = open_cost(start, corners->tiles[*entry]);
        for (int i = 0; i < CORNER_LANDMARKS; i++) {
            uint32_t *bearing = &search->start_bearings.from[i];
            *bearing = thr_min_u32(*bearing, capped(corners->bearings[*entry].from[i] + cost));
        }
    }
    for (uint32_t i = 0; i < entries; i++) {
        visit_of(search, search->links[i], true)->sees_start = true;
    }
}

uint32_t thr_corner_search(CornerSearch *search, Tile start, Tile goal) {
    const Tile *tiles = search->corners->tiles;
    begin_round(search);
    aim_at(search, start);
    const uint32_t entries = find_entries(search, goal);
    for (const uint32_t *entry = search->links; entry < search->links + entries; entry++) {
        offer(search, *entry, open_cost(goal, tiles[*entry]), CORNER_GOAL, true);
    }
    // Every equally short route is settled, or a tie would go by where the search was aimed.
    CornerOffer best = {UNREACHED, NO_CORNER};
    while (search->heap_count > 0 && search->heap[0].total <= best.total) {
        const uint32_t corner = settle_best(search, true);
        const uint64_t total = search->visits[corner].cost + open_cost(start, tiles[corner]);
        if (search->visits[corner].sees_start &&
            (total < best.total || (total == best.total && corner < best.corner))) {
            best = (CornerOffer){total, corner};
        }
    }
    return best.corner;
}
