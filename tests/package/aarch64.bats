#!/usr/bin/env bats
# The .tar.gz of the cross build in THRONG_BUILD, under an emulator that is given no libraries.

load common

@test "the archive for Arm runs the main job, whatever the size of a page" {
    cmake --build "$THRONG_BUILD" --target throng_manual
    cpack --config "$THRONG_BUILD/CPackConfig.cmake" -B .
    unpack throng-*-linux-aarch64.tar.gz archive
    is_whole_archive archive
    benches qemu-aarch64 archive/bin/throng bench maze
    holds bench.json '.build.linkage == "static" and .results[0].isa == "neon"'
    for bytes in 16384 65536; do
        qemu-aarch64 -p "$bytes" archive/bin/throng run plaza --agents 100 --threads 1 --verify --json run.json
        holds run.json ".machine.page_bytes == $bytes and .verification == \"verified\""
    done
}
