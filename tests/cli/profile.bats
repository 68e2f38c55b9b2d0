#!/usr/bin/env bats
# scripts/profile, on the program under test.

load common

profile() {
    THRONG=throng PROFILES=. "$BATS_TEST_DIRNAME/../../scripts/profile" "$@"
}

# The script would install them, which is not for a test to do.
need_tools() {
    command -v perf >/dev/null || skip "perf is not installed"
    [[ -f /usr/share/perl5/Devel/NYTProf/flamegraph.pl ]] || skip "libdevel-nytprof-perl is not installed"
}

@test "a profile has the timed steps' functions and none of the set-up's" {
    need_tools
    if is_sanitized; then
        skip "the sanitizers' own functions would fill it"
    fi
    perf record --no-buildid --no-bpf-event -o trial.data true || skip "perf may not record here"
    run profile maze-shortest --agents 5k --steps 200 --threads 1 --isa reference
    echo "$output"
    [[ $status == 0 && $output == *"with callees"*"%  "*"flame graph  ./maze-shortest.svg"* ]]
    grep -q '<title>thr_.* samples' maze-shortest.svg
    run ! grep -q thr_build_table maze-shortest.svg
    [[ -s maze-shortest.data ]]
}

@test "where perf is not allowed it says why, and what to do" {
    need_tools
    mkdir bin
    printf '#!/bin/sh\nprintf "Error:\\nAccess is limited.\\n" >&2\nexit 255\n' >bin/perf
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH refuses "perf cannot record here (Access is limited). kernel.perf_event_paranoid is" \
        profile plaza
    refuses "name a workload first" profile --agents 1k
}
