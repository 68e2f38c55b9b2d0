// The linker sends every question about an instruction set here, under names of its choosing.
#include "throng/base.h"

bool really_available(ThrongIsa isa) __asm__("__real_throng_isa_available");
bool available_or_emulated(ThrongIsa isa) __asm__("__wrap_throng_isa_available");

bool available_or_emulated(ThrongIsa isa) {
    return isa == THRONG_ISA_AVX512 || really_available(isa);
}
