// A scenario file, and the small world that it describes.
#include "fuzz/mutate.h"
#include "scenario/kind.h"

enum {
    MOST_AGENTS = 30
};

static bool reads_only_seeds(const ThrongScenario *scenario) {
    const char *path = NULL;
    for (size_t i = 0; (path = throng_scenario_input(scenario, i)) && trial_has_path(path); i++) {
    }
    return !path;
}

static const char *value_for(const Key *key, Dice *dice) {
    if (key->kind == VALUE_SWITCH) {
        return dice_below(dice, 2) ? "on" : "off";
    }
    uint32_t choices = 0;
    while (key->choices && key->choices[choices]) {
        choices++;
    }
    return choices ? key->choices[dice_below(dice, choices)] : odd_number(dice);
}

// A third of the time it adds a real key.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    Dice dice = {seed};
    const ScenarioKind *kind = thr_scenario_kinds[dice_below(&dice, SCENARIO_KINDS)];
    const Key *key = &kind->keys[dice_below(&dice, (uint32_t)kind->key_count)];
    char lines[100];
    const size_t length = (size_t)snprintf(lines, sizeof lines, "\n[%s]\n%s=%s\n", kind->name,
                                           key->name, value_for(key, &dice));
    if (dice_below(&dice, 3) || size + length > most) {
        return mutate_text(data, size, most, &dice);
    }
    memcpy(data + size, lines, length);
    return size + length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ThrongError error = {0};
    ThrongScenario *scenario = throng_scenario_open(trial_file("input.ini", data, size), &error);
    if (!scenario) {
        trial_demand_one_line(error.message);
        return 0;
    }
    const ThrongScenarioInfo info = throng_scenario_info(scenario);
    if (info.agents > MOST_AGENTS || (info.agents == 0 && !info.sized_by_file)) {
        trial_demand(throng_scenario_set(scenario, "scenario.agents", "10", &error),
                     "the count can be set", error.message);
    }
    if (reads_only_seeds(scenario)) {
        (void)trial_run(scenario);
    }
    throng_scenario_close(scenario);
    return 0;
}
