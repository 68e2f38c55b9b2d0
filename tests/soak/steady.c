// throng-steady: whether the steps that `bench` times are like those of a long run.
//
// It keeps a snapshot of the settled world and another of 3,000 steps later. The two are timed
// alternately, so that both meet the same noise. The speed is only shown; the rest is judged.
#include "soak/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TIMED_STEPS = 20,
    STEPS_BETWEEN = 3000,
    // The catches in so many movers' steps are thousands, and so vary by about 2%.
    MOVER_STEPS_TO_COUNT = 5000000,
    FEWEST_PAIRS = 21,
    MOST_PAIRS = 201,
};

#define SECONDS_OF_PAIRS 2.0
#define MOST_QUALITY_DRIFT 0.05
#define MOST_GIVEN_UP 0.1
// In walkers for each square metre.
#define MOST_CROWDING_DRIFT 0.1
// In metres: the side of the squares in which walkers are counted.
#define CROWDING_SQUARE 8.0

static const char USAGE[] = "usage: throng-steady SCENARIO [threads=N] [SECTION.KEY=VALUE...]\n"
                            "It runs 10k agents, unless scenario.agents is set.\n";

static ThrongError error;

static void require(bool good) {
    if (!good) {
        (void)fprintf(stderr, "throng-steady: %s\n", error.message);
        exit(EXIT_USAGE);
    }
}

static ThrongStats take_steps(ThrongWorld *world, const ThrongSnapshot *from, uint64_t steps,
                              float dt) {
    require(!from || throng_world_restore(world, from, &error));
    for (uint64_t step = 0; step < steps; step++) {
        require(throng_world_step(world, dt, &error));
    }
    return throng_world_stats(world);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The density that the mean walker meets: that of the others in its square (Lloyd, "Mean crowding",
// 1967). It is 0 with no walkers.
static double mean_crowding(ThrongWorld *world) {
    const size_t count = throng_world_count(world, THRONG_KIND_WALKER);
    ThrongPoint *places = calloc(count + 1, sizeof *places);
    (void)snprintf(error.message, sizeof error.message, "not enough memory");
    require(places && throng_world_read_positions(world, 0, count, places, &error));
    for (size_t i = 0; i < count; i++) {
        places[i].x = floor(places[i].x / CROWDING_SQUARE) * THRONG_MAX_EXTENT +
                      floor(places[i].y / CROWDING_SQUARE);
    }
    qsort(places, count, sizeof *places, compare_doubles);
    double pairs = 0;
    for (size_t i = 1, first = 0; i < count; i++) {
        first = places[i].x == places[first].x ? first : i;
        pairs += (double)(i - first);
    }
    free(places);
    return 2 * pairs / fmax((double)count, 1) / (CROWDING_SQUARE * CROWDING_SQUARE);
}

typedef struct Moment {
    ThrongSnapshot *snapshot;
    double crowding;
    ThrongFigure quality; // of the steps that follow
} Moment;

static Moment moment_of(ThrongWorld *world, const ThrongScenarioInfo *info) {
    Moment moment = {throng_world_snapshot(world, &error), mean_crowding(world)};
    require(moment.snapshot != NULL);
    const double to_count = MOVER_STEPS_TO_COUNT / (double)throng_world_agent_count(world);
    const double steps =
        strcmp(info->model, "ghosts") == 0 ? fmax(to_count, TIMED_STEPS) : TIMED_STEPS;
    moment.quality = take_steps(world, moment.snapshot, (uint64_t)steps, info->dt).quality[0];
    return moment;
}

// The median, over pairs, of the timed speed over the later one.
static double speed_ratio(ThrongWorld *world, const Moment moments[2], float dt) {
    double ratios[MOST_PAIRS], seconds = 0;
    size_t pairs = 0;
    for (; pairs < FEWEST_PAIRS || (pairs < MOST_PAIRS && seconds < SECONDS_OF_PAIRS); pairs++) {
        double speeds[2];
        for (size_t turn = pairs; turn < pairs + 2; turn++) {
            const ThrongStats stats =
                take_steps(world, moments[turn % 2].snapshot, TIMED_STEPS, dt);
            speeds[turn % 2] = (double)stats.agent_steps / stats.seconds;
            seconds += stats.seconds;
        }
        ratios[pairs] = speeds[0] / speeds[1];
    }
    qsort(ratios, pairs, sizeof *ratios, compare_doubles);
    return ratios[pairs / 2];
}

static bool holds(bool good, const char *otherwise) {
    if (!good) {
        printf("  FAILED: %s\n", otherwise);
    }
    return good;
}

static bool is_steady(ThrongWorld *world, const ThrongScenarioInfo *info) {
    Moment moments[2];
    (void)take_steps(world, NULL, info->settle_steps, info->dt);
    moments[0] = moment_of(world, info);
    (void)take_steps(world, moments[0].snapshot, STEPS_BETWEEN, info->dt);
    const ThrongCrowdQuality walkers = throng_world_crowd_quality(world);
    moments[1] = moment_of(world, info);

    const double given_up =
        (double)walkers.given_up / fmax((double)(walkers.given_up + walkers.arrivals), 1);
    const double timed = moments[0].quality.value, later = moments[1].quality.value;
    printf("%s: speed %.3f of the later; %s %.4g, later %.4g; given up %.1f%%; crowding %.3g, "
           "later %.3g\n",
           info->name, speed_ratio(world, moments, info->dt), moments[0].quality.name, timed, later,
           100 * given_up, moments[0].crowding, moments[1].crowding);
    throng_snapshot_destroy(moments[0].snapshot);
    throng_snapshot_destroy(moments[1].snapshot);
    bool steady = holds(fabs(timed - later) <= MOST_QUALITY_DRIFT * later, "its quality drifts");
    steady &= holds(given_up < MOST_GIVEN_UP, "its walkers give up their goals");
    return holds(fabs(moments[1].crowding - moments[0].crowding) <= MOST_CROWDING_DRIFT,
                 "its density drifts") &&
           steady;
}

int main(int argc, char **argv) {
    if (argc < 2 || argv[1][0] == '-') {
        (void)fputs(USAGE, stderr);
        return EXIT_USAGE;
    }
    ThrongHostDef host = {.threads = 1};
    ThrongScenario *scenario = throng_scenario_open(argv[1], &error);
    require(scenario && apply_settings(scenario, argv + 2, &host, &error));
    ThrongWorld *world = throng_scenario_build(scenario, &host, &error);
    require(world != NULL);
    const ThrongScenarioInfo info = throng_scenario_info(scenario);
    const bool steady = is_steady(world, &info);
    throng_world_destroy(world);
    throng_scenario_close(scenario);
    return steady ? EXIT_SUCCESS : EXIT_FAILURE;
}
