// Whole numbers as text that is short for small ones, and safe inside any element.
//
// The sign goes into the lowest bit. Then each base-64 digit has five bits, the lowest first, and
// its sixth is set where another follows. data/pages/replay_frames.js reads it.
#ifndef THRONG_PAGES_PACKED_H
#define THRONG_PAGES_PACKED_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>

// Lengths are packed in thousandths.
#define PACKED_PER_METRE 1000

static inline void packed_put(int64_t number, FILE *stream) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint64_t folded = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
    for (; folded >= 32; folded >>= 5) {
        (void)putc_unlocked(digits[32 | (folded & 31)], stream);
    }
    (void)putc_unlocked(digits[folded], stream);
}

static inline int32_t packed_round(double value, int per_unit) {
    return (int32_t)lrint(fmin(fmax(value * per_unit, -INT32_MAX), INT32_MAX));
}

// The element that holds a run of numbers.
static inline void packed_begin(const char *id, FILE *stream) {
    (void)fprintf(stream, "<script id=\"%s\" type=\"text/plain\">", id);
}

static inline void packed_end(FILE *stream) {
    (void)fputs("</script>\n", stream);
}

#endif
