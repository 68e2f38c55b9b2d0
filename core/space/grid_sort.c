// The parallel sort.
//
// Each worker owns a band of keys and pulls the band's bodies from whichever chunks of the input
// hold some. The input is last step's order, so those are nearly its own share. Counting the bodies
// below its band tells it where to write: no table of workers by cells, no serial prefix sum, no
// atomics. The order within a cell is arbitrary, and nothing may depend on it.
#include "space/grid_sort.h"

KeyRange thr_grid_keys_reference(const GridShape *shape, const float *x, const float *y, Span chunk,
                                 uint32_t *keys, Box *bounds) {
    KeyRange range = {UINT32_MAX, 0};
    for (uint32_t i = chunk.begin; i < chunk.end; i++) {
        Vec2 point = {x[i], y[i]};
        keys[i] = grid_key_at(shape, point);
        range = (KeyRange){thr_min_u32(range.least, keys[i]), thr_max_u32(range.greatest, keys[i])};
        *bounds = box_with(*bounds, point);
    }
    return range;
}

static Span chunks_of(const Grid *grid, int worker) {
    return thr_share(thr_chunk_count(grid->count), worker, grid->team.workers);
}

void thr_grid_key_stage(void *context, int worker) {
    Grid *grid = context;
    const GridInput *input = &grid->input;
    KeyRange all = {UINT32_MAX, 0};
    Box bounds = box_empty();
    Span chunks = chunks_of(grid, worker);
    for (uint32_t chunk = chunks.begin; chunk < chunks.end; chunk++) {
        KeyRange range =
            input->key_kernel(&grid->shape, input->x, input->y, thr_chunk_span(chunk, grid->count),
                              grid->input_keys, &bounds);
        grid->chunk_ranges[chunk] = range;
        all = (KeyRange){thr_min_u32(all.least, range.least),
                         thr_max_u32(all.greatest, range.greatest)};
    }
    grid->shares[worker].range = all;
    grid->shares[worker].bounds = bounds;
}

// An entry is a key above the index of its body in the input.
static inline uint32_t key_of(uint64_t entry) {
    return (uint32_t)(entry >> 32);
}

static inline uint32_t *cursor_of(uint32_t *cursors, int column_bits, uint32_t key, uint32_t turn) {
    return cursors + (size_t)(key >> column_bits) * GRID_CURSORS_PER_STRIP +
           turn % GRID_CURSORS_PER_STRIP;
}

// Counts a whole chunk toward its strips, or with `entries` files it there.
static void take_chunk(const Grid *grid, uint32_t first, uint32_t *cursors, uint64_t *entries) {
    const uint32_t *keys = grid->input_keys + first;
    const int column_bits = grid->shape.column_bits;
    uint32_t places[THR_CHUNK];
    for (uint32_t at = 0; at < THR_CHUNK; at += 4) {
        const uint32_t four[4] = {keys[at], keys[at + 1], keys[at + 2], keys[at + 3]};
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            places[at + i] = (*cursor_of(cursors, column_bits, four[i], i))++;
        }
    }
    // Loads go first: where store bypass is off, as on many virtual machines, each load waits for
    // the address of every store before it.
    for (uint32_t at = 0; entries && at < THR_CHUNK; at += 4) {
        const uint64_t four[4] = {keys[at], keys[at + 1], keys[at + 2], keys[at + 3]};
        const uint32_t to[4] = {places[at], places[at + 1], places[at + 2], places[at + 3]};
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            entries[to[i]] = four[i] << 32 | (first + at + i);
        }
    }
}

// The same for the bodies of a chunk that are in the band. Returns how many lie below it.
static uint32_t take_some(const Grid *grid, Span bodies, Span band, uint32_t *cursors,
                          uint64_t *entries) {
    uint32_t below = 0;
    for (uint32_t i = bodies.begin; i < bodies.end; i++) {
        const uint32_t key = grid->input_keys[i];
        below += key < band.begin;
        if (key - band.begin < band.end - band.begin) {
            uint32_t to = (*cursor_of(cursors, grid->shape.column_bits, key, i))++;
            if (entries) {
                entries[to] = (uint64_t)key << 32 | i;
            }
        }
    }
    return below;
}

// Takes every body of the band, and returns how many lie below it.
static uint32_t take_band(const Grid *grid, Span band, uint32_t *cursors, uint64_t *entries) {
    uint32_t below = 0;
    for (int source = 0; source < grid->team.workers; source++) {
        Span chunks = chunks_of(grid, source);
        KeyRange share = grid->shares[source].range;
        if (share.least >= band.end) {
            continue;
        }
        if (share.greatest < band.begin) {
            below += thr_min_u32(chunks.end * THR_CHUNK, grid->count) - chunks.begin * THR_CHUNK;
            continue;
        }
        for (uint32_t chunk = chunks.begin; chunk < chunks.end; chunk++) {
            KeyRange range = grid->chunk_ranges[chunk];
            Span bodies = thr_chunk_span(chunk, grid->count);
            if (range.greatest < band.begin) {
                below += bodies.end - bodies.begin;
            } else if (range.least >= band.begin && range.greatest < band.end &&
                       bodies.end % THR_CHUNK == 0) {
                take_chunk(grid, bodies.begin, cursors, entries);
            } else if (range.least < band.end) {
                below += take_some(grid, bodies, band, cursors, entries);
            }
        }
    }
    return below;
}

// Turns counts into the index at which each one's items start.
static void counts_to_starts(uint32_t *counters, size_t count, uint32_t first) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t items = counters[i];
        counters[i] = first;
        first += items;
    }
}

static void insertion_sort(uint64_t *entries, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t entry = entries[i];
        uint32_t at = i;
        for (; at > 0 && entries[at - 1] > entry; at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
}

// A radix sort over the columns that the strip really spans: one pass where they are well filled,
// more where a gap parts them. Returns whichever of the two arrays holds the result.
static const uint64_t *sort_strip(uint64_t *entries, uint64_t *spare, uint32_t count,
                                  uint32_t *counters) {
    enum {
        FEW = 12,
        COUNTERS_PER_ENTRY_BITS = 2
    };
    if (count <= FEW) {
        insertion_sort(entries, count);
        return entries;
    }
    uint32_t least = UINT32_MAX, greatest = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        least = thr_min_u32(least, key_of(entries[i]));
        greatest = thr_max_u32(greatest, key_of(entries[i]));
    }
    int width = thr_bit_width(greatest - least);
    int widest_digit = thr_bit_width(count) + COUNTERS_PER_ENTRY_BITS;
    widest_digit = widest_digit < GRID_DIGIT_BITS ? widest_digit : GRID_DIGIT_BITS;
    int passes = (width + widest_digit - 1) / widest_digit;

    for (int pass = 0; pass < passes; pass++) {
        int digit_bits = (width + passes - 1) / passes;
        int shift = pass * digit_bits;
        uint32_t mask = (1U << digit_bits) - 1;
        size_t digits = thr_min_u32(mask, (greatest - least) >> shift) + 1;
        memset(counters, 0, digits * sizeof *counters);
#pragma GCC unroll 4
        for (uint32_t i = 0; i < count; i++) {
            counters[(key_of(entries[i]) - least) >> shift & mask]++;
        }
        counts_to_starts(counters, digits, 0);
#pragma GCC unroll 4
        for (uint32_t i = 0; i < count; i++) {
            uint64_t entry = entries[i];
            spare[counters[(key_of(entry) - least) >> shift & mask]++] = entry;
        }
        uint64_t *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

typedef uint32_t FourWords __attribute__((vector_size(16), aligned(4), may_alias));

enum {
    // More columns than this are more streams than the hardware follows. They are then prefetched
    // so many rows ahead, which for reading takes in those who come from the next strip.
    MOST_FOLLOWED = 12,
    READ_AHEAD = 1024,
    WRITE_AHEAD = 128,
    ROWS_AT_ONCE = 8,
};

static inline void prefetch(const void *address) {
    __builtin_prefetch(address, 0, 2); // into the second cache
}

static inline FourWords four_of(const Word *words, const size_t from[4]) {
    return (FourWords){words[from[0]], words[from[1]], words[from[2]], words[from[3]]};
}

static inline void gather_singly(const Grid *grid, const uint64_t *sorted, Span rows, int carried) {
    const GridInput *input = &grid->input;
    for (size_t to = rows.begin; to < rows.end; to++, sorted++) {
        const size_t from = (uint32_t)*sorted;
        grid->keys[to] = key_of(*sorted);
        grid->bodies[to] =
            (Body){{input->x[from], input->y[from]}, {input->vx[from], input->vy[from]}};
        for (int column = 0; column < carried; column++) {
            input->to[column][to] = input->from[column][from];
        }
    }
}

// Rows from `band_end` on are another worker's, and are not prefetched.
__attribute__((noinline)) static void gather_prefetching(const Grid *grid, const uint64_t *sorted,
                                                         Span strip, uint32_t band_end) {
    const GridInput *input = &grid->input;
    const Word *x = (const Word *)input->x, *y = (const Word *)input->y;
    const Word *vx = (const Word *)input->vx, *vy = (const Word *)input->vy;
    const int carried = input->carried;
    FourWords *bodies = (FourWords *)grid->bodies;
    uint32_t *keys = grid->keys;
    size_t to = strip.begin;
    for (; to + ROWS_AT_ONCE <= strip.end; to += ROWS_AT_ONCE, sorted += ROWS_AT_ONCE) {
        const size_t read = thr_min_u32((uint32_t)to + READ_AHEAD, band_end - ROWS_AT_ONCE);
        const size_t written = thr_min_u32((uint32_t)to + WRITE_AHEAD, band_end - ROWS_AT_ONCE);
        prefetch(x + read);
        prefetch(y + read);
        prefetch(vx + read);
        prefetch(vy + read);
        prefetch(keys + written);
        prefetch(bodies + written);
        prefetch(bodies + written + ROWS_AT_ONCE / 2);
        size_t from[ROWS_AT_ONCE];
#pragma GCC unroll 8
        for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
            from[i] = (uint32_t)sorted[i];
            keys[to + i] = key_of(sorted[i]);
            bodies[to + i] = (FourWords){x[from[i]], y[from[i]], vx[from[i]], vy[from[i]]};
        }
        for (int column = 0; column < carried; column++) {
            const Word *words = input->from[column];
            Word *into = input->to[column];
            prefetch(words + read);
            prefetch(into + written);
            const FourWords first = four_of(words, from), second = four_of(words, from + 4);
            *(FourWords *)(into + to) = first;
            *(FourWords *)(into + to + 4) = second;
        }
    }
    gather_singly(grid, sorted, (Span){(uint32_t)to, strip.end}, carried);
}

// The columns advance together, which keeps the hardware's prefetch steady.
static void gather_strip(const Grid *grid, const uint64_t *sorted, Span strip) {
    const GridInput *input = &grid->input;
    const Word *x = (const Word *)input->x, *y = (const Word *)input->y;
    const Word *vx = (const Word *)input->vx, *vy = (const Word *)input->vy;
    // The bound lets the loop over the columns unroll.
    const int carried = input->carried < MOST_FOLLOWED ? input->carried : MOST_FOLLOWED;
    FourWords *bodies = (FourWords *)grid->bodies;
    uint32_t *keys = grid->keys;
    size_t to = strip.begin;
    for (; to + 4 <= strip.end; to += 4, sorted += 4) {
        const size_t from[4] = {(uint32_t)sorted[0], (uint32_t)sorted[1], (uint32_t)sorted[2],
                                (uint32_t)sorted[3]};
        *(FourWords *)(keys + to) =
            (FourWords){key_of(sorted[0]), key_of(sorted[1]), key_of(sorted[2]), key_of(sorted[3])};
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            bodies[to + i] = (FourWords){x[from[i]], y[from[i]], vx[from[i]], vy[from[i]]};
        }
        for (int column = 0; column < carried; column++) {
            *(FourWords *)(input->to[column] + to) = four_of(input->from[column], from);
        }
    }
    gather_singly(grid, sorted, (Span){(uint32_t)to, strip.end}, carried);
}

void thr_grid_sort_stage(void *context, int worker) {
    const Grid *grid = context;
    GridWorker *own = &grid->shares[worker];
    const Span band = own->band;
    if (band.begin == band.end) {
        return;
    }
    const int column_bits = grid->shape.column_bits;
    const size_t first = band.begin >> column_bits, last = (band.end - 1) >> column_bits;
    uint32_t *cursors = grid->strip_cursors + (size_t)worker * GRID_CURSOR_GAP;
    uint32_t *band_cursors = cursors + first * GRID_CURSORS_PER_STRIP;
    const size_t cursor_count = (last - first + 1) * GRID_CURSORS_PER_STRIP;

    memset(band_cursors, 0, cursor_count * sizeof *cursors);
    uint32_t begin = take_band(grid, band, cursors, NULL);
    counts_to_starts(band_cursors, cursor_count, begin);
    (void)take_band(grid, band, cursors, grid->entries);

    for (size_t strip = first; strip <= last; strip++) {
        // A strip cut by two bands starts in the lower one.
        if (strip << column_bits >= band.begin) {
            grid->strip_start[strip] = begin;
        }
        uint32_t end = cursors[(strip + 1) * GRID_CURSORS_PER_STRIP - 1];
        if (end > begin) {
            uint32_t count = end - begin;
            uint64_t *spare =
                count <= GRID_LOCAL_ENTRIES ? own->entries : grid->spare_entries + begin;
            const uint64_t *sorted = sort_strip(grid->entries + begin, spare, count, own->counters);
            if (grid->input.carried > MOST_FOLLOWED) {
                gather_prefetching(grid, sorted, (Span){begin, end},
                                   band_cursors[cursor_count - 1]);
            } else {
                gather_strip(grid, sorted, (Span){begin, end});
            }
        }
        begin = end;
    }
}
