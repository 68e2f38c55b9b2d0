// The tuned phases `move` and `touch`, with a vector element for each pack. reference.c has the
// rules in plain form, and their source.
//
// A vector holds one role of several packs, so a runner and its ghosts are in the same element of
// five vectors, and a touch needs no shuffle. `move` takes each mover along its gap, or round the
// turn that `path` chose. `touch` runs the timers down and finds the packs in which something
// meets. What few packs need at once, a dead ghost's flight, a steered runner or a contact, is
// noted in a bit set and left to scalar code, so that the loops have no branch.
#include "ghosts/kernels_wide.h"

static void WIDE_NAME(ghosts_move)(const Substep *substep) {
    THR_ASSERT(substep->ghosts->longest_pack == 1);
    ChunkSet scalar[ROLES] = {0}; // dead ghosts, and the host's runners
    for (uint32_t row = substep->rows.begin; row < substep->rows.end; row += WIDE_WIDTH) {
        const Rows rows = rows_at(substep, row);
        ROLE_UNROLL
        for (uint32_t role = 0; role < ROLES; role++) {
            const Movers movers = load_movers(&rows, role);
            if (role % 2 == 1) {
                fetch_next_chunk(substep, row, FETCH_IN_MOVE + role / 2);
            }
            const WideMask is_dead = is_state(movers.state, THRONG_GHOST_DEAD);
            const WideInt turn =
                wide_load_int(&rows.scratch->turn[role][rows.element]) & (TURN_POWERED - 1);
            const WideMask turning = is_below(turn, TURN_NONE);
            const WideInt left = movers.gap - wide_lookup(substep->travel, movers.state);
            THR_ASSERT(!wide_any(wide_and_not(turning, is_below(left, 0))));
            const WideInt glided =
                movers.motion - movers.gap + wide_keep_int(is_positive(left), left);
            const WideInt turned =
                (movers.motion & ~MOTION_COURSE) + (turn << MOTION_TURN_SHIFT) + left + FINE_TILE;
            wide_store_int(
                &rows.block->motion[role][rows.element],
                wide_select_int(turning, turned, wide_select_int(is_dead, movers.motion, glided)));
            wide_store_int(&rows.block->ahead[role][rows.element],
                           movers.ahead +
                               wide_keep_int(turning, wide_lookup(rows.ghosts->mazes.steps, turn)));
            chunk_set_add(&scalar[role], row - substep->rows.begin,
                          role == THRONG_RUNNER ? is_positive(movers.motion & MOTION_HOST)
                                                : is_dead);
        }
    }
    for (uint32_t at = 0; chunk_set_take(&scalar[THRONG_RUNNER], &at);) {
        thr_move_host_runner(substep, substep->rows.begin + at);
    }
    for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
        for (uint32_t at = 0; chunk_set_take(&scalar[role], &at);) {
            thr_move_dead_ghost(substep, substep->rows.begin + at, role);
        }
    }
}

WIDE_INLINE void pass_time(const Rows *rows, uint32_t role, const Movers *movers, WideInt place) {
    const GhostRules *rules = &rows->ghosts->rules;
    uint32_t *timers = &rows->block->timer[role][rows->element];
    const WideInt elapsed = wide_lookup(rows->substep->elapsed, movers->state);
    const WideInt left = wide_load_int(timers) - elapsed;
    THR_ASSERT(!wide_any(is_below(wide_load_int(timers), 0)));
    if (role == THRONG_RUNNER) {
        wide_store_int(timers, wide_keep_int(is_positive(left), left));
        return;
    }
    const WideMask home = wide_and(is_state(movers->state, THRONG_GHOST_RETURN),
                                   wide_int_equal(place, load_homes(rows, role)));
    const WideMask over = wide_or(home, wide_and_not(is_positive(elapsed), is_positive(left)));
    const WideInt next = wide_lookup(rules->next_state, movers->state);
    wide_store_int(timers,
                   wide_select_int(over, wide_lookup(rules->first_timer[role], next), left));
    wide_store_int(&rows->block->motion[role][rows->element],
                   movers->motion ^ wide_keep_int(over, next ^ movers->state)
                                        << MOTION_STATE_SHIFT);
}

// Few packs have a touch or a power tile in any one substep, and those go to the reference code.
static void WIDE_NAME(ghosts_touch)(const Substep *substep) {
    ChunkSet meetings = {0};
    for (uint32_t row = substep->rows.begin; row < substep->rows.end; row += WIDE_WIDTH) {
        const Rows rows = rows_at(substep, row);
        const Movers runners = load_movers(&rows, THRONG_RUNNER);
        const WideInt from = wide_load_int(&rows.scratch->was[THRONG_RUNNER][rows.element]);
        const WideInt to = nearest_places(rows.ghosts, &runners);
        pass_time(&rows, THRONG_RUNNER, &runners, to);
        WideMask meets = is_positive(
            wide_load_int(&rows.scratch->turn[THRONG_RUNNER][rows.element]) & TURN_POWERED);
        ROLE_UNROLL
        for (uint32_t role = THRONG_BLINKY; role < ROLES; role++) {
            const Movers ghosts = load_movers(&rows, role);
            if (role % 2 == 1) {
                fetch_next_chunk(substep, row, FETCH_IN_TOUCH + role / 2);
            }
            const WideInt place = nearest_places(rows.ghosts, &ghosts);
            const WideInt was = wide_load_int(&rows.scratch->was[role][rows.element]);
            const WideMask swapped = is_zero((place ^ from) | (was ^ to));
            meets = wide_or(meets, wide_and(wide_or(wide_int_equal(place, to), swapped),
                                            is_below(ghosts.state, THRONG_GHOST_DEAD)));
            pass_time(&rows, role, &ghosts, place);
        }
        chunk_set_add(&meetings, row - substep->rows.begin, meets);
    }
    for (uint32_t at = 0; chunk_set_take(&meetings, &at);) {
        thr_resolve_contacts(substep,
                             (Span){substep->rows.begin + at, substep->rows.begin + at + 1});
    }
}

const GhostKernels WIDE_NAME(thr_ghosts_kernels) = {
    WIDE_NAME(thr_ghosts_path), WIDE_NAME(ghosts_move), WIDE_NAME(ghosts_touch)};
