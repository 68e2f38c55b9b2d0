// A Moving AI .map, for ghosts and for walkers.
#include "fuzz/trial.h"

#define ON_MAP "[scenario]\nagents = 5\nmap = input.map\n"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)trial_file("input.map", data, size);
    if (trial_run(trial_scenario(ON_MAP "kind = ghosts\n"))) {
        (void)trial_run(trial_scenario(ON_MAP "[ghosts]\npathing = shortest\nwarps = on\n"));
        (void)trial_run(trial_scenario(ON_MAP "kind = crowd\n"));
    }
    return 0;
}
