// Cars that also run the walkers' solver.
#include "support/cars.h"
#include "support/dice.h"

static ThrongCarsQuality quality_after(Launch plan, float dt, int steps) {
    ThrongWorld *world = launch(plan);
    run_steps(world, dt, steps);
    const ThrongCarsQuality quality = throng_world_cars_quality(world);
    throng_world_destroy(world);
    return quality;
}

TEST(a_crowded_race_has_fewer_overlaps_and_still_laps) {
    const ThrongCarsQuality off =
        quality_after((Launch){"race", "scenario.agents=200 cars.field=50"}, RACE_DT, 2000);
    const ThrongCarsQuality on = quality_after(
        (Launch){"race", "scenario.agents=200 cars.field=50 cars.avoidance=on"}, RACE_DT, 2000);
    CHECK(on.overlapping < off.overlapping / 2, "%g against %g", on.overlapping, off.overlapping);
    CHECK(off.laps > 0 && on.laps >= off.laps * 9 / 10, "%d laps", (int)on.laps);
}

TEST(dense_traffic_still_flows) {
    const ThrongCarsQuality off =
        quality_after((Launch){"traffic", "scenario.agents=100 cars.density=30"}, TEST_DT, 1500);
    const ThrongCarsQuality on =
        quality_after((Launch){"traffic", "scenario.agents=100 cars.density=30 cars.avoidance=on"},
                      TEST_DT, 1500);
    assert_true(on.overlapping < 1e-3 && on.stalled == 0);
    CHECK(on.mean_speed > 0.85 * off.mean_speed, "%g against %g", on.mean_speed, off.mean_speed);
}

// The first pedal of a racer that another is about to cross in front of, unseen by its rays.
static float pedal_at_crossing(ThrongAvoidance own, ThrongAvoidance other, bool switched_on) {
    ThrongError error;
    ThrongWorldDef def = throng_default_world_def();
    def.crowd.avoidance.enabled = switched_on;
    ThrongCarsDef rules = throng_default_cars_def();
    rules.avoidance.enabled = true;
    ThrongWorld *world = world_for_cars(def, rules, 2);
    const ThrongWaypoint track[] = {{500, 0, 10}, {0, 500, 10}};
    const ThrongCar cars[] = {
        {.x = -14, .speed = 15, .avoidance = own},
        {.y = -12, .heading = 90, .speed = 15, .target = 1, .avoidance = other}};
    CHECK_OK(throng_world_add_track(world, track, 2, &error) &&
                 throng_world_add_racers(world, cars, 2, &error),
             error);
    run_steps(world, RACE_DT, 1);
    const float pedal = senses_of(world, 0).pedal;
    throng_world_destroy(world);
    return pedal;
}

TEST(the_controls_say_which_car_brakes) {
    const ThrongAvoidance usual = throng_default_avoidance(25);
    ThrongAvoidance heavy = usual, off = usual, above = usual, ignoring = usual;
    heavy.weight = 1;
    off.enabled = false;
    above.z = 5;
    ignoring.ignore = 1;
    const float braking = pedal_at_crossing(usual, usual, true);
    assert_true(braking < 0 && pedal_at_crossing(usual, heavy, true) < braking);
    assert_true(pedal_at_crossing(usual, usual, false) == 1);
    assert_true(pedal_at_crossing(heavy, usual, true) == 1);
    assert_true(pedal_at_crossing(ignoring, usual, true) == 1);
    assert_true(pedal_at_crossing(throng_default_avoidance(10), usual, true) == 1);
    assert_true(pedal_at_crossing(usual, off, true) == 1);
    assert_true(pedal_at_crossing(usual, above, true) == 1);
}

static uint64_t run_with_controls(Launch plan, float dt) {
    ThrongError error;
    ThrongWorld *world = launch(plan);
    Dice dice = {1};
    run_steps(world, dt, 40);
    for (uint32_t id = 0; id < 300; id += 2) {
        const ThrongHandle handle = throng_world_handle(world, THRONG_KIND_CAR, id);
        ThrongCar car = car_of(world, id);
        car.avoidance.weight = dice_between(&dice, 0, 1.1F);
        car.avoidance.enabled = dice_below(&dice, 8) != 0;
        car.avoidance.group = 1 + dice_below(&dice, 3);
        car.avoidance.ignore = dice_below(&dice, 3);
        car.avoidance.neighbor_radius = dice_between(&dice, 0, 60);
        CHECK_OK(throng_world_set_cars(world, &handle, 1, &car, &error), error);
        CHECK_NEAR(car_of(world, id).avoidance.lingers_for, car.avoidance.enabled ? 0 : 0.5, 0);
        CHECK_OK(throng_world_force_full_weight(world, handle, id % 8 ? 0 : 0.4F, &error), error);
    }
    run_steps(world, dt, 40);
    return final_checksum(world);
}

TEST(every_path_gives_the_same_bits) {
    const char *settings = "scenario.agents=300 cars.avoidance=on cars.time_to_live=0.5 "
                           "cars.lock_after_avoid=0.2 cars.field=60 cars.density=30";
    for (int racing = 0; racing < 2; racing++) {
        Launch plan = {racing ? "race" : "traffic", settings, .isa = THRONG_ISA_REFERENCE};
        const uint64_t expected = run_with_controls(plan, racing ? RACE_DT : TEST_DT);
        FOR_EACH_TUNED_ISA(isa) {
            plan.isa = isa;
            plan.threads = isa == THRONG_ISA_SSE2 ? 2 : 1;
            assert_int_equal(run_with_controls(plan, racing ? RACE_DT : TEST_DT), expected);
        }
    }
}

RUN_TESTS(CASE(a_crowded_race_has_fewer_overlaps_and_still_laps), CASE(dense_traffic_still_flows),
          CASE(the_controls_say_which_car_brakes), CASE(every_path_gives_the_same_bits))
