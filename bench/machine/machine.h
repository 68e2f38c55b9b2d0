// The machine as hwloc sees it, less what this process may not use.
#ifndef THRONG_MACHINE_MACHINE_H
#define THRONG_MACHINE_MACHINE_H

#include <hwloc.h>
#include <stdbool.h>

enum {
    MACHINE_CACHE_LEVELS = 3
};

typedef struct Machine {
    hwloc_topology_t topology;
    const char *cpu, *architecture, *kernel;
    int packages, numa_nodes, cores, cpus;      // the usable ones; a CPU is a hardware thread
    uint64_t cache_bytes[MACHINE_CACHE_LEVELS]; // one cache of each level, or 0
    uint64_t memory_bytes;
    double cpu_quota; // in cores; infinite where there is none
    int default_threads;
} Machine;

void machine_open(Machine *machine);
void machine_close(Machine *machine);

// Thread i's CPU: one on each core in turn, and only then the cores' second threads.
hwloc_obj_t machine_cpu_for(const Machine *machine, int thread);

typedef enum Pinning {
    PINNING_NONE,
    PINNING_HWLOC,
    PINNING_OPENMP, // the user's OMP_PROC_BIND or OMP_PLACES, left alone
} Pinning;

// Pins OpenMP's team of that size, and returns what really holds. Call it again whenever the size
// changes: OpenMP may then start new threads.
Pinning machine_pin(const Machine *machine, int threads);

// What holds where nothing is pinned on purpose.
Pinning machine_given_pinning(void);

const char *pinning_name(Pinning pinning);

#endif
