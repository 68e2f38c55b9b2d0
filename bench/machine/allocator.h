// The worlds' memory: jemalloc, on huge pages where the kernel allows, within a budget.
#ifndef THRONG_MACHINE_ALLOCATOR_H
#define THRONG_MACHINE_ALLOCATOR_H

#include "throng/base.h"

// Linux promises memory that it does not have, and kills the process that touches it. A budget
// turns that into a refusal.
typedef struct MemoryBudget {
    size_t limit, used;
} MemoryBudget;

ThrongAllocator allocator_within(MemoryBudget *budget);

// "jemalloc" and its version where it is seen to serve this process's malloc, else "system".
const char *allocator_name(void);

// The most that the process has had resident, in bytes.
size_t allocator_peak_resident(void);

#endif
