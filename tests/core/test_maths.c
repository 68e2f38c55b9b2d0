#include "support/check.h"
#include "support/dice.h"

TEST(sine_cosine_and_arctangent_are_accurate) {
    for (int i = -10000; i <= 10000; i++) {
        float angle = (float)(THR_PI * i / 10000);
        CHECK_NEAR(vec2_from_angle(angle).x, cos((double)angle), 2e-6);
        CHECK_NEAR(vec2_from_angle(angle).y, sin((double)angle), 2e-6);
        const Vec2 way = {3 * cosf(angle), 3 * sinf(angle)};
        CHECK_NEAR(vec2_angle(way), atan2((double)way.y, (double)way.x), 1e-6);
    }
}

TEST(a_zero_angle_turns_nothing) {
    CHECK_NEAR(vec2_from_angle(0).x, 1, 0);
    CHECK_NEAR(vec2_from_angle(0).y, 0, 0);
}

TEST(min_and_max_give_their_second_value_for_nan_and_zeros) {
    CHECK_NEAR(thr_min(NAN, 1), 1, 0);
    CHECK_NEAR(thr_max(NAN, 1), 1, 0);
    CHECK_NEAR(thr_clamp(NAN, 2, 3), 2, 0);
    assert_true(signbit(thr_min(0.0F, -0.0F)));
    assert_false(signbit(thr_min(-0.0F, 0.0F)));
}

TEST(random_choices_are_even_across_ids_and_steps) {
    enum {
        CHOICES = 10,
        DRAWS = 100000
    };
    int by_id[CHOICES] = {0}, by_step[CHOICES] = {0};
    for (uint32_t i = 0; i < DRAWS; i++) {
        by_id[thr_random_below(thr_random(1, i, 0, RANDOM_GOAL), CHOICES)]++;
        by_step[(int)(thr_random_low(thr_random(1, 0, i, RANDOM_GOAL)) * CHOICES)]++;
    }
    for (int choice = 0; choice < CHOICES; choice++) {
        CHECK_NEAR(by_id[choice], 1.0 * DRAWS / CHOICES, 400); // four standard deviations
        CHECK_NEAR(by_step[choice], 1.0 * DRAWS / CHOICES, 400);
    }
}

RUN_TESTS(CASE(sine_cosine_and_arctangent_are_accurate), CASE(a_zero_angle_turns_nothing),
          CASE(min_and_max_give_their_second_value_for_nan_and_zeros),
          CASE(random_choices_are_even_across_ids_and_steps))
