// Changes to a text that keep its syntax, so that odd values get past the reader to the world.
#ifndef THRONG_TESTS_FUZZ_MUTATE_H
#define THRONG_TESTS_FUZZ_MUTATE_H

#include "fuzz/trial.h"
#include "support/dice.h"

#include <ctype.h>
#include <string.h>

// Mostly at or near some limit.
static inline const char *odd_number(Dice *dice) {
    static const char *const numbers[] = {
        "0",     "1",      "-1",  "2",   "3",    "0.5",  "10",   "90",   "180",  "1000", "8192",
        "99999", "-99999", "1e6", "1e9", "1e12", "1e38", "0.01", "1e-3", "1e-4", "1e-7", "1e-40"};
    return numbers[dice_below(dice, THR_COUNT(numbers))];
}

// Swaps a number for an odd one, a third of the time; else leaves the change to libFuzzer.
static inline size_t mutate_text(uint8_t *data, size_t size, size_t most, Dice *dice) {
    size_t begin = dice_below(dice, 3) ? size : dice_below(dice, (uint32_t)size);
    while (begin < size && !isdigit(data[begin])) {
        begin++;
    }
    size_t end = begin;
    while (begin > 0 && data[begin - 1] && strchr("0123456789.-", data[begin - 1])) {
        begin--;
    }
    while (end < size && data[end] && strchr("0123456789.e-", data[end])) {
        end++;
    }
    const char *number = odd_number(dice);
    const size_t length = strlen(number);
    if (end == size || begin + length + (size - end) > most) {
        return LLVMFuzzerMutate(data, size, most);
    }
    memmove(data + begin + length, data + end, size - end);
    memcpy(data + begin, number, length); // NOLINT(bugprone-not-null-terminated-result)
    return begin + length + (size - end);
}

#endif
