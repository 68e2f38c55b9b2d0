// The machine as hwloc sees it, less what this process may not use.
#ifndef THRONG_MACHINE_MACHINE_H
#define THRONG_MACHINE_MACHINE_H

#include "machine/system.h"

#include <stdbool.h>

enum {
    MACHINE_CACHE_LEVELS = 3
};

typedef enum PlaceKind {
    PLACE_CORES,
    PLACE_COMPACT,
    PLACE_SPREAD,
    PLACE_L3,
    PLACE_NUMA,
    PLACE_KIND,
    PLACE_NONE,
    PLACE_LIST,
} PlaceKind;

// Where threads go; place.h has the calls.
typedef struct Placement {
    const char *asked; // NULL for the default
    PlaceKind kind;
    hwloc_obj_t *cpus; // in the order that threads take them
    int cpu_count, cores;
} Placement;

typedef struct Machine {
    hwloc_topology_t topology;
    const char *cpu, *architecture, *kernel;
    int packages, numa_nodes, l3_count, cores, cpus; // the usable ones; a CPU is a hardware thread
    uint64_t cache_bytes[MACHINE_CACHE_LEVELS];      // one cache of each level, or 0
    uint64_t memory_bytes;
    double cpu_quota; // in cores; infinite where there is none
    System system;
    Placement place;
    int default_threads;
} Machine;

// With the default placement.
void machine_open(Machine *machine);
void machine_close(Machine *machine);

// How many objects of a type hold any of these CPUs.
int machine_count(const Machine *machine, hwloc_obj_type_t type, hwloc_const_cpuset_t cpus);

// The bytes of all the caches of the last level that hold any of them.
uint64_t machine_last_cache_bytes(const Machine *machine, hwloc_const_cpuset_t cpus);

static inline hwloc_const_cpuset_t machine_cpuset(const Machine *machine) {
    return hwloc_topology_get_topology_cpuset(machine->topology);
}

// Never NULL; the caller frees it.
hwloc_bitmap_t machine_new_set(void);

#endif
