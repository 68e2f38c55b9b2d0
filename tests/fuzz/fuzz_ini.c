// A scenario file, and the small world that it describes.
#include "fuzz/trial.h"

enum {
    MOST_AGENTS = 30
};

static bool reads_only_seeds(const ThrongScenario *scenario) {
    const char *path = NULL;
    for (size_t i = 0; (path = throng_scenario_input(scenario, i)) && trial_has_path(path); i++) {
    }
    return !path;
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
