// throng-peers: the engine and a peer on the same work, turn about in one run.
#include "cli/options.h"
#include "measure/host.h"
#include "peers/drive.h"
#include "report/exit.h"
#include "report/json.h"
#include "report/progress.h"
#include "report/tables.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_ROUNDS = 3,
    MOST_ROUNDS = 1000,
};

typedef struct KnownPeer {
    const char *name;
    const Peer *peer; // NULL where the build did not find it
    const char *mend;
} KnownPeer;

static const KnownPeer PEERS[] = {
    {"detour", THRONG_DETOUR_PEER, "install librecast-dev"},
    {"rvo2", THRONG_RVO2_PEER, "install RVO2, add its prefix to CMAKE_PREFIX_PATH"},
};
#define PEER_COUNT (sizeof PEERS / sizeof *PEERS)

static size_t find_peer(const char *name) {
    ThrongSuggestion near = {.word = name};
    for (size_t i = 0; i < PEER_COUNT; i++) {
        if (strcmp(name, PEERS[i].name) == 0 && !PEERS[i].peer) {
            fail(EXIT_BAD_INPUT, "this build has no %s; %s and build again", name, PEERS[i].mend);
        }
        if (strcmp(name, PEERS[i].name) == 0) {
            return i;
        }
        throng_suggest(&near, PEERS[i].name);
    }
    fail(EXIT_BAD_INPUT, "unknown peer '%s'; did you mean '%s'?", name, near.name);
}

typedef struct Comparison {
    const Peer *peer;
    ThrongScenario *scenario;
    Result ours;
    Samples theirs, ratios;
    ThrongFigure their_quality[THRONG_MOST_FIGURES]; // as many as ours
} Comparison;

static void check_fit(const Comparison *comparison, const ThrongWorld *world) {
    const Peer *peer = comparison->peer;
    if (throng_world_wall_count(world) > 0) {
        fail(
            EXIT_BAD_INPUT,
            "%s has walls, and peers are compared on open ground; use plaza, plaza-dense or circle",
            comparison->ours.scenario.name);
    }
    if (throng_world_agent_count(world) > peer->most_agents) {
        fail(EXIT_BAD_INPUT, "%s holds at most %zu agents; lower --agents", peer->name,
             peer->most_agents);
    }
}

// Neighbours in time share the machine's noise, so each round gives a ratio of its own.
static void run_round(Host *host, Comparison *comparison, int threads) {
    Result *ours = &comparison->ours;
    ThrongWorld *world = host_build(host, comparison->scenario, threads, ours->repetitions == 0);
    check_fit(comparison, world);
    PeerRun theirs = drive_peer(comparison->peer, world, &ours->scenario);
    for (uint64_t step = 0; step < ours->scenario.steps; step++) {
        progress_show(ours->scenario.name, "throng", step, ours->scenario.steps);
        host_step(world, &ours->scenario);
    }
    result_record(ours, world, &host->references);
    (void)throng_crowd_figures(&theirs.quality, comparison->their_quality);
    if (ours->steps > 0) {
        samples_add(&comparison->theirs,
                    (double)ours->agents * (double)ours->steps / (1e3 * theirs.seconds));
        samples_add(&comparison->ratios, theirs.seconds / throng_world_stats(world).seconds);
    }
    throng_world_destroy(world);
}

static json_t *comparison_json(const Comparison *comparison) {
    const char *untimed = "no step was timed";
    json_t *object = json_pack("{ss}", "peer", comparison->peer->name);
    report_add_figure(object, "ours", samples_median(&comparison->ours.agents_per_ms), untimed);
    report_add_figure(object, "theirs", samples_median(&comparison->theirs), untimed);
    report_add_figure(object, "ratio", samples_median(&comparison->ratios), untimed);
    json_object_set_new(object, "ratio_samples", report_samples(&comparison->ratios));
    report_add_result(object, &comparison->ours);
    report_add_quality(object, "their_quality", comparison->their_quality,
                       comparison->ours.quality_count);
    return object;
}

static void print_side(const char *name, const Samples *speed, const ThrongFigure *quality,
                       size_t count) {
    printf("  %-8s %10s", name, figure_cell(samples_median(speed), 0, "").text);
    for (size_t i = 0; i < count; i++) {
        printf(" %12s", quality_cell(&quality[i]).text);
    }
    putchar('\n');
}

static void print_comparison(const Comparison *comparison) {
    const Result *ours = &comparison->ours;
    putchar('\n');
    put_plain(ours->scenario.name, stdout);
    printf(", agents %zu, steps %llu, threads %d, %s, %s\n", ours->agents,
           (unsigned long long)ours->steps, ours->threads, throng_isa_name(ours->isa),
           verification_name(ours->verification));
    printf("  %-8s %10s", "", "agents/ms");
    for (size_t i = 0; i < ours->quality_count; i++) {
        printf(" %12s", ours->quality[i].name);
    }
    putchar('\n');
    print_side("throng", &ours->agents_per_ms, ours->quality, ours->quality_count);
    print_side(comparison->peer->name, &comparison->theirs, comparison->their_quality,
               ours->quality_count);
    printf("  %-8s %10s  spread %s\n", "ratio",
           figure_cell(samples_median(&comparison->ratios), 1, "x").text,
           figure_cell(100 * samples_spread(&comparison->ratios), 1, "%").text);
}

static const char *const USUAL_SCENARIOS[] = {"plaza", "plaza-dense"};
#define MOST_COMPARISONS (PEER_COUNT * sizeof USUAL_SCENARIOS / sizeof *USUAL_SCENARIOS)

static size_t plan_comparisons(const Options *options, Comparison *comparisons) {
    bool chosen[PEER_COUNT] = {false};
    for (int i = 0; i < options->operands.count; i++) {
        chosen[find_peer(options->operands.items[i])] = true;
    }
    const char *const *names =
        options->value[FLAG_SCENARIO] ? &options->value[FLAG_SCENARIO] : USUAL_SCENARIOS;
    const size_t name_count = options->value[FLAG_SCENARIO] ? 1 : MOST_COMPARISONS / PEER_COUNT;
    size_t count = 0;
    for (size_t i = 0; i < PEER_COUNT; i++) {
        const Peer *peer = chosen[i] || options->operands.count == 0 ? PEERS[i].peer : NULL;
        for (size_t name = 0; peer && name < name_count; name++) {
            ThrongScenario *scenario =
                options_open_scenario(options, names[name], peer->usual_agents);
            comparisons[count++] = (Comparison){
                peer, scenario, {.scenario = throng_scenario_info(scenario), .phase = WHOLE_STEP}};
        }
    }
    return count;
}

static int compare(const Options *options) {
    Comparison comparisons[MOST_COMPARISONS];
    Comparison *const end = comparisons + plan_comparisons(options, comparisons);
    const uint64_t rounds = options_count(options, FLAG_ROUNDS, 1, MOST_ROUNDS, USUAL_ROUNDS);
    const int threads = options->threads ? options->threads : 1;
    const Output *json = output_open("--json", options->value[FLAG_JSON]);
    Host host;
    host_open(&host, options->isa, NULL);

    const Pinning pinning = machine_pin(&host.machine, threads);
    json_t *document = report_document(&host.machine), *results = json_array();
    json_object_set_new(document, "results", results);
    for (Comparison *comparison = comparisons; comparison < end; comparison++) {
        comparison->ours.pinning = pinning;
        for (uint64_t round = 0; round < rounds; round++) {
            run_round(&host, comparison, threads);
        }
        json_array_append_new(results, comparison_json(comparison));
    }
    progress_clear();
    if (json) {
        report_write(json_incref(document), json);
    }
    json_decref(document);

    int status = EXIT_DONE;
    if (!outputs_use_stdout()) {
        print_machine_line(&host.machine);
    }
    for (Comparison *comparison = comparisons; comparison < end; comparison++) {
        if (!outputs_use_stdout()) {
            print_comparison(comparison);
        }
        status = result_report_mismatch(&comparison->ours) ? EXIT_FAULT : status;
        samples_release(&comparison->ours.agents_per_ms);
        samples_release(&comparison->theirs);
        samples_release(&comparison->ratios);
        throng_scenario_close(comparison->scenario);
    }
    host_close(&host);
    return status;
}

int main(int argc, char **argv) {
    const Command command = {
        .name = "throng-peers",
        .operands = "[detour] [rvo2]",
        .summary = "Run the engine and each peer on the same walkers, on one thread unless "
                   "--threads gives the engine more",
        .most_operands = INT_MAX,
        .flags = WORLD_FLAGS | FLAG_BIT(FLAG_SCENARIO) | FLAG_BIT(FLAG_ROUNDS),
        .run = compare,
    };
    return command_run(&command, argc - 1, argv + 1);
}
