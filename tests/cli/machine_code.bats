#!/usr/bin/env bats
# What the libraries' machine code may not hold, from any compiler and for any architecture.

load common

# Of the build's own tool chain.
tool() {
    "$(sed -n "s/^CMAKE_$1:[A-Z]*=//p" "$THRONG_BUILD/CMakeCache.txt")" "${@:2}"
}

@test "no multiply and add are fused in the libraries, and no reciprocal is estimated" {
    tool OBJDUMP -d --no-show-raw-insn "$THRONG_BUILD"/core/libthrong.a \
        "$THRONG_BUILD"/core/scenario/libthrong-scenario.a >code.txt
    grep -Eq '\s(v?mulps\s|fmul\s+v[0-9]+\.4s)' code.txt
    local x86='vfn?m(add|sub)[a-z0-9]*|v?(rcp|rsqrt)[a-z0-9]*'
    local arm='fn?m(add|sub)|fn?ml[as]|fcmla|fr(ecp|sqrt)[es]'
    run -1 grep -E ":\s+($x86|$arm)\s" code.txt
    # The same pattern does find an instruction that is there.
    grep -Eq ":\s+($x86|$arm|v?sqrtps|fsqrt)\s" code.txt
}

@test "the core library neither prints, exits, nor takes angles from the C library" {
    tool NM --undefined-only "$THRONG_BUILD"/core/libthrong.a >names.txt
    grep -qw memcpy names.txt
    run -1 grep -Ew '(f?printf|f?puts|exit|abort|(sin|cos|tan|atan2?|exp|log|pow|hypot|fma)f?)' names.txt
}
