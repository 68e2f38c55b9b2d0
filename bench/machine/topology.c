#include "machine/topology.h"

#include "base/exit.h"
#include "base/job.h"
#include "machine/kernel_files.h"
#include "machine/machine.h"

#include <errno.h>
#include <omp.h>

hwloc_topology_t topology_load(void) {
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) != 0 ||
        hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) != 0 ||
        hwloc_topology_load(topology) != 0) {
        fail(EXIT_FAULT, "hwloc cannot read this machine's topology: %s", strerror(errno));
    }
    const char *synthetic = getenv("HWLOC_SYNTHETIC");
    if (synthetic && *synthetic &&
        !hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "SyntheticDescription")) {
        fail(EXIT_BAD_INPUT, "hwloc cannot read HWLOC_SYNTHETIC=%s; mend it or unset it",
             synthetic);
    }
    return topology;
}

static void add_place(hwloc_bitmap_t set, int place) {
    const int count = omp_get_place_num_procs(place);
    int *cpus = allocate_or_fail((size_t)count, sizeof *cpus);
    omp_get_place_proc_ids(place, cpus);
    for (int i = 0; i < count; i++) {
        (void)hwloc_bitmap_set(set, (unsigned)cpus[i]);
    }
    free(cpus);
}

// Where OpenMP binds the threads, its places alone say where they can run. The process's own mask
// then means nothing: libgomp has cut it to one place before main, and libomp has not yet cut it.
static void find_granted_cpus(hwloc_topology_t topology, hwloc_bitmap_t cpus) {
    const omp_proc_bind_t binding = omp_get_proc_bind();
    const int places = binding == omp_proc_bind_false ? 0 : omp_get_num_places();
    // OpenMP 5.1 renamed this policy, which keeps every thread on the first one's place.
    const bool primary = (int)binding == 2;
    for (int place = 0; place < places; place++) {
        if (!primary || place == omp_get_place_num()) {
            add_place(cpus, place);
        }
    }
    if (hwloc_bitmap_iszero(cpus)) {
        (void)hwloc_get_cpubind(topology, cpus, HWLOC_CPUBIND_PROCESS);
    }
}

void topology_keep_usable_cpus(hwloc_topology_t topology) {
    hwloc_const_cpuset_t allowed = hwloc_topology_get_allowed_cpuset(topology);
    hwloc_bitmap_t usable = machine_new_set();
    if (hwloc_topology_is_thissystem(topology)) {
        find_granted_cpus(topology, usable);
    }
    (void)hwloc_bitmap_and(usable, usable, allowed);
    if (hwloc_bitmap_iszero(usable)) {
        (void)hwloc_bitmap_copy(usable, allowed);
    }
    (void)hwloc_topology_restrict(topology, usable, 0);
    hwloc_bitmap_free(usable);
}

// Which of the ranks with these CPUs this one is, and how many they are.
static ThrongRankSpan place_among_sharers(hwloc_const_cpuset_t cpus) {
    const int own[] = {hwloc_bitmap_first(cpus), hwloc_bitmap_last(cpus),
                       hwloc_bitmap_weight(cpus)};
    int(*all)[3] = job_gather(job_ranks(), own, sizeof own);
    ThrongRankSpan place = {0};
    for (int rank = 0; rank < job_ranks(); rank++) {
        const bool shares = memcmp(all[rank], own, sizeof own) == 0 && job_is_here(rank);
        place.first += shares && rank < job_rank();
        place.count += shares;
    }
    free(all);
    return place;
}

int topology_keep_ranks_part(hwloc_topology_t topology) {
    const ThrongRankSpan place = place_among_sharers(hwloc_topology_get_topology_cpuset(topology));
    // OpenMP's own binding decides for itself.
    if (place.count <= 1 || omp_get_proc_bind() != omp_proc_bind_false) {
        return place.count;
    }
    const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    const int cores = (int)hwloc_get_nbobjs_by_depth(topology, depth);
    const int first = cores * place.first / place.count;
    hwloc_bitmap_t part = machine_new_set();
    for (int core = first; core == first || core < cores * (place.first + 1) / place.count;
         core++) {
        (void)hwloc_bitmap_or(part, part,
                              hwloc_get_obj_by_depth(topology, depth, (unsigned)core)->cpuset);
    }
    (void)hwloc_topology_restrict(topology, part, 0);
    hwloc_bitmap_free(part);
    return place.count;
}

void topology_keep_usable_nodes(hwloc_topology_t topology) {
    hwloc_bitmap_t usable = machine_new_set();
    (void)hwloc_bitmap_copy(usable, hwloc_topology_get_allowed_nodeset(topology));
    (void)hwloc_topology_restrict(topology, usable, HWLOC_RESTRICT_FLAG_BYNODESET);
    hwloc_bitmap_free(usable);
}

// hwloc gives a node without CPUs the cpuset of those that are nearest. Where the kernel's files do
// not tell, a CPU's own node is the one with the fewest CPUs, and then with the lowest number.
static uint64_t remoteness_of(const char *root, hwloc_obj_t node) {
    const Text name = formatted("sys/devices/system/node/node%u/cpulist", node->os_index);
    char cpus[2];
    const bool cpuless = root && kernel_text(root, name.text, "", cpus, sizeof cpus) && !*cpus;
    return (uint64_t)cpuless << 63 | (uint64_t)hwloc_bitmap_weight(node->cpuset) << 32 |
           node->os_index;
}

hwloc_nodeset_t topology_home_nodes(hwloc_topology_t topology, const char *root) {
    hwloc_nodeset_t homes = machine_new_set();
    const hwloc_obj_type_t type = HWLOC_OBJ_NUMANODE;
    for (hwloc_obj_t node = NULL; (node = hwloc_get_next_obj_by_type(topology, type, node));) {
        bool is_home = true;
        for (hwloc_obj_t other = NULL;
             (other = hwloc_get_next_obj_by_type(topology, type, other));) {
            is_home = is_home &&
                      (other == node || !hwloc_bitmap_intersects(node->cpuset, other->cpuset) ||
                       remoteness_of(root, node) < remoteness_of(root, other));
        }
        if (is_home) {
            (void)hwloc_bitmap_set(homes, node->os_index);
        }
    }
    return homes;
}
