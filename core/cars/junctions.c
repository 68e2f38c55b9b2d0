#include "cars/junctions.h"

// The lane whose cars are crossing keeps its turn until another has waited this many seconds
// longer.
#define PLATOON_TIME 10.0F

static uint16_t cars_left(const LaneQueue *queue) {
    return atomic_load_explicit(&queue->left, memory_order_relaxed);
}

static bool has_room(const Roads *roads, const LaneQueue *queues, uint32_t turn) {
    const uint32_t to = roads->turns[turn].to;
    return (uint16_t)(queues[to].entered - cars_left(&queues[to])) < roads->lanes[to].capacity;
}

static void grant_one(const Roads *roads, LaneQueue *queues, Span lanes, uint32_t platoon_steps) {
    LaneQueue *winner = NULL, *crossing = NULL;
    uint32_t best_claim = 0;
    for (LaneQueue *queue = queues + lanes.begin; queue < queues + lanes.end; queue++) {
        crossing = queue->released != cars_left(queue) ? queue : crossing;
        if (queue->request == NO_TURN) {
            continue;
        }
        queue->waited = (uint16_t)thr_min_u32(queue->waited + 1U, UINT16_MAX);
        const uint32_t claim = queue->waited + (crossing == queue ? platoon_steps : 0);
        if (claim > best_claim && has_room(roads, queues, queue->request)) {
            best_claim = claim;
            winner = queue;
        }
    }
    if (winner && (!crossing || crossing == winner)) {
        queues[roads->turns[winner->request].to].entered++;
        winner->released++;
        winner->request = NO_TURN;
        winner->waited = 0;
    }
}

void thr_junctions_grant(const Roads *roads, LaneQueue *queues, Span junctions, float dt) {
    const uint32_t platoon_steps = (uint32_t)thr_min(PLATOON_TIME / dt, INT16_MAX);
    for (uint32_t junction = junctions.begin; junction < junctions.end; junction++) {
        grant_one(roads, queues,
                  (Span){roads->first_lane[junction], roads->first_lane[junction + 1]},
                  platoon_steps);
    }
}
