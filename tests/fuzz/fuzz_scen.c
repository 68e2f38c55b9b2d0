// A Moving AI .scen, on the map that it names and on one that is given.
#include "fuzz/trial.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)trial_file("input.scen", data, size);
    // A map with a folder in its name could be any file of the machine.
    const bool has_folder = memchr(data, '/', size) || memchr(data, '\\', size);
    (void)trial_run(trial_scenario(has_folder ? "[scenario]\nscen = input.scen\nmap = seed.map\n"
                                              : "[scenario]\nscen = input.scen\n"));
    return 0;
}
