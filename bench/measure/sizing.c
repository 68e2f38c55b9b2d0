#include "measure/sizing.h"

#include <math.h>

// One figure for every workload, so that each has the size alone that it has in the suite. It
// covers the heaviest peak, which comes while roads are built.
#define BYTES_AN_AGENT 900.0
#define BYTES_A_THREAD 1e6

double round_bytes(uint64_t agents, int threads) {
    return BYTES_AN_AGENT * (double)agents + BYTES_A_THREAD * threads;
}

double preset_bytes(const Preset *preset, int threads) {
    return round_bytes(preset->heavy_agents, threads);
}

const Preset *preset_for_threads(int threads) {
    const Preset *preset = PRESETS;
    while (preset[1].name && preset->heavy_agents < (uint64_t)threads * ENOUGH_AGENTS_A_THREAD) {
        preset++;
    }
    return preset;
}

const Preset *preset_for_machine(const Preset *least, int threads, double free_bytes) {
    const Preset *preset = preset_for_threads(threads);
    while (preset > least && preset_bytes(preset, threads) > free_bytes) {
        preset--;
    }
    return preset > least ? preset : least;
}

const Preset *preset_for_team(Team team, double free_bytes) {
    return preset_for_machine(STANDARD_PRESET, team.threads / team.copies, free_bytes);
}

Sizes sizes_for(Team team, const Preset *preset, bool asked) {
    const bool follows = team.threads == 1 || (asked && preset <= LARGE_PRESET);
    return (Sizes){follows ? preset : STANDARD_PRESET, preset};
}

int threads_for_agents(uint64_t agents, Team team) {
    return (int)fmax(1, fmin(team.threads, (double)agents / ENOUGH_AGENTS_A_THREAD));
}
