// Columns and neighbour queries, against the agents as they are read out.
#include "support/churn.h"
#include "support/worlds.h"

enum {
    MOST = 2000
};

static int compare_neighbors(const void *a, const void *b) {
    const ThrongNeighbor *pair[2] = {a, b};
    uint64_t keys[2];
    for (int i = 0; i < 2; i++) {
        keys[i] = (uint64_t)thr_float_bits(pair[i]->distance) << 32 |
                  (uint32_t)pair[i]->handle.kind << 30 | pair[i]->handle.id;
    }
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

// With their distances squared.
static size_t brute_force(ThrongWorld *world, const ThrongNeighborQuery *query, Vec2 centre,
                          ThrongNeighbor *all) {
    size_t count = 0;
    for (ThrongKind kind = THRONG_KIND_WALKER; kind <= THRONG_KIND_CAR; kind++) {
        const ThrongColumns columns = throng_world_columns(world, kind);
        for (size_t row = 0; query->kinds & THRONG_KIND_BIT(kind) && row < columns.count; row++) {
            const Vec2 offset = vec2_sub((Vec2){columns.x[row], columns.y[row]}, centre);
            all[count] = (ThrongNeighbor){throng_world_handle(world, kind, columns.ids[row]),
                                          offset.x, offset.y, vec2_dot(offset, offset)};
            count += all[count].distance < query->radius * query->radius &&
                     (kind != query->agent.kind || columns.ids[row] != query->agent.id);
        }
    }
    qsort(all, count, sizeof *all, compare_neighbors);
    return count;
}

// Returns how many it found.
static size_t check_query(Churn *churn) {
    static const float radii[] = {0, 2, 15, 80, INFINITY};
    static const size_t limits[] = {0, 1, 7, MOST};
    static ThrongNeighbor found[MOST], all[MOST];
    ThrongWorld *world = churn->world;
    Dice *dice = &churn->dice;
    const ThrongKind kind = one_in(churn, 2) ? THRONG_KIND_CAR : THRONG_KIND_WALKER;
    const ThrongColumns columns = throng_world_columns(world, kind);
    const uint32_t row = dice_below(dice, (uint32_t)columns.count), id = columns.ids[row];
    const Vec2 centre = {columns.x[row], columns.y[row]};
    const float radius = radii[dice_below(dice, THR_COUNT(radii))];
    ThrongNeighborQuery query =
        one_in(churn, 2)
            ? throng_query_around(throng_world_handle(world, kind, id), radius)
            : throng_query_at(columns.origin.x + centre.x, columns.origin.y + centre.y, radius);
    query.kinds = (1 + dice_below(dice, 3)) << THRONG_KIND_WALKER;
    const size_t most = limits[dice_below(dice, THR_COUNT(limits))];
    size_t count = 0;
    ThrongError error;
    CHECK_OK(throng_world_find_neighbors(world, &query, found, most, &count, &error), error);
    assert_true(columns.ids[row] == id && columns.x[row] == centre.x);

    const size_t due = brute_force(world, &query, centre, all);
    assert_int_equal(count, due < most ? due : most);
    for (size_t i = 0; i < count; i++) {
        assert_memory_equal(&found[i].handle, &all[i].handle, sizeof(ThrongHandle));
        assert_true(found[i].dx == all[i].dx && found[i].distance == sqrtf(all[i].distance));
    }
    return count;
}

TEST(neighbours_equal_brute_force_between_steps_and_changes) {
    static Churn churn;
    churn_start(&churn, launch((Launch){"city", "scenario.agents=900", 2}), TEST_DT, 5);
    size_t found = 0;
    for (int turn = 0; turn < 300; turn++) {
        const ThrongKind kind = turn % 5 ? THRONG_KIND_WALKER : THRONG_KIND_CAR;
        if (turn % 7 == 0) {
            run_steps(churn.world, TEST_DT, 1);
        } else if (turn % 13 == 0) {
            assert_true(churn_remove(&churn, THRONG_KIND_WALKER, NULL));
        } else {
            (void)churn_put(&churn, kind, turn % 11 == 0, NULL);
        }
        found += check_query(&churn);
    }
    assert_true(found > 1000);
    throng_world_destroy(churn.world);
}

TEST(columns_are_the_agents_and_a_bad_query_is_refused) {
    ThrongWorld *world = launch((Launch){"plaza", "scenario.agents=300"});
    run_steps(world, TEST_DT, 3);
    const ThrongColumns columns = throng_world_columns(world, THRONG_KIND_WALKER);
    assert_true(columns.count == 300 && !columns.speed && !columns.radius);
    for (size_t row = 0; row < columns.count; row++) {
        const ThrongWalker walker = walker_of(world, columns.ids[row]);
        assert_true(walker.x == columns.origin.x + columns.x[row] && walker.vy == columns.vy[row] &&
                    walker.goal_y == columns.origin.y + columns.goal_y[row]);
    }
    assert_int_equal(throng_world_columns(world, THRONG_KIND_CAR).count, 0);

    ThrongNeighborQuery queries[] = {throng_query_at(NAN, 0, 1), throng_query_at(0, 0, -1),
                                     throng_query_at(0, 0, 1),
                                     throng_query_around((ThrongHandle){THRONG_KIND_CAR, 0, 1}, 1)};
    queries[2].kinds = THRONG_KIND_BIT(THRONG_KIND_WALL);
    const char *const causes[] = {"finite", "radius is -1", "kinds", "stale"};
    for (size_t i = 0; i < THR_COUNT(queries); i++) {
        ThrongError error;
        size_t count = 0;
        CHECK_REFUSED(throng_world_find_neighbors(world, &queries[i], NULL, 0, &count, &error),
                      error, causes[i]);
    }
    throng_world_destroy(world);
}

RUN_TESTS(CASE(neighbours_equal_brute_force_between_steps_and_changes),
          CASE(columns_are_the_agents_and_a_bad_query_is_refused))
