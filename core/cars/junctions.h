// Taking turns at junctions.
//
// A lane is a queue, and each car in it holds a ticket. The car at its head asks for a turn. A
// junction grants one a step: only into a lane that will have room for the car, and only while no
// car from another lane is crossing its way. So a car inside a junction waits for none but those
// that were granted before it, and junctions cannot lock.
#ifndef THRONG_CARS_JUNCTIONS_H
#define THRONG_CARS_JUNCTIONS_H

#include "cars/roads.h"

#define NO_TURN UINT32_MAX

// The counts wrap. The junctions' stage writes all but `left`; in the cars' stage, the head car
// writes `request` and cars add to `left`.
typedef struct LaneQueue {
    uint16_t entered;      // cars granted a turn into the lane: the next ticket
    uint16_t released;     // cars granted a turn out of it: the head's ticket
    _Atomic uint16_t left; // those of them that are through the junction
    uint16_t waited;       // steps, by the request
    uint32_t request;
    uint32_t
        crossing; // a turn_bit for each turn granted since the junction was last clear of its cars
} LaneQueue;

// Whether ticket `a` was given out before `b`.
static inline bool ticket_precedes(uint32_t a, uint32_t b) {
    return (uint16_t)(a - b) > INT16_MAX;
}

// Cars that have been released from the lane count as gone, since nothing can stop them for long.
static inline bool turn_has_room(const Turn *turn, const LaneQueue *queues) {
    return (uint16_t)(queues[turn->to].entered - queues[turn->to].released) < turn->room;
}

void thr_junctions_grant(const Roads *roads, LaneQueue *queues, Span junctions, float dt);

#endif
