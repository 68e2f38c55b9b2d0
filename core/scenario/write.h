// What the kinds' dumps share: streaming rows in batches, and writing cells.
#ifndef THRONG_SCENARIO_WRITE_H
#define THRONG_SCENARIO_WRITE_H

#include "scenario/number.h"

enum {
    WRITE_BATCH = 128,
    WRITE_LINE_ROOM = 56 * NUMBER_ROOM
};

typedef struct RowSource {
    // Fetches up to WRITE_BATCH agents into `batch`.
    bool (*read)(ThrongWorld *world, size_t first, size_t count, void *batch, ThrongError *error);
    // Writes what follows the id in the row of the batch's agent `index`, and returns the end.
    char *(*put)(char *out, const ThrongWorld *world, const void *batch, size_t index);
    void *batch;
} RowSource;

// A line for each of the world's agents. It stops early once the stream has failed.
bool thr_write_rows(ThrongWorld *world, RowSource source, FILE *stream, ThrongError *error);

// A comma and a value that is held as a float about `origin`.
static inline char *put_cell(char *out, double origin, double value) {
    *out++ = ',';
    return thr_put_number(out, origin, (float)(value - origin));
}

static inline char *put_count_cell(char *out, uint64_t count) {
    *out++ = ',';
    return thr_put_count(out, count);
}

#endif
