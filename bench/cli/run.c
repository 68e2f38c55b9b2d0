#include "cli/commands.h"
#include "measure/host.h"
#include "pages/replay.h"
#include "report/exit.h"
#include "report/json.h"
#include "report/progress.h"
#include "report/tables.h"

static void write_frame(ThrongWorld *world, uint64_t frame, const Output *trajectory) {
    if (trajectory) {
        ThrongError error;
        require(throng_write_trajectory_frame(world, frame, trajectory->stream, &error), EXIT_FAULT,
                &error);
        output_check(trajectory);
    }
}

static void simulate(ThrongWorld *world, const ThrongScenarioInfo *scenario,
                     const Output *trajectory, const Output *page) {
    Replay *replay = replay_begin(page, world, scenario);
    if (trajectory) {
        throng_write_trajectory_header(trajectory->stream, scenario->dt);
    }
    write_frame(world, 0, trajectory);
    for (uint64_t step = 0; step < scenario->steps; step++) {
        progress_show(scenario->name, "step", step, scenario->steps);
        host_step(world, scenario);
        write_frame(world, step + 1, trajectory);
        replay_stepped(replay);
    }
    replay_end(replay);
}

static int run(const Options *options) {
    ThrongScenario *scenario = options_open_scenario(options, options->operands.items[0], NULL);
    const Output *json = output_open("--json", options->value[FLAG_JSON]);
    const Output *dump = output_open("--dump", options->value[FLAG_DUMP]);
    const Output *trajectory = output_open("--trajectory", options->value[FLAG_TRAJECTORY]);
    const Output *page = output_open("--replay", options->value[FLAG_REPLAY]);
    Host host;
    host_open(&host, options->isa, options->value[FLAG_CHECKSUMS]);
    host.keep_senses = dump || page;

    // A smaller team is left free, or several runs at once would all sit on the first cores.
    const int threads = options->threads ? options->threads : host.machine.default_threads;
    Result result = {.scenario = throng_scenario_info(scenario),
                     .phase = WHOLE_STEP,
                     .pinning = threads >= host.machine.cores ? machine_pin(&host.machine, threads)
                                                              : machine_given_pinning()};
    ThrongWorld *world = host_build(&host, scenario, threads, true);
    simulate(world, &result.scenario, trajectory, page);
    result_record(&result, world, &host.references);
    if (dump) {
        ThrongError error;
        progress_show(result.scenario.name, "writing the dump", 0, 0);
        require(throng_write_dump(world, dump->stream, &error), EXIT_FAULT, &error);
        output_check(dump);
    }
    progress_clear();

    if (json) {
        json_t *document = report_document(&host.machine);
        report_add_result(document, &result);
        json_object_set_new(document, "peak_resident_bytes",
                            json_integer((json_int_t)allocator_peak_resident()));
        report_write(document, json);
    }
    if (!outputs_use_stdout()) {
        print_run(&result, allocator_peak_resident());
    }
    int status = result_report_mismatch(&result) ? EXIT_FAULT : EXIT_DONE;
    samples_release(&result.agents_per_ms);
    throng_world_destroy(world);
    host_close(&host);
    throng_scenario_close(scenario);
    return status;
}

const Command run_command = {
    .name = "throng run",
    .operands = "SCENARIO",
    .summary = "Run one simulation: a built-in scenario or an .ini file",
    .least_operands = 1,
    .most_operands = 1,
    .flags = WORLD_FLAGS | MAP_FLAGS | FLAG_BIT(FLAG_CHECKSUMS) | FLAG_BIT(FLAG_DUMP) |
             FLAG_BIT(FLAG_TRAJECTORY) | FLAG_BIT(FLAG_REPLAY),
    .run = run,
};
