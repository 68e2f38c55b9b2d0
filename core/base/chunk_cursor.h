// How every model's step deals its agents out in chunks, and how a worker goes through them.
#ifndef THRONG_BASE_CHUNK_CURSOR_H
#define THRONG_BASE_CHUNK_CURSOR_H

#include "base/maths.h"
#include "base/phases.h"

typedef struct Chunks {
    WorkQueue *queues; // one for each of the world's threads
    uint32_t rows;     // in all
    uint32_t each;     // in a chunk; the last may have fewer
} Chunks;

// Call it before the stage.
static inline void chunks_deal(Chunks chunks, const ThrongWorldDef *world) {
    thr_queues_fill(chunks.queues, world->threads, (chunks.rows + chunks.each - 1) / chunks.each);
}

// Where chunk `index` begins, or the rows' end.
static inline uint32_t chunks_row(Chunks chunks, uint32_t index) {
    return thr_min_u32(index * chunks.each, chunks.rows);
}

typedef struct ChunkCursor {
    Chunks chunks;
    WorkCursor claims;
    PhaseClock clock;
} ChunkCursor;

static inline ChunkCursor chunk_cursor(Chunks chunks, const ThrongWorldDef *world, int worker) {
    return (ChunkCursor){
        chunks, {chunks.queues, world->threads, worker}, phase_clock_for(world, worker)};
}

// Claims a chunk and starts its clock. False once none is left.
static inline bool chunk_cursor_next(ChunkCursor *cursor, Span *rows) {
    uint32_t index = 0;
    if (!thr_queues_claim(&cursor->claims, &index)) {
        return false;
    }
    *rows = (Span){index * cursor->chunks.each, chunks_row(cursor->chunks, index + 1)};
    phase_clock_begin_chunk(&cursor->clock);
    return true;
}

#endif
