#include "measure/survey.h"

#include "base/exit.h"
#include "base/progress.h"

#include <math.h>

// The ranks' shares of a real world differ in cost, so they would not tell a slow node.
#define TRIAL_SCENARIO "plaza"
enum {
    TRIAL_AGENTS = 10000,
    TRIAL_STEPS = 100,
};

// Its speed is by the fastest step, since other work only ever slows one.
static void take_trial(Host *host) {
    RankReport *report = &host->own_report;
    ThrongScenario *scenario = host_open_built_in(TRIAL_SCENARIO, TRIAL_AGENTS);
    const ThrongScenarioInfo info = throng_scenario_info(scenario);
    ThrongWorld *world = host_build(host, scenario, 1, false);
    report->isa = throng_world_stats(world).isa;
    job_meet(job_ranks());
    for (int step = 0; step < TRIAL_STEPS && !host->shares_cpus; step++) {
        const double start = clock_seconds();
        host_step(world, &info);
        report->agents_per_ms =
            fmax(report->agents_per_ms, TRIAL_AGENTS / (1e3 * (clock_seconds() - start)));
    }
    throng_world_destroy(world);
    throng_scenario_close(scenario);
    progress_clear();
}

void survey_begin(Host *host) {
    if (job_messenger()) {
        RankReport *own = &host->own_report;
        *own = (RankReport){.agents_per_ms = NAN};
        append(own->host, sizeof own->host, "%s", job_host_of(job_rank()));
        append(own->cpu, sizeof own->cpu, "%s", host->machine.cpu);
        take_trial(host);
    }
}

void survey_ranks(Host *host) {
    if (!job_messenger()) {
        return;
    }
    RankReport *own = &host->own_report;
    const Warnings *warnings = &host->warnings;
    for (size_t i = 0; i < warnings->count && !*own->warning; i++) {
        if (!warnings->items[i].is_note) {
            append(own->warning, sizeof own->warning, "%s", warnings->items[i].name);
            append(own->message, sizeof own->message, "%s", warnings->items[i].message);
        }
    }
    take_trial(host);
    host->ranks = job_gather(job_ranks(), own, sizeof *own);
    warn_of_ranks(&host->warnings, host->ranks, job_ranks());
}
