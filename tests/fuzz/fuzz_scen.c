// A Moving AI .scen, on the map that it names and on one that is given.
#include "fuzz/mutate.h"

#include <string.h>

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return mutate_text(data, size, most, &(Dice){seed});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)trial_file("input.scen", data, size);
    // A map with a folder in its name could be any file of the machine.
    const bool has_folder = memchr(data, '/', size) || memchr(data, '\\', size);
    (void)trial_run(trial_scenario(has_folder ? "[scenario]\nscen = input.scen\nmap = seed.map\n"
                                              : "[scenario]\nscen = input.scen\n"));
    return 0;
}
