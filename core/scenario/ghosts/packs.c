// Generated packs: anywhere in their maze, and at any point of their round.
#include "ghosts/haunt.h"
#include "scenario/ghosts/build.h"
#include "world/world.h"

enum {
    BATCH = 64 * THRONG_ROLE_COUNT
};

// About the shares of time that a settled pack spends in each state.
#define FRIGHTENED_SHARE 0.15F
#define CHASE_SHARE 0.6F
#define RETURN_SHARE 0.25F

static void draw_state(const ThrongGhostDef *def, uint64_t pack_bits, uint64_t bits,
                       ThrongMover *mover) {
    const float round = thr_random_low(bits), left = thr_random_high(bits);
    if (mover->role == THRONG_RUNNER) {
        mover->timer = left * def->runner_rest;
    } else if (thr_random_low(pack_bits) < FRIGHTENED_SHARE) {
        mover->state = THRONG_GHOST_FRIGHTENED;
        mover->timer = thr_random_high(pack_bits) * def->frightened_time;
    } else if (round < CHASE_SHARE || def->scatter_time == 0) {
        mover->state = THRONG_GHOST_CHASE;
        mover->timer = left * def->chase_time;
    } else {
        mover->state =
            round < CHASE_SHARE + RETURN_SHARE ? THRONG_GHOST_RETURN : THRONG_GHOST_SCATTER;
        mover->timer = left * def->scatter_time;
    }
}

static ThrongMover draw_mover(const Build *build, uint32_t id, size_t packs_per_maze) {
    const Haunt *haunt = build->world->ghosts;
    const uint32_t pack = id / THRONG_ROLE_COUNT, maze = (uint32_t)(pack / packs_per_maze);
    const uint64_t seed = build->settings->seed, bits = thr_random(seed, id, 0, RANDOM_PLACE);
    const uint64_t pack_bits = thr_random(seed, pack, 0, RANDOM_DESTINATION);
    const Lair *lair = thr_draw_lair(&haunt->mazes, maze, thr_mix(pack_bits));
    const Tile tile = thr_draw_tile(&haunt->mazes, lair, bits);
    ThrongMover mover = {.x = tile.x,
                         .y = tile.y,
                         .maze = maze,
                         .pack = pack,
                         .role = (ThrongRole)(id % THRONG_ROLE_COUNT),
                         .heading = (ThrongHeading)thr_random_below(bits, THRONG_HEADING_COUNT)};
    draw_state(&haunt->def, pack_bits, thr_mix(bits), &mover);
    return mover;
}

bool thr_build_spread_packs(Build *build, size_t packs_per_maze) {
    for (size_t first = 0; first < build->count; first += BATCH) {
        const size_t count = build->count - first < BATCH ? build->count - first : BATCH;
        ThrongMover movers[BATCH];
        for (size_t i = 0; i < count; i++) {
            movers[i] = draw_mover(build, (uint32_t)(first + i), packs_per_maze);
        }
        if (!throng_world_add_movers(build->world, movers, count, build->error)) {
            return false;
        }
    }
    return true;
}
