// Exact shortest routes over a map's corners: A* from the goal, bounded by landmarks.
#ifndef THRONG_SPACE_CORNER_SEARCH_H
#define THRONG_SPACE_CORNER_SEARCH_H

#include "space/corners.h"

// Follows the last corner of a route.
#define CORNER_GOAL (NO_CORNER - 1)

typedef struct CornerVisit {
    uint64_t cost;   // from the goal
    uint64_t round;  // of the search that the rest belongs to
    uint32_t onward; // toward the goal
    uint32_t bound;  // no route from here to the start costs less
    uint32_t place;  // in the heap
    bool sees_start;
} CornerVisit;

typedef struct CornerOffer {
    uint64_t total;
    uint32_t corner;
} CornerOffer;

// One worker's memory, with room for every corner.
typedef struct CornerSearch {
    _Alignas(THR_LINE) const Corners *corners;
    CornerVisit *visits; // start zeroed
    CornerOffer *heap;
    uint32_t *links;
    uint32_t heap_count;
    uint64_t round;
    Tile start;
    Bearings start_bearings;
} CornerSearch;

CornerSearch thr_corner_search_carve(Slab *slab, const Corners *corners);

// Fills in the bearings from one landmark in each part. `chosen` has room for each part.
void thr_corners_survey(CornerSearch *search, int landmark, uint32_t *chosen);

// The first corner on a shortest route between two tiles of one part, which is the start itself if
// that is a corner. The goal must be out of the start's sight, or the start a corner. The rest of
// the route is in the visits' `onward`. Ties go to the goal, then to the least corner, so what
// follows a corner depends on nothing but that corner and the goal.
uint32_t thr_corner_search(CornerSearch *search, Tile start, Tile goal);

#endif
