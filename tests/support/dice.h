// Seeded random numbers for property tests.
#ifndef THRONG_TESTS_DICE_H
#define THRONG_TESTS_DICE_H

#include "base/maths.h"
#include "base/random.h"

typedef struct Dice {
    uint64_t seed, throws;
} Dice;

static inline uint64_t dice_bits(Dice *dice) {
    return thr_hash_more(thr_mix(dice->seed), dice->throws++);
}

static inline uint32_t dice_below(Dice *dice, uint32_t count) {
    return thr_random_below(dice_bits(dice), count);
}

static inline float dice_between(Dice *dice, float low, float high) {
    return low + (high - low) * thr_random_low(dice_bits(dice));
}

// From -reach to reach on each axis.
static inline Vec2 dice_point(Dice *dice, float reach) {
    uint64_t bits = dice_bits(dice);
    return (Vec2){reach * (2 * thr_random_low(bits) - 1), reach * (2 * thr_random_high(bits) - 1)};
}

static inline Vec2 dice_direction(Dice *dice) {
    return vec2_from_angle(dice_between(dice, (float)-THR_PI, (float)THR_PI));
}

#endif
