// The half-planes against what they are for. test_crowd_determinism.c holds the wide ones to these.
#include "avoid/half_plane.h"
#include "support/check.h"
#include "support/dice.h"
#include "support/geometry.h"

static const Horizons HORIZONS = {.per_step = 10, .per_agent = 0.5F, .per_wall = 2};

// How near the pair comes within the horizon, less their summed radii.
static double least_gap(Encounter meeting, Vec2 closing) {
    const double time = 1 / HORIZONS.per_agent;
    return distance_to_wall((ThrongWall){0, 0, closing.x * time, closing.y * time},
                            meeting.offset.x, meeting.offset.y) -
           meeting.radius;
}

// The relative velocity after both have made the change that the plane asks of one.
static Vec2 closing_on_edge(Encounter meeting, Vec2 velocity, HalfPlane plane) {
    return vec2_add_scaled(meeting.closing, plane.normal,
                           2 * half_plane_violation(plane, velocity));
}

TEST(two_halves_make_the_least_change_that_just_avoids_a_collision) {
    Dice dice = {1};
    for (int trial = 0; trial < 3000; trial++) {
        Encounter meeting = {dice_direction(&dice), .share = 0.5F};
        meeting.radius = dice_between(&dice, 0.2F, 1);
        meeting.offset = vec2_scale(meeting.offset, meeting.radius * dice_between(&dice, 1.05F, 6));
        meeting.closing = dice_point(&dice, 3);
        const Vec2 velocity = dice_point(&dice, 2);
        HalfPlane plane = {0};
        assert_true(agent_half_plane(meeting, velocity, HORIZONS, &plane));
        CHECK_NEAR(vec2_dot(plane.normal, plane.normal), 1, 1e-5);

        const Vec2 edge = closing_on_edge(meeting, velocity, plane);
        CHECK_NEAR(least_gap(meeting, edge), 0, 1e-4);
        assert_true(least_gap(meeting, vec2_add_scaled(edge, plane.normal, 0.01F)) > 0);
        // No shorter change, in any direction, reaches the obstacle's edge.
        const float shorter = 1.98F * fabsf(half_plane_violation(plane, velocity));
        for (int turn = 0; turn < 20 && shorter > 0.01F; turn++) {
            Vec2 other = vec2_add_scaled(meeting.closing, dice_direction(&dice), shorter);
            assert_int_equal(least_gap(meeting, other) > 0,
                             least_gap(meeting, meeting.closing) > 0);
        }
    }
}

TEST(an_overlapping_pair_parts_in_one_step) {
    Dice dice = {2};
    for (int trial = 0; trial < 1000; trial++) {
        Encounter meeting = {.offset = dice_point(&dice, 0.35F), .radius = 0.5F, .share = 0.5F};
        meeting.closing = dice_point(&dice, 2);
        HalfPlane plane = {0};
        assert_true(agent_half_plane(meeting, meeting.closing, HORIZONS, &plane));
        Vec2 after =
            vec2_add_scaled(meeting.offset, closing_on_edge(meeting, meeting.closing, plane),
                            -1 / HORIZONS.per_step);
        CHECK_NEAR(hypotf(after.x, after.y), meeting.radius, 1e-5);
    }
}

TEST(exactly_head_on_the_way_out_is_to_the_right) {
    HalfPlane plane = {0};
    assert_true(
        agent_half_plane((Encounter){{2, 0}, {2, 0}, 0.5F, 0.5F}, (Vec2){1, 0}, HORIZONS, &plane));
    CHECK_NEAR(plane.normal.x, -0.25, 1e-6);
    CHECK_NEAR(plane.normal.y, -sqrt(1 - 0.25 * 0.25), 1e-6);
}

TEST(two_on_one_point_part_in_the_direction_given) {
    const Encounter stacked = {.radius = 0.5F, .share = 0.5F};
    HalfPlane plane = {0};
    assert_false(agent_half_plane(stacked, (Vec2){0, 0}, HORIZONS, &plane));
    plane = half_plane_from_centre(stacked, (Vec2){0, 0}, HORIZONS, (float)(THR_PI / 2));
    CHECK_NEAR(plane.normal.y, 1, 1e-5);
    CHECK_NEAR(plane.offset, 2.5, 1e-5);
}

TEST(a_walls_contact_points_away_from_its_nearest_point) {
    Dice dice = {3};
    for (int trial = 0; trial < 3000; trial++) {
        Wall wall = {dice_point(&dice, 5)};
        wall.to = trial % 10 ? dice_point(&dice, 5) : wall.from;
        const Vec2 at = trial % 7 ? dice_point(&dice, 8) : wall.to;
        const ThrongWall exact = {wall.from.x, wall.from.y, wall.to.x, wall.to.y};
        const WallContact contact = wall_contact(wall, at);
        const Vec2 foot = vec2_add_scaled(at, contact.normal, -contact.distance);
        CHECK_NEAR(contact.distance, distance_to_wall(exact, at.x, at.y), 1e-5);
        CHECK_NEAR(vec2_dot(contact.normal, contact.normal), 1, 1e-5);
        CHECK_NEAR(distance_to_wall(exact, foot.x, foot.y), 0, 1e-5);
    }
}

RUN_TESTS(CASE(two_halves_make_the_least_change_that_just_avoids_a_collision),
          CASE(an_overlapping_pair_parts_in_one_step),
          CASE(exactly_head_on_the_way_out_is_to_the_right),
          CASE(two_on_one_point_part_in_the_direction_given),
          CASE(a_walls_contact_points_away_from_its_nearest_point))
