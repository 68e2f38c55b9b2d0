// What the fuzz targets share: the input as a file, and the contract that every reader keeps.
#ifndef THRONG_TESTS_FUZZ_TRIAL_H
#define THRONG_TESTS_FUZZ_TRIAL_H

#include "base/error.h"
#include "throng/scenario.h"

// libFuzzer's interface. The last is absent where seeds are only replayed.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

// How many inputs have gone all the way, so that a replay can tell seeds that no longer do.
extern size_t trials_accepted;

// Aborts with both texts unless `kept`.
void trial_demand(bool kept, const char *rule, const char *detail);
void trial_demand_one_line(const char *message);

// A stream that keeps nothing.
FILE *trial_sink(void);

// A file in memory, under `name` in a folder that also has the first seed of each other format, as
// seed.map and so on. The path is good until the next call.
const char *trial_file(const char *name, const uint8_t *data, size_t size);

// Whether the path leads into that folder.
bool trial_has_path(const char *path);

// Of the text, in that folder. It lasts as long as the program.
const ThrongScenario *trial_scenario(const char *text);

// Builds the world in little memory, steps it and dumps it. Returns false for a refusal.
bool trial_run(const ThrongScenario *scenario);

#endif
