// Walkers find their way round any walls, and round each other's queues.
#include "base/maths.h"
#include "crowd/crowd.h"
#include "support/dice.h"
#include "support/ledger.h"
#include "support/meetings.h"
#include "throng/journeys.h"

#include <inttypes.h>

static ThrongError error;
#define OK(call) CHECK_OK(call, error)

static ThrongWorld *among(ThrongWorldDef def, const ThrongWalker *walkers, size_t count,
                          const ThrongWall *walls, size_t wall_count) {
    ThrongWorld *world = world_of(def, walkers, count);
    OK(throng_world_add_walls(world, walls, wall_count, &error));
    return world;
}

static double distance_to_goal(ThrongWalker walker) {
    return hypot(walker.goal_x - walker.x, walker.goal_y - walker.y);
}

// Of the first walker; infinite if it takes over two minutes.
static double seconds_to_arrive(ThrongWorld *world, float dt) {
    const double start = throng_world_time(world);
    while (distance_to_goal(walker_of(world, 0)) > 0.1) {
        if (throng_world_time(world) > start + 120) {
            return INFINITY;
        }
        run_steps(world, dt, 1);
    }
    return throng_world_time(world) - start;
}

static uint64_t unreachable(const ThrongWorld *world) {
    return throng_world_crowd_quality(world).unreachable;
}

TEST(a_lone_walker_rounds_a_wall_at_any_angle_and_frame_rate) {
    static const float dts[] = {1 / 60.0F, TEST_DT, 0.5F};
    for (uint32_t degrees = 0; degrees < 360; degrees += 23) {
        const double c = cos(degrees * THR_PI / 180), s = sin(degrees * THR_PI / 180);
        const ThrongWalker walker = heading_for(-4 * c, -4 * s, 4 * c, 4 * s);
        const ThrongWall wall = {3 * s, -3 * c, -3 * s, 3 * c};
        ThrongWorld *world = among(throng_default_world_def(), &walker, 1, &wall, 1);
        // The taut line is 10 m long.
        const double seconds = seconds_to_arrive(world, dts[degrees % THR_COUNT(dts)]);
        CHECK(seconds > 10 / 1.34 && seconds < 12.5 / 1.34, "%g s at %u degrees", seconds, degrees);
        throng_world_destroy(world);
    }
}

// Its way crosses more triangles than a corridor holds, and they reach to the mesh's far corners.
TEST(a_walker_rounds_a_tower_of_many_short_walls) {
    enum {
        SIDES = 1000
    };
    ThrongWall walls[SIDES];
    for (int i = 0; i < SIDES; i++) {
        const double from = 2 * THR_PI * i / SIDES, to = 2 * THR_PI * (i + 1) / SIDES;
        walls[i] = (ThrongWall){3 * cos(from), 3 * sin(from), 3 * cos(to), 3 * sin(to)};
    }
    const ThrongWalker walker = heading_for(-6, 0, 6, 0);
    ThrongWorld *world = among(throng_default_world_def(), &walker, 1, walls, SIDES);
    // The taut line is 13.8 m long.
    const double seconds = seconds_to_arrive(world, TEST_DT);
    CHECK(seconds > 13.7 / 1.34 && seconds < 16 / 1.34, "%g s", seconds);
    throng_world_destroy(world);
}

TEST(each_walker_takes_the_nearest_gap_that_it_fits) {
    // The gaps are 0.4 m wide at y = 0, 0.7 m at y = 5, and 3 m at y = 12.
    static const ThrongWall walls[] = {
        {0, -40, 0, -0.2}, {0, 0.2, 0, 4.65}, {0, 5.35, 0, 10.5}, {0, 13.5, 0, 40}};
    static const double cases[][2] = {{0.15, 0}, {0.25, 5}, {0.34, 5}, {0.36, 11}, {1.2, 12}};
    for (size_t i = 0; i < THR_COUNT(cases); i++) {
        ThrongWalker walker = heading_for(-5, 0, 5, 0);
        walker.radius = (float)cases[i][0];
        ThrongWorld *world = among(throng_default_world_def(), &walker, 1, walls, THR_COUNT(walls));
        while (walker_of(world, 0).x < 0 && throng_world_time(world) < 60) {
            run_steps(world, TEST_DT, 1);
        }
        CHECK_NEAR(walker_of(world, 0).y, cases[i][1], 0.5);
        assert_true(isfinite(seconds_to_arrive(world, TEST_DT)));
        throng_world_destroy(world);
    }
}

// A room about (10, 0), with one door in the west wall and one in the east.
static const ThrongWall ROOM[] = {{5, 1, 5, 5},   {5, 5, 15, 5},   {15, 5, 15, 1},
                                  {5, -1, 5, -5}, {5, -5, 15, -5}, {15, -5, 15, -1}};
static const ThrongWall DOORS[] = {{5, -1, 5, 1}, {15, -1, 15, 1}};
static const ThrongExit ROOM_EXITS[] = {{5, -1, 5, 1}, {15, -1, 15, 1}};

TEST(doors_that_a_host_shuts_and_opens_change_the_route) {
    const ThrongWalker walker = heading_for(-10, 0, 8, 3);
    ThrongWorld *world = among(throng_default_world_def(), &walker, 1, ROOM, THR_COUNT(ROOM));
    ThrongHandle doors[2];
    run_steps(world, TEST_DT, 20);
    OK(throng_world_insert_walls(world, DOORS, 2, doors, &error));

    // With no way in, it goes to the wall that is nearest to its goal.
    run_steps(world, TEST_DT, 300);
    assert_int_equal(unreachable(world), 1);
    CHECK_NEAR(walker_of(world, 0).x, 8, 0.05);
    CHECK_NEAR(walker_of(world, 0).y, 5.25, 0.05);
    assert_int_equal(throng_world_crowd_quality(world).arrivals, 0);

    // By the east door it is about 19 m.
    OK(throng_world_remove(world, &doors[1], 1, &error));
    CHECK_NEAR(seconds_to_arrive(world, TEST_DT), 16, 2);
    assert_int_equal(unreachable(world), 0);
    throng_world_destroy(world);
}

TEST(a_door_that_goes_on_opening_and_shutting_takes_no_more_memory) {
    Ledger ledger = {0};
    ThrongWorldDef def = throng_default_world_def();
    def.allocator = ledger_allocator(&ledger);
    const ThrongWalker walker = heading_for(-90, 0, 8, 3);
    ThrongWorld *world = among(def, &walker, 1, ROOM, THR_COUNT(ROOM));
    size_t settled = 0;
    for (int turn = 0; turn < 300; turn++) {
        ThrongHandle door;
        OK(throng_world_insert_walls(world, DOORS, 1, &door, &error));
        run_steps(world, TEST_DT, 1);
        OK(throng_world_remove(world, &door, 1, &error));
        run_steps(world, TEST_DT, 1);
        settled = turn == 100 ? ledger.bytes : settled;
    }
    assert_int_equal(ledger.bytes, settled);
    throng_world_destroy(world);
}

// Where the only walker crosses an exit, of which one lies in each door.
static double leaves_room_at(uint32_t exit, bool west_is_shut) {
    ThrongWorld *world = among(throng_default_world_def(), NULL, 0, ROOM, THR_COUNT(ROOM));
    OK(throng_world_add_exits(world, ROOM_EXITS, 2, &error));
    OK(throng_world_add_walls(world, DOORS, west_is_shut, &error));
    ThrongWalker walker = throng_default_walker(NULL, 7, 3);
    walker.exit = exit;
    OK(throng_world_add_walkers(world, &walker, 1, &error));
    double x = NAN;
    while (throng_world_agent_count(world) > 0 && throng_world_time(world) < 10) {
        x = walker_of(world, 0).x;
        run_steps(world, TEST_DT, 1);
    }
    x = throng_world_agent_count(world) > 0 && unreachable(world) == 1 ? INFINITY : x;
    throng_world_destroy(world);
    return x;
}

TEST(a_walker_leaves_by_the_nearest_open_exit_or_by_its_own) {
    CHECK_NEAR(leaves_room_at(THRONG_ANY_EXIT, false), 5, 0.2);
    CHECK_NEAR(leaves_room_at(THRONG_ANY_EXIT, true), 15, 0.2);
    CHECK_NEAR(leaves_room_at(THRONG_EXIT(1), false), 15, 0.2);
    assert_true(isinf(leaves_room_at(THRONG_EXIT(0), true)));
}

TEST(one_who_is_pushed_out_by_anothers_exit_comes_back_in) {
    ThrongWorld *world = among(throng_default_world_def(), NULL, 0, ROOM, THR_COUNT(ROOM));
    OK(throng_world_add_exits(world, ROOM_EXITS, 2, &error));
    ThrongWalker walker = throng_default_walker(NULL, 5.2, 0);
    walker.exit = THRONG_EXIT(1);
    ThrongHandle handle;
    OK(throng_world_insert_walkers(world, &walker, 1, &handle, &error));
    run_steps(world, TEST_DT, 1);
    OK(throng_world_move_walkers(world, &handle, 1, &(ThrongPoint){2, 0}, &error));
    run_steps(world, TEST_DT, 1);
    // Any change of the walls makes it search again.
    add_wall(world, (ThrongWall){90, 90, 91, 91});
    run_steps(world, TEST_DT, 105);
    assert_false(throng_world_has(world, handle));
    throng_world_destroy(world);
}

// From a corridor of 20 by 4 m, with a door of 1 m at its west end; NaN if it takes over 30 s.
static double leaves_corridor_at(ThrongWalker walker, const ThrongExit exits[2]) {
    static const ThrongWall walls[] = {
        {0, 0, 20, 0}, {0, 4, 20, 4}, {0, 0, 0, 1.5}, {0, 2.5, 0, 4}};
    ThrongWorld *world = among(throng_default_world_def(), NULL, 0, walls, THR_COUNT(walls));
    OK(throng_world_add_exits(world, exits, 2, &error));
    OK(throng_world_add_walkers(world, &walker, 1, &error));
    run_steps(world, TEST_DT, 300);
    const double seconds = throng_world_crowd_quality(world).last_left;
    throng_world_destroy(world);
    return seconds;
}

TEST(an_exit_that_ends_short_of_a_wall_leaves_no_gap_there) {
    ThrongWalker walker = throng_default_walker(NULL, 2, 2);
    walker.exit = THRONG_EXIT(1);
    // It fits neither past the line's ends nor through the door.
    const ThrongExit lines[] = {{10, 0.1, 10, 3.9}, {15, 0, 15, 4}};
    const ThrongExit doors[] = {{0.03, 1.5, 0.03, 2.5}, {15, 0, 15, 4}};
    walker.radius = 0.6F;
    CHECK_NEAR(leaves_corridor_at(walker, lines), 13 / 1.34, 0.3);
    walker.exit = THRONG_ANY_EXIT;
    CHECK_NEAR(leaves_corridor_at(walker, doors), 13 / 1.34, 0.3);
}

TEST(a_walker_passes_by_an_exit_that_a_wall_is_too_near_to) {
    ThrongWalker walker = throng_default_walker(NULL, 2, 1);
    walker.exit = THRONG_ANY_EXIT;
    const ThrongExit along_wall[] = {{1, 0.1, 3, 0.1}, {15, 0, 15, 4}};
    CHECK_NEAR(leaves_corridor_at(walker, along_wall), 13 / 1.34, 0.3);
    // This one is a radius from the wall at x = 6.
    const ThrongExit slanted[] = {{1, 0, 11, 0.5}, {15, 0, 15, 4}};
    const double seconds = leaves_corridor_at(walker, slanted);
    CHECK(seconds > 4 / 1.34 && seconds < 7 / 1.34, "%g s", seconds);
}

TEST(a_door_that_overlaps_its_frame_shuts_an_exit_at_any_angle) {
    for (int degrees = 1; degrees < 360; degrees += 23) {
        const double c = cos(degrees * THR_PI / 180), s = sin(degrees * THR_PI / 180);
        const ThrongWall walls[] = {
            {-9 * c, -9 * s, -c, -s}, {c, s, 9 * c, 9 * s}, {-1.3 * c, -1.3 * s, 1.2 * c, 1.2 * s}};
        const ThrongExit exits[] = {{-c, -s, c, s}, {c - 8 * s, s + 8 * c, -c - 8 * s, 8 * c - s}};
        ThrongWorld *world = among(throng_default_world_def(), NULL, 0, walls, THR_COUNT(walls));
        ThrongWalker walker = throng_default_walker(NULL, -s, c);
        walker.exit = THRONG_ANY_EXIT;
        OK(throng_world_add_exits(world, exits, 2, &error));
        OK(throng_world_add_walkers(world, &walker, 1, &error));
        run_steps(world, TEST_DT, 60);
        CHECK_NEAR(throng_world_crowd_quality(world).last_left, 7 / 1.34, 0.1);
        throng_world_destroy(world);
    }
}

TEST(one_who_is_pushed_across_an_exit_leaves_only_after_its_start_time) {
    // The passage is too narrow for the second to get past.
    ThrongWalker walkers[] = {throng_default_walker(NULL, 4.9, 0), heading_for(0, 0, 6, 0)};
    walkers[0].exit = THRONG_ANY_EXIT;
    walkers[0].start_time = 20;
    static const ThrongWall walls[] = {{-9, 0.3, 9, 0.3}, {-9, -0.3, 9, -0.3}};
    ThrongWorld *world = among(throng_default_world_def(), NULL, 0, walls, THR_COUNT(walls));
    OK(throng_world_add_exits(world, &(ThrongExit){5, -0.3, 5, 0.3}, 1, &error));
    OK(throng_world_add_walkers(world, walkers, 2, &error));
    OK(throng_world_keep_trips(world, true, &error));
    run_steps(world, TEST_DT, 190);
    assert_int_equal(throng_world_agent_count(world), 2);
    assert_true(walker_of(world, 0).x > 5);
    const ThrongHandle pusher = throng_world_handle(world, THRONG_KIND_WALKER, 1);
    OK(throng_world_remove(world, &pusher, 1, &error));
    run_steps(world, TEST_DT, 50);
    CHECK_NEAR(throng_world_crowd_quality(world).last_left, 21, 1);
    throng_world_destroy(world);
}

TEST(a_walker_that_misses_a_short_exit_turns_back_to_it) {
    static const ThrongWall wall = {-2.4, -0.2, 0.5, 2.1};
    for (int degrees = 0; degrees < 360; degrees += 7) {
        ThrongWorld *world = among(throng_default_world_def(), NULL, 0, &wall, 1);
        OK(throng_world_add_exits(world, &(ThrongExit){0, 0, 0.04, 0.05}, 1, &error));
        const double angle = degrees * THR_PI / 180;
        ThrongWalker walker = throng_default_walker(NULL, 6 * cos(angle), 6 * sin(angle));
        walker.exit = THRONG_ANY_EXIT;
        walker.radius = 0.5F;
        OK(throng_world_add_walkers(world, &walker, 1, &error));
        run_steps(world, TEST_DT, 100);
        CHECK(throng_world_agent_count(world) == 0, "at %d degrees", degrees);
        throng_world_destroy(world);
    }
}

TEST(nobody_arrives_through_a_wall) {
    // The room's only gap is too narrow.
    static const ThrongWall slits[] = {{5, -1, 5, 1}, {15, -1, 15, 0.8}};
    const ThrongWalker walker = heading_for(0, 3, 5.4, 3);
    ThrongWorld *world = among(throng_default_world_def(), &walker, 1, ROOM, THR_COUNT(ROOM));
    OK(throng_world_add_walls(world, slits, THR_COUNT(slits), &error));
    run_steps(world, TEST_DT, 100);
    CHECK_NEAR(walker_of(world, 0).x, 4.75, 0.05);
    assert_int_equal(throng_world_crowd_quality(world).arrivals, 0);
    assert_int_equal(unreachable(world), 1);
    throng_world_destroy(world);
}

enum {
    QUEUE = 300
};

// All start nearest to a door at y = 0, and have their goals beyond it. Another is at y = 15.
static ThrongWorld *before_two_doors(ThrongWorldDef def) {
    static const ThrongWall walls[] = {{0, -99, 0, -0.6}, {0, 0.6, 0, 14.4}, {0, 15.6, 0, 99}};
    ThrongWalker walkers[QUEUE];
    for (int i = 0; i < QUEUE; i++) {
        const div_t place = div(i, 15);
        walkers[i] = heading_for(-2 - 0.8 * place.quot, 0.8 * (place.rem - 7),
                                 50 - 1.5 * place.quot, 1.5 * (place.rem - 7));
    }
    return among(def, walkers, QUEUE, walls, THR_COUNT(walls));
}

typedef struct Passage {
    int by_far_door;
    double seconds;
} Passage;

static Passage pass_two_doors(ThrongRouting routing) {
    ThrongWorldDef def = throng_default_world_def();
    def.crowd.routing = routing;
    ThrongWorld *world = before_two_doors(def);
    Passage passage = {0};
    bool is_through[QUEUE] = {false};
    for (int through = 0; through < QUEUE && passage.seconds < 600;) {
        ThrongWalker walkers[QUEUE];
        run_steps(world, TEST_DT, 5);
        OK(throng_world_read_walkers(world, 0, QUEUE, walkers, &error));
        for (int i = 0; i < QUEUE; i++) {
            if (!is_through[i] && walkers[i].x > 0) {
                is_through[i] = true;
                through++;
                passage.by_far_door += walkers[i].y > 7;
            }
        }
        passage.seconds = throng_world_time(world);
    }
    throng_world_destroy(world);
    return passage;
}

TEST(a_crowd_spreads_over_two_doors_and_gets_through_sooner) {
    const Passage shortest = pass_two_doors(THRONG_ROUTING_SHORTEST);
    const Passage quickest = pass_two_doors(THRONG_ROUTING_QUICKEST);
    CHECK(shortest.by_far_door < QUEUE / 20, "%d", shortest.by_far_door);
    CHECK(quickest.by_far_door > QUEUE / 4 && quickest.by_far_door < QUEUE / 2, "%d",
          quickest.by_far_door);
    CHECK(quickest.seconds < 0.8 * shortest.seconds, "%g s against %g s", quickest.seconds,
          shortest.seconds);
}

static void swing_wall(ThrongWorld *world, int first, int steps) {
    const ThrongHandle handle = throng_world_handle(world, THRONG_KIND_WALL, 2);
    for (int step = first; step < first + steps; step++) {
        const ThrongWall wall = {0, 15.6 - 0.01 * (step % 100), 0, 99};
        OK(throng_world_set_walls(world, &handle, step % 7 == 0, &wall, &error));
        run_steps(world, TEST_DT, 1);
    }
}

TEST(queues_and_moving_walls_have_one_checksum_and_resume_from_a_snapshot) {
    uint64_t expected = 0;
    FOR_EACH_ISA(isa) {
        ThrongWorldDef def = throng_default_world_def();
        def.isa = isa;
        def.threads = (int)isa;
        ThrongWorld *world = before_two_doors(def);
        swing_wall(world, 0, 120);
        ThrongSnapshot *snapshot = throng_world_snapshot(world, &error);
        OK(snapshot);
        for (int pass = 0; pass < 2; pass++) {
            swing_wall(world, 120, 80);
            expected = expected ? expected : throng_world_checksum(world);
            assert_int_equal(throng_world_checksum(world), expected);
            OK(throng_world_restore(world, snapshot, &error));
        }
        throng_snapshot_destroy(snapshot);
        throng_world_destroy(world);
    }
}

enum {
    ROOMS_ACROSS = 8,
    ROOM_PITCH = 8,
    SIDE = ROOMS_ACROSS * ROOM_PITCH + 1,
    LODGERS = 1000,
};

// Each room has a door to the room before it in its row or its column, and two in five have both.
static void draw_rooms(Dice *dice, uint8_t open[SIDE][SIDE]) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            open[y][x] = x % ROOM_PITCH && y % ROOM_PITCH;
        }
    }
    for (uint32_t y = 0; y < SIDE - 1; y += ROOM_PITCH) {
        for (uint32_t x = 0; x < SIDE - 1; x += ROOM_PITCH) {
            const uint32_t doors = dice_below(dice, 10);
            open[y + 1 + dice_below(dice, ROOM_PITCH - 1)][x] = x > 0 && (y == 0 || doors < 7);
            open[y][x + 1 + dice_below(dice, ROOM_PITCH - 1)] = y > 0 && (x == 0 || doors >= 3);
        }
    }
}

// The middle of a tile that is then taken.
static ThrongPoint take_tile(Dice *dice, uint8_t is_free[SIDE][SIDE]) {
    for (;;) {
        const uint32_t x = dice_below(dice, SIDE), y = dice_below(dice, SIDE);
        if (is_free[y][x]) {
            is_free[y][x] = 0;
            return (ThrongPoint){x + 0.5, y + 0.5};
        }
    }
}

static ThrongWorld *in_rooms(ThrongWorldDef def) {
    Dice dice = {1};
    uint8_t starts[SIDE][SIDE], goals[SIDE][SIDE];
    draw_rooms(&dice, starts);
    memcpy(goals, starts, sizeof goals);
    ThrongWorld *world = world_of(def, NULL, 0);
    OK(throng_world_set_map(world, &(ThrongMapDef){SIDE, SIDE, 1, &starts[0][0]}, &error));
    for (int i = 0; i < LODGERS; i++) {
        const ThrongPoint start = take_tile(&dice, starts), goal = take_tile(&dice, goals);
        const ThrongWalker walker = heading_for(start.x, start.y, goal.x, goal.y);
        OK(throng_world_add_walkers(world, &walker, 1, &error));
    }
    return world;
}

TEST(nearly_all_get_home_through_64_rooms_with_narrow_doors) {
    ThrongWorld *world = in_rooms(throng_default_world_def());
    uint64_t home = 0;
    while (home < LODGERS * 99 / 100 && throng_world_time(world) < 20 * 60) {
        run_steps(world, TEST_DT, 100);
        home = throng_world_crowd_quality(world).arrivals;
    }
    print_message("%" PRIu64 " are home after %.0f s\n", home, throng_world_time(world));
    assert_true(home >= LODGERS * 99 / 100);
    throng_world_destroy(world);
}

TEST(walkers_who_set_out_together_review_their_routes_at_different_times) {
    enum {
        TICKS = 8
    };
    ThrongWorld *world = in_rooms(throng_default_world_def());
    // With any wall beside the map's, they all start on the mesh.
    add_wall(world, (ThrongWall){10.2, 9.7, 13.6, 14.1});
    run_steps(world, TEST_DT, 1);
    int by_tick[TICKS] = {0};
    for (uint32_t id = 0; id < LODGERS; id++) {
        by_tick[crowd_of(world)->ways.plans[id].tick % TICKS]++;
    }
    for (int tick = 0; tick < TICKS; tick++) {
        CHECK_NEAR(by_tick[tick], (double)LODGERS / TICKS, 0.3 * LODGERS / TICKS);
    }
    throng_world_destroy(world);
}

TEST(walkers_who_leave_a_maps_routes_have_one_checksum) {
    uint64_t expected = 0;
    FOR_EACH_ISA(isa) {
        ThrongWorldDef def = throng_default_world_def();
        def.isa = isa;
        def.threads = (int)isa;
        ThrongWorld *world = in_rooms(def);
        run_steps(world, TEST_DT, 150);
        add_wall(world, (ThrongWall){10.2, 9.7, 13.6, 14.1});
        run_steps(world, TEST_DT, 50);
        const uint64_t checksum = final_checksum(world);
        expected = expected ? expected : checksum;
        assert_int_equal(checksum, expected);
    }
}

RUN_TESTS(CASE(a_lone_walker_rounds_a_wall_at_any_angle_and_frame_rate),
          CASE(a_walker_rounds_a_tower_of_many_short_walls),
          CASE(each_walker_takes_the_nearest_gap_that_it_fits),
          CASE(doors_that_a_host_shuts_and_opens_change_the_route),
          CASE(a_door_that_goes_on_opening_and_shutting_takes_no_more_memory),
          CASE(a_walker_leaves_by_the_nearest_open_exit_or_by_its_own),
          CASE(one_who_is_pushed_out_by_anothers_exit_comes_back_in),
          CASE(an_exit_that_ends_short_of_a_wall_leaves_no_gap_there),
          CASE(a_walker_passes_by_an_exit_that_a_wall_is_too_near_to),
          CASE(a_door_that_overlaps_its_frame_shuts_an_exit_at_any_angle),
          CASE(one_who_is_pushed_across_an_exit_leaves_only_after_its_start_time),
          CASE(a_walker_that_misses_a_short_exit_turns_back_to_it),
          CASE(nobody_arrives_through_a_wall),
          CASE(a_crowd_spreads_over_two_doors_and_gets_through_sooner),
          CASE(queues_and_moving_walls_have_one_checksum_and_resume_from_a_snapshot),
          CASE(nearly_all_get_home_through_64_rooms_with_narrow_doors),
          CASE(walkers_who_set_out_together_review_their_routes_at_different_times),
          CASE(walkers_who_leave_a_maps_routes_have_one_checksum))
