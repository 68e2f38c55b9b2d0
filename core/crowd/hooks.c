#include "crowd/hooks.h"

#include "crowd/avoid.h"
#include "throng/world.h"

#include <stdlib.h>

// The square of a speed beyond which the solver's arithmetic would overflow.
#define MOST_SPEED_SQUARED 1e36F

static ThrongHalfPlane public_plane(HalfPlane plane) {
    return (ThrongHalfPlane){plane.normal.x, plane.normal.y, plane.offset};
}

// The nearer a wall, the greater its offset.
static void view_wall(ThrongAvoidanceView *view, HalfPlane wall) {
    if (view->wall_count < THRONG_MAX_VIEWED_WALLS) {
        view->walls[view->wall_count++] = public_plane(wall);
        return;
    }
    ThrongHalfPlane *loosest = view->walls;
    for (int i = 1; i < THRONG_MAX_VIEWED_WALLS; i++) {
        loosest = view->walls[i].offset < loosest->offset ? &view->walls[i] : loosest;
    }
    if (wall.offset > loosest->offset) {
        *loosest = public_plane(wall);
    }
}

// The reference path works the walker's problem out again, so the kernels need keep nothing.
static void view_walker(const CrowdStep *step, CrowdChunk *chunk, uint32_t at, Vec2 chosen,
                        ThrongAvoidanceView *view) {
    const uint32_t walker = chunk->walkers.begin + at;
    const Vec2 preferred = chunk_preferred(chunk, at);
    const Body body = step->grid->bodies[walker];
    WalkerProblem problem;
    thr_walker_pose(step, chunk, walker, preferred, &problem);
    *view = (ThrongAvoidanceView){.x = step->origin.x + body.position.x,
                                  .y = step->origin.y + body.position.y,
                                  .preferred_vx = preferred.x,
                                  .preferred_vy = preferred.y,
                                  .chosen_vx = chosen.x,
                                  .chosen_vy = chosen.y,
                                  .max_speed = problem.solver.max_speed,
                                  .avoiding = thr_is_diverted(&problem.solver, preferred),
                                  .locked = chunk->flags[at] & WALKER_LOCKED,
                                  .neighbor_count = (uint32_t)problem.solver.agent_count};
    for (int i = 0; i < problem.solver.wall_count; i++) {
        view_wall(view, problem.solver.walls[i]);
    }
    for (int k = 0; k < problem.solver.agent_count; k++) {
        const uint32_t other = chunk->neighbors.index[k][at];
        const Encounter meeting = thr_walker_encounter(step, walker, other);
        const Vec2 velocity = step->grid->bodies[other].velocity;
        view->neighbors[k] = (ThrongViewedNeighbor){.id = step->id[other],
                                                    .dx = meeting.offset.x,
                                                    .dy = meeting.offset.y,
                                                    .vx = velocity.x,
                                                    .vy = velocity.y,
                                                    .radius = meeting.radius,
                                                    .share = meeting.share,
                                                    .plane = public_plane(problem.planes[k])};
    }
}

enum {
    SIEVE_WORDS = 1024
};

bool thr_views_choose(Views *views, const ThrongWorldDef *world, const uint32_t *ids, size_t count,
                      ThrongError *error) {
    Views fresh = {.count = count,
                   .stride = offsetof(ThrongAvoidanceView, neighbors) +
                             (size_t)world->crowd.max_neighbors * sizeof(ThrongViewedNeighbor)};
    const size_t record_bytes = count * fresh.stride;
    const size_t size =
        record_bytes + (ids ? SIEVE_WORDS * sizeof(uint64_t) + count * sizeof *ids : 0);
    if (count > 0) {
        if (!thr_block_allocate(&fresh.block, &world->allocator, size, "the debug view", error)) {
            return false;
        }
        fresh.records = memset(fresh.block.data, 0, size);
    }
    if (count > 0 && ids) {
        fresh.sieve = (uint64_t *)(fresh.records + record_bytes);
        fresh.ids = memcpy(fresh.sieve + SIEVE_WORDS, ids, count * sizeof *ids);
        for (size_t i = 0; i < count; i++) {
            fresh.sieve[ids[i] / 64 % SIEVE_WORDS] |= UINT64_C(1) << ids[i] % 64;
        }
    }
    thr_block_release(&views->block);
    *views = fresh;
    return true;
}

static int compare_ids(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// NULL for an id that has none.
static inline char *record_of(const Views *views, uint32_t id) {
    if (!views->ids) {
        return id < views->count ? views->records + id * views->stride : NULL;
    }
    const uint32_t *found = views->sieve[id / 64 % SIEVE_WORDS] >> id % 64 & 1
                                ? bsearch(&id, views->ids, views->count, sizeof id, compare_ids)
                                : NULL;
    return found ? views->records + (size_t)(found - views->ids) * views->stride : NULL;
}

void thr_views_record(const Views *views, const CrowdStep *step, CrowdChunk *chunk) {
    for (uint32_t at = 0; at < chunk->walkers.end - chunk->walkers.begin; at++) {
        char *record = record_of(views, step->id[chunk->walkers.begin + at]);
        if (record) {
            ThrongAvoidanceView view;
            view_walker(step, chunk, at, (Vec2){chunk->vx[at], chunk->vy[at]}, &view);
            memcpy(record, &view, views->stride);
        }
    }
}

void thr_views_read(const Views *views, uint32_t id, ThrongAvoidanceView *view) {
    const char *record = record_of(views, id);
    *view = (ThrongAvoidanceView){0};
    if (record) {
        memcpy(view, record, views->stride);
    }
}

void thr_views_forget(const Views *views, uint32_t id) {
    char *record = record_of(views, id);
    if (record) {
        memset(record, 0, views->stride);
    }
}

// The hook is given its first member.
typedef struct HookCall {
    ThrongVelocityBatch batch;
    const CrowdStep *step;
    CrowdChunk *chunk;
    float vx[THR_CHUNK], vy[THR_CHUNK];
} HookCall;

static void open_call(HookCall *call, int worker, const CrowdStep *step, CrowdChunk *chunk,
                      const float *vx, const float *vy) {
    call->batch = (ThrongVelocityBatch){.count = chunk->walkers.end - chunk->walkers.begin,
                                        .worker = worker,
                                        .dt = step->dt,
                                        .ids = step->id + chunk->walkers.begin,
                                        .preferred_vx = chunk->preferred_x,
                                        .preferred_vy = chunk->preferred_y,
                                        .vx = call->vx,
                                        .vy = call->vy};
    call->step = step;
    call->chunk = chunk;
    memcpy(call->vx, vx, call->batch.count * sizeof *vx);
    memcpy(call->vy, vy, call->batch.count * sizeof *vy);
}

static Vec2 answer_of(const HookCall *call, uint32_t at) {
    const Vec2 answer = {call->vx[at], call->vy[at]};
    return vec2_dot(answer, answer) < MOST_SPEED_SQUARED ? answer : (Vec2){0, 0};
}

void thr_hook_solve(const ThrongAvoidanceHooks *hooks, int worker, const CrowdStep *step,
                    CrowdChunk *chunk) {
    HookCall call;
    open_call(&call, worker, step, chunk, chunk->preferred_x, chunk->preferred_y);
    memset(chunk->flags, 0, sizeof chunk->flags);
    hooks->solve(hooks->user, &call.batch);
    for (uint32_t at = 0; at < call.batch.count; at++) {
        thr_walker_take_answer(step, chunk, chunk->walkers.begin + at, answer_of(&call, at));
    }
}

void thr_hook_adjust(const ThrongAvoidanceHooks *hooks, int worker, const CrowdStep *step,
                     CrowdChunk *chunk) {
    HookCall call;
    open_call(&call, worker, step, chunk, chunk->vx, chunk->vy);
    hooks->adjust(hooks->user, &call.batch);
    for (uint32_t at = 0; at < call.batch.count; at++) {
        if (call.vx[at] != chunk->vx[at] || call.vy[at] != chunk->vy[at]) {
            thr_walker_hold_to_walls(step, chunk, chunk->walkers.begin + at, answer_of(&call, at));
        }
    }
}

bool throng_batch_view(const ThrongVelocityBatch *batch, size_t index, ThrongAvoidanceView *view) {
    const HookCall *call = (const HookCall *)batch;
    if (!batch || !view || index >= batch->count) {
        return false;
    }
    view_walker(call->step, call->chunk, (uint32_t)index, (Vec2){call->vx[index], call->vy[index]},
                view);
    return true;
}
