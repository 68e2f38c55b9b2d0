// A fuzz target without libFuzzer: runs each file of a folder once. Every seed must be accepted,
// but for those named refused-*, which must not.
#include "fuzz/trial.h"

#include <glob.h>
#include <limits.h>
#include <string.h>

enum {
    MOST_SEED_BYTES = 1 << 16
};

static void replay(const char *path) {
    static uint8_t data[MOST_SEED_BYTES];
    FILE *file = fopen(path, "rb");
    trial_demand(file, "a seed opens", path);
    const size_t size = fread(data, 1, sizeof data, file), accepted = trials_accepted;
    trial_demand(feof(file) && fclose(file) == 0, "a seed is read whole", path);
    (void)LLVMFuzzerTestOneInput(data, size);
    const bool refused = strncmp(basename(path), "refused-", strlen("refused-")) == 0;
    trial_demand(refused == (trials_accepted == accepted), "a seed does as its name says", path);
}

int main(int argc, char **argv) {
    trial_demand(argc == 2, "one folder of seeds is given", argv[0]);
    char pattern[PATH_MAX];
    (void)snprintf(pattern, sizeof pattern, "%s/*", argv[1]);
    glob_t seeds;
    trial_demand(glob(pattern, 0, NULL, &seeds) == 0, "there are seeds", pattern);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        replay(seeds.gl_pathv[i]);
    }
    globfree(&seeds);
    return 0;
}
