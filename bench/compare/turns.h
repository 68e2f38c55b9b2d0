// Two programs' `bench`, turn about, each workload of each round in a fresh process.
#ifndef THRONG_COMPARE_TURNS_H
#define THRONG_COMPARE_TURNS_H

#include "compare/comparison.h"
#include "measure/repeater.h"

typedef struct Contender {
    const char *program;
    json_t *name;          // the program and the flags that are its own
    json_t *flags;         // a list of words, in which a later flag overrides an earlier one
    json_t *builtins;      // as its `list` gives them
    uint64_t usual_agents; // for a built-in scenario, before any flag; or 0
} Contender;

// Ends the program unless that is a throng program.
Contender contender_open(const char *program);
void contender_close(Contender *contender);

bool contender_has(const Contender *contender, const char *builtin);
void contender_add_flag(Contender *contender, const char *flag, const char *value);

// Words that blanks part, or NULL.
void contender_add_own_flags(Contender *contender, const char *words);

typedef struct Turns {
    Comparison comparison; // of all the rounds, if there is one
    Comparison *rounds;
    size_t round_count;
} Turns;

// `workloads` is a list of names. An interruption ends it with the rounds that are whole.
Turns turns_take(const Contender contenders[2], const json_t *workloads, RepeatRule rule);
void turns_release(Turns *turns);

#endif
