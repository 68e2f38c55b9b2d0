#include "measure/host.h"

#include "base/exit.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "machine/quota.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Collective: counts the CPUs of all the ranks, and once those that several have. The rest stays as
// this rank has it, but that every host has its last caches.
static Footprint footprint_of_ranks(Footprint own, int ranks) {
    Footprint *all = job_gather(ranks, &own, sizeof own);
    bool is_first = true;
    for (int rank = 0; rank < job_rank() && ranks > 1; rank++) {
        is_first =
            is_first && !(job_is_here(rank) && strcmp(all[rank].cpu_list, own.cpu_list) == 0);
    }
    free(all);
    double counts[] = {is_first * own.cpus, is_first * own.cores, is_first * own.slower_cores};
    job_add_up(ranks, counts, sizeof counts / sizeof *counts);
    own.cpus = (int)counts[0];
    own.cores = (int)counts[1];
    own.slower_cores = (int)counts[2];
    own.last_cache_bytes *= (uint64_t)job_hosts(ranks);
    return own;
}

void host_open(Host *host, ThrongIsa isa, const char *checksums_path) {
    *host = (Host){.budget = {.limit = (size_t)fmax(1, fmin(quota_memory(""), 0x1p62))},
                   .references = references_load(checksums_path),
                   .isa = isa};
    energy_open(&host->energy, "", clock_seconds());
    job_check_in();
    Machine *machine = &host->machine;
    machine_open(machine);
    const double usable = machine->memory_bytes ? (double)machine->memory_bytes : INFINITY;
    host->free_bytes = job_sum(job_ranks(), fmin((double)host->budget.limit, usable) /
                                                job_ranks_here(job_ranks()));
    const Footprint all =
        footprint_of_ranks(footprint_of(machine, machine_cpuset(machine)), job_ranks());
    host->cores = all.cores;
    host->shares_cpus = all.cpus < job_sum(job_ranks(), machine->cpus);
    host->opening_load = load_read("", machine_cpuset(machine));
}

void host_close(Host *host) {
    perf_control_close(&host->perf);
    references_release(&host->references);
    machine_close(&host->machine);
    free(host->ranks);
}

void host_resize(ThrongScenario *scenario, uint64_t agents) {
    const Text count = formatted("%" PRIu64, agents);
    ThrongError error;
    require(throng_scenario_set(scenario, "scenario.agents", count.text, &error), EXIT_BAD_INPUT,
            &error);
}

ThrongScenario *host_open_built_in(const char *name, uint64_t agents) {
    ThrongError error;
    ThrongScenario *scenario = throng_scenario_open(name, &error);
    require(scenario != NULL, EXIT_FAULT, &error);
    host_resize(scenario, agents);
    return scenario;
}

// Notes wait for the build to succeed, so that a refusal is the only line.
static void hold_note(void *user, const char *message) {
    Text *notes = user;
    append(notes->text, sizeof notes->text, "%s%s", *notes->text ? "; " : "", message);
}

ThrongPager host_pager(Host *host, int threads) {
    // Interleaved pages go to no toucher's node, so they may all be huge.
    if (threads == 1 || strcmp(machine_memory_policy(&host->machine), "interleave") == 0) {
        return (ThrongPager){0};
    }
    team_nodes_read(&host->team_nodes, &host->machine, threads);
    return pager_for(&host->team_nodes);
}

static bool is_interrupted(void *user) {
    (void)user;
    return interrupted();
}

static _Thread_local bool may_give_up;

// Each stage of a set-up begins by taking memory, so this stops those that never ask.
static void *allocate_unless_interrupted(void *user, size_t size, size_t alignment) {
    return may_give_up && interrupted() ? NULL
                                        : allocator_within(user).allocate(user, size, alignment);
}

ThrongWorld *host_build_for(Host *host, const ThrongScenario *scenario, Team team,
                            bool show_notes) {
    const int threads = team_own_threads(team) / team.copies;
    const size_t sharers = team.ranks > 1 ? (size_t)job_ranks_here(team.ranks) : 1;
    Text notes = {""};
    ThrongHostDef def = {.allocator = allocator_within(&host->budget),
                         .memory_limit = (host->budget.limit - host->budget.used) / sharers,
                         .threads = threads,
                         .isa = host->isa,
                         .keep_senses = host->keep_senses,
                         .note = hold_note,
                         .note_user = &notes,
                         .pager = host_pager(host, threads),
                         .transport = job_transport(team.ranks)};
    def.allocator.allocate = allocate_unless_interrupted;
    def.cancel.is_asked = is_interrupted;
    progress_show(throng_scenario_info(scenario).name, "setting up", 0, 0);
    ThrongError error;
    may_give_up = true;
    ThrongWorld *world = throng_scenario_build(scenario, &def, &error);
    may_give_up = false;
    if (!world && interrupted()) {
        return NULL;
    }
    require(world != NULL, EXIT_BAD_INPUT, &error);
    if (show_notes && *notes.text) {
        note("note: %s", notes.text);
        host->notes = notes;
    }
    return world;
}

ThrongWorld *host_build(Host *host, const ThrongScenario *scenario, int threads, bool show_notes) {
    return host_build_for(host, scenario, (Team){threads, 1}, show_notes);
}

void host_step(ThrongWorld *world, const ThrongScenarioInfo *scenario) {
    ThrongError error;
    require(throng_world_step(world, scenario->dt, &error), EXIT_FAULT, &error);
}

void host_step_measured(Host *host, ThrongWorld *world, const ThrongScenarioInfo *scenario,
                        Inspection *inspection) {
    if (inspection) {
        inspection_begin_step(inspection);
    }
    host_step(world, scenario);
    if (inspection) {
        inspection_end_step(inspection);
    }
    energy_watch(&host->energy, clock_seconds());
}

void host_start_timing(Host *host, const Result *result) {
    perf_control_switch(&host->perf, true);
    job_meet(result->team.ranks);
    (void)energy_lap(&host->energy, clock_seconds());
}

void host_stop_timing(Host *host, Result *result) {
    job_meet(result->team.ranks);
    // A meter reads its whole host.
    const double joules = energy_lap(&host->energy, clock_seconds());
    result->joules += job_sum(result->team.ranks, job_is_first_here() ? joules : 0);
    result->no_energy = host->energy.reason;
    if (!result->no_energy && isnan(result->joules)) {
        result->no_energy = isnan(joules)
                                ? "a step took so long that the counter may have wrapped unseen"
                                : "another host has no reading";
    }
    perf_control_switch(&host->perf, false);
}

void host_note_placement(const Host *host, Result *result, size_t allocated) {
    const Team team = result->team;
    result->footprint = footprint_of_ranks(
        machine_footprint(&host->machine, team_own_threads(team)), team_ranks(team));
    result->allocated = (size_t)job_sum(team.ranks, (double)allocated);
    result->huge_page_bytes = job_sum(team.ranks, allocator_huge_page_bytes());
}

// False where it was interrupted. It runs on as many ranks as the result did.
static bool run_reference_path(Host *host, const ThrongScenario *scenario, const Result *result,
                               uint64_t *checksum) {
    // A run on that path already is at least checked on another number of threads.
    int threads = host->machine.default_threads;
    if (result->isa == THRONG_ISA_REFERENCE && team_own_threads(result->team) == threads) {
        threads = threads == 1 ? 2 : threads - 1;
    }
    const Team team = team_of_ranks(team_ranks(result->team), threads);
    if (!team_includes_self(team)) {
        return true;
    }
    const ThrongIsa isa = host->isa;
    host->isa = THRONG_ISA_REFERENCE;
    (void)machine_pin(&host->machine, threads);
    ThrongWorld *world = host_build_for(host, scenario, team, false);
    host->isa = isa;
    const uint64_t steps = result->settle_steps + result->steps;
    for (uint64_t step = 0; step < steps && !interrupted(); step++) {
        progress_show(result->scenario.name, "verifying step", step, steps);
        host_step(world, &result->scenario);
    }
    *checksum = interrupted() ? *checksum : throng_world_checksum(world);
    throng_world_destroy(world);
    return !interrupted();
}

void host_verify(Host *host, const ThrongScenario *scenario, Result *results, size_t count) {
    bool verified = false, tried = false;
    uint64_t checksum = count ? results->checksum : 0;
    for (Result *result = results; result < results + count; result++) {
        if (result->verification != NO_REFERENCE) {
            continue;
        }
        if (host->verify && !tried && !interrupted()) {
            verified = run_reference_path(host, scenario, &results[count - 1], &checksum);
            job_follow(&checksum, sizeof checksum);
            tried = true;
        }
        result->by_reference_path = verified;
        result->verification = verified ? VERIFIED : NO_REFERENCE;
        result_expect(result, checksum);
    }
}

Load host_load(const Host *host) {
    return load_since(host->opening_load, load_read("", machine_cpuset(&host->machine)));
}

void host_review(Host *host, int most_threads) {
    Load load = host_load(host);
    // Ranks that take turns would each blame the others, and there is a warning of that already.
    load.own_seconds = host->shares_cpus ? load.busy_seconds : load.own_seconds;
    warn_of_machine(&host->warnings, &host->machine, load, most_threads);
    warn_of_build(&host->warnings, THIS_BUILD);
}

static int threads_of_a_world(const Result *result) {
    return result->team.threads / result_copies(result);
}

void host_review_sizes(Host *host, const Result *results, size_t count, const Preset *preset) {
    // Teams come before lone threads, so that the size that is advised is enough for both.
    for (int alone = 0; alone < 2; alone++) {
        for (const Result *result = results; result < results + count; result++) {
            // A scenario's file may choose it too.
            const bool chosen =
                host->size_given || result->agents != preset_agents(preset, &result->scenario);
            if ((threads_of_a_world(result) == 1) == alone) {
                warn_of_size(&host->warnings, &result->scenario, result->agents,
                             threads_of_a_world(result), chosen);
            }
        }
    }
}
