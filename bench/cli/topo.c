#include "cli/commands.h"
#include "machine/allocator.h"
#include "report/exit.h"
#include "report/json.h"

#include <math.h>

static void print_topology(const Machine *machine) {
    printf("cpu        %s (%s), kernel %s\n", machine->cpu, machine->architecture, machine->kernel);
    printf("usable     packages %d, NUMA nodes %d, cores %d, hardware threads %d\n",
           machine->packages, machine->numa_nodes, machine->cores, machine->cpus);
    for (int level = 0; level < MACHINE_CACHE_LEVELS; level++) {
        if (machine->cache_bytes[level]) {
            printf("L%d cache   %.0f KiB each\n", level + 1,
                   (double)machine->cache_bytes[level] / 1024);
        }
    }
    printf("memory     %.1f GiB, through %s\n", (double)machine->memory_bytes / 0x1p30,
           allocator_name());
    if (isfinite(machine->cpu_quota)) {
        printf("quota      %.2f cores\n", machine->cpu_quota);
    }
    printf("threads    %d by default; pinned in the order of CPUs", machine->default_threads);
    for (int thread = 0; thread < machine->cpus; thread++) {
        printf(" %u", machine_cpu_for(machine, thread)->os_index);
    }
    printf("\nisas      ");
    for (ThrongIsa isa = THRONG_ISA_REFERENCE; isa < THRONG_ISA_COUNT; isa++) {
        if (throng_isa_available(isa)) {
            printf(" %s", throng_isa_name(isa));
        }
    }
    printf(" (the default)\n");
}

static json_t *topology_json(const Machine *machine) {
    json_t *document = report_document(machine), *isas = json_array(), *order = json_array();
    for (ThrongIsa isa = THRONG_ISA_REFERENCE; isa < THRONG_ISA_COUNT; isa++) {
        if (throng_isa_available(isa)) {
            json_array_append_new(isas, json_string(throng_isa_name(isa)));
        }
    }
    for (int thread = 0; thread < machine->cpus; thread++) {
        json_array_append_new(order, json_integer(machine_cpu_for(machine, thread)->os_index));
    }
    json_object_set_new(document, "isas", isas);
    json_object_set_new(document, "pin_order", order);
    return document;
}

static int topo(const Options *options) {
    const Output *json = output_open("--json", options->value[FLAG_JSON]);
    Machine machine;
    machine_open(&machine);
    if (json) {
        report_write(topology_json(&machine), json);
    }
    if (!outputs_use_stdout()) {
        print_topology(&machine);
    }
    machine_close(&machine);
    return EXIT_DONE;
}

const Command topo_command = {
    .name = "throng topo",
    .operands = "",
    .summary = "Show the machine as the engine sees it",
    .flags = FLAG_BIT(FLAG_JSON),
    .run = topo,
};
