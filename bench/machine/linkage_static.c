#include "machine/linkage.h"

#include <errno.h>
#include <stdlib.h>

const bool linked_statically = true;

// glibc's second names for its heap, which jemalloc leaves alone.
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void glibc_free(void *block) __asm__("__libc_free");

static int take_from_glibc(void **block, size_t alignment, size_t size) {
    *block = glibc_memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}

bool linkage_find_system_heap(Heap *heap) {
    *heap = (Heap){take_from_glibc, glibc_free};
    return true;
}

const char *linkage_openmp_runtime(void) {
#ifdef __clang__
    return "libomp.a";
#else
    return "libgomp.a";
#endif
}

// The linker sends every dlopen here. A plug-in of the machine's own hwloc or OpenMP would bring a
// second C library into the process; both go on without.
void *open_no_library(const char *path, int mode) __asm__("__wrap_dlopen");
void *open_no_library(const char *path, int mode) {
    (void)path;
    (void)mode;
    return NULL;
}

// libudev has no archive. hwloc asks it only about disks, and not at all once udev_new has failed,
// so its other calls need nothing but an address.
void *udev_new(void);
void *udev_new(void) {
    return NULL;
}

static void never_called(void) {
    abort();
}

#define NEVER_CALLED(name) void name(void) __attribute__((alias("never_called")))
NEVER_CALLED(udev_unref);
NEVER_CALLED(udev_device_new_from_subsystem_sysname);
NEVER_CALLED(udev_device_get_property_value);
NEVER_CALLED(udev_device_unref);
