#!/usr/bin/env bats
# The cross build for 64-bit Arm, under qemu.

load common

on_arm() {
    "${emulator[@]}" "$THRONG_BUILD/throng" "$@"
}

IFS=';' read -ra emulator < <(sed -n 's/^CMAKE_CROSSCOMPILING_EMULATOR:[A-Z]*=//p' "$THRONG_BUILD/CMakeCache.txt")

@test "NEON is listed, and x86's sets are refused" {
    on_arm topo --json topo.json | grep -q '^isas .* neon (the default)'
    holds topo.json '.isas == ["reference", "neon"] and .machine.architecture == "aarch64"'
    refuses "cannot run it" on_arm run plaza --isa sse2
}

@test "NEON gives the suite's stored checksums" {
    suite | gives_stored_checksums neon "${emulator[@]}" "$THRONG_BUILD/throng" run --isa neon
}

@test "NEON is the default, and gives this machine's checksums on every variant" {
    gives_native_checksums neon "${emulator[@]}" "$THRONG_BUILD/throng" run
}

@test "so does the reference path" {
    gives_native_checksums reference "${emulator[@]}" "$THRONG_BUILD/throng" run --isa reference
}

@test "the program and jemalloc run on pages of 16 and 64 KiB" {
    for bytes in 16384 65536; do
        QEMU_PAGESIZE=$bytes on_arm run maze --agents 10k --json run.json
        holds run.json ".machine.page_bytes == $bytes and .verification == \"verified\"
            and (.build.allocator | startswith(\"jemalloc\"))"
    done
}
