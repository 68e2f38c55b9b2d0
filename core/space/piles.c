#include "space/piles.h"

#include "base/error.h"
#include "base/random.h"

enum {
    // How many close pairs a sample would hold at the limit: at a glance, and to make sure.
    PAIRS_TO_GLANCE = 8,
    PAIRS_TO_MAKE_SURE = 512,
    MOST_SAMPLES = 2048,
};

static Pile sample_pile(const BodyStore *store, PileRange *range_of, const void *context,
                        double allowed_share, double pairs) {
    const uint32_t count = (uint32_t)fmin(sqrt(pairs / allowed_share) + 2, MOST_SAMPLES);
    Vec2 places[MOST_SAMPLES];
    float ranges[MOST_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = (uint32_t)thr_random_spread(i, count, store->count, thr_mix(i + 1));
        places[i] = (Vec2){store_floats(store, 0)[row], store_floats(store, 1)[row]};
        ranges[i] = range_of(context, row);
    }
    Pile pile = {0};
    uint32_t close = 0, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t near = 0;
        for (uint32_t j = 0; j < count; j++) {
            const Vec2 offset = vec2_sub(places[j], places[i]);
            near += thr_max(fabsf(offset.x), fabsf(offset.y)) <= ranges[i] && j != i;
        }
        close += near;
        if (near > most) {
            most = near;
            pile = (Pile){.place = places[i], .range = ranges[i]};
        }
    }
    // Neither one body that looks far nor a chance pair may decide.
    const double share = (close - most) / ((double)(count - 1) * (count - 1));
    pile.found = share > allowed_share && close - most >= PAIRS_TO_GLANCE / 2;
    pile.others = share * store->count;
    return pile;
}

Pile thr_find_pile(const BodyStore *store, PileRange *range_of, const void *context) {
    const double count = store->count, allowed = PILE_FREE_PAIRS + PILE_PAIRS_PER_BODY * count;
    if (count * count <= allowed) {
        return (Pile){0};
    }
    const double share = allowed / (count * count);
    const Pile glance = sample_pile(store, range_of, context, share, PAIRS_TO_GLANCE);
    return glance.found ? sample_pile(store, range_of, context, share, PAIRS_TO_MAKE_SURE) : glance;
}

bool thr_check_no_pile(Pile pile, ThrongPoint origin, const char *bodies, const char *mend,
                       ThrongError *error) {
    return !pile.found ||
           THR_REFUSE(error,
                      "%s are piled too thickly to step, as at (%.2f, %.2f): each would look at "
                      "some %.0f others within %.3g m; %s",
                      bodies, origin.x + pile.place.x, origin.y + pile.place.y, pile.others,
                      (double)pile.range, mend);
}
