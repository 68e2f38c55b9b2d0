// The host's hooks into a chunk's step, and the debug view.
#ifndef THRONG_CROWD_HOOKS_H
#define THRONG_CROWD_HOOKS_H

#include "crowd/step.h"

// The last step's views, in the order of their ids. Each is cut short after the most neighbours
// that it can have.
typedef struct Views {
    size_t count, stride;
    char *records;
    uint32_t *ids;   // NULL for all of those below `count`
    uint64_t *sieve; // with ids: a bit for the low bits of each, which spares most walkers a search
    Block block;
} Views;

// Starts anew with other ids, or leaves the views as they were and fails.
bool thr_views_choose(Views *views, const ThrongWorldDef *world, const uint32_t *ids, size_t count,
                      ThrongError *error);

// After the chunk's velocities are final, and before its move.
void thr_views_record(const Views *views, const CrowdStep *step, CrowdChunk *chunk);

void thr_views_read(const Views *views, uint32_t id, ThrongAvoidanceView *view);

// For an id that has gone to a new walker.
void thr_views_forget(const Views *views, uint32_t id);

// In place of `avoid`, and after it.
void thr_hook_solve(const ThrongAvoidanceHooks *hooks, int worker, const CrowdStep *step,
                    CrowdChunk *chunk);
void thr_hook_adjust(const ThrongAvoidanceHooks *hooks, int worker, const CrowdStep *step,
                     CrowdChunk *chunk);

#endif
