#include "support/crowds.h"

#include "support/check.h"

// The same few places for every caller with the same seed.
static Vec2 landmark(Dice *dice, uint32_t landmarks, float reach) {
    return dice_point(&(Dice){~dice->seed, dice_below(dice, landmarks)}, reach);
}

static Vec2 position_in(CrowdShape shape, uint32_t index, uint32_t count, Dice *dice) {
    const float side = sqrtf((float)count);
    const uint32_t column = index % (uint32_t)side, row = index / (uint32_t)side;
    Vec2 centre;
    switch (shape) {
    case CROWD_CLUMPED:
        centre = landmark(dice, 4, side);
        return vec2_add_scaled(centre, dice_point(dice, 1), index % 8 ? 1.5F : side);
    case CROWD_COINCIDENT:
        return landmark(dice, count / 20 + 1, side / 4);
    case CROWD_LATTICE:
        return (Vec2){(float)column, 0.75F * (float)row};
    case CROWD_LEVEL_LINE:
        return (Vec2){dice_between(dice, 0, 0.3F * (float)count), 7};
    case CROWD_UPRIGHT_LINE:
        return (Vec2){-7, dice_between(dice, 0, 0.3F * (float)count)};
    case CROWD_FAR_CLUSTERS:
        centre = landmark(dice, 6, 90000);
        return vec2_add_scaled(centre, dice_point(dice, 1), side / 4);
    case CROWD_SPARSE:
        return dice_point(dice, 3 * side);
    default:
        return dice_point(dice, 0.6F * side);
    }
}

Vec2 *crowd_positions(CrowdShape shape, uint32_t count, uint64_t seed) {
    Dice dice = {seed};
    Vec2 *positions = test_array(count, sizeof *positions);
    for (uint32_t i = 0; i < count; i++) {
        // Shuffled as they come, so that no order of ids follows the shape.
        uint32_t other = dice_below(&dice, i + 1);
        positions[i] = positions[other];
        positions[other] = position_in(shape, i, count, &dice);
    }
    return positions;
}
