#include "pages/crop.h"
#include "support/check.h"

static void every_plan_keeps_to_the_bounds(void **state) {
    (void)state;
    static const double dts[] = {THRONG_MIN_DT, 0.02, 0.1, THRONG_MAX_DT};
    for (size_t agents = 0; agents <= THRONG_MAX_AGENTS; agents = 3 * agents + 1) {
        for (uint64_t steps = 0; steps < UINT64_MAX / 8; steps = 2 * steps + 1) {
            for (int i = 0; i < 8; i++) {
                const int numbers = i % 2 ? 1 + CAST_MOST_FIELDS : 11;
                const CropPlan plan = crop_plan(agents, numbers, steps, dts[i / 2]);
                const uint64_t frames = 1 + (steps + plan.stride - 1) / plan.stride;
                assert_in_range(plan.agents, agents > 0, agents);
                assert_in_range(plan.agents, 0, CROP_MOST_AGENTS);
                assert_in_range(frames, 1, CROP_MOST_FRAMES);
                assert_in_range(frames * plan.agents * (size_t)numbers, 0, CROP_MOST_NUMBERS);
            }
        }
    }
}

static void thinning_comes_first_until_motion_would_be_hard_to_follow(void **state) {
    (void)state;
    const struct {
        uint64_t steps;
        CropPlan plan;
    } cases[] = {{800, {1000, 1}},
                 {2400, {1000, 3}},
                 {6000, {1000, 8}},
                 {8000, {408, 4}},
                 {100000, {300, 37}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const CropPlan plan = crop_plan(1000, 11, cases[i].steps, 0.1);
        assert_int_equal(plan.agents, cases[i].plan.agents);
        assert_int_equal(plan.stride, cases[i].plan.stride);
    }
}

static void a_square_shrinks_to_the_nearest_even_among_ties(void **state) {
    (void)state;
    ThrongWorldDef def = throng_default_world_def();
    def.walker_capacity = 100;
    ThrongError error;
    ThrongWorld *world = throng_world_create(&def, &error);
    for (int id = 0; id < 100; id++) {
        const int ring = 9 - id / 10;
        const ThrongWalker walker = throng_default_walker(&def.crowd, id % 2 ? ring : -ring, 0);
        assert_true(throng_world_add_walkers(world, &walker, 1, &error));
    }
    Chosen chosen[30];
    Square square = {{0, 0}, INFINITY};
    assert_int_equal(crop_choose(world, &square, 15, chosen), 15);
    assert_true(square.reach == 1);
    for (uint32_t i = 0; i < 15; i++) {
        assert_int_equal(chosen[i].id, i < 5 ? 80 + i : 85 + i);
    }
    throng_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_plan_keeps_to_the_bounds),
        cmocka_unit_test(thinning_comes_first_until_motion_would_be_hard_to_follow),
        cmocka_unit_test(a_square_shrinks_to_the_nearest_even_among_ties)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
