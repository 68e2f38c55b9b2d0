// Google Benchmark, for C. The static program has gbench_plain.c in its place.
#ifndef THRONG_MEASURE_GBENCH_H
#define THRONG_MEASURE_GBENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GbenchState GbenchState;

// Called once for each repetition. It must loop on gbench_keep_running and time each iteration.
typedef void GbenchBody(GbenchState *state, void *user);

// The flags that a user is offered. It ends in NULL.
extern const char *const GBENCH_FLAGS[];

// Takes the --benchmark_* flags that it knows out of the arguments. It calls `on_bad_value`, which
// must not return, for a value that it refuses.
void gbench_initialize(int *argc, char **argv, void (*on_bad_value)(void));

// A line for the context of the library's own reports.
void gbench_add_context(const char *key, const char *value);

// With a fixed count of iterations, manual time, and the CPU time of all threads.
void gbench_register(const char *name, GbenchBody *body, void *user, uint64_t iterations);

// Returns how many benchmarks the filter chose. With `quiet`, prints nothing but a list of names
// that was asked for.
size_t gbench_run(bool quiet);

bool gbench_keep_running(GbenchState *state);
// Marks the repetition as failed, from inside the loop, which must then be left.
void gbench_abandon(GbenchState *state, const char *reason);
void gbench_set_iteration_time(GbenchState *state, double seconds);
void gbench_set_counter(GbenchState *state, const char *name, double value);
void gbench_set_label(GbenchState *state, const char *label);

#ifdef __cplusplus
}
#endif

#endif
