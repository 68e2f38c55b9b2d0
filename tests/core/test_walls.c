#include "space/tile_map.h"
#include "support/check.h"
#include "support/dice.h"
#include "support/geometry.h"

static const ThrongAllocator C_LIBRARY = {0};

static void check_near(const Walls *walls, Vec2 point, float reach) {
    const Span near = thr_walls_near(walls, point);
    uint32_t member = near.begin;
    for (uint32_t id = 0; id < walls->count; id++) {
        const Wall wall = walls->segments[id];
        const bool listed = member < near.end && walls->members[member] == id;
        member += listed;
        CHECK(listed ||
                  distance_to_wall((ThrongWall){wall.from.x, wall.from.y, wall.to.x, wall.to.y},
                                   point.x, point.y) > reach,
              "wall %u is missed from (%g, %g)", id, (double)point.x, (double)point.y);
    }
    CHECK(member == near.end, "the walls are out of order or doubled");
}

static Walls random_walls(Dice *dice, uint32_t count, float extent, float length, float reach) {
    Walls walls = {0};
    ThrongError error;
    Wall *room = thr_walls_append(&walls, &C_LIBRARY, count, &error);
    CHECK_OK(room, error);
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 from = dice_point(dice, extent), along = dice_point(dice, length);
        // Level, upright and zero-length ones among them.
        room[i] = (Wall){from, {from.x + (i % 3 ? along.x : 0), from.y + (i % 4 ? along.y : 0)}};
    }
    CHECK_OK(thr_walls_index(&walls, &C_LIBRARY, reach, &error), error);
    return walls;
}

TEST(the_index_lists_every_wall_in_reach_in_order) {
    static const float extents[] = {1, 40, 3000, 45000}, lengths[] = {0.5F, 30, 45000};
    Dice dice = {1};
    for (size_t i = 0; i < THR_COUNT(extents) * THR_COUNT(lengths); i++) {
        const float reach = dice_between(&dice, 0.1F, 3);
        Walls walls = random_walls(&dice, 150, extents[i % THR_COUNT(extents)],
                                   lengths[i / THR_COUNT(extents)], reach);
        for (uint32_t trial = 0; trial < 900; trial++) {
            const Wall wall = walls.segments[trial % walls.count];
            const Vec2 on = vec2_add_scaled(wall.from, vec2_sub(wall.to, wall.from),
                                            thr_clamp(dice_between(&dice, -0.3F, 1.3F), 0, 1));
            check_near(&walls, vec2_add_scaled(on, dice_direction(&dice), 0.999F * reach), reach);
        }
        check_near(&walls, (Vec2){-1e6F, 1e6F}, reach);
        thr_walls_destroy(&walls);
    }
}

TEST(the_index_grows_with_the_walls_and_not_their_extent) {
    enum {
        COUNT = 20000
    };
    Walls walls = random_walls(&(Dice){2}, COUNT, 90000, 5, 1.25F);
    assert_in_range(walls.bucket_block.size + walls.member_block.size, 1, 400 * COUNT);
    assert_in_range(walls.longest_bucket, 1, 10);
    thr_walls_destroy(&walls);
}

TEST(a_maps_outline_is_merged_and_has_the_open_side_on_its_left) {
    // A room of 5 by 4 with a pillar of 2 by 1.
    static const uint8_t open[] = {1, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    TileMap map;
    Walls walls = {0};
    ThrongError error;
    CHECK_OK(thr_tile_map_create(&map, &C_LIBRARY, &(ThrongMapDef){5, 4, 2, open},
                                 (ThrongPoint){0, 0}, &error) &&
                 thr_tile_map_outline(&map, &walls, &C_LIBRARY, &error),
             error);
    assert_int_equal(walls.count, 8);
    // The signed area that they enclose is the open area only if every one runs the right way.
    double area = 0;
    for (uint32_t i = 0; i < walls.count; i++) {
        area += vec2_cross(walls.segments[i].from, walls.segments[i].to) / 2;
    }
    CHECK_NEAR(area, 18 * 2 * 2, 0);
    thr_walls_destroy(&walls);
    thr_tile_map_destroy(&map);
}

RUN_TESTS(CASE(the_index_lists_every_wall_in_reach_in_order),
          CASE(the_index_grows_with_the_walls_and_not_their_extent),
          CASE(a_maps_outline_is_merged_and_has_the_open_side_on_its_left))
