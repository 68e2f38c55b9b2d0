// The built-in crowds: sound at any size, and good enough to be worth timing.
#include "support/check.h"
#include "support/files.h"
#include "support/worlds.h"
#include "throng/tools.h"
#include "world/world.h"

static ThrongCrowdQuality quality_after(const char *name, const char *settings, int steps) {
    ThrongWorld *world = launch((Launch){name, settings});
    run_steps(world, TEST_DT, steps);
    const ThrongCrowdQuality quality = throng_world_crowd_quality(world);
    throng_world_destroy(world);
    return quality;
}

TEST(every_layout_starts_moving_and_clear_of_overlaps_at_any_size) {
    static const char *const names[] = {"plaza",  "plaza-dense", "festival",
                                        "circle", "streets",     "station"};
    static const size_t counts[] = {1, 2, 17, 1000, 5003};
    for (size_t i = 0; i < THR_COUNT(names) * THR_COUNT(counts); i++) {
        const size_t count = counts[i % THR_COUNT(counts)];
        char settings[80];
        (void)snprintf(settings, sizeof settings, "scenario.agents=%zu scenario.seed=%zu", count,
                       i);
        ThrongWorld *world = launch((Launch){names[i / THR_COUNT(counts)], settings});
        assert_int_equal(throng_world_agent_count(world), count);
        const ThrongWalker last = walker_of(world, count - 1);
        assert_true(hypotf(last.vx, last.vy) > 0.9F);
        run_steps(world, TEST_DT, 1);
        CHECK_NEAR(throng_world_crowd_quality(world).overlapping, 0, 0);
        throng_world_destroy(world);
    }
}

TEST(the_seed_changes_the_crowd) {
    for (size_t i = 0; throng_builtin_name(i); i++) {
        const char *name = throng_builtin_name(i);
        assert_int_not_equal(
            final_checksum(launch((Launch){name, "scenario.agents=50"})),
            final_checksum(launch((Launch){name, "scenario.agents=50 scenario.seed=2"})));
    }
}

TEST(plaza_keeps_its_density_and_its_goals_near_and_inside) {
    ThrongWorld *world = launch((Launch){"plaza", "scenario.agents=4900"});
    const double half_side = sqrt(4900 / 0.5) / 2;
    double farthest = 0;
    for (size_t id = 0; id < 4900; id++) {
        const ThrongWalker walker = walker_of(world, id);
        farthest = fmax(farthest, fmax(fabs(walker.x), fabs(walker.y)));
        assert_true(fmax(fabs(walker.goal_x), fabs(walker.goal_y)) <= half_side);
        assert_true(fmax(fabs(walker.goal_x - walker.x), fabs(walker.goal_y - walker.y)) <= 30.001);
    }
    CHECK_NEAR(farthest, half_side, 0.5);
    throng_world_destroy(world);
}

TEST(plaza_earns_its_speed) {
    const ThrongCrowdQuality quality = quality_after("plaza", "scenario.agents=10k", 70);
    assert_true(quality.progress > 0.875 - 0.03);
    assert_true(quality.overlapping < 0.002);
    assert_true(quality.arrivals > 500);
}

// Goals that were simply drawn inside would leave it about a third.
TEST(wanderers_keep_the_outer_half_of_their_area_as_full_as_the_inner) {
    enum {
        COUNT = 3000
    };
    ThrongWorld *world = launch(
        (Launch){"plaza", "scenario.agents=3000 crowd.avoidance=off crowd.arrival_radius=0.5"});
    run_steps(world, TEST_DT, 1000);
    const double inner_half_side = sqrt(COUNT / 0.5 / 2) / 2;
    double outer = 0;
    for (size_t id = 0; id < COUNT; id++) {
        const ThrongWalker walker = walker_of(world, id);
        outer += fmax(fabs(walker.x), fabs(walker.y)) > inner_half_side;
    }
    CHECK_NEAR(outer / COUNT, 0.5, 0.04);
    throng_world_destroy(world);
}

TEST(a_wanderer_can_reach_its_goal_where_the_edge_is_a_wall) {
    ThrongCrowdDef def = throng_default_crowd_def();
    def.arrival_radius = 0.1F;
    def.wander_max = (ThrongPoint){10, 6};
    for (uint32_t id = 0; id < 200; id++) {
        const ThrongPoint goal = throng_wander_goal(&def, 1, id, 0, (ThrongPoint){id % 11, 3});
        assert_true(fmin(fmin(goal.x, 10 - goal.x), fmin(goal.y, 6 - goal.y)) > def.radius);
    }
}

TEST(an_orbit_goes_round_the_middle_of_its_square_and_stays_inside) {
    ThrongCrowdDef def = throng_default_crowd_def();
    def.orbit_cell = 10;
    const ThrongPoint loop[] = {{-2, 16}, {-6, 18}, {-8, 14}, {-4, 12}};
    for (size_t i = 0; i < THR_COUNT(loop); i++) {
        const ThrongPoint next = throng_orbit_goal(&def, loop[i]);
        CHECK_NEAR(next.x, loop[(i + 1) % THR_COUNT(loop)].x, 0);
        CHECK_NEAR(next.y, loop[(i + 1) % THR_COUNT(loop)].y, 0);
        // The next square's loops are the mirror image, so along their side both run one way.
        const ThrongPoint mirrored = throng_orbit_goal(&def, (ThrongPoint){-loop[i].x, loop[i].y});
        CHECK_NEAR(mirrored.x, -next.x, 0);
        CHECK_NEAR(mirrored.y, next.y, 0);
    }
    const ThrongPoint from_corner = throng_orbit_goal(&def, (ThrongPoint){0, 0});
    assert_true(from_corner.x > 9 && from_corner.x < 10 && from_corner.y > 0 && from_corner.y < 1);
    check_refusal((Launch){"streets", "scenario.agents=9 crowd.on_arrival=orbit"}, "streets",
                  "on_arrival = orbit");
}

TEST(a_festival_stays_very_uneven) {
    enum {
        COUNT = 2000,
        SIDE = 7
    };
    ThrongWorld *world = launch((Launch){"festival", "scenario.agents=2000"});
    run_steps(world, TEST_DT, 300);
    const double cell = throng_world_def(world)->crowd.orbit_cell;
    int counts[SIDE * SIDE] = {0}, most = 0, fewest = COUNT;
    for (size_t id = 0; id < COUNT; id++) {
        const ThrongWalker walker = walker_of(world, id);
        counts[(int)thr_clamp(floorf((float)(walker.y / cell)) + 3, 0, SIDE - 1) * SIDE +
               (int)thr_clamp(floorf((float)(walker.x / cell)) + 3, 0, SIDE - 1)]++;
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        most = counts[i] > most ? counts[i] : most;
        fewest = counts[i] < fewest ? counts[i] : fewest;
    }
    CHECK(most > 1.7 * cell * cell && most > 50 * fewest, "squares hold %d to %d", fewest, most);
    throng_world_destroy(world);
}

TEST(a_station_replaces_those_who_leave) {
    ThrongWorld *world = launch((Launch){"station", "scenario.agents=480"});
    run_steps(world, TEST_DT, 1500);
    const ThrongCrowdQuality quality = throng_world_crowd_quality(world);
    assert_true(quality.left > 800 && quality.waiting == 0 && quality.unreachable == 0);
    CHECK_NEAR((double)throng_world_agent_count(world), 480, 48);
    throng_world_destroy(world);
    check_refusal((Launch){"station", "crowd.density=2"}, "station", "one walker on a cell");
}

TEST(the_sidestep_costs_a_dense_plaza_little) {
    CHECK_NEAR(quality_after("plaza", "crowd.density=1.5 scenario.agents=4k", 70).progress,
               quality_after("plaza", "crowd.density=1.5 scenario.agents=4k crowd.sidestep=off", 70)
                   .progress,
               0.03);
}

TEST(streets_keep_flowing_and_nobody_leaves_them) {
    enum {
        COUNT = 500
    };
    ThrongWorld *world = launch((Launch){"streets", "scenario.agents=500"});
    for (int minute = 0; minute < 3; minute++) {
        const uint64_t arrivals = throng_world_crowd_quality(world).arrivals;
        run_steps(world, TEST_DT, 600);
        assert_true(throng_world_crowd_quality(world).arrivals > arrivals + COUNT / 2);
        for (size_t id = 0; id < COUNT; id++) {
            const ThrongWalker walker = walker_of(world, id);
            assert_true(tile_is_open(&world->terrain.map, (int64_t)floor(walker.x),
                                     (int64_t)floor(walker.y)));
        }
    }
    throng_world_destroy(world);
}

TEST(a_crowd_that_cannot_be_made_is_refused_before_any_work) {
    for (size_t i = 0; throng_builtin_name(i); i++) {
        ThrongError error;
        const Launch huge = {throng_builtin_name(i), "scenario.agents=200M",
                             .memory_limit = 1 << 30};
        CHECK_REFUSED(try_launch(huge, &error), error, "GB of memory");
        assert_int_equal(error.status, THRONG_OUT_OF_MEMORY);
    }
    check_refusal((Launch){"plaza", "crowd.density=5"}, "plaza", "at most 4 per square metre");
    check_refusal((Launch){"plaza", "crowd.density=1e-6"}, "plaza", "a world at most 200");
    check_refusal((Launch){"plaza", "scenario.map=any.map"}, "plaza", "takes no map");
}

// Rings of corridor, each a part of its own whose box holds all of those within it.
static void write_rings(const char *path, int side) {
    FILE *file = create_file(path);
    (void)fprintf(file, "type octile\nheight %d\nwidth %d\nmap\n", side, side);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const int depth = (int)fmin(fmin(x, side - 1 - x), fmin(y, side - 1 - y));
            (void)fputc(depth % 2 ? '@' : '.', file);
        }
        (void)fputc('\n', file);
    }
    assert_int_equal(fclose(file), 0);
}

// A field for each ring's box would take 20 MB, and the time to fill it.
TEST(nested_corridors_take_memory_in_proportion_to_the_map) {
    write_rings("rings.map", 400);
    ThrongWorld *world =
        launch((Launch){"streets", "scenario.map=rings.map scenario.agents=50 crowd.destinations=4",
                        .threads = 2, .memory_limit = 3000000});
    run_steps(world, TEST_DT, 50);
    const ThrongStats stats = throng_world_stats(world);
    CHECK(stats.quality[0].value > 0.9, "progress is %g", stats.quality[0].value);
    throng_world_destroy(world);
}

static void *allocate_little(void *user, size_t size, size_t alignment) {
    CHECK(size <= *(const size_t *)user, "%zu bytes were taken before the refusal", size);
    return aligned_alloc(alignment, size);
}

static void release_little(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

TEST(routes_that_cannot_fit_are_refused_before_any_walker_is_made) {
    FILE *file = create_file("open.map");
    (void)fputs("type octile\nheight 500\nwidth 500\nmap\n", file);
    for (int i = 1; i <= 500 * 501; i++) {
        (void)fputc(i % 501 ? '.' : '\n', file);
    }
    assert_int_equal(fclose(file), 0);
    size_t most = 2000000; // the text fits, and the walkers do not
    ThrongError error;
    CHECK_REFUSED(try_launch((Launch){"streets", "scenario.map=open.map", .memory_limit = 25000000,
                                      .allocator = {allocate_little, release_little, &most}},
                             &error),
                  error, "routes to 96 destinations");
}

TEST(a_generated_map_out_of_proportion_is_refused_before_it_is_made) {
    static const char *const cases[][3] = {
        {"streets", "scenario.agents=1000 crowd.density=1e-6", "raise [crowd] density"},
        {"streets", "scenario.agents=1000 scenario.cell_size=0.01 crowd.radius=0.005", "cell_size"},
        {"traffic", "scenario.agents=10k cars.density=0.01", "raise [cars] density"},
        {"maze", "ghosts.maze_size=8192", "lower [ghosts] maze_size"},
        {"maze-shortest", "ghosts.packs_per_maze=1", "raise packs_per_maze"},
        {"city", "scenario.agents=1000 city.area=1e6", "lower [city] area"},
        {"city", "scenario.agents=1000 crowd.density=1e-6", "raise a density"},
        {"city", "scenario.agents=1000 cars.block_length=10000", "block_length"},
    };
    size_t most = 0;
    for (size_t i = 0; i < THR_COUNT(cases); i++) {
        check_refusal((Launch){cases[i][0], cases[i][1],
                               .allocator = {allocate_little, release_little, &most}},
                      "the generated map would take", cases[i][2]);
    }
}

RUN_TESTS(CASE(nested_corridors_take_memory_in_proportion_to_the_map),
          CASE(routes_that_cannot_fit_are_refused_before_any_walker_is_made),
          CASE(a_generated_map_out_of_proportion_is_refused_before_it_is_made),
          CASE(every_layout_starts_moving_and_clear_of_overlaps_at_any_size),
          CASE(the_seed_changes_the_crowd),
          CASE(plaza_keeps_its_density_and_its_goals_near_and_inside), CASE(plaza_earns_its_speed),
          CASE(wanderers_keep_the_outer_half_of_their_area_as_full_as_the_inner),
          CASE(a_wanderer_can_reach_its_goal_where_the_edge_is_a_wall),
          CASE(an_orbit_goes_round_the_middle_of_its_square_and_stays_inside),
          CASE(a_festival_stays_very_uneven), CASE(a_station_replaces_those_who_leave),
          CASE(the_sidestep_costs_a_dense_plaza_little),
          CASE(streets_keep_flowing_and_nobody_leaves_them),
          CASE(a_crowd_that_cannot_be_made_is_refused_before_any_work))
