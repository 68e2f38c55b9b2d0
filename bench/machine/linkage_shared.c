#include "machine/linkage.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

const bool linked_statically = false;

bool linkage_find_system_heap(Heap *heap) {
    void *library = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
    void *take = library ? dlsym(library, "posix_memalign") : NULL;
    void *give_back = library ? dlsym(library, "free") : NULL;
    if (take && give_back) {
        memcpy((void *)&heap->take, (void *)&take, sizeof take);
        memcpy((void *)&heap->give_back, (void *)&give_back, sizeof give_back);
    }
    return take && give_back;
}

const char *linkage_openmp_runtime(void) {
    Dl_info library = {0};
    void *function = dlsym(RTLD_DEFAULT, "omp_get_num_threads");
    return function && dladdr(function, &library) ? basename(library.dli_fname) : "static";
}
