// Bodies piled so thickly that each would have to look at thousands of others. A step's cost then
// grows with the square of their count, so it is refused before it starts.
#ifndef THRONG_SPACE_PILES_H
#define THRONG_SPACE_PILES_H

#include "space/body_store.h"

// A step may look at so many pairs, and so many more for each body.
#define PILE_FREE_PAIRS 0x1p29
#define PILE_PAIRS_PER_BODY 2048.0

// How far along each axis the body in a row will look.
typedef float PileRange(const void *context, uint32_t row);

typedef struct Pile {
    bool found;
    Vec2 place;    // of a body in it
    float range;   // of that body
    double others; // about how many a body would look at, on average over all
} Pile;

// Estimates the pairs from a sample, which takes a few hundredths of a nanosecond a body and needs
// no grid. Within a factor of two or so of the limit, the answer may depend on the rows' order.
Pile thr_find_pile(const BodyStore *store, PileRange *range_of, const void *context);

// True unless it was found. `bodies` names them, and `mend` completes the message.
bool thr_check_no_pile(Pile pile, ThrongPoint origin, const char *bodies, const char *mend,
                       ThrongError *error);

#endif
