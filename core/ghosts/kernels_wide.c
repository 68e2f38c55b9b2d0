// The ghosts' phases with a lane for each pack. reference.c has the same rules in plain form.
#include "base/wide.h"
#include "ghosts/step.h"

typedef uint32_t WideBits __attribute__((vector_size(sizeof(WideInt))));

DEFINE_DRAW(draw_for, WideBits)

WIDE_INLINE WideMask is_zero(WideInt value) {
    return wide_int_equal(value, wide_splat_int(0));
}

WIDE_INLINE WideMask is_state(WideInt state, int32_t wanted) {
    return wide_int_equal(state, wide_splat_int(wanted));
}

WIDE_INLINE WideMask is_below(WideInt value, int32_t limit) {
    return wide_int_less(value, wide_splat_int(limit));
}

WIDE_INLINE WideMask is_positive(WideInt value) {
    return wide_int_less(wide_splat_int(0), value);
}

WIDE_INLINE WideInt without_first(WideInt ways) {
    return ways & (ways - 1);
}

// A vector of rows: where they are, and what their lairs hold.
typedef struct Rows {
    const Leg *leg;
    const Haunt *haunt;
    RowBlock *block;
    BlockScratch *scratch;
    uint32_t row, lane;
    bool one_lair;
} Rows;

WIDE_INLINE Rows rows_at(const Leg *leg, uint32_t row) {
    Rows rows = {leg, leg->haunt,      &leg->haunt->blocks[row / BLOCK_ROWS], scratch_at(leg, row),
                 row, row % BLOCK_ROWS};
    const uint32_t *lairs = &rows.block->lair[rows.lane];
    rows.one_lair = !wide_any(is_positive(wide_load_int(lairs) ^ (int32_t)lairs[0]));
    return rows;
}

WIDE_INLINE WideInt load_posts(const Rows *rows, uint32_t post) {
    const uint32_t *lairs = &rows->block->lair[rows->lane];
    WideInt posts = wide_splat_int((int32_t)rows->haunt->mazes.lairs[lairs[0]].posts[post]);
    for (int lane = 1; !rows->one_lair && lane < WIDE_LANES; lane++) {
        posts[lane] = (int32_t)rows->haunt->mazes.lairs[lairs[lane]].posts[post];
    }
    return posts;
}

// Leaves each mover's tile where its turn will go. In a loop of their own, many loads are under way
// at once.
static void fetch_tiles(const Leg *leg) {
    const Mazes *mazes = &leg->haunt->mazes;
    for (uint32_t row = leg->rows.begin; row < leg->rows.end; row += BLOCK_ROWS) {
        const RowBlock *block = &leg->haunt->blocks[row / BLOCK_ROWS];
        BlockScratch *scratch = scratch_at(leg, row);
        for (uint32_t lane = 0; lane < BLOCK_ROWS; lane++) {
            const uint32_t *tiles = mazes->tiles + mazes->lairs[block->lair[lane]].base;
            WIDE_UNROLL
            for (uint32_t role = 0; role < ROLES; role++) {
                scratch->turn[role][lane] = tiles[block->ahead[role][lane]];
            }
        }
    }
}

// While this chunk is worked on, the next is on its way from memory.
WIDE_INLINE void fetch_next_chunk(const Leg *leg, uint32_t row) {
    enum {
        ROW_BYTES = sizeof(RowBlock) / BLOCK_ROWS
    };
    const char *rows = (const char *)leg->haunt->blocks;
    if (row + THR_CHUNK + WIDE_LANES <= leg->haunt->rows) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE_LANES; lane++) {
            __builtin_prefetch(rows + (row + THR_CHUNK + lane) * ROW_BYTES, 1, 2);
        }
    }
}

typedef struct Movers {
    WideInt ahead, motion;
    WideInt gap, turn, state; // above its own bits, the turn has the state's
} Movers;

WIDE_INLINE Movers load_movers(const Rows *rows, uint32_t role) {
    const WideInt motion = wide_load_int(&rows->block->motion[role][rows->lane]);
    return (Movers){wide_load_int(&rows->block->ahead[role][rows->lane]), motion,
                    motion & MOTION_GAP, motion >> MOTION_TURN_SHIFT, motion >> MOTION_STATE_SHIFT};
}

typedef struct Tiles {
    WideInt x, y;
} Tiles;

WIDE_INLINE Tiles tiles_of(const Mazes *mazes, WideInt place) {
    return (Tiles){place & ((1 << mazes->shift) - 1), place >> (int32_t)mazes->shift};
}

WIDE_INLINE Tiles tiles_between(Tiles from, Tiles to) {
    return (Tiles){to.x - from.x, to.y - from.y};
}

WIDE_INLINE Tiles select_tiles(WideMask mask, Tiles yes, Tiles no) {
    return (Tiles){wide_select_int(mask, yes.x, no.x), wide_select_int(mask, yes.y, no.y)};
}

WIDE_INLINE WideInt city_blocks(Tiles apart) {
    return wide_abs_int(apart.x) + wide_abs_int(apart.y);
}

WIDE_INLINE WideMask is_behind(const Haunt *haunt, const Movers *movers) {
    // Half way rounds to the tile ahead for those who go up or right.
    return wide_int_less(wide_lookup(haunt->rules.half_way, movers->turn), movers->gap);
}

WIDE_INLINE WideInt nearest_places(const Haunt *haunt, const Movers *movers) {
    return movers->ahead -
           wide_keep_int(is_behind(haunt, movers), wide_lookup(haunt->mazes.steps, movers->turn));
}

// In fine units.
WIDE_INLINE Tiles spots_of(const Rows *rows, uint32_t role) {
    const Mazes *mazes = &rows->haunt->mazes;
    const Movers movers = load_movers(rows, role);
    const Tiles tile = tiles_of(mazes, wide_load_int(&rows->scratch->was[role][rows->lane]));
    const WideInt past_centre =
        wide_keep_int(is_behind(rows->haunt, &movers), wide_splat_int(FINE_TILE)) - movers.gap;
    return (Tiles){
        (tile.x << FINE_BITS) + wide_times_sign(past_centre, wide_lookup(mazes->dx, movers.turn)),
        (tile.y << FINE_BITS) + wide_times_sign(past_centre, wide_lookup(mazes->dy, movers.turn))};
}

WIDE_INLINE WideInt round_to_tile(WideInt fine, uint32_t side) {
    return wide_clamp_int((fine + FINE_HALF) >> FINE_BITS, 0, (int32_t)side - 1);
}

WIDE_INLINE Tiles chase_targets(const Rows *rows, uint32_t role, Tiles runner) {
    const Haunt *haunt = rows->haunt;
    const Mazes *mazes = &haunt->mazes;
    const Tiles on_runner =
        tiles_of(mazes, wide_load_int(&rows->scratch->was[THRONG_RUNNER][rows->lane]));
    if (role == THRONG_BLINKY) {
        return on_runner;
    }
    if (role == THRONG_CLYDE) {
        const Tiles fine = tiles_between(spots_of(rows, role), runner);
        const WideVec2 apart = {__builtin_convertvector(fine.x, WideFloat),
                                __builtin_convertvector(fine.y, WideFloat)};
        const WideMask bold =
            wide_less_equal(wide_splat(haunt->rules.clyde_squared), wide2_dot(apart, apart));
        return (Tiles){wide_keep_int(bold, on_runner.x), wide_keep_int(bold, on_runner.y)};
    }
    const WideInt turn = load_movers(rows, THRONG_RUNNER).turn;
    const WideInt lead = wide_splat_int(
        FINE_TILE * (role == THRONG_PINKY ? haunt->def.pinky_lead : haunt->def.inky_lead));
    Tiles aim = {runner.x + wide_times_sign(lead, wide_lookup(mazes->dx, turn)),
                 runner.y + wide_times_sign(lead, wide_lookup(mazes->dy, turn))};
    if (role == THRONG_INKY) {
        aim = tiles_between(spots_of(rows, THRONG_BLINKY), (Tiles){aim.x + aim.x, aim.y + aim.y});
    }
    return (Tiles){round_to_tile(aim.x, mazes->width), round_to_tile(aim.y, mazes->height)};
}

// What movers find on the centre ahead.
typedef struct Junctions {
    WideInt tile, back;
    WideInt ways; // to choose among; off an intersection, just the one
    WideMask turning, deciding;
} Junctions;

WIDE_INLINE Junctions meet_centres(const Rows *rows, uint32_t role, const Movers *movers,
                                   WideMask meeting) {
    static const uint32_t ahead_bits[TURNS] = {1, 2, 4, 8, 1, 2, 4, 8};
    static const uint32_t back_bits[TURNS] = {4, 8, 1, 2, 4, 8, 1, 2};
    Junctions at = {wide_load_int(&rows->scratch->turn[role][rows->lane]),
                    (movers->turn & WAY_MASK) ^ WAY_BACK};
    const WideInt links = at.tile & TILE_LINKS;
    const WideInt onward = links & ~wide_lookup(back_bits, movers->turn);
    const WideInt straight = links & wide_lookup(ahead_bits, movers->turn);
    const WideMask crossing = is_positive(without_first(without_first(links)));
    const WideInt forced = straight | wide_keep_int(is_zero(straight), onward & -onward) |
                           wide_keep_int(is_zero(onward), links);
    at.ways = wide_select_int(crossing, onward, forced);
    at.turning = wide_and(meeting, is_positive(links));
    at.deciding = wide_and(meeting, crossing);
    return at;
}

// One step changes the squared distance by twice the offset along it, so no square is needed.
// Keys stay positive and finite as floats, as wide_key_min asks.
WIDE_INLINE WideInt straight_line_ways(const Mazes *mazes, WideInt ways, Tiles offset) {
    enum {
        OPEN = 1 << 24,
        CLOSED_BIT = 28,
        CLOSED = 1 << CLOSED_BIT
    };
    const WideInt up = offset.y * WAYS;
    const WideInt across = wide_times_sign(offset.x * WAYS, wide_splat_int((int32_t)mazes->dx[1]));
    const WideBits closed = (WideBits)~ways;
    const WideInt first = (WideInt)(closed << CLOSED_BIT & CLOSED) + (OPEN - up);
    const WideInt second = (WideInt)(closed << (CLOSED_BIT - 1) & CLOSED) + (OPEN + 1 - across);
    const WideInt third = (WideInt)(closed << (CLOSED_BIT - 2) & CLOSED) + (OPEN + 2 + up);
    const WideInt fourth = (WideInt)(closed << (CLOSED_BIT - 3) & CLOSED) + (OPEN + 3 + across);
    return wide_key_min(wide_key_min(first, second), wide_key_min(third, fourth)) & WAY_MASK;
}

WIDE_INLINE WideInt signs_of(const Junctions *at, uint32_t number) {
    return at->tile >> (int32_t)(TILE_SIGN_SHIFT + SIGN_BITS * number) & SIGN_MASK;
}

WIDE_INLINE WideInt ways_by_sign(const Junctions *at, uint32_t number) {
    const WideInt sign = signs_of(at, number), best = sign & WAY_MASK;
    return wide_select_int(wide_int_equal(best, at->back), sign >> 2, best);
}

// One of two or three ways, as its bit.
WIDE_INLINE WideInt draw_ways(const Rows *rows, uint32_t role, WideInt ways) {
    const WideBits seats = (WideBits)wide_lane_numbers() * ROLES + (rows->row * ROLES + role);
    const WideInt draw = (WideInt)draw_for(rows->leg, seats);
    const WideInt from_second = without_first(ways), third = without_first(from_second);
    const WideInt scaled = draw + draw + wide_keep_int(is_positive(third), draw);
    const WideInt rest =
        wide_select_int(is_below(scaled, DRAW_RANGE), ways,
                        wide_select_int(is_below(scaled, 2 * DRAW_RANGE), from_second, third));
    return rest & -rest;
}

WIDE_INLINE WideInt turns_of(const Junctions *at, WideInt way) {
    static const uint32_t warp_bits[TURNS] = {1 << TILE_WARP_SHIFT, 2 << TILE_WARP_SHIFT,
                                              4 << TILE_WARP_SHIFT, 8 << TILE_WARP_SHIFT};
    const WideMask warps = is_positive(at->tile & wide_lookup(warp_bits, way));
    return wide_select_int(at->turning, way | wide_keep_int(warps, wide_splat_int(WAY_WARPS)),
                           wide_splat_int(TURN_NONE));
}

WIDE_INLINE WideMask at_warp(const Junctions *at) {
    return is_positive(at->tile & TILE_LINKS << TILE_WARP_SHIFT);
}

// Choices left to scalar code: by true distance, or in a straight line at a warp.
typedef struct Referrals {
    uint32_t count;
    // The row within the chunk, above its role and steering.
    uint32_t who[ROLES * THR_CHUNK + WIDE_LANES], targets[ROLES * THR_CHUNK + WIDE_LANES];
} Referrals;

enum {
    WHO_ROLE_SHIFT = 3,
    WHO_ROW_SHIFT = 6,
    WHO_MASK = 7,
};

WIDE_INLINE void refer(Referrals *referrals, const Rows *rows, uint32_t role, WideMask lanes,
                       WideInt steering, Tiles target) {
    const WidePacking packing = wide_packing(wide_bits(lanes));
    const WideInt row = wide_lane_numbers() + (int32_t)(rows->row - rows->leg->rows.begin);
    const WideInt who = row << WHO_ROW_SHIFT | (int32_t)(role << WHO_ROLE_SHIFT) | steering;
    const WideInt place = target.y << (int32_t)rows->haunt->mazes.shift | target.x;
    wide_store_int(&referrals->who[referrals->count], (WideInt)wide_pack(packing, (WideFloat)who));
    wide_store_int(&referrals->targets[referrals->count],
                   (WideInt)wide_pack(packing, (WideFloat)place));
    referrals->count += packing.count;
}

WIDE_INLINE WideMask path_runners(const Rows *rows, Referrals *referrals) {
    const Mazes *mazes = &rows->haunt->mazes;
    const Movers runners = load_movers(rows, THRONG_RUNNER);
    const WideInt travel = wide_lookup(rows->leg->travel, runners.state);
    const Junctions at =
        meet_centres(rows, THRONG_RUNNER, &runners, wide_int_less(runners.gap, travel));
    const Tiles own =
        tiles_of(mazes, wide_load_int(&rows->scratch->was[THRONG_RUNNER][rows->lane]));

    WideInt nearest = wide_splat_int(INT32_MAX), minded = runners.ahead, state = runners.state;
    WIDE_UNROLL
    for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
        const WideInt place = wide_load_int(&rows->scratch->was[role][rows->lane]);
        const WideInt apart = city_blocks(tiles_between(own, tiles_of(mazes, place)));
        const WideInt its_state = load_movers(rows, role).state;
        const WideMask nearer =
            wide_and(is_below(its_state, THRONG_GHOST_DEAD), wide_int_less(apart, nearest));
        nearest = wide_select_int(nearer, apart, nearest);
        minded = wide_select_int(nearer, place, minded);
        state = wide_select_int(nearer, its_state, state);
    }
    const WideMask hunting = is_state(state, THRONG_GHOST_FRIGHTENED);
    const WideMask powered = is_zero(signs_of(&at, SIGN_POWER));
    const WideMask hungry = wide_and_not(
        is_zero(wide_load_int(&rows->block->timer[THRONG_RUNNER][rows->lane])), powered);
    const WideMask safe = wide_int_less(wide_splat_int(rows->haunt->def.flee_distance), nearest);
    const WideMask seeking = wide_and(wide_and_not(hungry, hunting), wide_and(safe, at.deciding));

    const Tiles ghost = tiles_of(mazes, minded), centre = tiles_of(mazes, runners.ahead);
    const Tiles offset =
        select_tiles(hunting, tiles_between(centre, ghost), tiles_between(ghost, centre));
    const WideInt way = wide_select_int(seeking, ways_by_sign(&at, SIGN_POWER),
                                        straight_line_ways(mazes, at.ways, offset));
    wide_store_int(&rows->scratch->turn[THRONG_RUNNER][rows->lane],
                   turns_of(&at, way) |
                       wide_keep_int(wide_and(powered, at.turning), wide_splat_int(TURN_POWERED)));
    const WideMask referred = wide_and_not(wide_and(at.deciding, at_warp(&at)), seeking);
    if (wide_any(referred)) {
        refer(referrals, rows, THRONG_RUNNER, referred,
              wide_select_int(hunting, wide_splat_int(STEER_TOWARD), wide_splat_int(STEER_AWAY)),
              ghost);
    }
    return at.deciding;
}

// Returns those whose patience is gone.
WIDE_INLINE WideMask note_headway(const Rows *rows, uint32_t role, WideMask homing, Tiles to_home) {
    uint32_t *timers = &rows->block->timer[role][rows->lane];
    const WideInt before = wide_load_int(timers), away = city_blocks(to_home);
    const WideInt noted =
        wide_select_int(wide_int_less(away, before >> HEADWAY_SHIFT),
                        away << HEADWAY_SHIFT | rows->haunt->def.patience, before - 1);
    const WideInt after =
        wide_select_int(wide_and(homing, is_positive(before & HEADWAY_PATIENCE)), noted, before);
    wide_store_int(timers, after);
    return wide_and(homing, is_zero(after & HEADWAY_PATIENCE));
}

WIDE_INLINE WideMask path_ghosts(const Rows *rows, uint32_t role, Tiles runner, bool shortest,
                                 Referrals *referrals) {
    const Mazes *mazes = &rows->haunt->mazes;
    const Movers ghosts = load_movers(rows, role);
    const WideMask meeting =
        wide_and(wide_int_less(ghosts.gap, wide_lookup(rows->leg->travel, ghosts.state)),
                 is_below(ghosts.state, THRONG_GHOST_DEAD));
    const Junctions at = meet_centres(rows, role, &ghosts, meeting);
    const WideMask chasing = is_state(ghosts.state, THRONG_GHOST_CHASE);
    const WideMask drawing = wide_and(is_state(ghosts.state, THRONG_GHOST_FRIGHTENED), at.deciding);
    const WideMask aiming = wide_and_not(at.deciding, drawing);
    const Tiles centre = tiles_of(mazes, ghosts.ahead);
    const Tiles post = tiles_of(mazes, load_posts(rows, role));
    const WideMask lost =
        note_headway(rows, role, wide_and(meeting, is_state(ghosts.state, THRONG_GHOST_RETURN)),
                     tiles_between(centre, post));
    const WideInt ways = wide_select_int(drawing, draw_ways(rows, role, at.ways), at.ways);
    const Tiles quarry = chase_targets(rows, role, runner);

    WideInt way;
    if (shortest) {
        static const uint32_t way_of_bit[8] = {[0] = 3, [1] = 0, [2] = 1, [4] = 2};
        way = wide_select_int(aiming, ways_by_sign(&at, role), wide_lookup(way_of_bit, ways));
        refer(referrals, rows, role, wide_and(aiming, chasing), wide_splat_int(STEER_SHORTEST),
              quarry);
    } else {
        const Tiles target = select_tiles(chasing, quarry, post);
        way = wide_select_int(wide_and(aiming, lost), ways_by_sign(&at, role),
                              straight_line_ways(mazes, ways, tiles_between(centre, target)));
        const WideMask referred = wide_and(wide_and_not(aiming, lost), at_warp(&at));
        if (wide_any(referred)) {
            refer(referrals, rows, role, referred, wide_splat_int(STEER_TOWARD), target);
        }
    }
    wide_store_int(&rows->scratch->turn[role][rows->lane], turns_of(&at, way));
    return at.deciding;
}

// Tables are far larger than the caches, so all of a chunk's entries are fetched before any is
// read.
static void settle_referrals(const Leg *leg, Referrals *referrals) {
    const Haunt *haunt = leg->haunt;
    for (int pass = haunt->mazes.table_keys ? 0 : 1; pass < 2; pass++) {
        for (uint32_t i = 0; i < referrals->count; i++) {
            const uint32_t who = referrals->who[i], role = who >> WHO_ROLE_SHIFT & WHO_MASK;
            const uint32_t row = leg->rows.begin + (who >> WHO_ROW_SHIFT);
            const Lair *lair = lair_at(haunt, row);
            const Mover mover = mover_at(haunt, row, role);
            const Aim aim = {(Steering)(who & WHO_MASK), referrals->targets[i]};
            uint32_t *turn = &scratch_at(leg, row)->turn[role][row % BLOCK_ROWS];
            const bool tabled = aim.steering == STEER_SHORTEST && lair->table;
            if (pass == 0 && tabled) {
                referrals->targets[i] = table_entry(&haunt->mazes, lair, mover.ahead, aim.target);
                __builtin_prefetch(lair->table + referrals->targets[i] / 2);
            } else if (tabled) {
                *turn = turn_of(haunt->mazes.tiles[lair->base + mover.ahead],
                                way_by_sign(table_sign(lair, referrals->targets[i]),
                                            mover_turn(mover) & WAY_MASK));
            } else if (pass == 1) {
                *turn = (*turn & TURN_POWERED) | thr_decide(leg, lair, mover, aim);
            }
        }
    }
}

WIDE_INLINE void path_rows(const Leg *leg, bool shortest, Referrals *referrals) {
    uint32_t decisions = 0;
    for (uint32_t row = leg->rows.begin; row < leg->rows.end; row += WIDE_LANES) {
        const Rows rows = rows_at(leg, row);
        WIDE_UNROLL
        for (uint32_t role = 0; role < ROLES; role++) {
            const Movers movers = load_movers(&rows, role);
            wide_store_int(&rows.scratch->was[role][rows.lane],
                           nearest_places(rows.haunt, &movers));
        }
        fetch_next_chunk(leg, row);
        decisions += wide_count(path_runners(&rows, referrals));
        const Tiles runner = spots_of(&rows, THRONG_RUNNER);
        WIDE_UNROLL
        for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
            decisions += wide_count(path_ghosts(&rows, role, runner, shortest, referrals));
        }
    }
    leg->worker->tally.decisions += decisions;
}

static void WIDE_NAME(ghosts_path)(const Leg *leg) {
    Referrals referrals;
    referrals.count = 0;
    fetch_tiles(leg);
    if (leg->haunt->def.pathing == THRONG_PATHING_SHORTEST) {
        path_rows(leg, true, &referrals);
    } else {
        path_rows(leg, false, &referrals);
    }
    settle_referrals(leg, &referrals);
}

static void WIDE_NAME(ghosts_move)(const Leg *leg) {
    ChunkLanes dead[ROLES] = {0};
    for (uint32_t row = leg->rows.begin; row < leg->rows.end; row += WIDE_LANES) {
        const Rows rows = rows_at(leg, row);
        WIDE_UNROLL
        for (uint32_t role = 0; role < ROLES; role++) {
            const Movers movers = load_movers(&rows, role);
            const WideMask flying = is_state(movers.state, THRONG_GHOST_DEAD);
            const WideInt turn =
                wide_load_int(&rows.scratch->turn[role][rows.lane]) & (TURN_POWERED - 1);
            const WideMask turning = is_below(turn, TURN_NONE);
            const WideInt left = movers.gap - wide_lookup(leg->travel, movers.state);
            const WideInt glided =
                movers.motion - movers.gap + wide_keep_int(is_positive(left), left);
            const WideInt turned =
                (movers.motion & ~MOTION_COURSE) + (turn << MOTION_TURN_SHIFT) + left + FINE_TILE;
            wide_store_int(
                &rows.block->motion[role][rows.lane],
                wide_select_int(turning, turned, wide_select_int(flying, movers.motion, glided)));
            wide_store_int(&rows.block->ahead[role][rows.lane],
                           movers.ahead +
                               wide_keep_int(turning, wide_lookup(rows.haunt->mazes.steps, turn)));
            chunk_lanes_add(&dead[role], row - leg->rows.begin, flying);
        }
    }
    for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
        for (uint32_t at = 0; chunk_lanes_take(&dead[role], &at);) {
            thr_fly_home(leg, leg->rows.begin + at, role);
        }
    }
}

WIDE_INLINE void pass_time(const Rows *rows, uint32_t role, const Movers *movers, WideInt place) {
    const HauntRules *rules = &rows->haunt->rules;
    uint32_t *timers = &rows->block->timer[role][rows->lane];
    const WideInt ticks = wide_lookup(rows->leg->ticks, movers->state);
    const WideInt left = wide_load_int(timers) - ticks;
    if (role == THRONG_RUNNER) {
        wide_store_int(timers, wide_keep_int(is_positive(left), left));
        return;
    }
    const WideMask home = wide_and(is_state(movers->state, THRONG_GHOST_RETURN),
                                   wide_int_equal(place, load_posts(rows, role)));
    const WideMask over = wide_or(home, wide_and_not(is_positive(ticks), is_positive(left)));
    const WideInt next = wide_lookup(rules->next_state, movers->state);
    wide_store_int(timers,
                   wide_select_int(over, wide_lookup(rules->first_timer[role], next), left));
    wide_store_int(&rows->block->motion[role][rows->lane],
                   movers->motion ^ wide_keep_int(over, next ^ movers->state)
                                        << MOTION_STATE_SHIFT);
}

// Few packs have a touch or a power tile in any one leg, and those go to the reference code.
static void WIDE_NAME(ghosts_touch)(const Leg *leg) {
    ChunkLanes meetings = {0};
    for (uint32_t row = leg->rows.begin; row < leg->rows.end; row += WIDE_LANES) {
        const Rows rows = rows_at(leg, row);
        const Movers runners = load_movers(&rows, THRONG_RUNNER);
        const WideInt from = wide_load_int(&rows.scratch->was[THRONG_RUNNER][rows.lane]);
        const WideInt to = nearest_places(rows.haunt, &runners);
        pass_time(&rows, THRONG_RUNNER, &runners, to);
        WideMask meets = is_positive(wide_load_int(&rows.scratch->turn[THRONG_RUNNER][rows.lane]) &
                                     TURN_POWERED);
        WIDE_UNROLL
        for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
            const Movers ghosts = load_movers(&rows, role);
            const WideInt place = nearest_places(rows.haunt, &ghosts);
            const WideInt was = wide_load_int(&rows.scratch->was[role][rows.lane]);
            const WideMask swapped = is_zero((place ^ from) | (was ^ to));
            meets = wide_or(meets, wide_and(wide_or(wide_int_equal(place, to), swapped),
                                            is_below(ghosts.state, THRONG_GHOST_DEAD)));
            pass_time(&rows, role, &ghosts, place);
        }
        chunk_lanes_add(&meetings, row - leg->rows.begin, meets);
    }
    for (uint32_t at = 0; chunk_lanes_take(&meetings, &at);) {
        thr_meet(leg, (Span){leg->rows.begin + at, leg->rows.begin + at + 1});
    }
}

const HauntKernels WIDE_NAME(thr_haunt_kernels) = {WIDE_NAME(ghosts_path), WIDE_NAME(ghosts_move),
                                                   WIDE_NAME(ghosts_touch)};
