// The `rays` of reference.c for a chunk of cars.
//
// Against waypoints and walls a lane is a car, which goes through its own short list. Cars are far
// apart, so against them the work has two stages: every car around a block is broadcast through a
// cheap test, and the few pairs that pass are packed, a lane each, for the exact one.
#include "avoid/half_plane_wide.h"
#include "base/error.h"
#include "cars/kernels_wide.h"

enum {
    FEELERS = THRONG_CAR_RAYS - THRONG_RAY_NOSE_LEFT,
    // The cheap test leaves a bit for each of this many cars in a lane.
    SEGMENT = 30,
    MOST_PAIRS = 512,
};

// The nearest so far, where those of equal distance come by rising id.
typedef struct WideHit {
    WideFloat distance;
    WideInt id;
} WideHit;

WIDE_INLINE void keep_nearer(WideHit *best, WideFloat distance, WideInt id) {
    best->id = wide_select_int(wide_less(distance, best->distance), id, best->id);
    best->distance = wide_min(distance, best->distance);
}

WIDE_INLINE void store_hit(CarChunk *chunk, int ray, uint32_t at, ThrongLayer layer, WideHit hit,
                           WideFloat length) {
    const WideInt what = hit.id | (int32_t)ray_what(layer, 0);
    wide_store(chunk->hit_distance[ray] + at, wide_min(hit.distance, length));
    wide_store_int(chunk->hit_what[ray] + at, wide_select_int(wide_less_equal(hit.distance, length),
                                                              what, wide_splat_int(-1)));
}

WIDE_INLINE WideFloat cast_at_waypoints(const CarStep *step, WideVec2 origin, WideVec2 direction,
                                        WideInt ids) {
    // A waypoint is two records long.
    uint32_t records[WIDE_LANES];
    wide_store_int(records, ids + ids);
    WideFloat fields[4];
    wide_load_records(step->roads->waypoints, records, fields);
    const WideFloat distance =
        wide_ray_circle(direction, wide2_sub((WideVec2){fields[0], fields[1]}, origin), fields[2]);
    return wide_select(wide_less(wide_splat(0), fields[2]), distance, wide_splat(RAY_MISS));
}

WIDE_INLINE WideHit front_in_traffic(const CarStep *step, const CarChunk *chunk, uint32_t at,
                                     WideVec2 origin, WideVec2 heading) {
    WideHit best = {wide_splat(RAY_MISS), {0}};
    for (int k = 0; k < FRONT_LISTED; k++) {
        const WideInt ids =
            wide_select_int(wide_first_lanes(chunk->cars.end - chunk->cars.begin - at),
                            wide_load_int(chunk->front[k] + at), (WideInt){0});
        const WideFloat distance = cast_at_waypoints(step, origin, heading, ids);
        const WideMask tie_won =
            wide_and(wide_less_equal(distance, best.distance), wide_int_less(ids, best.id));
        best.id = wide_select_int(tie_won, ids, best.id);
        keep_nearer(&best, distance, ids);
    }
    return best;
}

// Adds the cars on tracks too long for this to `redo`.
WIDE_INLINE WideHit front_on_tracks(const CarStep *step, const CarChunk *chunk, uint32_t at,
                                    WideVec2 origin, WideVec2 heading, ChunkLanes *redo) {
    uint32_t firsts[WIDE_LANES], lasts[WIDE_LANES], longest = 0;
    for (uint32_t lane = 0; lane < WIDE_LANES; lane++) {
        const uint32_t track =
            step->now[CAR_ROUTE][thr_min_u32(chunk->cars.begin + at + lane, chunk->cars.end - 1)];
        firsts[lane] = step->first_of_track[track];
        lasts[lane] = step->first_of_track[track + 1] - 1;
        longest = thr_max_u32(longest, lasts[lane] - firsts[lane] + 1);
    }
    const WideInt first = wide_load_int(firsts), last = wide_load_int(lasts);
    chunk_lanes_add(redo, at,
                    wide_and(wide_first_lanes(chunk->cars.end - chunk->cars.begin - at),
                             wide_int_less(first + (FRONT_MOST_IN_TRACK - 1), last)));
    WideHit best = {wide_splat(RAY_MISS), {0}};
    for (int32_t k = 0; k < (int32_t)thr_min_u32(longest, FRONT_MOST_IN_TRACK); k++) {
        const WideInt ids = wide_select_int(wide_int_less(first + k, last), first + k, last);
        keep_nearer(&best, cast_at_waypoints(step, origin, heading, ids), ids);
    }
    return best;
}

// The reference path's cast of one ray at some of its layers.
static RayHit cast_alone(const CarStep *step, const CarChunk *chunk, uint32_t at,
                         ThrongCarRay which, uint32_t layers) {
    const CarView view = thr_car_view(step, chunk, chunk->cars.begin + at);
    Ray ray = thr_car_ray(&step->shape, &view, which);
    ray.layers &= layers;
    return thr_cast_ray(&step->scene, &WIDE_NAME(thr_ray_kernels), &ray);
}

static void WIDE_NAME(cast_front_rays)(const CarStep *step, CarChunk *chunk) {
    ChunkLanes redo = {0};
    for (uint32_t at = 0; at < chunk->cars.end - chunk->cars.begin; at += WIDE_LANES) {
        const WideBody car = wide_load_body_run(step->bodies + chunk->cars.begin + at);
        const WideVec2 origin =
            wide2_add_scaled(car.position, car.velocity, wide_splat(step->shape.front_ray_start));
        const WideHit hit = step->def.driver == THRONG_DRIVER_TRAFFIC
                                ? front_in_traffic(step, chunk, at, origin, car.velocity)
                                : front_on_tracks(step, chunk, at, origin, car.velocity, &redo);
        store_hit(chunk, THRONG_RAY_FRONT, at, THRONG_LAYER_WAYPOINTS, hit,
                  wide_load(chunk->front_length + at));
    }
    for (uint32_t at = 0; chunk_lanes_take(&redo, &at);) {
        chunk_set_hit(chunk, THRONG_RAY_FRONT, at,
                      cast_alone(step, chunk, at, THRONG_RAY_FRONT, THRONG_ALL_LAYERS));
    }
}

typedef struct WideFeelers {
    WideVec2 left, right; // the nose's
} WideFeelers;

WIDE_INLINE WideFeelers feelers_of(const CarShape *shape, WideVec2 heading) {
    return (WideFeelers){
        wide2_turned(heading, wide2_everywhere(shape->feeler)),
        wide2_turned(heading, wide2_everywhere((Vec2){shape->feeler.x, -shape->feeler.y}))};
}

// Starts every hit but the front ray's.
static void WIDE_NAME(cast_at_walls)(const CarStep *step, CarChunk *chunk) {
    const Walls *walls = step->scene.walls;
    const uint32_t count = chunk->cars.end - chunk->cars.begin;
    // A loop of its own, so that its cache misses overlap.
    Span near[THR_CHUNK_ROW] = {{0}};
    for (uint32_t at = 0; walls->count > 0 && at < count; at++) {
        near[at] = thr_walls_near(walls, step->bodies[chunk->cars.begin + at].position);
        __builtin_prefetch(walls->members + near[at].begin);
    }
    for (uint32_t at = 0; at < count; at += WIDE_LANES) {
        uint32_t longest = 0;
        for (uint32_t lane = 0; walls->count > 0 && lane < WIDE_LANES; lane++) {
            longest = thr_max_u32(longest, near[at + lane].end - near[at + lane].begin);
        }
        const WideBody car = wide_load_body_run(step->bodies + chunk->cars.begin + at);
        const WideFeelers feelers = feelers_of(&step->shape, car.velocity);
        const WideHit none = {wide_splat(RAY_MISS), {0}};
        WideHit best[FEELERS] = {none, none, none, none};
        WideFloat nearest = none.distance;
        for (uint32_t k = 0; k < longest; k++) {
            uint32_t ids[WIDE_LANES];
            WIDE_UNROLL
            for (uint32_t lane = 0; lane < WIDE_LANES; lane++) {
                const Span own = near[at + lane];
                ids[lane] =
                    walls->members[own.begin + k < own.end ? own.begin + k : walls->no_member];
            }
            WideFloat ends[4];
            wide_load_records(walls->segments, ids, ends);
            const WideVec2 from = {ends[0], ends[1]}, to = {ends[2], ends[3]};
            const WideFloat distance = wide_wall_contact(from, to, car.position).distance;
            nearest = wide_min(distance, nearest);
            if (!wide_any(
                    wide_less(distance, wide_splat(step->shape.feeler_length + RAY_MARGIN)))) {
                continue;
            }
            const WideBothWays left = wide_line_wall(feelers.left, wide2_sub(from, car.position),
                                                     wide2_sub(to, car.position));
            const WideBothWays right = wide_line_wall(feelers.right, wide2_sub(from, car.position),
                                                      wide2_sub(to, car.position));
            const WideFloat distances[FEELERS] = {left.ahead, right.ahead, right.behind,
                                                  left.behind};
            WIDE_UNROLL
            for (int i = 0; i < FEELERS; i++) {
                keep_nearer(&best[i], distances[i], wide_load_int(ids));
            }
        }
        WIDE_UNROLL
        for (int i = 0; i < FEELERS; i++) {
            store_hit(chunk, THRONG_RAY_NOSE_LEFT + i, at, THRONG_LAYER_WALLS, best[i],
                      wide_splat(step->shape.feeler_length));
        }
        WideFloat sight[4];
        wide_load_records(chunk->sight + at, WIDE_LANE_NUMBERS, sight);
        store_hit(chunk, THRONG_RAY_SIGHT, at, THRONG_LAYER_WALLS, none, sight[2]);
        wide_store(chunk->wall_distance + at, nearest);
        wide_store_int(chunk->overlaps + at, (WideInt){0});
    }
}

// A car of the chunk, and the row of another that one of its rays may hit.
typedef struct Pairs {
    uint32_t count;
    uint32_t at[MOST_PAIRS + WIDE_LANES], other[MOST_PAIRS + WIDE_LANES];
} Pairs;

WIDE_INLINE bool on_one_level(const Shapes *vehicles, uint32_t car, uint32_t other) {
    return !vehicles->tags || vehicles->tags[car] == vehicles->tags[other];
}

WIDE_INLINE void offer_hits(const CarStep *step, CarChunk *chunk, const uint32_t *ats,
                            const uint32_t *others, int ray, WideFloat distance, WideMask lanes) {
    const Shapes *vehicles = &step->scene.shapes[THRONG_LAYER_VEHICLES];
    for (unsigned bits = wide_bits(lanes); bits;) {
        const uint32_t lane = wide_take_lane(&bits), at = ats[lane], other = others[lane];
        const RayHit hit = {distance[lane], ray_what(THRONG_LAYER_VEHICLES, vehicles->ids[other]),
                            other};
        const bool seen = ray == THRONG_RAY_SIGHT
                              ? shape_is_in(vehicles, other,
                                            (TagRange){chunk->sight[at].lowest_level,
                                                       chunk->sight[at].highest_level})
                              : on_one_level(vehicles, chunk->cars.begin + at, other);
        if (seen && ray_hit_precedes(hit, chunk_hit(chunk, ray, at))) {
            chunk_set_hit(chunk, ray, at, hit);
        }
    }
}

static void WIDE_NAME(cast_at_pairs)(const CarStep *step, CarChunk *chunk, Pairs *pairs) {
    const CarShape shape = step->shape;
    wide_store_int(pairs->at + pairs->count, (WideInt){0});
    wide_store_int(pairs->other + pairs->count, (WideInt){0});
    for (uint32_t first = 0; first < pairs->count; first += WIDE_LANES) {
        const uint32_t *ats = pairs->at + first, *others = pairs->other + first;
        const WideMask live = wide_first_lanes(pairs->count - first);
        const WideBody car = wide_load_bodies(step->bodies + chunk->cars.begin, ats);
        const WideBody other = wide_load_bodies(step->bodies, others);
        const WideVec2 offset = wide2_sub(other.position, car.position);
        WideFloat sight[4];
        wide_load_records(chunk->sight, ats, sight);
        const WideFloat ahead =
            wide_ray_box((WideVec2){sight[0], sight[1]}, offset, other.velocity, shape.size);
        offer_hits(step, chunk, ats, others, THRONG_RAY_SIGHT, ahead,
                   wide_and(live, wide_less_equal(ahead, sight[2])));

        const WideFeelers feelers = feelers_of(&shape, car.velocity);
        const WideVec2 ways[FEELERS] = {feelers.left,
                                        feelers.right,
                                        {-feelers.right.x, -feelers.right.y},
                                        {-feelers.left.x, -feelers.left.y}};
        WIDE_UNROLL
        for (int i = 0; i < FEELERS; i++) {
            const WideFloat distance = wide_ray_box(ways[i], offset, other.velocity, shape.size);
            offer_hits(step, chunk, ats, others, THRONG_RAY_NOSE_LEFT + i, distance,
                       wide_and(live, wide_less_equal(distance, wide_splat(shape.feeler_length))));
        }
        for (unsigned bits = wide_bits(wide_and(
                 live, wide_boxes_overlap(offset, car.velocity, other.velocity, shape.size.half)));
             bits;) {
            const uint32_t lane = wide_take_lane(&bits);
            chunk->overlaps[ats[lane]] |= on_one_level(&step->scene.shapes[THRONG_LAYER_VEHICLES],
                                                       chunk->cars.begin + ats[lane], others[lane]);
        }
    }
    pairs->count = 0;
}

// Cars of one strip. Spare lanes repeat the first, and are masked at the end.
typedef struct CarBlock {
    WideVec2 position, direction;
    WideFloat length;
    uint32_t first, lanes;
    float reach, hub; // how near the sight ray, or the centre, another's centre must be
} CarBlock;

WIDE_INLINE CarBlock open_block(const CarStep *step, const CarChunk *chunk, uint32_t first,
                                uint32_t lanes) {
    uint32_t index[WIDE_LANES];
    wide_store_int(index,
                   wide_select_int(wide_first_lanes(lanes), wide_lane_numbers(), (WideInt){0}));
    WideFloat sight[4];
    wide_load_records(chunk->sight + (first - chunk->cars.begin), index, sight);
    const float reach = step->shape.size.reach + RAY_MARGIN;
    return (CarBlock){wide_load_bodies(step->bodies + first, index).position,
                      {sight[0], sight[1]},
                      sight[2] + reach,
                      first,
                      lanes,
                      reach,
                      thr_max(step->shape.feeler_length, reach) + reach};
}

// Bit i of a lane is set where its rays may hit the segment's i-th car.
WIDE_INLINE WideInt screen_segment(const CarBlock *block, const Body *bodies, Span segment) {
    WideInt bits = {0};
    for (const Body *other = bodies + segment.end; other-- > bodies + segment.begin;) {
        const WideVec2 offset = {other->position.x - block->position.x,
                                 other->position.y - block->position.y};
        const WideVec2 local = wide2_in_frame(offset, block->direction);
        const WideMask sighted = wide_and(
            wide_less(wide_abs(local.y), wide_splat(block->reach)),
            wide_and(wide_less(wide_splat(0), local.x), wide_less(local.x, block->length)));
        const WideMask close =
            wide_less(wide2_dot(offset, offset), wide_splat(block->hub * block->hub));
        bits = (bits + bits) | wide_ones(wide_or(sighted, close));
    }
    // A float's exponent makes 2 to the power of each lane's own place, or a half where it has
    // none.
    const WideInt place = wide_lane_numbers() + (int32_t)(block->first - segment.begin);
    const WideMask within = wide_and(wide_int_less(wide_splat_int(-1), place),
                                     wide_int_less(place, wide_splat_int(SEGMENT)));
    const WideInt own = wide_truncate(
        (WideFloat)((wide_select_int(within, place, wide_splat_int(-1)) + 127) << 23));
    return wide_select_int(wide_first_lanes(block->lanes), bits & ~own, (WideInt){0});
}

WIDE_INLINE void pair_with_run(const CarStep *step, CarChunk *chunk, const CarBlock *block,
                               Span run, Pairs *pairs) {
    const WideInt ats = wide_lane_numbers() + (int32_t)(block->first - chunk->cars.begin);
    for (; run.begin < run.end; run.begin += SEGMENT) {
        WideInt bits = screen_segment(block, step->bodies,
                                      (Span){run.begin, thr_min_u32(run.begin + SEGMENT, run.end)});
        for (unsigned lanes = 0; (lanes = wide_bits(wide_int_less((WideInt){0}, bits)));
             bits &= bits - 1) {
            const WideInt place =
                ((WideInt) __builtin_convertvector(bits & -bits, WideFloat) >> 23) - 127;
            const WidePacking packing = wide_packing(lanes);
            wide_store_int(pairs->at + pairs->count, (WideInt)wide_pack(packing, (WideFloat)ats));
            wide_store_int(pairs->other + pairs->count,
                           (WideInt)wide_pack(packing, (WideFloat)(place + (int32_t)run.begin)));
            pairs->count += packing.count;
            if (pairs->count > MOST_PAIRS - WIDE_LANES) {
                WIDE_NAME(cast_at_pairs)(step, chunk, pairs);
            }
        }
    }
}

WIDE_INLINE void pair_block(const CarStep *step, CarChunk *chunk, const CarBlock *block,
                            Pairs *pairs) {
    const Grid *grid = step->scene.shapes[THRONG_LAYER_VEHICLES].grid;
    const WideVec2 at = block->position,
                   end = wide2_add_scaled(at, block->direction, block->length);
    const Quad edges = wide_least_of_four(wide_min(at.x - block->hub, end.x - block->reach),
                                          wide_min(at.y - block->hub, end.y - block->reach),
                                          wide_min(-at.x - block->hub, -end.x - block->reach),
                                          wide_min(-at.y - block->hub, -end.y - block->reach));
    const uint32_t first_column = grid_column(&grid->shape, edges[0]),
                   last_column = grid_column(&grid->shape, -edges[2]);
    const uint32_t first_row = grid_row(&grid->shape, edges[1]);
    const uint32_t last_row =
        thr_min_u32(grid_row(&grid->shape, -edges[3]), first_row + grid->shape.strip_mask);
    for (uint32_t row = first_row; row <= last_row; row++) {
        Span *run = &chunk->last_runs[row % THR_COUNT(chunk->last_runs)];
        *run = wide_grid_run(grid, *run, row, first_column, last_column);
        pair_with_run(step, chunk, block, *run, pairs);
    }
}

static void WIDE_NAME(cast_at_cars)(const CarStep *step, CarChunk *chunk) {
    const Grid *grid = step->scene.shapes[THRONG_LAYER_VEHICLES].grid;
    Pairs pairs;
    pairs.count = 0;
    for (uint32_t first = chunk->cars.begin; first < chunk->cars.end;) {
        const uint32_t strip_end =
            grid->strip_start[(grid->keys[first] >> grid->shape.column_bits) + 1];
        const CarBlock block =
            open_block(step, chunk, first,
                       thr_min_u32(thr_min_u32(strip_end, chunk->cars.end) - first, WIDE_LANES));
        pair_block(step, chunk, &block, &pairs);
        first += block.lanes;
    }
    WIDE_NAME(cast_at_pairs)(step, chunk, &pairs);
}

void WIDE_NAME(thr_car_rays)(const CarStep *step, CarChunk *chunk) {
    WIDE_NAME(cast_front_rays)(step, chunk);
    WIDE_NAME(cast_at_walls)(step, chunk);
    WIDE_NAME(cast_at_cars)(step, chunk);
    for (uint32_t at = 0;
         step->scene.shapes[THRONG_LAYER_WALKERS].grid && at < chunk->cars.end - chunk->cars.begin;
         at++) {
        const RayHit hit =
            cast_alone(step, chunk, at, THRONG_RAY_SIGHT, THRONG_LAYER_BIT(THRONG_LAYER_WALKERS));
        if (ray_hit_precedes(hit, chunk_hit(chunk, THRONG_RAY_SIGHT, at))) {
            chunk_set_hit(chunk, THRONG_RAY_SIGHT, at, hit);
        }
    }
}
