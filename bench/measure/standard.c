#include "measure/standard.h"

const char *const SUITE_WORKLOADS[] = {"plaza",   "plaza-dense", "circle",        "streets", "race",
                                       "traffic", "maze",        "maze-shortest", "city",    NULL};

const Preset PRESETS[] = {{"tiny", 10000, 10000},
                          {"small", 100000, 100000},
                          {"standard", 250000, 250000},
                          {"large", 1000000, 1000000},
                          {"huge", 10000000, 10000000},
                          {"server", 32000000, 10000000},
                          {0}};
const Preset *const USUAL_PRESET = &PRESETS[2];

ModelKind model_with_phases(unsigned phases) {
    const bool cars = phases & THRONG_PHASE_BIT(THRONG_PHASE_RAYS);
    if (phases & THRONG_PHASE_BIT(THRONG_PHASE_TOUCH)) {
        return cars ? MODEL_CITY : MODEL_GHOSTS;
    }
    return cars ? MODEL_CARS : MODEL_WALKERS;
}

const char *model_name(ModelKind model) {
    static const char *const names[MODEL_COUNT] = {"walkers", "cars", "ghosts", "city"};
    return names[model];
}

void weigh_by_model(const ModelKind *models, size_t count, double *weights) {
    double members[MODEL_COUNT] = {0}, present = 0;
    for (size_t i = 0; i < count; i++) {
        present += members[models[i]]++ == 0;
    }
    for (size_t i = 0; i < count; i++) {
        weights[i] = 1 / (present * members[models[i]]);
    }
}

uint64_t preset_agents(const Preset *preset, ModelKind model) {
    return model == MODEL_CARS || model == MODEL_CITY ? preset->agents_on_roads : preset->agents;
}

const Preset *preset_for_threads(int threads) {
    const Preset *preset = PRESETS;
    while (preset[1].name && preset->agents_on_roads < (uint64_t)threads * ENOUGH_AGENTS_A_THREAD) {
        preset++;
    }
    return preset;
}
