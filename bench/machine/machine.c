#include "machine/machine.h"

#include "machine/quota.h"
#include "report/exit.h"

#include <errno.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

// hwloc honours a cpuset but not taskset. And OpenMP may have bound the main thread before main, so
// that the process seems to own one CPU: its places then say what was granted.
static void restrict_to_usable(hwloc_topology_t topology) {
    hwloc_bitmap_t usable = hwloc_bitmap_alloc();
    if (!usable || !hwloc_topology_is_thissystem(topology)) {
        hwloc_bitmap_free(usable);
        return;
    }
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

// Objects with memory and no usable CPU outlive the restriction.
static int count_with_cpus(hwloc_topology_t topology, hwloc_obj_type_t type) {
    int count = 0;
    for (hwloc_obj_t object = NULL;
         (object = hwloc_get_next_obj_by_type(topology, type, object));) {
        count += !hwloc_bitmap_iszero(object->cpuset);
    }
    return count;
}

static int default_threads(const Machine *machine) {
    const char *asked = getenv("OMP_NUM_THREADS");
    // Spinning threads that outrun a quota are many times slower, so it is rounded down.
    int threads = asked && *asked ? omp_get_max_threads()
                                  : (int)fmin(machine->cores, fmax(1, floor(machine->cpu_quota)));
    return (int)fmin(fmin(threads, omp_get_thread_limit()), THRONG_MAX_THREADS);
}

void machine_open(Machine *machine) {
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) != 0 || hwloc_topology_load(topology) != 0) {
        fail(EXIT_FAULT, "hwloc cannot read this machine's topology: %s", strerror(errno));
    }
    restrict_to_usable(topology);
    hwloc_obj_t first = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);
    *machine = (Machine){.topology = topology,
                         .cpu = info_of(first, "CPUModel"),
                         .architecture = info_of(first, "Architecture"),
                         .kernel = info_of(first, "OSRelease"),
                         .packages = count_with_cpus(topology, HWLOC_OBJ_PACKAGE),
                         .numa_nodes = count_with_cpus(topology, HWLOC_OBJ_NUMANODE),
                         .cores = count_with_cpus(topology, HWLOC_OBJ_CORE),
                         .cpus = count_with_cpus(topology, HWLOC_OBJ_PU),
                         .memory_bytes = hwloc_get_root_obj(topology)->total_memory,
                         .cpu_quota = quota_cpus("")};
    machine->cores = machine->cores ? machine->cores : machine->cpus;
    for (hwloc_obj_t above = first; above; above = above->parent) {
        if (hwloc_obj_type_is_dcache(above->type) &&
            above->attr->cache.depth <= MACHINE_CACHE_LEVELS) {
            machine->cache_bytes[above->attr->cache.depth - 1] = above->attr->cache.size;
        }
    }
    machine->default_threads = default_threads(machine);
}

void machine_close(Machine *machine) {
    hwloc_topology_destroy(machine->topology);
}

hwloc_obj_t machine_cpu_for(const Machine *machine, int thread) {
    int to_pass = thread % machine->cpus;
    for (unsigned rank = 0;; rank++) {
        for (hwloc_obj_t cpu = NULL;
             (cpu = hwloc_get_next_obj_by_type(machine->topology, HWLOC_OBJ_PU, cpu));) {
            unsigned rank_in_core = cpu->parent->type == HWLOC_OBJ_CORE ? cpu->sibling_rank : 0;
            if (rank_in_core == rank && to_pass-- == 0) {
                return cpu;
            }
        }
    }
}

Pinning machine_given_pinning(void) {
    return omp_get_proc_bind() == omp_proc_bind_false ? PINNING_NONE : PINNING_OPENMP;
}

Pinning machine_pin(const Machine *machine, int threads) {
    // OMP_PROC_BIND=false asks for none. On a synthetic topology binding succeeds and does nothing.
    const char *asked = getenv("OMP_PROC_BIND");
    if ((asked && *asked) || machine_given_pinning() == PINNING_OPENMP ||
        !hwloc_topology_is_thissystem(machine->topology)) {
        return machine_given_pinning();
    }
    // Threads that share a CPU do better where the scheduler can move them.
    const bool fit = threads <= machine->cpus;
    int failures = 0;
#pragma omp parallel num_threads(threads) reduction(+ : failures)
    {
        hwloc_obj_t place = fit ? machine_cpu_for(machine, omp_get_thread_num())
                                : hwloc_get_root_obj(machine->topology);
        failures += hwloc_set_cpubind(machine->topology, place->cpuset, HWLOC_CPUBIND_THREAD) != 0;
    }
    return fit && failures == 0 ? PINNING_HWLOC : PINNING_NONE;
}

const char *pinning_name(Pinning pinning) {
    static const char *const names[] = {"none", "hwloc", "openmp"};
    return names[pinning];
}
