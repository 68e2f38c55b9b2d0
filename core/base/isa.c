// Compiled with no instruction-set flags: this runs before anything is known of the CPU.
#include "base/dispatch.h"

const char *throng_isa_name(ThrongIsa isa) {
    static const char *const names[THRONG_ISA_COUNT] = {"auto", "reference", "sse2",
                                                        "avx2", "avx512",    "neon"};
    return (unsigned)isa < THRONG_ISA_COUNT ? names[isa] : "unknown";
}

bool throng_isa_available(ThrongIsa isa) {
    switch (isa) {
    case THRONG_ISA_AUTO:
    case THRONG_ISA_REFERENCE:
#ifdef __x86_64__
    case THRONG_ISA_SSE2:
#elif defined(THR_HAS_NEON)
    case THRONG_ISA_NEON:
#endif
        return true;
#ifdef __x86_64__
    // The compiler's runtime reads XCR0 as well as CPUID, so the operating system has its say.
    case THRONG_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
    case THRONG_ISA_AVX512:
        return __builtin_cpu_supports("avx512f");
#endif
    default:
        return false;
    }
}

ThrongIsa throng_best_isa(void) {
    int isa = THRONG_ISA_COUNT - 1;
    while (!throng_isa_available((ThrongIsa)isa)) {
        isa--;
    }
    return (ThrongIsa)isa;
}
