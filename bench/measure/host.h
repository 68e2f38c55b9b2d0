// This process as the host of worlds: its machine, its memory, its instruments and the reference
// checksums.
#ifndef THRONG_MEASURE_HOST_H
#define THRONG_MEASURE_HOST_H

#include "base/text.h"
#include "machine/allocator.h"
#include "machine/energy.h"
#include "machine/pager.h"
#include "measure/nodes.h"
#include "measure/perf_control.h"
#include "measure/warnings.h"

typedef struct Host {
    Machine machine;
    MemoryBudget budget;
    TeamNodes team_nodes;
    References references;
    ThrongIsa isa;
    bool keep_senses;
    bool verify, count; // against the reference path; with the performance counters
    bool size_given;    // by a flag
    const char *label;
    const char *const *sets; // the words of --set
    int set_count;
    PerfControl perf;
    EnergyMeter energy;
    Load opening_load;
    Warnings warnings;
    Text notes; // that a build has shown, on what it kept and skipped of its input

    // Of the whole job.
    double free_bytes; // when it was opened, as far as the usable NUMA nodes have them
    int cores;
    bool shares_cpus;              // some ranks take turns on one
    RankReport own_report, *ranks; // the second in throng-mpi, after survey_ranks; else NULL
} Host;

// Collective.
void host_open(Host *host, ThrongIsa isa, const char *checksums_path);
void host_close(Host *host);

void host_resize(ThrongScenario *scenario, uint64_t agents);

// For the harness's own trials, which take none of the user's settings.
ThrongScenario *host_open_built_in(const char *name, uint64_t agents);

// For arrays that the pinned team of that size is to share. It holds until the next call.
ThrongPager host_pager(Host *host, int threads);

// Pin first, so that the world's pages land beside their threads. A fault ends the program.
// The world is NULL where an interruption that was caught has cut the building short.
ThrongWorld *host_build(Host *host, const ThrongScenario *scenario, int threads, bool show_notes);

// The same for one of a team's worlds, and collective over its ranks.
ThrongWorld *host_build_for(Host *host, const ThrongScenario *scenario, Team team, bool show_notes);

void host_step(ThrongWorld *world, const ThrongScenarioInfo *scenario);

// Keeps the energy meter read. The inspection is one whose probe the world has, or NULL.
void host_step_measured(Host *host, ThrongWorld *world, const ThrongScenarioInfo *scenario,
                        Inspection *inspection);

// Between the two, perf counts and the result is charged for energy. These three are
// collective over the result's ranks.
void host_start_timing(Host *host, const Result *result);
void host_stop_timing(Host *host, Result *result);
// Notes where the result's threads and memory lie. Its worlds hold `allocated` bytes on this rank.
void host_note_placement(const Host *host, Result *result, size_t allocated);

// Holds those of a scenario's results that have no stored checksum to each other's, or with
// `verify` to the reference path's. They all did the same work. It is collective.
void host_verify(Host *host, const ThrongScenario *scenario, Result *results, size_t count);

// Since the host was opened.
Load host_load(const Host *host);

// Adds the warnings of the machine and the build since the host was opened. This rank
// has had so many threads at the most.
void host_review(Host *host, int most_threads);

// Adds those of the results whose own threads have too few agents each. The preset is the team's.
void host_review_sizes(Host *host, const Result *results, size_t count, const Preset *preset);

#endif
