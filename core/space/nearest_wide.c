// Nearest neighbours for a block of bodies from one strip at a time, a lane each.
//
// Every candidate in a box around the block is broadcast to all lanes and ranked by a key: its
// squared distance with the low bits replaced by a tag that says who it is. A lane whose keys are
// too close to tell apart is redone by the exact search.
//
// Each stage is a long chain of dependent operations, so it is run for several blocks before the
// next begins, and the CPU overlaps them.
#include "space/kernels_wide.h"
#include "space/key_network_wide.h"
#include "space/nearest_filter_wide.h"

enum {
    // A tag is a segment, which is a run of consecutive bodies, and an offset within it.
    OFFSET_BITS = WIDE_LANES < 16 ? 5 : 6,
    SEGMENT_LENGTH = 1 << OFFSET_BITS,
    SEGMENTS = NEAREST_MOST_ROWS,
    NOBODY_SEGMENT = SEGMENTS - 1,
    NOBODY_TAG = NOBODY_SEGMENT << OFFSET_BITS,
    TAGS = SEGMENTS * SEGMENT_LENGTH,

    // Candidates are listed in groups of consecutive bodies. A run's last group takes in whoever
    // follows; should that be a candidate twice over, it ties with itself and is sorted out.
    GROUP = GRID_NOBODIES,
    GROUPS_PER_SEGMENT = SEGMENT_LENGTH / GROUP,

    // A list holds the body itself, its neighbours, and one more to show that the last is no tie.
    LIST_EXTRA = 2,
    LONGEST_LIST = THRONG_MAX_NEIGHBORS + LIST_EXTRA,

    BLOCKS_AT_ONCE = 8,
};

// How much farther than last time a body looks at first.
#define REACH_GROWTH 1.08F
// The squared distance of a candidate that a lane does not admit: beyond every radius.
#define UNSEEN 1e30F

// Tags as memory to broadcast from, which is cheaper than moving them out of a register.
#define FOUR_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)
#define SIXTY_FOUR_FROM(n)                                                                         \
    SIXTEEN_FROM(n), SIXTEEN_FROM((n) + 16), SIXTEEN_FROM((n) + 32), SIXTEEN_FROM((n) + 48)
static const int32_t TAG_VALUES[512] = {
    SIXTY_FOUR_FROM(0),   SIXTY_FOUR_FROM(64),  SIXTY_FOUR_FROM(128), SIXTY_FOUR_FROM(192),
    SIXTY_FOUR_FROM(256), SIXTY_FOUR_FROM(320), SIXTY_FOUR_FROM(384), SIXTY_FOUR_FROM(448)};

// First column, first row, last column, last row.
typedef int32_t CellBox __attribute__((vector_size(16)));

typedef struct SearchBlock {
    WideVec2 position;
    WideFloat range;  // asked of the box
    WideFloat needed; // of it, once ranked
    WideFloat radius; // 0 in a lane that looks for nobody
    CellBox box;
    uint32_t first, lanes;
    uint32_t rows;
    Span runs[SEGMENTS];
    bool listed; // false when the box holds more than the tags can name
    bool sufficed;
    uint32_t groups;
    uint32_t segment_start[SEGMENTS];
    uint32_t group_body[SEGMENTS * GROUPS_PER_SEGMENT], group_tag[SEGMENTS * GROUPS_PER_SEGMENT];
    WideInt list[LONGEST_LIST];
    // Only where the query has a filter.
    WidePresence presence;
    WideStance stance;
    WideFloat last_reach;
} SearchBlock;

typedef struct Search {
    NearestQuery query;
    Grid grid;
    NeighborLists *lists;
    uint32_t chunk_begin;
    Quad corner, cells_per_metre, last_cell; // in the order of a CellBox

    WideInt empty_list[LONGEST_LIST];
} Search;

// The cells that hold everything within range of each lane: grid_column and grid_row, four at once.
WIDE_INLINE CellBox cells_around(const Search *search, WideVec2 at, WideFloat range) {
    WideFloat wider = range * THR_RANGE_MARGIN;
    Quad edges = wide_least_of_four(at.x - wider, at.y - wider, -at.x - wider, -at.y - wider) *
                 (Quad){1, 1, -1, -1};
    return __builtin_convertvector(quad_clamp((edges - search->corner) * search->cells_per_metre,
                                              (Quad){0}, search->last_cell),
                                   CellBox);
}

WIDE_INLINE bool box_holds(CellBox outer, CellBox inner) {
    typedef uint64_t Corners __attribute__((vector_size(16)));
    return (((Corners)(inner < outer))[0] | ((Corners)(inner > outer))[1]) == 0;
}

// Spare lanes look for nobody.
WIDE_INLINE void open_filter(const NearestQuery *query, SearchBlock *block) {
    block->presence = wide_load_presence_run(query->presences + block->first);
    block->stance = wide_load_stances(query->stances + block->first, WIDE_LANE_NUMBERS);
    const WideMask looks =
        wide_and(wide_first_lanes(block->lanes), wide_less(wide_splat(0), block->presence.range));
    block->stance.avoid = wide_keep_int(looks, block->stance.avoid);
    block->radius = wide_zero_where(wide_is_zero(block->stance.avoid), block->presence.range);
    block->stance.avoid &= ~block->stance.ignore;
}

WIDE_INLINE void open_block(const Search *search, SearchBlock *block, uint32_t first,
                            uint32_t lanes) {
    WideVec2 position = wide_load_body_run(search->grid.bodies + first).position;
    WideFloat reach = wide_splat(0);
    if (__builtin_expect(lanes == WIDE_LANES, 1)) {
        reach = wide_load(search->query.reach + first);
    } else {
        // Spare lanes repeat the first. What follows the block may be another worker's.
        WideVec2 leader = {wide_splat(position.x[0]), wide_splat(position.y[0])};
        position = wide2_select(wide_first_lanes(lanes), position, leader);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            reach[lane] = search->query.reach[first + lane];
        }
    }
    block->first = first;
    block->lanes = lanes;
    block->position = position;
    block->radius = wide_splat(search->query.radius);
    if (search->query.presences) {
        open_filter(&search->query, block);
        block->last_reach = reach;
    }
    block->range = wide_min(reach * REACH_GROWTH, block->radius);
    block->box = cells_around(search, position, block->range);
}

WIDE_INLINE void find_runs(const Search *search, SearchBlock *block, Span last_runs[SEGMENTS]) {
    const Grid *grid = &search->grid;
    const uint32_t first_column = (uint32_t)block->box[0], first_row = (uint32_t)block->box[1];
    const uint32_t last_column = (uint32_t)block->box[2], last_row = (uint32_t)block->box[3];
    // Too many rows leave one more run than there are segments for.
    block->rows = thr_min_u32(last_row - first_row + 1, SEGMENTS);
    for (uint32_t i = 0, row = first_row; i < block->rows; i++, row++) {
        Span *last = &last_runs[row % SEGMENTS];
        block->runs[i] = *last = wide_grid_run(grid, *last, row, first_column, last_column);
    }
}

WIDE_INLINE void list_candidates(const Grid *grid, SearchBlock *block) {
    uint32_t groups = 0, segment = 0;
    block->listed = false;
    block->groups = 0;
    for (uint32_t i = 0; i < block->rows; i++) {
        Span run = block->runs[i];
        do {
            if (segment == NOBODY_SEGMENT) {
                return;
            }
            WIDE_UNROLL
            for (uint32_t at = 0; at < GROUPS_PER_SEGMENT; at += WIDE_LANES) {
                WideInt offset = (wide_lane_numbers() + (int32_t)at) * GROUP;
                wide_store_int(block->group_body + groups + at, offset + (int32_t)run.begin);
                wide_store_int(block->group_tag + groups + at,
                               offset + TAG_VALUES[segment << OFFSET_BITS]);
            }
            uint32_t length = thr_min_u32(run.end - run.begin, SEGMENT_LENGTH);
            block->segment_start[segment++] = run.begin;
            groups += (length + GROUP - 1) / GROUP;
            run.begin += length;
        } while (run.begin < run.end);
    }
    // To fill an odd batch.
    block->group_body[groups] = block->segment_start[NOBODY_SEGMENT] = grid->count;
    block->group_tag[groups] = NOBODY_TAG;
    block->groups = groups;
    block->listed = true;
}

// The lanes that do not admit a candidate. `avoid` has lost the groups of `ignore`, which says all
// about a candidate that is in one group at most.
WIDE_INLINE WideMask lanes_pass_over(WidePresence own, WideStance stance, const Presence *other,
                                     const bool groups_overlap) {
    const WideInt group = wide_splat_int((int32_t)other->group);
    const WideMask apart = wide_or(wide_less(wide_splat(other->top), own.low),
                                   wide_less(own.top, wide_splat(other->low)));
    const WideInt avoided =
        groups_overlap ? wide_keep_int(wide_is_zero(group & stance.ignore), group & stance.avoid)
                       : group & stance.avoid;
    return wide_or(apart, wide_is_zero(avoided));
}

WIDE_INLINE WideFloat distance_squared_to(const Body *other, WideVec2 position) {
    const WideVec2 offset = {other->position.x - position.x, other->position.y - position.y};
    return wide2_dot(offset, offset);
}

// A loop of its own: with the keys' sorting, the chain of dependent operations is too long.
WIDE_INLINE void measure_admitted(const Search *search, const SearchBlock *block,
                                  const bool groups_overlap, WideInt *out) {
    const WideVec2 position = block->position;
    const WidePresence own = block->presence;
    const WideStance stance = block->stance;
    const size_t groups = thr_round_up(block->groups, KEY_BATCH / GROUP);
    for (size_t group = 0; group < groups; group++) {
        const Body *others = search->grid.bodies + block->group_body[group];
        const Presence *presences = search->query.presences + block->group_body[group];
        WIDE_UNROLL
        for (size_t i = 0; i < GROUP; i++) {
            *out++ =
                (WideInt)wide_select(lanes_pass_over(own, stance, presences + i, groups_overlap),
                                     wide_splat(UNSEEN), distance_squared_to(others + i, position));
        }
    }
}

// Returns the end of the keys, which are in sorted batches. Where they are `measured`, they start
// as the squared distances.
WIDE_INLINE WideInt *key_candidates(const Search *search, const SearchBlock *block,
                                    const bool measured, WideInt *keys) {
    const Body *bodies = search->grid.bodies;
    const WideVec2 position = block->position;
    const size_t groups = block->groups;
    for (size_t group = 0; group < groups; group += KEY_BATCH / GROUP) {
        WideInt batch[KEY_BATCH];
        WIDE_UNROLL
        for (size_t i = 0; i < KEY_BATCH; i++) {
            const Body *other = bodies + block->group_body[group + i / GROUP] + i % GROUP;
            const int32_t *tag = TAG_VALUES + block->group_tag[group + i / GROUP] + i % GROUP;
            const WideInt distance =
                measured ? keys[i] : (WideInt)distance_squared_to(other, position);
            batch[i] = (distance & -TAGS) | *tag;
        }
        sort_key_batch(batch);
        WIDE_UNROLL
        for (size_t i = 0; i < KEY_BATCH; i++) {
            *keys++ = batch[i];
        }
    }
    return keys;
}

// A loop of its own: a batch and the list do not fit sixteen registers together.
WIDE_INLINE void keep_smallest(const WideInt *start, const WideInt *keys, const WideInt *end,
                               SearchBlock *block, const int length) {
    WideInt list[LONGEST_LIST];
    WIDE_UNROLL
    for (int k = 0; k < length; k++) {
        list[k] = start[k];
    }
    for (; keys < end; keys += KEY_BATCH) {
        merge_key_batch(list, length, keys);
    }
    WIDE_UNROLL
    for (int k = 0; k < length; k++) {
        block->list[k] = list[k];
    }
}

// False when someone nearer than a lane's last neighbour may stand outside the box.
WIDE_INLINE bool box_sufficed(const Search *search, SearchBlock *block) {
    WideFloat last_squared = (WideFloat)(block->list[search->query.limit] | (TAGS - 1));
    block->needed = wide_min(wide_sqrt(last_squared), block->radius);
    return box_holds(block->box, cells_around(search, block->position, block->needed));
}

// Spare lanes write over the lists that follow, so blocks must close in order.
WIDE_INLINE void close_block(const Search *search, const SearchBlock *block) {
    const uint32_t column = block->first - search->chunk_begin;
    const WideInt *list = block->list;
    const int limit = search->query.limit;
    WideMask tied = wide_int_less(list[0] ^ list[1], wide_splat_int(TAGS));
#pragma GCC unroll 2
    for (int k = 1; k <= limit; k++) {
        tied = wide_or(tied, wide_int_less(list[k] ^ list[k + 1], wide_splat_int(TAGS)));
        WideInt start = wide_lookup(block->segment_start, list[k] >> OFFSET_BITS);
        wide_store_int(search->lists->index[k - 1] + column,
                       start + (list[k] & (SEGMENT_LENGTH - 1)));
    }
    // One that looks for nobody keeps its reach, so as not to shrink the grid's rows.
    const WideFloat reach =
        search->query.presences
            ? wide_select(wide_less(wide_splat(0), block->radius), block->needed, block->last_reach)
            : block->needed;
    if (__builtin_expect(block->lanes == WIDE_LANES, 1)) {
        wide_store(search->query.reach + block->first, reach);
    } else {
        memcpy(search->query.reach + block->first, &reach, block->lanes * sizeof(float));
    }
    for (unsigned redo = wide_bits(tied) & ((1U << block->lanes) - 1); redo;) {
        uint32_t lane = wide_take_lane(&redo);
        thr_nearest(&search->query, block->first + lane, search->lists, column + lane);
    }
}

// A list starts full of nobodies at the radius and just beyond. They push out whoever is out of
// range, and tie with anyone too near the radius to judge by key.
WIDE_INLINE WideInt first_nobody(WideFloat radius) {
    return ((WideInt)(radius * radius) & -TAGS) | NOBODY_TAG;
}

// A body heads its own list. One that will not find itself among the candidates is put there now.
WIDE_INLINE void start_filtered_list(SearchBlock *block, int limit) {
    const WideMask finds_itself = wide_stance_heeds(block->stance, block->presence.group);
    const WideMask looks = wide_less(wide_splat(0), block->radius);
    WideInt edge = first_nobody(wide_select(looks, block->radius, wide_splat(1)));
    block->list[0] = wide_keep_int(finds_itself, edge);
    edge += wide_keep_int(finds_itself, wide_splat_int(TAGS));
    for (int k = 1; k < (limit <= 10 ? 10 + LIST_EXTRA : LONGEST_LIST); k++, edge += TAGS) {
        block->list[k] = edge;
    }
}

// The networks need a constant length.
static void WIDE_NAME(rank_blocks)(const Search *search, SearchBlock *blocks, int count) {
    const int limit = search->query.limit;
    for (SearchBlock *block = blocks; block < blocks + count; block++) {
        WideInt keys[TAGS];
        const WideInt *start = search->empty_list, *end = NULL;
        if (search->query.presences) {
            start_filtered_list(block, limit);
            start = block->list;
            if (atomic_load_explicit(search->query.groups_overlap, memory_order_relaxed)) {
                measure_admitted(search, block, true, keys);
            } else {
                measure_admitted(search, block, false, keys);
            }
            end = key_candidates(search, block, true, keys);
        } else {
            end = key_candidates(search, block, false, keys);
        }
        if (limit <= KEY_BATCH - LIST_EXTRA) {
            keep_smallest(start, keys, end, block, KEY_BATCH);
        } else if (limit <= 10) {
            keep_smallest(start, keys, end, block, 10 + LIST_EXTRA);
        } else if (limit <= 16) {
            keep_smallest(start, keys, end, block, 16 + LIST_EXTRA);
        } else {
            keep_smallest(start, keys, end, block, LONGEST_LIST);
        }
    }
}

WIDE_INLINE void rank_again(const Search *search, SearchBlock *block, Span last_runs[SEGMENTS]) {
    find_runs(search, block, last_runs);
    list_candidates(&search->grid, block);
    WIDE_NAME(rank_blocks)(search, block, 1);
    block->sufficed = box_sufficed(search, block);
}

// For a ranked block whose box was too small or too full. The box grows, and the block halves, down
// to the exact search for a single body.
static void WIDE_NAME(search_with_care)(const Search *search, SearchBlock *block) {
    // The lists' own hints have moved on, and the blocks to come need them there.
    Span last_runs[SEGMENTS] = {0};
    for (uint32_t i = 0; i < block->rows; i++) {
        last_runs[((uint32_t)block->box[1] + i) % SEGMENTS] = block->runs[i];
    }
    const uint32_t end = block->first + block->lanes;
    for (;; rank_again(search, block, last_runs)) {
        const uint32_t first = block->first, next = first + block->lanes;
        if (block->listed && !block->sufficed) {
            const WideFloat doubled =
                2 * wide_max(block->range, wide_splat(search->grid.shape.row_height));
            block->range = wide_min(block->needed, doubled);
            block->box = cells_around(search, block->position, block->range);
            continue;
        }
        if (!block->listed && block->lanes > 1) {
            open_block(search, block, first, block->lanes / 2);
            continue;
        }
        if (block->listed) {
            close_block(search, block);
        } else {
            thr_nearest(&search->query, first, search->lists, first - search->chunk_begin);
        }
        if (next == end) {
            return;
        }
        open_block(search, block, next, end - next);
    }
}

static void start_search(Search *search, const NearestQuery *query, Span chunk,
                         NeighborLists *lists) {
    const GridShape shape = query->grid->shape;
    search->query = *query;
    search->grid = *query->grid;
    search->lists = lists;
    search->chunk_begin = chunk.begin;
    search->corner = (Quad){shape.corner.x, shape.corner.y, shape.corner.x, shape.corner.y};
    search->cells_per_metre = (Quad){shape.cells_per_metre.x, shape.cells_per_metre.y,
                                     shape.cells_per_metre.x, shape.cells_per_metre.y};
    search->last_cell = (Quad){shape.last_column, GRID_LAST_ROW, shape.last_column, GRID_LAST_ROW};

    for (int k = 0; k < LONGEST_LIST; k++) {
        search->empty_list[k] = first_nobody(wide_splat(query->radius)) + k * TAGS;
    }
}

void WIDE_NAME(thr_nearest_chunk)(const NearestQuery *query, Span chunk, NeighborLists *lists) {
    Search search;
    start_search(&search, query, chunk, lists);
    const Grid *grid = &search.grid;
    SearchBlock blocks[BLOCKS_AT_ONCE];
    for (uint32_t first = chunk.begin, run_end = first; first < chunk.end;) {
        int count = 0;
        for (; count < BLOCKS_AT_ONCE && first < chunk.end; count++) {
            if (first == run_end) {
                uint32_t strip = grid->keys[first] >> grid->shape.column_bits;
                run_end = thr_min_u32(grid->strip_start[strip + 1], chunk.end);
            }
            uint32_t lanes = thr_min_u32(run_end - first, WIDE_LANES);
            open_block(&search, &blocks[count], first, lanes);
            first += lanes;
        }
        for (int i = 0; i < count; i++) {
            find_runs(&search, &blocks[i], lists->last_runs);
        }
        for (int i = 0; i < count; i++) {
            list_candidates(grid, &blocks[i]);
        }
        WIDE_NAME(rank_blocks)(&search, blocks, count);
        for (int i = 0; i < count; i++) {
            blocks[i].sufficed = box_sufficed(&search, &blocks[i]);
        }
        for (int i = 0; i < count; i++) {
            if (__builtin_expect(blocks[i].listed && blocks[i].sufficed, 1)) {
                close_block(&search, &blocks[i]);
            } else {
                WIDE_NAME(search_with_care)(&search, &blocks[i]);
            }
        }
    }

    // The rest of the last vector must name bodies that exist.
    for (int k = 0; k < query->limit; k++) {
        wide_store_int(lists->index[k] + (chunk.end - chunk.begin),
                       wide_splat_int((int32_t)grid->count));
    }
}
