// Memory that nobody has written, made to show: as an index it is far out of range, and as a float
// it is an ordinary number.
#ifndef THRONG_TESTS_SOIL_H
#define THRONG_TESTS_SOIL_H

#include <string.h>

enum {
    SOIL = 0xC0
};

// For the calls that follow.
__attribute__((noinline)) static void soil_stack(void) {
    char stack[1 << 17];
    memset(stack, SOIL, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

#endif
