// Blocks from a world's allocator, and slabs that carve many arrays from one block.
#ifndef THRONG_BASE_MEMORY_H
#define THRONG_BASE_MEMORY_H

#include "throng/base.h"

// Two cache lines: adjacent-line prefetch makes neighbours share as if they were one.
#define THR_LINE 128

// Any 32-bit column element, for code that moves values without reading them.
typedef uint32_t __attribute__((may_alias)) Word;

// A block that knows how to release itself. A zeroed one is empty.
typedef struct Block {
    void *data;
    size_t size;
    ThrongAllocator allocator;
} Block;

// Replaces the block by an uninitialised one, or leaves it as it was and fails.
// `purpose` completes "not enough memory for ...".
bool thr_block_allocate(Block *block, const ThrongAllocator *allocator, size_t size,
                        const char *purpose, ThrongError *error);

// Makes the block at least `size` bytes and keeps its contents; growth is geometric.
bool thr_block_grow(Block *block, const ThrongAllocator *allocator, size_t size,
                    const char *purpose, ThrongError *error);

// Safe on a Block that lies inside the memory that it owns.
void thr_block_release(Block *block);

typedef struct Slab {
    char *base;
    size_t used;
} Slab;

void *thr_slab_carve(Slab *slab, size_t count, size_t element_size);

// Carves an owner's arrays. It runs twice: to measure them, then to place them.
typedef void SlabLayout(Slab *slab, void *owner);

// On failure the block is empty and the owner's arrays are NULL.
bool thr_slab_allocate(Block *block, const ThrongAllocator *allocator, SlabLayout *layout,
                       void *owner, const char *purpose, ThrongError *error);

static inline size_t thr_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

#endif
