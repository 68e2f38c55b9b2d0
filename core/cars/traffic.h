// What the traffic driver's reference path shares with its tuned kernels and with the review.
#ifndef THRONG_CARS_TRAFFIC_H
#define THRONG_CARS_TRAFFIC_H

#include "cars/step.h"

// It steers to close on its lane over this distance: in turning radii, or in seconds of travel.
#define STEERING_RADII 0.32F
#define STEERING_SECONDS 0.65F
// It brakes this many times as hard as is comfortable for a stop that it expects to be lifted.
#define FIRM_BRAKING 1.5F
// In metres: it halts within this of where it must stop.
#define STOP_PLAY 0.25F
// Of full lock: the steering's play. Without it, a heading's error would halve for ever on a
// straight lane, down to the denormal numbers, on which some CPUs are a hundred times as slow.
#define STEERING_PLAY 1e-6F
#define FEELER_GAIN 0.3F

enum {
    TRAFFIC_TRAIT_SPEED,
    TRAFFIC_TRAIT_ACCELERATION
};
#define TRAFFIC_TRAIT_SPREAD 0.3F

// The word of TRAFFIC_ORDERS, which the review writes.
enum {
    ORDER_GRANTED = 1,      // it may take its turn
    ORDER_REFUSED = 2,      // its stop will hold, so it brakes in comfort
    ORDER_MERGING = 4,      // its leader is on another turn, so what a ray measures is not the gap
    ORDER_WAITS = 8,        // granted, but it must let another pass first
    ORDER_FROM_KERB = 16,   // it is changing lane, and still takes up the one on that side
    ORDER_FROM_MEDIAN = 32, //
    ORDER_FIRST = 64,       // in its lane, of the cars that are not granted
    ORDER_ASKS = 128,       // that, and ready for its turn
    ORDER_CHANGING = ORDER_FROM_KERB | ORDER_FROM_MEDIAN,

    // Its place in the order in which its junction's cars go.
    RANK_SHIFT = 8,
    RANK_MASK = 127,
    // The speed for the start of its turn, in TURN_SPEED_UNITs; 0 for any.
    TURN_SPEED_SHIFT = 15,
    TURN_SPEED_MASK = 63,
    // Its leader's speed at the review, in LEADER_SPEED_UNITs.
    LEADER_SPEED_SHIFT = 21,
    LEADER_SPEED_MASK = 2047,
};
#define TURN_SPEED_UNIT 0.5F
#define LEADER_SPEED_UNIT 0.0625F

static inline float ordered_leader_speed(uint32_t orders) {
    return (float)(orders >> LEADER_SPEED_SHIFT) * LEADER_SPEED_UNIT;
}

// What TRAFFIC_TURN holds in place of a turn.
#define NO_TURN UINT32_MAX            // it has yet to choose
#define TURN_LEAVES (UINT32_MAX - 1)  // the map, at its lane's end
#define TURN_ARRIVES (UINT32_MAX - 2) // at its destination, on this link
#define TURN_JUMPS (UINT32_MAX - 3)   // it has left, and goes to its entry after this step's move

static inline bool is_a_turn(uint32_t turn) {
    return turn < TURN_JUMPS;
}

#define NO_LEADER UINT32_MAX

// What follows from the cars' definition.
typedef struct TrafficScales {
    float least_steering, half_lane, least_sight, per_comfortable_braking;
    float per_comfort; // 1 / (2 * sqrt(a * b)), in the Intelligent Driver Model's wanted gap
    float least_radius, feeler_gain, per_acceleration, per_braking;
} TrafficScales;

TrafficScales thr_traffic_scales(const ThrongCarsDef *def);

// Where a point lies beside a waypoint's arc.
typedef struct ArcPlace {
    float along;  // to the arc's end
    float aside;  // to the left of it
    Vec2 tangent; // in the waypoint's frame, and of length 1 on the arc
} ArcPlace;

static inline ArcPlace place_on_arc(const Waypoint *waypoint, Vec2 position) {
    const Vec2 local = vec2_in_frame(vec2_sub(position, waypoint->at), waypoint->direction);
    const float curvature = waypoint->curvature;
    const Vec2 tangent = {1 - curvature * local.y, curvature * local.x};
    const float radii = vec2_length(tangent);
    // The tangent of half of the angle, over the curvature. A Padé form gives its arctangent.
    const float half = local.x / thr_max(radii + tangent.x, 0.25F);
    const float squared = curvature * half * (curvature * half);
    return (ArcPlace){half * (-30 - 8 * squared) / (15 + 9 * squared),
                      (2 * local.y - curvature * vec2_dot(local, local)) / (1 + radii), tangent};
}

// The Intelligent Driver Model's wanted gap over the real one.
static inline float gap_ratio(const ThrongTrafficDef *def, const TrafficScales *scales, float speed,
                              float gap, float leader_speed) {
    const float closing = (speed - leader_speed) * scales->per_comfort;
    return (def->standing_gap + thr_max(speed * (def->headway + closing), 0)) / thr_max(gap, 0.01F);
}

// The most acceleration that a stop so far ahead leaves it. It brakes once that takes all of the
// rate that its orders allow.
static inline float change_for_stop(const CarStep *step, float speed, float to_stop,
                                    uint32_t orders) {
    const float comfort = step->def.traffic.comfortable_braking;
    const float rate = orders & ORDER_REFUSED ? comfort : FIRM_BRAKING * comfort;
    const bool brakes =
        to_stop < STOP_PLAY + speed * step->dt || speed * speed > 2 * rate * to_stop;
    return brakes ? -thr_max(speed * speed / (2 * thr_max(to_stop, 0.01F)), comfort) : INFINITY;
}

CarKernel thr_traffic_aim, thr_traffic_drive;

// Passes waypoints, and takes a turn that was granted. The tuned path picks out the cars for this.
void thr_traffic_advance(const CarStep *step, uint32_t car);

// After `drive`, in a world with walkers or with cars that a host drives: brakes for those that its
// rays hit, since no review tells of them.
CarKernel thr_traffic_mind_obstacles;

// The hit among those for which it brakes the most, and its gap ratio; 0 for none.
float thr_traffic_worst_obstacle(const CarStep *step, const CarChunk *chunk, uint32_t car,
                                 RayHit *worst);

#endif
