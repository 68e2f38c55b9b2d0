// An allocator that counts, and fails when it is told to.
#ifndef THRONG_TESTS_LEDGER_H
#define THRONG_TESTS_LEDGER_H

#include "throng/base.h"

#include <stdlib.h>
#include <string.h>

typedef struct Ledger {
    size_t bytes, calls, failing_call;
} Ledger;

static inline void *ledger_allocate(void *user, size_t size, size_t alignment) {
    Ledger *ledger = user;
    if (++ledger->calls == ledger->failing_call) {
        return NULL;
    }
    ledger->bytes += size;
    // Nothing may count on fresh memory being zero.
    return memset(aligned_alloc(alignment, size), 0xA5, size);
}

static inline void ledger_release(void *user, void *block, size_t size) {
    ((Ledger *)user)->bytes -= size;
    free(block);
}

static inline ThrongAllocator ledger_allocator(Ledger *ledger) {
    return (ThrongAllocator){ledger_allocate, ledger_release, ledger};
}

#endif
