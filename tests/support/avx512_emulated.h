// AVX-512's intrinsics in software, for base/wide_avx512.h.
#ifndef THRONG_TESTS_AVX512_EMULATED_H
#define THRONG_TESTS_AVX512_EMULATED_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#endif
