// Reference checksums: what each standard workload must end on, on any machine.
#ifndef THRONG_MEASURE_REFERENCES_H
#define THRONG_MEASURE_REFERENCES_H

#include "throng/scenario.h"

// From best to worst.
typedef enum Verification {
    VERIFIED,
    NO_REFERENCE,
    MISMATCH,
} Verification;

const char *verification_name(Verification verification);

typedef struct Reference {
    char scenario[64];
    uint64_t version, agents, seed, steps, checksum;
} Reference;

typedef struct References {
    const char *path; // NULL for the built-in ones
    Reference *entries;
    size_t count;
} References;

// data/checksums.txt, embedded by the build.
extern const char builtin_checksums[];

// From a file in the form of data/checksums.txt, or with NULL the built-in copy of that one.
References references_load(const char *path);
void references_release(References *references);

// The checksum due after `steps` steps from the start, or NULL.
const uint64_t *references_find(const References *references, const ThrongScenarioInfo *scenario,
                                uint64_t agents, uint64_t steps);

#endif
