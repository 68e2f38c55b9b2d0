// cmocka, and the assertions that it lacks.
#ifndef THRONG_TESTS_CHECK_H
#define THRONG_TESTS_CHECK_H

#include "base/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }
#define CASE cmocka_unit_test

// A failure leaves the test by a long jump; abort() tells static analysis so.
#define CHECK(condition, ...)                                                                      \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort()))

#define CHECK_OK(call, error) CHECK(call, "%s", (error).message)

#define CHECK_NEAR(value, expected, tolerance)                                                     \
    CHECK(fabs((double)(value) - (double)(expected)) <= (tolerance), "%s is %.9g, not %.9g",       \
          #value, (double)(value), (double)(expected))

#define CHECK_HAS(text, part) CHECK(strstr(text, part), "'%s' lacks '%s'", text, part)

#define CHECK_REFUSED(call, error, part)                                                           \
    (CHECK(!(call), "%s was accepted", #call), CHECK_HAS((error).message, part))

// Zeroed, and never NULL.
static inline void *test_array(size_t count, size_t size) {
    void *array = calloc(count ? count : 1, size);
    CHECK(array, "out of memory");
    return array;
}

// Goes through the instruction sets that run here, from `first` on.
#define FOR_EACH_ISA_FROM(isa, first)                                                              \
    for (ThrongIsa isa = (first); (isa) < THRONG_ISA_COUNT; (isa)++)                               \
        if (throng_isa_available(isa))
#define FOR_EACH_ISA(isa) FOR_EACH_ISA_FROM(isa, THRONG_ISA_REFERENCE)
#define FOR_EACH_TUNED_ISA(isa) FOR_EACH_ISA_FROM(isa, THRONG_ISA_REFERENCE + 1)

#endif
