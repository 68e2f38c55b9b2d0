#include "machine/machine.h"

#include "machine/arm_cores.h"
#include "machine/place.h"
#include "machine/quota.h"
#include "report/exit.h"

#include <errno.h>

#include <omp.h>
#include <stdlib.h>
#include <string.h>

hwloc_bitmap_t machine_new_set(void) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    if (!set) {
        fail(EXIT_FAULT, "out of memory");
    }
    return set;
}

// hwloc honours a cpuset but not taskset. And OpenMP may have bound the main thread before main, so
// that the process seems to own one CPU: its places then say what was granted.
static void restrict_to_usable(hwloc_topology_t topology) {
    if (!hwloc_topology_is_thissystem(topology)) {
        return;
    }
    hwloc_bitmap_t usable = machine_new_set();
    (void)hwloc_get_cpubind(topology, usable, HWLOC_CPUBIND_PROCESS);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        int *cpus = allocate_or_fail((size_t)count, sizeof *cpus);
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < count; i++) {
            (void)hwloc_bitmap_set(usable, (unsigned)cpus[i]);
        }
        free(cpus);
    }
    if (hwloc_bitmap_intersects(usable, hwloc_topology_get_topology_cpuset(topology))) {
        (void)hwloc_topology_restrict(topology, usable, 0);
    }
    hwloc_bitmap_free(usable);
}

static const char *info_of(hwloc_obj_t object, const char *name) {
    for (; object; object = object->parent) {
        const char *value = hwloc_obj_get_info_by_name(object, name);
        if (value) {
            return value;
        }
    }
    return "unknown";
}

// The topology keeps the text.
static const char *model_of(hwloc_topology_t topology, hwloc_obj_t cpu) {
    char name[64];
    arm_core_name("", (int)cpu->os_index, name, sizeof name);
    if (*name && hwloc_topology_is_thissystem(topology)) {
        (void)hwloc_obj_add_info(cpu, "CPUModel", name);
    }
    return info_of(cpu, "CPUModel");
}

int machine_count(const Machine *machine, hwloc_obj_type_t type, hwloc_const_cpuset_t cpus) {
    int count = 0;
    for (hwloc_obj_t object = NULL;
         (object = hwloc_get_next_obj_by_type(machine->topology, type, object));) {
        count += hwloc_bitmap_intersects(object->cpuset, cpus);
    }
    return count;
}

uint64_t machine_last_cache_bytes(const Machine *machine, hwloc_const_cpuset_t cpus) {
    const hwloc_obj_type_t type = machine->l3_count ? HWLOC_OBJ_L3CACHE : HWLOC_OBJ_L2CACHE;
    uint64_t bytes = 0;
    for (hwloc_obj_t cache = NULL;
         (cache = hwloc_get_next_obj_by_type(machine->topology, type, cache));) {
        bytes += hwloc_bitmap_intersects(cache->cpuset, cpus) ? cache->attr->cache.size : 0;
    }
    return bytes;
}

void machine_open(Machine *machine) {
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) != 0 || hwloc_topology_load(topology) != 0) {
        fail(EXIT_FAULT, "hwloc cannot read this machine's topology: %s", strerror(errno));
    }
    const char *synthetic = getenv("HWLOC_SYNTHETIC");
    if (synthetic && *synthetic &&
        !hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "SyntheticDescription")) {
        fail(EXIT_BAD_INPUT, "hwloc cannot read HWLOC_SYNTHETIC=%s; mend it or unset it",
             synthetic);
    }
    restrict_to_usable(topology);
    *machine = (Machine){.topology = topology,
                         .memory_bytes = hwloc_get_root_obj(topology)->total_memory,
                         .cpu_quota = quota_cpus("")};
    // Objects with memory and no usable CPU outlive the restriction, and do not count.
    hwloc_const_cpuset_t usable = machine_cpuset(machine);
    machine->packages = machine_count(machine, HWLOC_OBJ_PACKAGE, usable);
    machine->numa_nodes = machine_count(machine, HWLOC_OBJ_NUMANODE, usable);
    machine->l3_count = machine_count(machine, HWLOC_OBJ_L3CACHE, usable);
    machine->cpus = machine_count(machine, HWLOC_OBJ_PU, usable);
    machine->system = system_read("", usable);
    machine_place(machine, NULL);
    machine->cores = machine->place.cores;

    hwloc_obj_t first = machine->place.cpus[0];
    machine->cpu = model_of(topology, first);
    machine->architecture = info_of(first, "Architecture");
    machine->kernel = info_of(first, "OSRelease");
    for (hwloc_obj_t above = first; above; above = above->parent) {
        if (hwloc_obj_type_is_dcache(above->type) &&
            above->attr->cache.depth <= MACHINE_CACHE_LEVELS) {
            machine->cache_bytes[above->attr->cache.depth - 1] = above->attr->cache.size;
        }
    }
}

void machine_close(Machine *machine) {
    free(machine->place.cpus);
    hwloc_topology_destroy(machine->topology);
}
