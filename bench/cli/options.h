// The flags, which mean the same in every command that takes them.
#ifndef THRONG_CLI_OPTIONS_H
#define THRONG_CLI_OPTIONS_H

#include "throng/scenario.h"

typedef enum Flag {
    FLAG_AGENTS,
    FLAG_STEPS,
    FLAG_THREADS,
    FLAG_SEED,
    FLAG_ISA,
    FLAG_SET,
    FLAG_MAP,
    FLAG_SCENARIO,
    FLAG_ROUNDS,
    FLAG_PHASES,
    FLAG_CHECKSUMS,
    FLAG_JSON,
    FLAG_DUMP,
    FLAG_TRAJECTORY,
    FLAG_BENCHMARK, // every --benchmark_* flag
    FLAG_COUNT,
} Flag;

#define FLAG_BIT(flag) (1U << (flag))
#define WORLD_FLAGS                                                                                \
    (FLAG_BIT(FLAG_AGENTS) | FLAG_BIT(FLAG_STEPS) | FLAG_BIT(FLAG_THREADS) | FLAG_BIT(FLAG_SEED) | \
     FLAG_BIT(FLAG_ISA) | FLAG_BIT(FLAG_SET) | FLAG_BIT(FLAG_JSON))

typedef struct Words {
    char **items;
    int count;
} Words;

typedef struct Options {
    const char *value[FLAG_COUNT]; // the last one given, or NULL
    Words operands, settings, benchmark_flags;
    int threads; // 0 unless given
    ThrongIsa isa;
} Options;

typedef struct Command {
    const char *name; // as typed, from the program's name on
    const char *operands, *summary;
    int least_operands, most_operands;
    unsigned flags;
    int (*run)(const Options *options); // returns the exit status
} Command;

// Runs a command on the arguments that follow its name, or prints its help. Bad usage ends the
// program.
int command_run(const Command *command, int argc, char **argv);

// The flag's whole number, or `otherwise` where it was not given.
uint64_t options_count(const Options *options, Flag flag, uint64_t least, uint64_t most,
                       uint64_t otherwise);

// A scenario with the flags applied. `agents` stands in where neither they nor it give a size.
ThrongScenario *options_open_scenario(const Options *options, const char *name, const char *agents);

#endif
