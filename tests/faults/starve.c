// Preloaded into a program, refuses allocation number STARVE_AT and then creates the file
// STARVE_MARK. Allocations from one place count once, unless STARVE_EVERY is set.
#include "faults/failing_malloc.h"

#include "base/random.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FRAMES = 32,
    PLACE_FRAMES = 4, // two of them are this library's
    MOST_PLACES = 4096,
};

static long countdown;
static const char *mark;
static bool every;

__attribute__((constructor)) static void begin(void) {
    const char *at = getenv("STARVE_AT");
    mark = getenv("STARVE_MARK");
    every = getenv("STARVE_EVERY");
    countdown = at && mark ? strtol(at, NULL, 10) : 0;
    (void)unsetenv("STARVE_AT");
}

// hwloc, the OpenMP runtimes and Google Benchmark's look at the CPU keep a failure from their
// caller.
static bool is_exempt(void *const *frames, int count) {
    for (int i = 0; i < count; i++) {
        Dl_info place = {0};
        const char *file = dladdr(frames[i], &place) ? place.dli_fname : "";
        if (strstr(file, "/libhwloc") || strstr(file, "/libgomp") || strstr(file, "/libomp") ||
            (place.dli_sname && strstr(place.dli_sname, "CPUInfo"))) {
            return true;
        }
    }
    return false;
}

static bool is_new_place(void *const *frames, int count) {
    static uint64_t places[MOST_PLACES];
    static size_t known;
    uint64_t place = 0;
    for (int i = 0; i < count && i < PLACE_FRAMES; i++) {
        place = thr_hash_more(place, (uintptr_t)frames[i]);
    }
    for (size_t i = 0; i < known; i++) {
        if (places[i] == place) {
            return false;
        }
    }
    places[known] = place;
    known += known + 1 < MOST_PLACES;
    return true;
}

bool allocation_fails(void) {
    // Whoever finds it taken goes through, as the allocations of backtrace itself must.
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (countdown <= 0 || pthread_mutex_trylock(&lock) != 0) {
        return false;
    }
    void *frames[MOST_FRAMES];
    const int count = backtrace(frames, MOST_FRAMES);
    const bool fails =
        (every || is_new_place(frames, count)) && !is_exempt(frames, count) && --countdown == 0;
    if (fails) {
        (void)close(creat(mark, 0600));
    }
    (void)pthread_mutex_unlock(&lock);
    return fails;
}

void note_block(void *block, bool given) {
    (void)block, (void)given;
}
