#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096,
    STAGGERED_FROM = 16 * PAGE,
    STAGGER = 3 * THR_LINE,
};

bool thr_block_allocate(Block *block, const ThrongAllocator *allocator, size_t size,
                        const char *purpose, ThrongError *error) {
    Block fresh = {.size = thr_round_up(size ? size : 1, THR_LINE), .allocator = *allocator};
    fresh.data = allocator->allocate ? allocator->allocate(allocator->user, fresh.size, THR_LINE)
                                     : aligned_alloc(THR_LINE, fresh.size);
    if (!fresh.data) {
        thr_set_error(error, THRONG_OUT_OF_MEMORY, "not enough memory for %s (%.1f MB)", purpose,
                      (double)size / 1e6);
        return false;
    }
    thr_block_release(block);
    *block = fresh;
    return true;
}

bool thr_block_grow(Block *block, const ThrongAllocator *allocator, size_t size,
                    const char *purpose, ThrongError *error) {
    if (block->data && size <= block->size) {
        return true;
    }
    size_t roomy = block->size + block->size / 2;
    Block larger = {0};
    if (!thr_block_allocate(&larger, allocator, size > roomy ? size : roomy, purpose, error)) {
        return false;
    }
    if (block->data) {
        memcpy(larger.data, block->data, block->size);
    }
    thr_block_release(block);
    *block = larger;
    return true;
}

void thr_block_release(Block *block) {
    Block old = *block;
    *block = (Block){0};
    if (old.data && old.allocator.allocate) {
        old.allocator.release(old.allocator.user, old.data, old.size);
    } else {
        free(old.data);
    }
}

void *thr_slab_carve(Slab *slab, size_t count, size_t element_size) {
    void *array = slab->base ? slab->base + slab->used : NULL;
    size_t size = thr_round_up(count * element_size, THR_LINE);
    // Long columns start at different offsets in a page, so that the same row of each does not
    // fall in one cache set.
    slab->used += size < STAGGERED_FROM ? size : thr_round_up(size, PAGE) + STAGGER;
    return array;
}

bool thr_slab_allocate(Block *block, const ThrongAllocator *allocator, SlabLayout *layout,
                       void *owner, const char *purpose, ThrongError *error) {
    thr_block_release(block);
    Slab slab = {0};
    layout(&slab, owner);
    if (!thr_block_allocate(block, allocator, slab.used, purpose, error)) {
        return false;
    }
    slab = (Slab){.base = block->data};
    layout(&slab, owner);
    return true;
}
