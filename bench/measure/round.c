#include "measure/round.h"

#include "base/exit.h"
#include "measure/fixture.h"
#include "measure/repeater.h"

#include <math.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <unistd.h>

enum {
    WARM_UP_STEPS = 2,
    LEAST_AGENTS = 30,
    LEAST_BYTES_AN_AGENT = 20,
};

SharedRound *round_attach(void) {
    const char *number = getenv(ROUND_VARIABLE);
    if (!number) {
        return NULL;
    }
    const int segment = (int)strtol(number, NULL, 10);
    struct shmid_ds status;
    const bool parents = shmctl(segment, IPC_STAT, &status) == 0 && status.shm_cpid == getppid();
    SharedRound *shared = parents ? shmat(segment, NULL, 0) : NULL;
    if (!shared || (intptr_t)shared == -1) {
        fail(EXIT_BAD_INPUT, "%s is this program's own variable; unset it", ROUND_VARIABLE);
    }
    return shared;
}

// A new world's scratch has no pages until a step touches it.
static void warm_up(Fixture *fixture, Team team) {
    (void)fixture_rewind(fixture, team);
    fixture_step_untimed(fixture, fixture->timed_steps ? WARM_UP_STEPS : 0);
}

static void time_stretch(Fixture *fixture, Result *result) {
    warm_up(fixture, result->team);
    do {
        (void)fixture_rewind(fixture, result->team);
        (void)fixture_time(fixture, result);
        fixture_record(fixture, result);
    } while (result->steps > 0 && result->seconds < STRETCH_SECONDS &&
             result->repetitions < MOST_IN_A_STRETCH);
}

// Much of that is scratch for each thread, of which a step uses little.
static size_t bytes_of_least_world(Host *host, const SuiteModel *model, int threads) {
    ThrongScenario *scenario = host_open_built_in(model->scenario, LEAST_AGENTS);
    const size_t before = host->budget.used;
    ThrongWorld *world = host_build(host, scenario, threads, false);
    const size_t bytes = host->budget.used - before;
    throng_world_destroy(world);
    throng_scenario_close(scenario);
    return bytes;
}

static void survey(Fixture *fixture, RoundEntry *entry) {
    Result *result = &entry->result;
    const int threads = team_own_threads(entry->team), ranks = team_ranks(entry->team);
    if (entry->inspects) {
        (void)fixture_inspect(fixture, result);
    }
    if (entry->sizes) {
        const double fixed =
            job_sum(ranks, (double)bytes_of_least_world(fixture->host,
                                                        suite_model(&result->scenario), threads));
        result->working_set = (size_t)fmax((double)result->allocated - fixed,
                                           LEAST_BYTES_AN_AGENT * (double)result->agents);
    }
    if (entry->calibrates) {
        const ThrongAllocator allocator = allocator_within(&fixture->host->budget);
        // The ranks of a host share its caches, and their triads run at once.
        const uint64_t cache_bytes = result->footprint.last_cache_bytes / (uint64_t)ranks;
        Calibration *calibration = &entry->calibration;
        job_meet(ranks);
        *calibration =
            calibrate(threads, cache_bytes, &allocator, host_pager(fixture->host, threads));
        calibration->triad_bytes_per_second = job_sum(ranks, calibration->triad_bytes_per_second);
        calibration->network = ranks > 1 ? network_measure(ranks) : (Network){0};
    }
}

static void copy_pointees(RoundEntry *entry) {
    Result *result = &entry->result;
    entry->agents_per_ms = samples_median(&result->agents_per_ms);
    for (int phase = 0; phase < THRONG_PHASE_COUNT; phase++) {
        entry->phase_ms[phase] = samples_median(&result->phase_ms[phase]);
    }
    for (size_t i = 0; i < result->quality_count; i++) {
        (void)snprintf(entry->quality_names[i], sizeof *entry->quality_names, "%s",
                       result->quality[i].name);
    }
    (void)snprintf(entry->no_energy, sizeof entry->no_energy, "%s",
                   result->no_energy ? result->no_energy : "");
    result_release(result);
}

void round_take(SharedRound *shared, Host *host, ThrongScenario *scenario) {
    if (shared->agents) {
        host_resize(scenario, shared->agents);
    }
    Fixture fixture = {host, scenario, shared->timed_steps, shared->settling_threads,
                       .noted = shared->quiet};
    const ThrongAllocator allocator = allocator_within(&host->budget);
    fixture.settled = snapshot_file_read(&shared->snapshots, shared->settled, &allocator);
    // The ranks settle together, so one that had no room for its snapshot makes them all do it.
    if (job_sum(shared->entries->team.ranks, !fixture.settled) > 0) {
        throng_snapshot_destroy(fixture.settled);
        fixture.settled = NULL;
    }
    // The largest team comes last in the list, and can use the world that settled.
    for (RoundEntry *entry = shared->entries + shared->count; entry-- > shared->entries;) {
        entry->result = fixture_result(&fixture, entry->team, entry->phase);
        time_stretch(&fixture, &entry->result);
        survey(&fixture, entry);
        copy_pointees(entry);
    }
    if (shared->settled.size == 0) {
        shared->settled = snapshot_file_add(&shared->snapshots, fixture.settled);
    }
    fixture_unload(&fixture);
    shared->done = true;
}
