#include "machine/allocator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define HUGE_PAGE ((size_t)2 << 20)

#ifdef THRONG_JEMALLOC
#include <jemalloc/jemalloc.h>

static void *take(size_t size, size_t alignment) {
    return mallocx(size, MALLOCX_ALIGN(alignment));
}

static void give_back(void *block) {
    dallocx(block, 0);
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
    void *volatile probe = malloc(1);
    free(probe);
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
static void *take(size_t size, size_t alignment) {
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void give_back(void *block) {
    free(block);
}

const char *allocator_name(void) {
    return "system";
}
#endif

// Of a block that starts on one.
static void advise_huge_pages(void *block, size_t size, int advice) {
    if (size >= HUGE_PAGE) {
        (void)madvise(block, size / HUGE_PAGE * HUGE_PAGE, advice);
    }
}

static void *allocate(void *user, size_t size, size_t alignment) {
    MemoryBudget *budget = user;
    bool huge = size >= HUGE_PAGE;
    void *block =
        size <= budget->limit - budget->used ? take(size, huge ? HUGE_PAGE : alignment) : NULL;
    if (block && huge) {
        // Pages that jemalloc kept from an earlier block would stay small, and on their old node.
        advise_huge_pages(block, size, MADV_DONTNEED);
        advise_huge_pages(block, size, MADV_HUGEPAGE);
    }
    budget->used += block ? size : 0;
    return block;
}

static void release(void *user, void *block, size_t size) {
    MemoryBudget *budget = user;
    budget->used -= size;
    // Else the set-up's scratch would linger, and add to the peak.
    advise_huge_pages(block, size, MADV_DONTNEED);
    give_back(block);
}

ThrongAllocator allocator_within(MemoryBudget *budget) {
    return (ThrongAllocator){allocate, release, budget};
}

size_t allocator_peak_resident(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}
