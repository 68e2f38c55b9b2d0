#!/usr/bin/env bats
# What the build itself must guarantee.

load common

@test "no multiply and add are fused in the libraries" {
    objdump -d --no-show-raw-insn "$THRONG_BUILD"/core/libthrong.a \
        "$THRONG_BUILD"/core/scenario/libthrong-scenario.a >code.txt
    grep -Eq '\s(v?mulps|fmul)\s' code.txt
    run -1 grep -E '\s(vfn?m(add|sub)[a-z0-9]*|v?(rcp|rsqrt)[a-z0-9]*|fn?m(add|sub)|fml[as])\s' code.txt
}

@test "the core library neither prints, exits, nor takes angles from the C library" {
    nm --undefined-only "$THRONG_BUILD"/core/libthrong.a >names.txt
    grep -qw memcpy names.txt
    run -1 grep -Ew '(f?printf|f?puts|exit|abort|(sin|cos|tan|atan2?|exp|log|pow|hypot)f?)' names.txt
}

@test "jemalloc really serves the program" {
    is_sanitized && skip "the sanitizers need the C library's allocator"
    throng topo --json topo.json
    holds topo.json '.build.allocator | startswith("jemalloc")'
}

@test "the program needs no file beside it" {
    cp "$THRONG_BUILD/throng" alone
    ./alone run plaza --agents 10k | grep -q ', verified$'
}
