// The host's hooks into a chunk's step, and the debug view.
#ifndef THRONG_CROWD_HOOKS_H
#define THRONG_CROWD_HOOKS_H

#include "avoid/views.h"
#include "crowd/step.h"

// After the chunk's velocities are final, and before its move.
void thr_views_record(const Views *views, const CrowdStep *step, CrowdChunk *chunk);

// In place of `avoid`, and after it.
void thr_hook_solve(const ThrongAvoidanceHooks *hooks, int worker, const CrowdStep *step,
                    CrowdChunk *chunk);
void thr_hook_adjust(const ThrongAvoidanceHooks *hooks, int worker, const CrowdStep *step,
                     CrowdChunk *chunk);

#endif
