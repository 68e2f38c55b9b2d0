// The traffic driver on small maps, each with one thing that traffic is known to get wrong.
#include "support/dice.h"
#include "support/towns.h"

// Five minutes. Destroys the world.
static ThrongCarsQuality check_flow(ThrongWorld *world, double least_speed,
                                    double most_overlapping) {
    run_steps(world, TEST_DT, 3000);
    const ThrongCarsQuality quality = throng_world_cars_quality(world);
    CHECK(quality.mean_speed > least_speed && quality.overlapping <= most_overlapping &&
              quality.stalled == 0,
          "speed %g, overlapping %g, stalled %g", quality.mean_speed, quality.overlapping,
          quality.stalled);
    throng_world_destroy(world);
    return quality;
}

TEST(cars_keep_their_side_and_the_limit_and_turn_round_at_dead_ends) {
    for (int left = 0; left < 2; left++) {
        Town town = new_town();
        town.def.traffic.side = (ThrongSide)left;
        add_road(&town, -200, 0, 0, 0, false)->speed_limit = 7;
        (void)add_road(&town, 0, 0, 200, 0, false);
        ThrongWorld *world = fill(&town, 10);
        float fastest[2] = {0, 0};
        for (size_t i = 0; i < 2000; i++) {
            run_steps(world, TEST_DT, 1);
            const ThrongCar car = car_of(world, i % 10);
            if (fabs(car.x) > 40 && fabs(car.x) < 160) {
                CHECK_NEAR(car.y, (car.vx > 0) == left ? 1.6 : -1.6, 0.05);
                fastest[car.x > 0] = fmaxf(fastest[car.x > 0], car.speed);
            }
        }
        CHECK_NEAR(fastest[0], 7, 0.2);
        CHECK_NEAR(fastest[1], 11.9, 0.1);
        assert_true(check_flow(world, 5, 0).trips > 0);
    }
}

// Only a car that comes to lie exactly on its lane would, which is about one in a thousand.
TEST(a_heading_never_fades_into_the_denormal_numbers) {
    enum {
        COUNT = 4000
    };
    ThrongWorld *world = launch((Launch){"traffic", "scenario.agents=4000"});
    run_steps(world, TEST_DT, 600);
    for (size_t i = 0; i < COUNT; i++) {
        const ThrongCar car = car_of(world, i);
        const float drift = fminf(fabsf(car.vx), fabsf(car.vy));
        CHECK(drift == 0 || drift > 1e-13F, "car %zu drifts at %g m/s", i, drift);
    }
    throng_world_destroy(world);
}

TEST(no_car_waits_for_itself_on_a_loop_and_none_drives_against_it) {
    for (size_t cars = 1; cars <= 15; cars += 7) {
        Town town = new_town();
        add_ring(&town, 25, 16);
        ThrongWorld *world = fill(&town, cars);
        for (size_t i = 0; i < 300; i++) {
            run_steps(world, TEST_DT, 1);
            const ThrongCar car = car_of(world, i % cars);
            assert_true(car.x * car.vy - car.y * car.vx >= 0);
            CHECK_NEAR(hypot(car.x, car.y), 25, 1);
        }
        (void)check_flow(world, 2, 0);
    }
}

TEST(cars_take_turns_at_a_busy_crossing_at_any_step_length) {
    Town town = crossroads();
    (void)check_flow(fill(&town, 50), 2, 0);
    ThrongWorld *world = fill(&town, 50);
    run_steps(world, 2, 100);
    (void)check_flow(world, 2, 0);
}

TEST(a_roundabout_does_not_lock) {
    for (int radius = 12; radius <= 36; radius += 12) {
        Town town = new_town();
        add_ring(&town, radius, 12);
        for (int i = 0; i < 4; i++) {
            const double x = cos(i * THR_PI / 2), y = sin(i * THR_PI / 2);
            (void)add_road(&town, radius * x, radius * y, 150 * x, 150 * y, false);
        }
        (void)check_flow(fill(&town, 30), 1.5, 0);
    }
}

TEST(roads_on_different_levels_do_not_see_each_other) {
    for (int8_t level = 0; level < 2; level++) {
        Town town = new_town();
        (void)add_road(&town, -100, 0, 100, 0, false);
        (void)add_road(&town, 0, -100, 0, -60, false);
        add_road(&town, 0, -60, 0, 60, false)->level = level;
        (void)add_road(&town, 0, 60, 0, 100, false);
        town.isa = THRONG_ISA_REFERENCE;
        ThrongWorld *expected = fill(&town, 30);
        run_steps(expected, TEST_DT, 400);
        assert_true(throng_world_cars_quality(expected).overlapping == 0);
        FOR_EACH_TUNED_ISA(isa) {
            town.isa = isa;
            ThrongWorld *world = fill(&town, 30);
            run_steps(world, TEST_DT, 400);
            CHECK_NEAR(throng_world_cars_quality(world).overlapping,
                       throng_world_cars_quality(expected).overlapping, 0);
            assert_int_equal(final_checksum(world), throng_world_checksum(expected));
        }
        throng_world_destroy(expected);
    }
}

TEST(a_one_way_road_off_the_map_is_driven_unless_cars_may_not_re_enter) {
    Town town = new_town();
    add_ring(&town, 60, 12);
    (void)add_road(&town, 60, 0, 200, 0, true);
    (void)add_road(&town, -200, 0, -60, 0, true);
    assert_true(check_flow(fill(&town, 25), 3, 0).reentries > 20);
    assert_true(town.summary.dropped_lanes == 0 && town.summary.exits == 1);
    town.def.traffic.reentry = THRONG_REENTRY_OFF;
    assert_int_equal(check_flow(fill(&town, 10), 5, 0).reentries, 0);
    assert_int_equal(town.summary.dropped_lanes, 2);

    town = new_town();
    (void)add_road(&town, 0, 0, 300, 0, true);
    (void)add_road(&town, 0, 90, 30, 90, false);
    assert_true(check_flow(fill(&town, 20), 3, 0).reentries > 20);
    ThrongError error;
    town.road_count = 1;
    town.def.traffic.reentry = THRONG_REENTRY_OFF;
    CHECK_REFUSED(try_filling(&town, 1, &error), error, "no way back");
}

TEST(a_side_street_off_a_road_with_no_way_back_is_still_driven) {
    Town town = new_town();
    (void)add_road(&town, -100, 0, 0, 0, true);
    (void)add_road(&town, 0, 0, 100, 0, true);
    (void)add_road(&town, 0, 0, 0, 200, false);
    town.def.traffic.reentry = THRONG_REENTRY_OFF;
    (void)check_flow(fill(&town, 10), 5, 0);
    assert_true(town.summary.lanes == 2 && town.summary.dropped_lanes == 2);
}

TEST(cars_whose_turning_loops_overlap_do_not_wait_for_each_other) {
    for (int gap = 10; gap <= 40; gap += 10) {
        Town town = new_town();
        (void)add_road(&town, gap, 0, 100, 0, false);
        (void)add_road(&town, 100, 0, 100, 80, false);
        (void)add_road(&town, 100, 80, -80, 80, false);
        (void)add_road(&town, -80, 80, -80, 0, false);
        (void)add_road(&town, -80, 0, 0, 0, false);
        (void)check_flow(fill(&town, 30), 3, 0);
    }
}

TEST(weak_brakes_are_allowed_for) {
    (void)check_flow(launch((Launch){"traffic", "scenario.agents=60 cars.braking=3"}), 3, 0);
}

static ThrongCarriageway random_carriageway(Dice *dice) {
    ThrongCarriageway way = {.lanes =
                                 (uint8_t)(1 + dice_below(dice, 5) / 3 + dice_below(dice, 6) / 5),
                             .sign = (uint8_t)(dice_below(dice, 4) ? 0 : dice_below(dice, 4))};
    for (int lane = 0; lane < way.lanes; lane++) {
        way.arrows[lane] = (uint8_t)(dice_below(dice, 3) ? 0 : dice_below(dice, 16));
    }
    return way;
}

// A grid with some roads missing and some one-way, and with lanes, arrows and signs of any kind.
static Town random_town(Dice *dice) {
    enum {
        SIDE = 6
    };
    Town town = new_town();
    double lines[2][SIDE] = {{0}};
    for (int i = 2; i < 2 * SIDE; i++) {
        lines[i % 2][i / 2] = lines[i % 2][i / 2 - 1] + dice_between(dice, 15, 90);
    }
    for (int i = 0; i < 2 * SIDE * (SIDE - 1); i++) {
        const int up = i % 2, along = i / 2 % (SIDE - 1), across = i / 2 / (SIDE - 1);
        if (dice_below(dice, 5) > 0) {
            const int first = along + (int)dice_below(dice, 2), last = 2 * along + 1 - first;
            (void)add_road(&town, lines[0][up ? across : first], lines[1][up ? first : across],
                           lines[0][up ? across : last], lines[1][up ? last : across],
                           dice_below(dice, 3) == 0);
        }
    }
    for (ThrongRoad *road = town.roads; road < town.roads + town.road_count; road++) {
        road->road_class = (int8_t)dice_below(dice, 3);
        road->forward = random_carriageway(dice);
        road->backward = random_carriageway(dice);
    }
    town.def.traffic.side = (ThrongSide)dice_below(dice, 2);
    return town;
}

TEST(random_towns_with_short_links_never_lock) {
    for (uint32_t seed = 0; seed < 10; seed++) {
        Town town = random_town(&(Dice){seed});
        throng_world_destroy(fill(&town, 0));
        (void)check_flow(fill(&town, town.summary.room / 12), 1, 0);
    }
}

TEST(the_tuned_driver_equals_the_reference_in_crowded_towns_of_several_levels) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        Dice dice = {seed};
        Town town = random_town(&dice);
        for (size_t road = 0; road < town.road_count; road++) {
            town.roads[road].level = (int8_t)((int)dice_below(&dice, 3) - 1);
        }
        (void)add_road(&town, 0, 0, -200, 0, true);
        (void)add_road(&town, 0, -200, 0, 0, true);
        town.def.traffic.reentry = seed % 2 ? THRONG_REENTRY_ON : THRONG_REENTRY_OFF;
        town.def.variation = 1;
        town.isa = THRONG_ISA_REFERENCE;
        throng_world_destroy(fill(&town, 0));
        const size_t cars = town.summary.room / (2 + seed);
        ThrongWorld *expected = fill(&town, cars);
        run_steps(expected, TEST_DT, 200);
        FOR_EACH_TUNED_ISA(isa) {
            town.isa = isa;
            town.threads = 3;
            ThrongWorld *world = fill(&town, cars);
            run_steps(world, TEST_DT, 200);
            for (size_t id = 0; id < cars; id++) {
                const ThrongCarSenses senses = senses_of(world, id), due = senses_of(expected, id);
                assert_memory_equal(senses.hits, due.hits, sizeof due.hits);
            }
            assert_int_equal(final_checksum(world), throng_world_checksum(expected));
        }
        throng_world_destroy(expected);
    }
}

TEST(cars_re_enter_from_hundreds_of_exits) {
    Town town = new_town();
    for (int road = 0; road < MOST / 2 - 1; road++) {
        (void)add_road(&town, 0, 30 * road, 150, 30 * road, true);
    }
    town.def.traffic.reentry = THRONG_REENTRY_ON;
    ThrongWorld *world = fill(&town, 20);
    assert_int_equal(town.summary.exits, town.road_count);
    run_steps(world, TEST_DT, 400);
    assert_true(throng_world_cars_quality(world).reentries >= 20);
    throng_world_destroy(world);
}

TEST(a_bad_map_or_too_many_cars_are_refused) {
    Town town = new_town();
    ThrongError error;
    ThrongRoad *road = add_road(&town, 0, 0, 131, 0, false);
    CHECK_REFUSED(try_filling(&town, 27, &error), error, "at most 26 fit");
    road->speed_limit = 0;
    CHECK_REFUSED(try_filling(&town, 1, &error), error, "speed_limit is 0");
    road->speed_limit = 10;
    road->backward.lanes = 9;
    CHECK_REFUSED(try_filling(&town, 1, &error), error, "lanes is 9");
    road->backward.lanes = 0;
    const uint32_t nodes[] = {0, 1, node_at(&town, 5, 5)};
    town.restrictions[town.restriction_count++] = (ThrongRestriction){nodes, 3};
    CHECK_REFUSED(try_filling(&town, 1, &error), error, "which no road joins");
    town.restrictions[0].node_count = 2;
    CHECK_REFUSED(try_filling(&town, 1, &error), error, "through 3 to");
    road->to = 9;
    CHECK_REFUSED(try_filling(&town, 1, &error), error, "two different nodes");
}

RUN_TESTS(CASE(cars_keep_their_side_and_the_limit_and_turn_round_at_dead_ends),
          CASE(a_heading_never_fades_into_the_denormal_numbers),
          CASE(no_car_waits_for_itself_on_a_loop_and_none_drives_against_it),
          CASE(cars_take_turns_at_a_busy_crossing_at_any_step_length),
          CASE(a_roundabout_does_not_lock), CASE(roads_on_different_levels_do_not_see_each_other),
          CASE(a_one_way_road_off_the_map_is_driven_unless_cars_may_not_re_enter),
          CASE(a_side_street_off_a_road_with_no_way_back_is_still_driven),
          CASE(cars_whose_turning_loops_overlap_do_not_wait_for_each_other),
          CASE(weak_brakes_are_allowed_for), CASE(random_towns_with_short_links_never_lock),
          CASE(the_tuned_driver_equals_the_reference_in_crowded_towns_of_several_levels),
          CASE(cars_re_enter_from_hundreds_of_exits), CASE(a_bad_map_or_too_many_cars_are_refused))
