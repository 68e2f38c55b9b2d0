#include "faults/failing_malloc.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <string.h>

// Not from stdlib.h, which names the parameters otherwise.
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *old, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
int posix_memalign(void **block, size_t alignment, size_t size);
void free(void *block);

// The functions that would be called without these.
static struct {
    __typeof__(malloc) *malloc;
    __typeof__(calloc) *calloc;
    __typeof__(realloc) *realloc;
    __typeof__(aligned_alloc) *aligned_alloc;
    __typeof__(posix_memalign) *posix_memalign;
    __typeof__(free) *free;
} real;

#define FIND(name) memcpy((void *)&real.name, &(void *){dlsym(RTLD_NEXT, #name)}, sizeof(void *))

// All at the first call, since a later dlsym may itself free the text of an earlier one's error.
static void find_real(void) {
    if (!real.malloc) {
        FIND(free);
        FIND(calloc);
        FIND(realloc);
        FIND(aligned_alloc);
        FIND(posix_memalign);
        FIND(malloc);
    }
}

static bool refuses(void) {
    find_real();
    const bool fails = allocation_fails();
    errno = fails ? ENOMEM : errno;
    return fails;
}

static void *given(void *block) {
    note_block(block, true);
    return block;
}

void *malloc(size_t size) {
    return refuses() ? NULL : given(real.malloc(size));
}

void *calloc(size_t count, size_t size) {
    return refuses() ? NULL : given(real.calloc(count, size));
}

void *realloc(void *old, size_t size) {
    if (refuses()) {
        return NULL;
    }
    note_block(old, false);
    return given(real.realloc(old, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return refuses() ? NULL : given(real.aligned_alloc(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    const int code = refuses() ? ENOMEM : real.posix_memalign(block, alignment, size);
    note_block(code == 0 ? *block : NULL, true);
    return code;
}

void free(void *block) {
    find_real();
    note_block(block, false);
    real.free(block);
}
