// An OpenStreetMap extract, for traffic and for a city.
#include "fuzz/mutate.h"

#define ON_MAP "[scenario]\nmap = input.osm\n"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return mutate_text(data, size, most, &(Dice){seed});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)trial_file("input.osm", data, size);
    if (trial_run(trial_scenario(ON_MAP "agents = 2\nkind = cars\n"))) {
        // Coarse cells, since painting the ground would else take most of the time.
        (void)trial_run(trial_scenario(ON_MAP "agents = 25\nkind = city\ncell_size = 4\n"));
    }
    return 0;
}
