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

// Declares `real` as the function that would be called without this one.
#define FIND_REAL(name)                                                                            \
    static __typeof__(name) *real;                                                                 \
    if (!real) {                                                                                   \
        void *found = dlsym(RTLD_NEXT, #name);                                                     \
        memcpy((void *)&real, (void *)&found, sizeof real);                                        \
    }

static bool refuses(void) {
    const bool fails = allocation_fails();
    errno = fails ? ENOMEM : errno;
    return fails;
}

static void *given(void *block) {
    note_block(block, true);
    return block;
}

void *malloc(size_t size) {
    FIND_REAL(malloc)
    return refuses() ? NULL : given(real(size));
}

void *calloc(size_t count, size_t size) {
    FIND_REAL(calloc)
    return refuses() ? NULL : given(real(count, size));
}

void *realloc(void *old, size_t size) {
    FIND_REAL(realloc)
    if (refuses()) {
        return NULL;
    }
    note_block(old, false);
    return given(real(old, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    FIND_REAL(aligned_alloc)
    return refuses() ? NULL : given(real(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    FIND_REAL(posix_memalign)
    const int code = refuses() ? ENOMEM : real(block, alignment, size);
    note_block(code == 0 ? *block : NULL, true);
    return code;
}

void free(void *block) {
    FIND_REAL(free)
    note_block(block, false);
    real(block);
}
