// Routes by a search of bounded size, so that a car needs no table and a map may be of any size.
#include "cars/trips.h"

#include "base/random.h"

enum {
    MOST_VISITS = 96
};

// A* with its estimate raised by this much finds a route at most as many times the shortest, and on
// a square grid the shortest, after very few visits.
#define GREED 1.42F

typedef struct Route {
    uint32_t count;
    uint32_t lanes[MOST_VISITS];
    uint8_t choices[MOST_VISITS];
} Route;

static uint32_t drive_at_random(const Roads *roads, uint32_t lane, uint32_t junctions,
                                uint64_t draw, Route *route) {
    for (route->count = 0; route->count < junctions; route->count++) {
        const Lane *here = &roads->lanes[lane];
        draw = thr_mix(draw + 1);
        route->lanes[route->count] = lane;
        route->choices[route->count] = (uint8_t)thr_random_below(draw, here->turn_count);
        lane = roads->turns[here->first_turn + route->choices[route->count]].to;
    }
    return lane;
}

typedef struct TripSearch {
    uint32_t count;
    uint32_t lane[MOST_VISITS];
    float distance[MOST_VISITS];
    float estimate[MOST_VISITS]; // infinite once visited
    uint8_t parent[MOST_VISITS], choice[MOST_VISITS];
} TripSearch;

static void offer(TripSearch *search, uint32_t from, uint8_t choice, const Turn *turn,
                  const Lane *lane, Vec2 goal) {
    const float distance = search->distance[from] + turn->length + lane->length;
    // The start is left out, so that a trip can be a round one.
    uint32_t at = 1;
    while (at < search->count && search->lane[at] != turn->to) {
        at++;
    }
    const bool known = at < search->count;
    if (at == MOST_VISITS ||
        (known && (isinf(search->estimate[at]) || search->distance[at] <= distance))) {
        return;
    }
    search->count += !known;
    search->lane[at] = turn->to;
    search->distance[at] = distance;
    search->estimate[at] = distance + GREED * vec2_length(vec2_sub(goal, lane->end));
    search->parent[at] = (uint8_t)from;
    search->choice[at] = choice;
}

static void trace_back(const TripSearch *search, uint32_t last, Route *route) {
    route->count = 0;
    for (uint32_t at = last; at > 0; at = search->parent[at]) {
        route->count++;
    }
    for (uint32_t at = last, i = route->count; at > 0; at = search->parent[at]) {
        route->lanes[--i] = search->lane[search->parent[at]];
        route->choices[i] = search->choice[at];
    }
}

// Leaves the route as it is where the search runs out of room.
static void shorten(const Roads *roads, uint32_t start, uint32_t destination, Route *route) {
    TripSearch search;
    search.count = 1;
    search.lane[0] = start;
    search.distance[0] = 0;
    for (uint32_t at = 0; at == 0 || search.lane[at] != destination;) {
        const Lane *here = &roads->lanes[search.lane[at]];
        search.estimate[at] = INFINITY;
        for (uint32_t choice = 0; choice < here->turn_count; choice++) {
            const Turn *turn = &roads->turns[here->first_turn + choice];
            offer(&search, at, (uint8_t)choice, turn, &roads->lanes[turn->to],
                  roads->lanes[destination].end);
        }
        float least = INFINITY;
        for (uint32_t i = 1; i < search.count; i++) {
            at = search.estimate[i] < least ? i : at;
            least = thr_min(search.estimate[i], least);
        }
        if (isinf(least)) {
            return;
        }
        if (search.lane[at] == destination) {
            trace_back(&search, at, route);
        }
    }
}

uint32_t thr_draw_trip(const Roads *roads, uint32_t lane, uint32_t junctions, uint64_t draw) {
    Route route;
    shorten(roads, lane, drive_at_random(roads, lane, junctions, draw, &route), &route);
    // A route with more choices than a word holds ends early.
    uint64_t trip = 0, place = 1;
    for (uint32_t i = 0; i < route.count; i++) {
        const uint32_t base = roads->lanes[route.lanes[i]].turn_count;
        if (place * base > INT32_MAX) {
            break;
        }
        trip += place * route.choices[i];
        place *= base;
    }
    return (uint32_t)(trip + place);
}
