// The world's public calls: what they refuse, snapshots, and memory.
#include "support/check.h"
#include "support/ledger.h"
#include "support/worlds.h"

TEST(a_bad_definition_is_refused_by_name) {
    ThrongError error;
    ThrongWorldDef def = throng_default_world_def();
    def.threads = 0;
    CHECK_REFUSED(throng_world_create(&def, &error), error, "threads is 0");
    def = throng_default_world_def();
    def.crowd.time_horizon = NAN;
    CHECK_REFUSED(throng_world_create(&def, &error), error, "time_horizon is nan");
    def = throng_default_world_def();
    def.isa = throng_isa_available(THRONG_ISA_SSE2) ? THRONG_ISA_NEON : THRONG_ISA_SSE2;
    CHECK_REFUSED(throng_world_create(&def, &error), error, "cannot run");
}

TEST(a_batch_with_a_bad_item_adds_nothing_and_names_it) {
    ThrongError error;
    ThrongWorldDef def = throng_default_world_def();
    def.walker_capacity = 2;
    ThrongWorld *world = throng_world_create(&def, &error);
    ThrongWalker walkers[2] = {throng_default_walker(&def.crowd, 0, 0),
                               throng_default_walker(&def.crowd, 1, 0)};
    walkers[1].radius = -1;
    CHECK_REFUSED(throng_world_add_walkers(world, walkers, 2, &error), error, "radius is -1");
    assert_int_equal(error.item, 1);
    const ThrongWall walls[] = {{0, 0, 1, 1}, {0, 0, INFINITY, 1}};
    CHECK_REFUSED(throng_world_add_walls(world, walls, 2, &error), error, "not a finite place");
    assert_int_equal(throng_world_agent_count(world) + throng_world_wall_count(world), 0);
    CHECK_REFUSED(throng_world_read_walkers(world, 0, 1, walkers, &error), error, "has 0");
    CHECK_REFUSED(throng_world_step(world, -1, &error), error, "dt is -1");

    run_steps(world, TEST_DT, 2);
    assert_true(isnan(throng_world_crowd_quality(world).progress));
    throng_world_destroy(world);
}

TEST(a_snapshot_repeats_the_same_work_in_any_world_of_the_same_input) {
    for (size_t i = 0; throng_builtin_name(i); i++) {
        const char *name = throng_builtin_name(i);
        ThrongError error;
        ThrongWorld *world = launch((Launch){name, "scenario.agents=400"});
        run_steps(world, TEST_DT, 5);
        ThrongSnapshot *snapshot = throng_world_snapshot(world, &error);
        CHECK_OK(snapshot, error);
        run_steps(world, TEST_DT, 10);
        const uint64_t expected = final_checksum(world);

        world = launch((Launch){name, "scenario.agents=400", 3, THRONG_ISA_REFERENCE});
        for (int repetition = 0; repetition < 2; repetition++) {
            CHECK_OK(throng_world_restore(world, snapshot, &error), error);
            run_steps(world, TEST_DT, 10);
            assert_int_equal(throng_world_checksum(world), expected);
            assert_int_equal(throng_world_stats(world).steps, 10);
        }
        throng_world_destroy(world);
        throng_snapshot_destroy(snapshot);
    }
}

TEST(a_snapshot_of_another_map_is_refused_and_changes_nothing) {
    static const char *const names[] = {"streets", "race", "traffic", "maze", "city"};
    for (size_t i = 0; i < THR_COUNT(names); i++) {
        ThrongError error;
        ThrongWorld *world = launch((Launch){names[i], "scenario.agents=900 scenario.seed=2"});
        ThrongSnapshot *snapshot = throng_world_snapshot(world, &error);
        throng_world_destroy(world);
        world = launch((Launch){names[i], "scenario.agents=400"});
        const uint64_t before = throng_world_checksum(world);
        CHECK(!throng_world_restore(world, snapshot, &error), "%s took it", names[i]);
        CHECK_HAS(error.message, "snapshot");
        assert_int_equal(final_checksum(world), before);
        throng_snapshot_destroy(snapshot);
    }
}

static ThrongWorld *build_with(Ledger *ledger, const char *name, ThrongError *error) {
    return try_launch(
        (Launch){name, "scenario.agents=300", 2, .allocator = ledger_allocator(ledger)}, error);
}

TEST(steps_allocate_nothing_and_every_byte_goes_back) {
    for (size_t i = 0; throng_builtin_name(i); i++) {
        Ledger ledger = {0};
        ThrongError error;
        ThrongWorld *world = build_with(&ledger, throng_builtin_name(i), &error);
        CHECK_OK(world, error);
        const size_t calls = ledger.calls;
        run_steps(world, TEST_DT, 20);
        assert_int_equal(ledger.calls, calls);

        ThrongWorld *plain = launch((Launch){throng_builtin_name(i), "scenario.agents=300"});
        run_steps(plain, TEST_DT, 20);
        assert_int_equal(final_checksum(world), final_checksum(plain));
        assert_int_equal(ledger.bytes, 0);
    }
}

TEST(any_failed_allocation_is_an_error_and_leaks_nothing) {
    for (size_t i = 0; throng_builtin_name(i); i++) {
        ThrongWorld *world = NULL;
        Ledger ledger = {0};
        for (size_t call = 1; !world; call++) {
            ledger = (Ledger){.failing_call = call};
            ThrongError error;
            world = build_with(&ledger, throng_builtin_name(i), &error);
            assert_true(world ? ledger.calls < call
                              : error.status == THRONG_OUT_OF_MEMORY && ledger.bytes == 0);
        }
        throng_world_destroy(world);
    }
}

TEST(the_phases_add_up_to_the_step) {
    ThrongWorld *world = launch((Launch){"plaza", "scenario.agents=2000", 2});
    run_steps(world, TEST_DT, 5);
    const ThrongStats stats = throng_world_stats(world);
    double sum = 0;
    for (int phase = 0; phase < THRONG_PHASE_COUNT; phase++) {
        sum += stats.phases[phase];
    }
    assert_true(stats.seconds > 0);
    CHECK_NEAR(sum, stats.seconds, 1e-9);
    throng_world_destroy(world);
}

RUN_TESTS(CASE(a_bad_definition_is_refused_by_name),
          CASE(a_batch_with_a_bad_item_adds_nothing_and_names_it),
          CASE(a_snapshot_repeats_the_same_work_in_any_world_of_the_same_input),
          CASE(a_snapshot_of_another_map_is_refused_and_changes_nothing),
          CASE(steps_allocate_nothing_and_every_byte_goes_back),
          CASE(any_failed_allocation_is_an_error_and_leaks_nothing),
          CASE(the_phases_add_up_to_the_step))
