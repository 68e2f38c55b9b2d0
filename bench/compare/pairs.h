// Finding the results of two files that did the same work.
#ifndef THRONG_COMPARE_PAIRS_H
#define THRONG_COMPARE_PAIRS_H

#include "measure/standard.h"

#include <jansson.h>

typedef struct Side {
    const char *source; // the file or the program
    json_t *document;   // as stored_read gives it
} Side;

// Its label, or else its source.
const char *side_name(const Side *side);

// Machines differ in their cores, so the largest crews are paired whatever their sizes.
typedef enum CrewClass {
    CREW_LARGEST,
    CREW_ONE_THREAD,
    CREW_BETWEEN, // in no score
} CrewClass;

typedef struct Pair {
    const json_t *results[2];
    CrewClass crew;
    ModelKind model;
} Pair;

typedef struct Pairs {
    Pair *items; // for the caller to free
    size_t count;
    const char *unmatched[2]; // a workload of which only this side has a result, or NULL
} Pairs;

// Ends the program where a workload's work differs or failed, or where nothing is in common.
Pairs pairs_of(const Side sides[2]);

static inline const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_int_t count_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

#endif
