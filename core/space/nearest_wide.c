// Nearest neighbours for a block of bodies from one strip at a time, a lane each.
//
// Every candidate in a box around the block is broadcast to all lanes and ranked by a key: its
// squared distance with the low bits replaced by a tag that says who it is. A lane whose keys are
// too close to tell apart is redone by the exact search.
#include "space/kernels_wide.h"
#include "space/key_network_wide.h"

enum {
    // A tag is a segment, which is a run of consecutive bodies, and an offset within it.
    OFFSET_BITS = WIDE_LANES < 16 ? 5 : 6,
    SEGMENT_LENGTH = 1 << OFFSET_BITS,
    SEGMENTS = 8,
    NOBODY_SEGMENT = SEGMENTS - 1,
    NOBODY_TAG = NOBODY_SEGMENT << OFFSET_BITS,
    TAGS = SEGMENTS * SEGMENT_LENGTH,

    // A list holds the body itself, its neighbours, and one more to show that the last is no tie.
    LIST_EXTRA = 2,
    LONGEST_LIST = THRONG_MAX_NEIGHBORS + LIST_EXTRA,

    // A run's ends move on by about a block each time; they are sought in this window first.
    WINDOW = WIDE_LANES < 8 ? 16 : 3 * WIDE_LANES,
    WINDOW_BEHIND = WIDE_LANES / 2 + 1,
};

// How much farther than last time a body looks at first.
#define REACH_GROWTH 1.08F

typedef struct Candidates {
    uint32_t count;
    uint32_t segment_start[SEGMENTS];
    THR_VECTOR_ALIGNED uint32_t body[TAGS + KEY_BATCH];
    THR_VECTOR_ALIGNED uint32_t tag[TAGS + KEY_BATCH];
} Candidates;

typedef struct Search {
    const NearestQuery *query;
    Grid grid;
    NeighborLists *lists;
    uint32_t chunk_begin;
    Span last_run[SEGMENTS]; // by row, wrapped
    Candidates candidates;
} Search;

typedef struct CellBox {
    uint32_t first_column, first_row, last_column, last_row;
} CellBox;

// The cells that hold everything within `range` of each lane's position.
WIDE_INLINE CellBox cells_around(const GridShape *shape, WideVec2 position, WideFloat range) {
    WideFloat wider = range * THR_RANGE_MARGIN;
    Quad least = wide_least_of_four(position.x - wider, position.y - wider, -(position.x + wider),
                                    -(position.y + wider));
    return (CellBox){grid_column(shape, least[0]), grid_row(shape, least[1]),
                     grid_column(shape, -least[2]), grid_row(shape, -least[3])};
}

WIDE_INLINE bool box_holds(CellBox outer, CellBox inner) {
    return (outer.first_column <= inner.first_column) & (outer.first_row <= inner.first_row) &
           (outer.last_column >= inner.last_column) & (outer.last_row >= inner.last_row);
}

// thr_grid_find, for an answer that is probably a little past `last`.
WIDE_INLINE uint32_t seek(const Grid *grid, uint32_t last, uint32_t key) {
    const uint32_t *window = grid->keys + last - WINDOW_BEHIND;
    uint64_t below = 0;
    WIDE_UNROLL
    for (int at = 0; at < WINDOW; at += WIDE_LANES) {
        WideMask less = wide_int_less(wide_load_int(window + at), wide_splat_int((int32_t)key));
        below |= (uint64_t)wide_bits(less) << at;
    }
    uint32_t passed = (uint32_t)__builtin_ctzll(~below);
    if (__builtin_expect(passed == 0 || passed == WINDOW, 0)) {
        return thr_grid_find(grid, key);
    }
    return last - WINDOW_BEHIND + passed;
}

// False when the box holds more than the tags can name.
WIDE_INLINE bool list_candidates(Search *search, CellBox box) {
    const Grid *grid = &search->grid;
    Candidates *candidates = &search->candidates;
    if (box.last_row - box.first_row >= NOBODY_SEGMENT) {
        return false;
    }
    uint32_t count = 0, segment = 0;
    for (uint32_t row = box.first_row; row <= box.last_row; row++) {
        Span *last = &search->last_run[row % SEGMENTS];
        Span run = {seek(grid, last->begin, grid_key(&grid->shape, row, box.first_column)),
                    seek(grid, last->end, grid_key(&grid->shape, row, box.last_column) + 1)};
        *last = run;
        do {
            if (segment == NOBODY_SEGMENT) {
                return false;
            }
            WIDE_UNROLL
            for (uint32_t at = 0; at < SEGMENT_LENGTH; at += WIDE_LANES) {
                WideInt offset = wide_lane_numbers() + (int32_t)at;
                wide_store_int(candidates->body + count + at, offset + (int32_t)run.begin);
                wide_store_int(candidates->tag + count + at,
                               offset + (int32_t)(segment << OFFSET_BITS));
            }
            uint32_t length = thr_min_u32(run.end - run.begin, SEGMENT_LENGTH);
            candidates->segment_start[segment++] = run.begin;
            count += length;
            run.begin += length;
        } while (run.begin < run.end);
    }
    WIDE_UNROLL
    for (uint32_t at = 0; at < KEY_BATCH; at += WIDE_LANES) {
        wide_store_int(candidates->body + count + at, wide_splat_int((int32_t)grid->count));
        wide_store_int(candidates->tag + count + at, wide_splat_int(NOBODY_TAG));
    }
    candidates->count = count;
    return true;
}

WIDE_INLINE void rank_candidates(const Search *search, WideVec2 position, WideInt *list,
                                 const int length) {
    // The list starts full of nobodies at the radius and just beyond. They push out whoever is out
    // of range, and tie with anyone too near the radius to judge by key.
    float radius = search->query->radius;
    int32_t edge = (int32_t)(thr_float_bits(radius * radius) & ~(TAGS - 1U)) | NOBODY_TAG;
    WIDE_UNROLL
    for (int k = 0; k < length; k++) {
        list[k] = wide_splat_int(edge + k * TAGS);
    }
    const Candidates *candidates = &search->candidates;
    const Body *bodies = search->grid.bodies;
    for (size_t at = 0; at < candidates->count; at += KEY_BATCH) {
        WideInt batch[KEY_BATCH];
        WIDE_UNROLL
        for (size_t i = 0; i < KEY_BATCH; i++) {
            const Body *other = &bodies[candidates->body[at + i]];
            WideVec2 offset = {other->position.x - position.x, other->position.y - position.y};
            batch[i] =
                ((WideInt)wide2_dot(offset, offset) & -TAGS) | (int32_t)candidates->tag[at + i];
        }
        sort_key_batch(batch);
        merge_key_batch(list, length, batch);
    }
}

// Writes the neighbours of `lanes` bodies from `first` on, and beyond them whatever the other
// lanes hold. False when the block has too many candidates.
WIDE_INLINE bool search_block(Search *search, uint32_t first, uint32_t lanes, const int length,
                              const int limit) {
    const NearestQuery *query = search->query;
    const GridShape *shape = &search->grid.shape;
    const WideFloat radius = wide_splat(query->radius);
    WideVec2 position = wide_load_body_run(search->grid.bodies + first).position;
    WideFloat reach = wide_splat(0);
    if (lanes == WIDE_LANES) {
        reach = wide_load(query->reach + first);
    } else {
        // Spare lanes repeat the first. What follows the block may be another worker's.
        WideVec2 leader = {wide_splat(position.x[0]), wide_splat(position.y[0])};
        position = wide2_select(wide_first_lanes(lanes), position, leader);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            reach[lane] = query->reach[first + lane];
        }
    }

    WideInt list[LONGEST_LIST];
    WideFloat range = wide_min(reach * REACH_GROWTH, radius);
    for (;;) {
        CellBox box = cells_around(shape, position, range);
        if (!list_candidates(search, box)) {
            return false;
        }
        rank_candidates(search, position, list, length);
        reach = wide_min(wide_sqrt((WideFloat)(list[limit] | (TAGS - 1))), radius);
        if (box_holds(box, cells_around(shape, position, reach))) {
            break;
        }
        // Someone nearer may stand outside the box.
        range = wide_min(reach, 2 * wide_max(range, wide_splat(shape->row_height)));
    }

    uint32_t column = first - search->chunk_begin;
    WideMask tied = wide_int_less(list[0] ^ list[1], wide_splat_int(TAGS));
    WIDE_UNROLL
    for (int k = 1; k < length - 1; k++) {
        if (k <= limit) {
            tied = wide_or(tied, wide_int_less(list[k] ^ list[k + 1], wide_splat_int(TAGS)));
            WideInt start = wide_lookup(search->candidates.segment_start, list[k] >> OFFSET_BITS);
            wide_store_int(search->lists->index[k - 1] + column,
                           start + (list[k] & (SEGMENT_LENGTH - 1)));
        }
    }
    if (lanes == WIDE_LANES) {
        wide_store(query->reach + first, reach);
    } else {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            query->reach[first + lane] = reach[lane];
        }
    }
    for (unsigned redo = wide_bits(wide_and(tied, wide_first_lanes(lanes))); redo;) {
        uint32_t lane = wide_take_lane(&redo);
        thr_nearest(query, first + lane, search->lists, column + lane);
    }
    return true;
}

WIDE_INLINE void search_chunk(Search *search, Span chunk, const int length, const int limit) {
    const Grid *grid = &search->grid;
    uint32_t most_lanes = WIDE_LANES;
    for (uint32_t first = chunk.begin; first < chunk.end;) {
        uint32_t strip_end = grid->strip_start[(grid->keys[first] >> grid->shape.column_bits) + 1];
        uint32_t lanes = thr_min_u32(thr_min_u32(strip_end, chunk.end) - first, most_lanes);
        if (search_block(search, first, lanes, length, limit)) {
            first += lanes;
            most_lanes = WIDE_LANES;
        } else if (lanes > 1) {
            most_lanes = lanes / 2;
        } else {
            thr_nearest(search->query, first, search->lists, first - chunk.begin);
            first++;
        }
    }
}

void WIDE_NAME(thr_nearest_chunk)(const NearestQuery *query, Span chunk, NeighborLists *lists) {
    Search search;
    search.query = query;
    search.grid = *query->grid;
    search.lists = lists;
    search.chunk_begin = chunk.begin;
    for (int i = 0; i < SEGMENTS; i++) {
        search.last_run[i] = (Span){0, 0};
        search.candidates.segment_start[i] = query->grid->count;
    }

    // The networks need a constant length. With a constant limit too, the list stays in registers.
    if (query->limit == 10) {
        search_chunk(&search, chunk, 10 + LIST_EXTRA, 10);
    } else if (query->limit <= KEY_BATCH - LIST_EXTRA) {
        search_chunk(&search, chunk, KEY_BATCH, query->limit);
    } else if (query->limit <= 16) {
        search_chunk(&search, chunk, 16 + LIST_EXTRA, query->limit);
    } else {
        search_chunk(&search, chunk, LONGEST_LIST, query->limit);
    }

    // The rest of the last vector must name bodies that exist.
    for (int k = 0; k < query->limit; k++) {
        wide_store_int(lists->index[k] + (chunk.end - chunk.begin),
                       wide_splat_int((int32_t)query->grid->count));
    }
}
