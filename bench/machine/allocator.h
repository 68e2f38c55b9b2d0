// The worlds' memory: jemalloc, on huge pages where the kernel allows, within a budget.
#ifndef THRONG_MACHINE_ALLOCATOR_H
#define THRONG_MACHINE_ALLOCATOR_H

#include "throng/base.h"

// Linux promises memory that it does not have, and kills the process that touches it. A budget
// turns that into a refusal.
typedef struct MemoryBudget {
    size_t limit;
    _Atomic size_t used;
} MemoryBudget;

// Any thread may use it.
ThrongAllocator allocator_within(MemoryBudget *budget);

// These two hold for the whole process, and come before any world.
// False where the build or the C library does not offer the choice.
bool allocator_choose(bool jemalloc);
void allocator_forbid_huge_pages(void);

// "jemalloc" and its version where it is seen to serve the worlds, else "system".
const char *allocator_name(void);

bool allocator_asks_for_huge_pages(void);

// How many of the process's bytes are on huge pages now, or NaN.
double allocator_huge_page_bytes(void);

// The most that the process has had resident, in bytes.
size_t allocator_peak_resident(void);

#endif
