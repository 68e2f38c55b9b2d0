// Who may be whose neighbour, where bodies differ in that. Each record is one 16-byte load.
#ifndef THRONG_SPACE_NEAREST_FILTER_H
#define THRONG_SPACE_NEAREST_FILTER_H

#include <stdbool.h>
#include <stdint.h>

// What a search needs of each candidate, and the range of the body's own.
typedef struct Presence {
    _Alignas(16) float low; // its height, with half of the margin at each end
    float top;
    uint32_t group; // 0 where nobody is to avoid it
    float range;
} Presence;

// What a body does about others.
typedef struct Stance {
    _Alignas(16) uint32_t avoid; // 0 where it avoids nobody, for whatever reason
    uint32_t ignore;
    float yield; // one less its weight
} Stance;
_Static_assert(sizeof(Presence) == 16 && sizeof(Stance) == 16, "each is one record");

static inline bool stance_heeds(Stance stance, uint32_t group) {
    return (group & stance.avoid) != 0 && (group & stance.ignore) == 0;
}

static inline bool presences_meet(Presence a, Presence b) {
    return a.low <= b.top && b.low <= a.top;
}

#endif
