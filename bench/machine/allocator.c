#include "machine/allocator.h"

#include "machine/kernel_files.h"
#include "machine/linkage.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define HUGE_PAGE ((size_t)2 << 20)

// jemalloc takes these names where it is linked.
static Heap heap = {posix_memalign, free};
static bool huge_pages = true;

#ifdef THRONG_JEMALLOC
#include <jemalloc/jemalloc.h>

bool allocator_choose(bool jemalloc) {
    return jemalloc || linkage_find_system_heap(&heap);
}

static uint64_t bytes_served(void) {
    uint64_t bytes = 0;
    size_t size = sizeof bytes;
    (void)mallctl("thread.allocated", &bytes, &size, NULL, 0);
    return bytes;
}

const char *allocator_name(void) {
    static char name[64];
    uint64_t before = bytes_served();
    void *probe = NULL;
    (void)heap.take(&probe, 128, 128);
    heap.give_back(probe);
    const char *version = "";
    size_t size = sizeof(const char *);
    if (bytes_served() == before || mallctl("version", (void *)&version, &size, NULL, 0) != 0) {
        return "system";
    }
    (void)snprintf(name, sizeof name, "jemalloc %.*s", (int)strcspn(version, "-"), version);
    return name;
}
#else
// Sanitizers must see every allocation, so their builds leave jemalloc out.
bool allocator_choose(bool jemalloc) {
    return !jemalloc;
}

const char *allocator_name(void) {
    return "system";
}
#endif

void allocator_forbid_huge_pages(void) {
    huge_pages = false;
    // A kernel that is set to `always` would give them unasked.
    (void)prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

bool allocator_asks_for_huge_pages(void) {
    return huge_pages;
}

double allocator_huge_page_bytes(void) {
    return 1024 * kernel_number("", "proc/self/smaps_rollup", "AnonHugePages:", 0);
}

// Of a block that starts on one.
static void advise_huge_pages(void *block, size_t size, int advice) {
    if (size >= HUGE_PAGE) {
        (void)madvise(block, size / HUGE_PAGE * HUGE_PAGE, advice);
    }
}

static void *allocate(void *user, size_t size, size_t alignment) {
    MemoryBudget *budget = user;
    bool huge = size >= HUGE_PAGE;
    void *block = NULL;
    if (size > budget->limit) {
        return NULL;
    }
    if (atomic_fetch_add(&budget->used, size) + size > budget->limit ||
        heap.take(&block, huge ? HUGE_PAGE : alignment, size) != 0) {
        budget->used -= size;
        return NULL;
    }
    // Pages that the allocator kept from an earlier block would stay small, and on their old node.
    advise_huge_pages(block, size, MADV_DONTNEED);
    advise_huge_pages(block, size, huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return block;
}

static void release(void *user, void *block, size_t size) {
    MemoryBudget *budget = user;
    budget->used -= size;
    // Else the set-up's scratch would linger, and add to the peak.
    advise_huge_pages(block, size, MADV_DONTNEED);
    heap.give_back(block);
}

ThrongAllocator allocator_within(MemoryBudget *budget) {
    return (ThrongAllocator){allocate, release, budget};
}

size_t allocator_peak_resident(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}
