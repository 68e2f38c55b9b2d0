#include "space/walls.h"

#include "base/error.h"
#include "space/grid.h"

enum {
    MOST_WALLS = 50000000,
    // Cells grow until the walls cross no more than this many, plus a share for each wall.
    SPARE_CELLS = 1 << 18,
    CELLS_PER_WALL = 48,
};

// More than a float's error anywhere in a world.
#define PADDING 0.05

Wall *thr_walls_append(Walls *walls, const ThrongAllocator *allocator, size_t count,
                       ThrongError *error) {
    if (count > MOST_WALLS - walls->count) {
        thr_set_error(error, THRONG_BAD_INPUT, "a world holds at most %d walls", MOST_WALLS);
        return NULL;
    }
    if (!thr_block_grow(&walls->segment_block, allocator, (walls->count + count + 1) * sizeof(Wall),
                        "the walls", error)) {
        return NULL;
    }
    walls->segments = walls->segment_block.data;
    walls->count += (uint32_t)count;
    walls->segments[walls->count] = (Wall){{THR_FAR_AWAY, 0}, {THR_FAR_AWAY, 0}};
    walls->indexed = false;
    walls->edition++;
    return walls->segments + walls->count - count;
}

void thr_walls_destroy(Walls *walls) {
    thr_block_release(&walls->segment_block);
    thr_block_release(&walls->bucket_block);
    thr_block_release(&walls->member_block);
}

// Sizes the cells and the table, and returns the number of buckets.
static uint32_t choose_cells(Walls *walls, double reach) {
    Box bounds = box_empty();
    double length = 0;
    for (const Wall *wall = walls->segments; wall < walls->segments + walls->count; wall++) {
        bounds = box_with(box_with(bounds, wall->from), wall->to);
        length += fabs((double)wall->to.x - wall->from.x) + fabs((double)wall->to.y - wall->from.y);
    }
    walls->bounds = bounds;
    // A wall's margin is then about two cells wide, and two cells longer than the wall.
    double budget = SPARE_CELLS + (double)CELLS_PER_WALL * walls->count;
    double size = fmax(2 * reach, 2 * length / budget);
    double crossed = 2 * length / size + 4.0 * walls->count;

    // An empty ring of cells takes every point from outside.
    double border = reach + size;
    walls->corner = (Vec2){(float)(bounds.min.x - border), (float)(bounds.min.y - border)};
    walls->cells_per_metre = (float)(1 / size);
    walls->last_cell = (Vec2){(float)ceil((bounds.max.x + border - walls->corner.x) / size),
                              (float)ceil((bounds.max.y + border - walls->corner.y) / size)};
    // Odd, so that a column of cells never wraps onto itself.
    walls->columns = ((uint32_t)walls->last_cell.x + 1) | 1;
    double cells = (double)walls->columns * (walls->last_cell.y + 1);
    uint32_t buckets = 1U << thr_bit_width((uint32_t)fmin(fmin(cells, 4 * crossed), 0x1p29));
    walls->bucket_mask = buckets - 1;
    return buckets;
}

// Counts the wall in every bucket within reach of it, or with `members` files it there.
// `latest` keeps a wall from entering a bucket twice where two of its cells share one.
static void spread_wall(const Walls *walls, uint32_t id, double reach, uint32_t *latest,
                        uint32_t *members) {
    const Wall *wall = &walls->segments[id];
    bool rising = wall->from.y <= wall->to.y;
    Vec2 low = rising ? wall->from : wall->to, high = rising ? wall->to : wall->from;
    double scale = walls->cells_per_metre, margin = reach * scale;
    double x0 = ((double)low.x - walls->corner.x) * scale,
           y0 = ((double)low.y - walls->corner.y) * scale;
    double dx = ((double)high.x - low.x) * scale, dy = ((double)high.y - low.y) * scale;

    uint32_t last_row = (uint32_t)(y0 + dy + margin);
    for (uint32_t row = (uint32_t)(y0 - margin); row <= last_row; row++) {
        // The part of the wall that comes within reach of this row.
        double enter = dy > 0 ? fmin(fmax((row - margin - y0) / dy, 0), 1) : 0;
        double leave = dy > 0 ? fmin(fmax((row + 1 + margin - y0) / dy, 0), 1) : 1;
        uint32_t first = (uint32_t)(x0 + fmin(dx * enter, dx * leave) - margin);
        uint32_t last = (uint32_t)(x0 + fmax(dx * enter, dx * leave) + margin);
        for (uint32_t column = first; column <= last; column++) {
            uint32_t bucket = walls_bucket(walls, column, row);
            if (latest[bucket] == id) {
                continue;
            }
            latest[bucket] = id;
            if (members) {
                members[--walls->bucket_start[bucket]] = id;
            } else {
                walls->bucket_start[bucket]++;
            }
        }
    }
}

// Buckets fill from their ends, so the walls go in from the last.
static void spread_walls(const Walls *walls, double reach, const Block *latest, uint32_t *members) {
    memset(latest->data, 0xFF, latest->size);
    for (uint32_t id = walls->count; id-- > 0;) {
        spread_wall(walls, id, reach, latest->data, members);
    }
}

bool thr_walls_index(Walls *walls, const ThrongAllocator *allocator, float reach,
                     ThrongError *error) {
    if (walls->count == 0 || (walls->indexed && reach <= walls->reach)) {
        return true;
    }
    const char *purpose = "the index of the walls";
    double padded = (double)reach * THR_RANGE_MARGIN + PADDING;
    walls->indexed = false;
    size_t buckets = choose_cells(walls, padded);
    Block latest = {0};
    if (!thr_block_allocate(&walls->bucket_block, allocator, (buckets + 1) * sizeof(uint32_t),
                            purpose, error) ||
        !thr_block_allocate(&latest, allocator, buckets * sizeof(uint32_t), purpose, error)) {
        return false;
    }
    walls->bucket_start = memset(walls->bucket_block.data, 0, walls->bucket_block.size);
    spread_walls(walls, padded, &latest, NULL);

    uint32_t total = 0;
    walls->longest_bucket = 0;
    for (size_t bucket = 0; bucket <= buckets; bucket++) {
        walls->longest_bucket = thr_max_u32(walls->longest_bucket, walls->bucket_start[bucket]);
        total += walls->bucket_start[bucket];
        walls->bucket_start[bucket] = total;
    }
    if (thr_block_allocate(&walls->member_block, allocator, ((size_t)total + 1) * sizeof(uint32_t),
                           purpose, error)) {
        walls->members = walls->member_block.data;
        walls->no_member = total;
        walls->members[total] = walls->count;
        spread_walls(walls, padded, &latest, walls->members);
        walls->reach = reach;
        walls->indexed = true;
    }
    thr_block_release(&latest);
    return walls->indexed;
}
