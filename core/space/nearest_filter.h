// Who may be whose neighbour, where bodies differ in that.
#ifndef THRONG_SPACE_NEAREST_FILTER_H
#define THRONG_SPACE_NEAREST_FILTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a search needs of each candidate, and the range of the body's own.
typedef struct Presence {
    float low; // its height, with half of the margin at each end
    float top;
    uint32_t group; // 0 where nobody is to avoid it
    float range;
} Presence;

// The same as columns, which like the grid's may be read from a vector before their start.
typedef struct Presences {
    float *low, *top;
    uint32_t *group;
    float *range;
} Presences;

static inline Presence presence_at(const Presences *all, size_t row) {
    return (Presence){all->low[row], all->top[row], all->group[row], all->range[row]};
}

// What a body does about others.
typedef struct Stance {
    _Alignas(16) uint32_t avoid; // 0 where it avoids nobody, for whatever reason
    uint32_t ignore;
    float yield; // one less its weight
} Stance;
_Static_assert(sizeof(Stance) == 16, "one load fetches it");

static inline bool stance_heeds(Stance stance, uint32_t group) {
    return (group & stance.avoid) != 0 && (group & stance.ignore) == 0;
}

static inline bool presences_meet(Presence a, Presence b) {
    return a.low <= b.top && b.low <= a.top;
}

#endif
