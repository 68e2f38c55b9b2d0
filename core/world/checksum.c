// The checksum: a sum of one hash per agent, so that no order shows in it.
#include "base/random.h"
#include "world/world.h"

typedef struct ChecksumJob {
    const ThrongWorld *world;
    _Atomic uint64_t sum;
} ChecksumJob;

static uint64_t hash_walker(const Crowd *crowd, uint32_t row) {
    uint32_t words[WALKER_COLUMNS];
    thr_crowd_read_row(crowd, row, words);
    uint64_t hash = 0;
    for (int column = 0; column < WALKER_COLUMNS; column++) {
        // The reach is a hint, the route follows from the goal, and a usual value says nothing:
        // so a column that is added later leaves alone the checksums of those who never use it.
        bool counts = column < WALKER_FIRST_OPTIONAL
                          ? column != WALKER_REACH
                          : column != WALKER_ROUTE &&
                                words[column] != thr_crowd_usual_value(crowd, (WalkerColumn)column);
        if (counts) {
            // The two zeros are one value, and text does not always keep them apart.
            uint32_t word = words[column] == 0x80000000U ? 0 : words[column];
            hash = thr_hash_more(hash, (uint64_t)column << 32 | word);
        }
    }
    return hash;
}

static void sum_share(void *context, int worker) {
    ChecksumJob *job = context;
    const Crowd *crowd = &job->world->crowd;
    Span rows = thr_share(crowd->store.count, worker, job->world->def.threads);
    uint64_t sum = 0;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        sum += hash_walker(crowd, row);
    }
    atomic_fetch_add_explicit(&job->sum, sum, memory_order_relaxed);
}

uint64_t throng_world_checksum(const ThrongWorld *world) {
    ChecksumJob job = {.world = world};
    thr_team_run_one(world->def.threads, sum_share, &job);
    return atomic_load(&job.sum);
}
