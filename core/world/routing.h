// Giving walkers their routes over the map.
#ifndef THRONG_WORLD_ROUTING_H
#define THRONG_WORLD_ROUTING_H

#include "world/world.h"

// The route word of a walker that sets out for a goal.
uint32_t thr_world_route_for(const ThrongWorld *world, Vec2 goal);

// For new words that are to overwrite `row`. A walker that the host only moves a little keeps its
// waypoint, or a host that does the moving would pay for a search in every step.
void thr_world_keep_route(const ThrongWorld *world, uint32_t row, uint32_t words[WALKER_COLUMNS]);

// Call for each route word that goes into the store, so that the next step is ready for it.
void thr_world_note_route(ThrongWorld *world, uint32_t word, Vec2 goal);

// Makes every walker's goal a destination, so that those with the same goal share a field.
void thr_world_share_goals(ThrongWorld *world);

// How long the shortest route from each walker's cell to its goal's is, in cells; NaN where there
// is none.
bool thr_world_route_lengths(ThrongWorld *world, const ThrongWalker *walkers, uint32_t count,
                             double *lengths, ThrongError *error);

#endif
