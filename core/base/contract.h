// What a public call checks before it trusts its arguments. throng/base.h has the rules by which
// structs grow.
#ifndef THRONG_BASE_CONTRACT_H
#define THRONG_BASE_CONTRACT_H

#include "base/error.h"

// What a default function puts in a definition's `mark`.
#define THR_MARK UINT64_C(0x7468726F6E670001)

static inline bool thr_words_are_zero(const uint64_t *words, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= words[i];
    }
    return bits == 0;
}

// Each is true, or false with an error.

#define THR_GIVEN(pointer, error) ((pointer) || THR_REFUSE(error, "%s is NULL", #pointer))

// An empty array needs no address.
#define THR_GIVEN_ARRAY(array, count, error) ((count) == 0 || THR_GIVEN(array, error))

#define THR_RESERVE_IS_CLEAR(value, type, error)                                                   \
    (thr_words_are_zero((value)->reserved, THR_COUNT((value)->reserved)) ||                        \
     THR_REFUSE(error,                                                                             \
                "a %s has bits set in `reserved`; initialise all of it, or use a newer "           \
                "library",                                                                         \
                #type))

#define THR_IS_MARKED(def, type, maker, error)                                                     \
    (THR_GIVEN(def, error) &&                                                                      \
     ((def)->mark == THR_MARK || THR_REFUSE(error, "a %s must start as %s()", #type, #maker)) &&   \
     THR_RESERVE_IS_CLEAR(def, type, error))

#endif
