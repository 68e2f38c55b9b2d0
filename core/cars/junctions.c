#include "cars/junctions.h"

// The lane whose cars are crossing keeps its turn until another has waited this many seconds
// longer.
#define PLATOON_TIME 10.0F

enum {
    FETCH_AHEAD = 16
};

static bool can_be_granted(const Roads *roads, const LaneQueue *queues, uint32_t lane) {

    const Turn *turn = &roads->turns[queues[lane].request];
    // Cars that re-enter do not see each other until they have, so they go one at a time.
    return turn_has_room(turn, queues, queues[turn->to].vacated) &&
           !(queues[lane].crossing && roads->lanes[lane].leaves_map);
}

// The lane with the best claim among those whose turn is clear of the `barred` ones, or NULL.
static LaneQueue *best_claim(const Roads *roads, LaneQueue *queues, Span lanes, uint32_t barred,
                             uint32_t platoon_steps) {
    LaneQueue *winner = NULL;
    uint32_t best = 0;
    for (uint32_t lane = lanes.begin; lane < lanes.end; lane++) {
        LaneQueue *queue = &queues[lane];
        const uint32_t claim = queue->waited + (queue->crossing ? platoon_steps : 0);
        if (queue->request != NO_TURN && claim > best &&
            !(roads->turns[queue->request].conflicts & barred) &&
            can_be_granted(roads, queues, lane)) {
            best = claim;
            winner = queue;
        }
    }
    return winner;
}

static void grant_one(const Roads *roads, LaneQueue *queues, Span lanes, uint32_t platoon_steps) {
    uint32_t crossing = 0, requests = 0;
    for (LaneQueue *queue = queues + lanes.begin; queue < queues + lanes.end; queue++) {
        const bool asks = queue->request != NO_TURN;
        queue->crossing =
            queue->released != atomic_load_explicit(&queue->left, memory_order_relaxed)
                ? queue->crossing
                : 0;
        queue->waited = (uint16_t)thr_min_u32(queue->waited + (uint32_t)asks, UINT16_MAX);
        crossing |= queue->crossing;
        requests += asks;
    }
    LaneQueue *winner = requests ? best_claim(roads, queues, lanes, 0, platoon_steps) : NULL;
    // While the best must wait, another may go if that does not make it wait longer.
    if (winner && roads->turns[winner->request].conflicts & crossing) {
        winner = requests > 1 ? best_claim(roads, queues, lanes,
                                           crossing | turn_bit(winner->request), platoon_steps)
                              : NULL;
    }
    if (winner) {
        queues[roads->turns[winner->request].to].entered++;
        winner->released++;
        winner->crossing |= turn_bit(winner->request);
        winner->request = NO_TURN;
        winner->waited = 0;
    }
}

// A lane that asks for nothing fetches the first turn, which costs less than a branch.
static inline __attribute__((always_inline)) void
fetch_requests(const Roads *roads, const LaneQueue *queues, uint32_t junction) {
    for (uint32_t lane = roads->first_lane[junction]; lane < roads->first_lane[junction + 1];
         lane++) {
        __builtin_prefetch(
            &roads->turns[queues[lane].request == NO_TURN ? 0 : queues[lane].request]);
    }
}

void thr_junctions_grant(const Roads *roads, LaneQueue *queues, Span junctions, float dt) {
    const uint32_t platoon_steps = (uint32_t)thr_min(PLATOON_TIME / dt, INT16_MAX);
    for (uint32_t junction = junctions.begin; junction < junctions.end; junction++) {
        fetch_requests(roads, queues, thr_min_u32(junction + FETCH_AHEAD, junctions.end - 1));
        grant_one(roads, queues,
                  (Span){roads->first_lane[junction], roads->first_lane[junction + 1]},
                  platoon_steps);
    }
}
