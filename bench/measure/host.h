// This process as the host of worlds: its machine, its memory and the reference checksums.
#ifndef THRONG_MEASURE_HOST_H
#define THRONG_MEASURE_HOST_H

#include "machine/allocator.h"
#include "machine/machine.h"
#include "measure/references.h"

typedef struct Host {
    Machine machine;
    MemoryBudget budget;
    References references;
    ThrongIsa isa;
    bool keep_senses;
} Host;

void host_open(Host *host, ThrongIsa isa, const char *checksums_path);
void host_close(Host *host);

// Pin first, so that the world's pages land beside their threads. Both end the program on a fault.
ThrongWorld *host_build(Host *host, const ThrongScenario *scenario, int threads, bool show_notes);
void host_step(ThrongWorld *world, const ThrongScenarioInfo *scenario);

#endif
