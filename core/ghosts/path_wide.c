// The tuned phase `path`: the turn that each mover takes on the centre that it is about to pass.
// The rules are those of Pittman's "The Pac-Man Dossier", which reference.c has in plain form.
//
// Most movers are in a corridor, whose tile tells them the turn. Working out a target in every
// element would waste most of each vector, so those at an intersection, the deciders, are first
// packed together, role by role. Choices that need a table, a search or a warp's far end are
// deferred once more, to scalar code at the chunk's end.
#include "ghosts/kernels_wide.h"

typedef uint32_t WideBits __attribute__((vector_size(sizeof(WideInt))));

DEFINE_DRAW(draw_for, WideBits)

// Leaves each mover's tile where its turn will go. In a loop of their own, many loads are under way
// at once. In a short substep most movers meet no centre, and these fetch one tile that is cached.
WIDE_INLINE void fetch_tiles(const Substep *substep, bool is_short) {
    const Mazes *mazes = &substep->ghosts->mazes;
    for (uint32_t row = substep->rows.begin; row < substep->rows.end; row += BLOCK_ROWS) {
        const RowBlock *block = &substep->ghosts->blocks[row / BLOCK_ROWS];
        BlockScratch *scratch = scratch_at(substep, row);
        for (uint32_t element = 0; element < BLOCK_ROWS; element++) {
            const uint32_t *tiles =
                mazes->tiles + mazes->components[block->component[element]].base;
            ROLE_UNROLL
            for (uint32_t role = 0; role < ROLES; role++) {
                const Mover mover = {.motion = block->motion[role][element]};
                const uint32_t meets =
                    !is_short || mover_gap(mover) < substep->travel[mover_state(mover)];
                scratch->turn[role][element] = tiles[block->ahead[role][element] & -meets];
            }
        }
    }
}

// Hunted walkers stand on a centre and take no turn.
static void hold_runners(const Substep *substep) {
    for (uint32_t row = substep->rows.begin; row < substep->rows.end; row += WIDE_WIDTH) {
        const Rows rows = rows_at(substep, row);
        wide_store_int(&rows.scratch->was[THRONG_RUNNER][rows.element],
                       wide_load_int(&rows.block->ahead[THRONG_RUNNER][rows.element]));
        wide_store_int(&rows.scratch->turn[THRONG_RUNNER][rows.element], wide_splat_int(TURN_NONE));
    }
}

// The next maze's tiles will be read in no order that hardware would follow. Each ghost of this one
// asks for one of them.
WIDE_INLINE void fetch_next_maze(const Mazes *mazes, uint32_t base, uint32_t row, uint32_t role) {
    const uint32_t ghost = row * (ROLES - 1) + (role - THRONG_BLINKY) * WIDE_WIDTH;
    const uint32_t tile =
        base + mazes->area + (ghost & ((1U << thr_bit_width(mazes->area - 1)) - 1));
    if (ghost % WIDE_LINE_ROWS == 0 && tile < mazes->count * mazes->area) {
        wide_prefetch(mazes->tiles + tile);
        if (mazes->table_keys) {
            wide_prefetch(mazes->table_keys + tile);
        }
    }
}

// What a choice needs to know of a mover at an intersection.
enum {
    DECIDER_ROW, // within the chunk, with ROW_FLAG where a ghost has lost patience or a runner
                 // rests
    DECIDER_AHEAD,
    DECIDER_MOTION,
    DECIDER_TILE,
    DECIDER_OWN_INPUTS,
    // A runner's are the place of each ghost under its state.
    DECIDER_GHOSTS = DECIDER_OWN_INPUTS,
    DECIDER_RUNNER = DECIDER_OWN_INPUTS, // ahead, then motion
    DECIDER_HOME = DECIDER_RUNNER + 2,
    DECIDER_BLINKY, // the same, for inky
    DECIDER_INPUTS = DECIDER_BLINKY + 2,
    ROW_FLAG = THR_CHUNK,
    GHOST_STATE_SHIFT = 28,
};

typedef struct Deciders {
    THR_VECTOR_ALIGNED uint32_t inputs[DECIDER_INPUTS][THR_CHUNK_ROW];
} Deciders;

WIDE_INLINE int input_count(uint32_t role) {
    if (role == THRONG_RUNNER) {
        return DECIDER_GHOSTS + ROLES - 1;
    }
    return role == THRONG_INKY ? DECIDER_INPUTS : DECIDER_BLINKY;
}

WIDE_INLINE WideInt flows_of(WideInt tile, uint32_t number) {
    return tile >> (int32_t)(TILE_FLOW_SHIFT + FLOW_BITS * number) & FLOW_MASK;
}

// Returns those whose patience is gone.
WIDE_INLINE WideMask track_progress(const Rows *rows, uint32_t role, WideMask homing,
                                    Tiles to_home) {
    uint32_t *timers = &rows->block->timer[role][rows->element];
    const WideInt before = wide_load_int(timers), away = manhattan(to_home);
    const WideInt noted =
        wide_select_int(wide_int_less(away, before >> PROGRESS_SHIFT),
                        away << PROGRESS_SHIFT | rows->ghosts->def.patience, before - 1);
    const WideInt after =
        wide_select_int(wide_and(homing, is_positive(before & PROGRESS_PATIENCE)), noted, before);
    wide_store_int(timers, after);
    return wide_and(homing, is_zero(after & PROGRESS_PATIENCE));
}

WIDE_INLINE WideMask gather_runner_inputs(const Rows *rows, WideInt *inputs) {
    ROLE_UNROLL
    for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
        inputs[DECIDER_GHOSTS + role - 1] =
            wide_load_int(&rows->scratch->was[role][rows->element]) | load_movers(rows, role).state
                                                                          << GHOST_STATE_SHIFT;
    }
    return is_positive(wide_load_int(&rows->block->timer[THRONG_RUNNER][rows->element]));
}

WIDE_INLINE WideMask gather_ghost_inputs(const Rows *rows, uint32_t role, WideMask returning,
                                         WideInt *inputs) {
    const Mazes *mazes = &rows->ghosts->mazes;
    const Movers runners = load_movers(rows, THRONG_RUNNER),
                 blinkys = load_movers(rows, THRONG_BLINKY);
    inputs[DECIDER_RUNNER] = runners.ahead;
    inputs[DECIDER_RUNNER + 1] = runners.motion;
    inputs[DECIDER_HOME] = load_homes(rows, role);
    inputs[DECIDER_BLINKY] = blinkys.ahead;
    inputs[DECIDER_BLINKY + 1] = blinkys.motion;
    return track_progress(rows, role, returning,
                          tiles_between(tiles_of(mazes, inputs[DECIDER_AHEAD]),
                                        tiles_of(mazes, inputs[DECIDER_HOME])));
}

// Turns those of a role who have no choice, and returns how many have one.
WIDE_INLINE uint32_t find_deciders(const Substep *substep, uint32_t role, Deciders *deciders) {
    const uint32_t base = component_at(substep->ghosts, substep->rows.begin)->base;
    uint32_t count = 0;
    for (uint32_t row = substep->rows.begin; row < substep->rows.end; row += WIDE_WIDTH) {
        const Rows rows = rows_at(substep, row);
        uint32_t *turns = &rows.scratch->turn[role][rows.element];
        const Movers movers = load_movers(&rows, role);
        const WideInt tile = wide_load_int(turns);
        wide_store_int(&rows.scratch->was[role][rows.element],
                       nearest_places(rows.ghosts, &movers));
        const WideMask meeting =
            wide_and_not(wide_int_less(movers.gap, wide_lookup(substep->travel, movers.state)),
                         is_state(movers.state, THRONG_GHOST_DEAD));
        const WideInt forced =
            tile >> (TILE_FLOW_SHIFT + FLOW_BITS * (movers.turn & WAY_MASK)) & FLOW_MASK;
        WideInt turn = wide_select_int(meeting, forced, wide_splat_int(TURN_NONE));
        WideInt inputs[DECIDER_INPUTS] = {wide_element_numbers() +
                                              (int32_t)(row - substep->rows.begin),
                                          movers.ahead, movers.motion, tile};
        WideMask flagged;
        if (role == THRONG_RUNNER) {
            const WideMask powered =
                wide_and(is_zero(flows_of(tile, FLOW_POWER)), is_positive(tile & TILE_LINKS));
            turn |= wide_keep_int(wide_and(meeting, powered), wide_splat_int(TURN_POWERED));
            flagged = gather_runner_inputs(&rows, inputs);
        } else {
            flagged = gather_ghost_inputs(
                &rows, role, wide_and(meeting, is_state(movers.state, THRONG_GHOST_RETURN)),
                inputs);
        }
        wide_store_int(turns, turn);
        inputs[DECIDER_ROW] |= wide_keep_int(flagged, wide_splat_int(ROW_FLAG));
        const WidePacking packing =
            wide_packing(wide_bits(wide_and_not(meeting, is_zero(flows_of(tile, FLOW_NO_CHOICE)))));
        ROLE_UNROLL
        for (int input = 0; input < DECIDER_INPUTS; input++) {
            if (input < input_count(role)) {
                wide_store_packed(&deciders->inputs[input][count], packing, inputs[input]);
            }
        }
        count += packing.count;
        THR_ASSERT(count <= THR_CHUNK);
        if (role != THRONG_RUNNER) {
            fetch_next_chunk(substep, row, FETCH_IN_PATH + role - THRONG_BLINKY);
            fetch_next_maze(&substep->ghosts->mazes, base, row, role);
        }
    }
    for (int input = 0; input < input_count(role); input++) {
        wide_store_int(&deciders->inputs[input][count], wide_splat_int(0));
    }
    return count;
}

// A vector of deciders.
typedef struct Choices {
    Movers movers;
    WideInt row, tile, ways;
    WideMask flagged;
    uint32_t at;
    const Substep *substep;
    const Deciders *deciders;
} Choices;

WIDE_INLINE WideInt input_of(const Choices *choices, uint32_t input) {
    return wide_load_int(&choices->deciders->inputs[input][choices->at]);
}

WIDE_INLINE Movers movers_in_inputs(const Choices *choices, uint32_t first) {
    return movers_of(input_of(choices, first), input_of(choices, first + 1));
}

WIDE_INLINE Choices choices_at(const Substep *substep, const Deciders *deciders, uint32_t at) {
    static const uint32_t not_back[TURNS] = {11, 7, 14, 13, 11, 7, 14, 13};
    Choices choices = {.at = at, .substep = substep, .deciders = deciders};
    choices.movers = movers_in_inputs(&choices, DECIDER_AHEAD);
    choices.row = input_of(&choices, DECIDER_ROW) & (ROW_FLAG - 1);
    choices.tile = input_of(&choices, DECIDER_TILE);
    choices.ways = choices.tile & wide_lookup(not_back, choices.movers.turn);
    choices.flagged = is_positive(input_of(&choices, DECIDER_ROW) & ROW_FLAG);
    return choices;
}

// In fine units.
WIDE_INLINE Tiles positions_of(const Ghosts *ghosts, Movers movers) {
    const Mazes *mazes = &ghosts->mazes;
    const Tiles tile = tiles_of(mazes, nearest_places(ghosts, &movers));
    const WideInt past_centre =
        wide_keep_int(is_behind(ghosts, &movers), wide_splat_int(FINE_TILE)) - movers.gap;
    return (Tiles){
        (tile.x << FINE_BITS) + wide_times_sign(past_centre, wide_lookup(mazes->dx, movers.turn)),
        (tile.y << FINE_BITS) + wide_times_sign(past_centre, wide_lookup(mazes->dy, movers.turn))};
}

WIDE_INLINE WideInt round_to_tile(WideInt fine, uint32_t side) {
    return wide_clamp_int((fine + FINE_HALF) >> FINE_BITS, 0, (int32_t)side - 1);
}

WIDE_INLINE WideInt chase_targets(const Choices *choices, uint32_t role) {
    const Ghosts *ghosts = choices->substep->ghosts;
    const Mazes *mazes = &ghosts->mazes;
    const Movers runners = movers_in_inputs(choices, DECIDER_RUNNER);
    if (role == THRONG_BLINKY) {
        return nearest_places(ghosts, &runners);
    }
    const Tiles runner = positions_of(ghosts, runners);
    if (role == THRONG_CLYDE) {
        const Tiles fine = tiles_between(positions_of(ghosts, choices->movers), runner);
        const WideVec2 apart = {__builtin_convertvector(fine.x, WideFloat),
                                __builtin_convertvector(fine.y, WideFloat)};
        const WideMask far =
            wide_less_equal(wide_splat(ghosts->rules.clyde_squared), wide2_dot(apart, apart));
        return wide_keep_int(far, nearest_places(ghosts, &runners));
    }
    const WideInt lead = wide_splat_int(
        FINE_TILE * (role == THRONG_PINKY ? ghosts->def.pinky_lead : ghosts->def.inky_lead));
    Tiles aim = {runner.x + wide_times_sign(lead, wide_lookup(mazes->dx, runners.turn)),
                 runner.y + wide_times_sign(lead, wide_lookup(mazes->dy, runners.turn))};
    if (role == THRONG_INKY) {
        aim = tiles_between(positions_of(ghosts, movers_in_inputs(choices, DECIDER_BLINKY)),
                            (Tiles){aim.x + aim.x, aim.y + aim.y});
    }
    return round_to_tile(aim.y, mazes->height) << (int32_t)mazes->shift |
           round_to_tile(aim.x, mazes->width);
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

WIDE_INLINE WideInt ways_by_flow(const Choices *choices, uint32_t number) {
    const WideInt flow = flows_of(choices->tile, number), best = flow & WAY_MASK;
    const WideInt back = (choices->movers.turn & WAY_MASK) ^ WAY_BACK;
    return wide_select_int(wide_int_equal(best, back), flow >> 2, best);
}

// Among two or three.
WIDE_INLINE WideInt random_ways(const Choices *choices, uint32_t role) {
    static const uint32_t way_of_bit[8] = {[1] = 0, [2] = 1, [4] = 2, [8 % 8] = 3};
    const WideBits slots = ((WideBits)choices->row + choices->substep->rows.begin) * ROLES + role;
    const WideInt draw = (WideInt)draw_for(choices->substep, slots);
    const WideInt from_second = without_first(choices->ways), third = without_first(from_second);
    const WideInt scaled = draw + draw + wide_keep_int(is_positive(third), draw);
    const WideInt rest =
        wide_select_int(is_below(scaled, DRAW_RANGE), choices->ways,
                        wide_select_int(is_below(scaled, 2 * DRAW_RANGE), from_second, third));
    return wide_lookup(way_of_bit, rest & -rest);
}

WIDE_INLINE WideMask at_warp(const Choices *choices) {
    return is_positive(choices->tile & TILE_LINKS << TILE_WARP_SHIFT);
}

// Choices by true distance, or in a straight line at a warp, are deferred to scalar code.
typedef struct Decisions {
    WideInt way;
    WideMask deferred;
    WideInt kind, target; // the Aim of those deferred
} Decisions;

WIDE_INLINE Decisions runner_decisions(const Choices *choices) {
    const Ghosts *ghosts = choices->substep->ghosts;
    const Mazes *mazes = &ghosts->mazes;
    const Tiles own = tiles_of(mazes, nearest_places(ghosts, &choices->movers));
    const int32_t place_bits = (1 << GHOST_STATE_SHIFT) - 1;
    WideInt nearest = wide_splat_int(INT32_MAX), threat = choices->movers.ahead;
    ROLE_UNROLL
    for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
        const WideInt ghost = input_of(choices, DECIDER_GHOSTS + role - 1);
        const WideInt apart = manhattan(tiles_between(own, tiles_of(mazes, ghost & place_bits)));
        const WideMask nearer = wide_and(is_below(ghost, THRONG_GHOST_DEAD << GHOST_STATE_SHIFT),
                                         wide_int_less(apart, nearest));
        nearest = wide_select_int(nearer, apart, nearest);
        threat = wide_select_int(nearer, ghost, threat);
    }
    const WideMask hunting = is_state(threat >> GHOST_STATE_SHIFT, THRONG_GHOST_FRIGHTENED);
    const WideInt to_power = flows_of(choices->tile, FLOW_POWER);
    const WideMask hungry = wide_and_not(
        wide_and(is_positive(to_power), is_below(to_power, FLOW_NOWHERE)), choices->flagged);
    const WideMask safe = wide_int_less(wide_splat_int(ghosts->def.flee_distance), nearest);
    const WideMask seeking = wide_and(wide_and_not(hungry, hunting), safe);
    const Tiles ghost = tiles_of(mazes, threat & place_bits),
                centre = tiles_of(mazes, choices->movers.ahead);
    const Tiles offset =
        select_tiles(hunting, tiles_between(centre, ghost), tiles_between(ghost, centre));
    return (Decisions){
        wide_select_int(seeking, ways_by_flow(choices, FLOW_POWER),
                        straight_line_ways(mazes, choices->ways, offset)),
        wide_and_not(at_warp(choices), seeking),
        wide_select_int(hunting, wide_splat_int(AIM_TOWARD), wide_splat_int(AIM_AWAY)),
        threat & place_bits};
}

WIDE_INLINE Decisions ghost_decisions(const Choices *choices, uint32_t role) {
    const Ghosts *ghosts = choices->substep->ghosts;
    const Mazes *mazes = &ghosts->mazes;
    const WideMask chasing = is_state(choices->movers.state, THRONG_GHOST_CHASE);
    const WideMask frightened = is_state(choices->movers.state, THRONG_GHOST_FRIGHTENED);
    const WideInt way =
        wide_select_int(frightened, random_ways(choices, role), ways_by_flow(choices, role));
    const WideInt target =
        wide_select_int(chasing, chase_targets(choices, role), input_of(choices, DECIDER_HOME));
    if (ghosts->def.pathing == THRONG_PATHING_SHORTEST) {
        return (Decisions){way, chasing, wide_splat_int(AIM_SHORTEST), target};
    }
    const Tiles offset =
        tiles_between(tiles_of(mazes, choices->movers.ahead), tiles_of(mazes, target));
    const WideMask settled = wide_or(frightened, choices->flagged);
    return (Decisions){
        wide_select_int(settled, way, straight_line_ways(mazes, choices->ways, offset)),
        wide_and_not(at_warp(choices), settled), wide_splat_int(AIM_TOWARD), target};
}

typedef struct Deferred {
    uint32_t count;
    // The row within the chunk, above its tile's warps, its way in, its role and its kind of aim.
    uint32_t who[ROLES * THR_CHUNK + WIDE_WIDTH], targets[ROLES * THR_CHUNK + WIDE_WIDTH];
} Deferred;

enum {
    WHO_ROLE_SHIFT = 3,
    WHO_WAY_SHIFT = 6,
    WHO_TILE_SHIFT = 8 - TILE_WARP_SHIFT,
    WHO_ROW_SHIFT = 12,
    WHO_MASK = 7,
};

WIDE_INLINE void set_turn(BlockScratch *scratch, uint32_t row, uint32_t role, uint32_t turn) {
    THR_ASSERT(row < THR_CHUNK && turn < TURNS);
    uint32_t *kept = &scratch[row / BLOCK_ROWS].turn[role][row % BLOCK_ROWS];
    *kept = role == THRONG_RUNNER ? (*kept & TURN_POWERED) | turn : turn;
}

WIDE_INLINE void path_role(const Substep *substep, uint32_t role, Deferred *deferred) {
    static const uint32_t warp_bits[TURNS] = {1 << TILE_WARP_SHIFT, 2 << TILE_WARP_SHIFT,
                                              4 << TILE_WARP_SHIFT, 8 << TILE_WARP_SHIFT};
    Deciders deciders;
    THR_VECTOR_ALIGNED uint32_t turns[THR_CHUNK];
    const uint32_t count = find_deciders(substep, role, &deciders);
    for (uint32_t at = 0; at < count; at += WIDE_WIDTH) {
        const Choices choices = choices_at(substep, &deciders, at);
        const Decisions decisions =
            role == THRONG_RUNNER ? runner_decisions(&choices) : ghost_decisions(&choices, role);
        const WideMask warps = is_positive(choices.tile & wide_lookup(warp_bits, decisions.way));
        wide_store_int(&turns[at], decisions.way | wide_keep_int(warps, wide_splat_int(WAY_WARPS)));
        const WideMask scalar = wide_and(decisions.deferred, wide_first_elements(count - at));
        if (wide_any(scalar)) {
            const WidePacking packing = wide_packing(wide_bits(scalar));
            wide_store_packed(&deferred->who[deferred->count], packing,
                              choices.row << WHO_ROW_SHIFT |
                                  (choices.tile & TILE_LINKS << TILE_WARP_SHIFT) << WHO_TILE_SHIFT |
                                  (choices.movers.turn & WAY_MASK) << WHO_WAY_SHIFT |
                                  (int32_t)(role << WHO_ROLE_SHIFT) | decisions.kind);
            wide_store_packed(&deferred->targets[deferred->count], packing, decisions.target);
            deferred->count += packing.count;
            THR_ASSERT(deferred->count <= ROLES * THR_CHUNK);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        set_turn(substep->worker->scratch, deciders.inputs[DECIDER_ROW][i] % ROW_FLAG, role,
                 turns[i]);
    }
    substep->worker->tally.decisions += count;
}

// Tables are far larger than the caches, so all of a chunk's entries are fetched before any is
// read.
static void WIDE_NAME(decide_deferred)(const Substep *substep, Deferred *deferred) {
    const Ghosts *ghosts = substep->ghosts;
    BlockScratch *scratch = substep->worker->scratch;
    const uint8_t *bytes[ROLES * THR_CHUNK];
    uint32_t tabled = 0;
    for (uint32_t i = 0, count = deferred->count; i < count; i++) {
        const uint32_t who = deferred->who[i], role = who >> WHO_ROLE_SHIFT & WHO_MASK;
        const uint32_t row = substep->rows.begin + (who >> WHO_ROW_SHIFT);
        const Component *component = component_at(ghosts, row);
        const Mover mover = mover_at(ghosts, row, role);
        const Aim aim = {(AimKind)(who & WHO_MASK), deferred->targets[i]};
        if (aim.kind == AIM_SHORTEST && component->table) {
            THR_ASSERT(role != THRONG_RUNNER);
            const uint32_t entry = table_entry(&ghosts->mazes, component, mover.ahead, aim.target);
            __builtin_prefetch(bytes[tabled] = component->table + entry / 2);
            deferred->targets[tabled] = entry % 2 * FLOW_BITS;
            deferred->who[tabled++] = who;
        } else {
            set_turn(scratch, who >> WHO_ROW_SHIFT, role,
                     thr_decide(substep, component, mover, aim));
        }
    }
    // Only ghosts steer by a table.
    for (uint32_t i = 0; i < tabled; i++) {
        const uint32_t who = deferred->who[i], row = who >> WHO_ROW_SHIFT;
        const uint32_t way = way_by_flow((uint32_t)*bytes[i] >> deferred->targets[i] & FLOW_MASK,
                                         who >> WHO_WAY_SHIFT & WAY_MASK);
        scratch[row / BLOCK_ROWS].turn[who >> WHO_ROLE_SHIFT & WHO_MASK][row % BLOCK_ROWS] =
            turn_of(who >> WHO_TILE_SHIFT, way);
    }
}

void WIDE_NAME(thr_ghosts_path)(const Substep *substep) {
    Deferred deferred;
    deferred.count = 0;
    if (substep->travel[THRONG_GHOST_CHASE] <= FINE_HALF) {
        fetch_tiles(substep, true);
    } else {
        fetch_tiles(substep, false);
    }
    ROLE_UNROLL
    for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
        path_role(substep, role, &deferred);
    }
    // The runners come last, since they read where the ghosts are.
    if (substep->ghosts->hunted.count > 0) {
        hold_runners(substep);
    } else {
        path_role(substep, THRONG_RUNNER, &deferred);
    }
    WIDE_NAME(decide_deferred)(substep, &deferred);
}
