// What differs between a program that loads its libraries and the static one. Each has a source
// file.
#ifndef THRONG_MACHINE_LINKAGE_H
#define THRONG_MACHINE_LINKAGE_H

#include <stdbool.h>
#include <stddef.h>

extern const bool linked_statically;

typedef struct Heap {
    int (*take)(void **block, size_t alignment, size_t size);
    void (*give_back)(void *block);
} Heap;

// The C library's own, though jemalloc has taken its names. False leaves `heap` as it was.
bool linkage_find_system_heap(Heap *heap);

// The file that OpenMP came from, which need not be the one that the program was built with.
const char *linkage_openmp_runtime(void);

#endif
