#!/usr/bin/env bats
# What the build itself must guarantee.

load common

@test "jemalloc really serves the program" {
    is_sanitized && skip "the sanitizers need the C library's allocator"
    throng topo --json topo.json
    holds topo.json '.build.allocator | startswith("jemalloc")'
}

@test "the program needs no file beside it" {
    cp "$THRONG_BUILD/throng" alone
    ./alone run plaza --agents 10k | grep -q ', verified$'
}
