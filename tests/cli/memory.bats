#!/usr/bin/env bats
# Whichever allocation fails, the program says so and writes nothing, or does without.
# With STARVE_EVERY set, each allocation is tried, and not only the first from each place.

load common

# The outputs, less what differs from run to run.
outline() {
    local file
    for file in *; do
        echo "$file"
        case $file in
        *.json) jq -c '([paths | map(strings) | select(all(test("warning|limit|interval|reason") | not))] | unique),
            [.. | .checksum? // empty]' "$file" ;;
        replay.html) tail -n 1 "$file" ;;
        *) cksum <"$file" ;;
        esac
    done
}

# In a shell of its own, since bats would trace every line of the loop.
starve_in_turn() {
    local at status expected lines
    throng "$@" >/dev/null 2>&1 && expected=$(outline) && rm ./* || return
    for ((at = 1; ; at++)); do
        STARVE_AT=$at STARVE_MARK=../mark$at LD_PRELOAD=$THRONG_BUILD/tests/faults/libstarve.so \
            throng "$@" >/dev/null 2>../errors
        status=$?
        mapfile -t lines <../errors
        if ((status == 0)); then
            [[ $(outline) == "$expected" ]] && rm ./*
        else
            ((status <= 2)) && [[ ${lines[*]: -1} == throng:*memory* && -z $(ls -A) ]]
        fi || {
            echo "without allocation $at, status $status: ${lines[*]}"
            return 1
        }
        [[ -e ../mark$at ]] || break
    done
    echo "$((at - 1)) allocations"
    ((at > 10))
}

starve() {
    [[ -f $THRONG_BUILD/tests/faults/libstarve.so ]] || skip "a sanitizer's allocator comes first"
    # Finding the real machine would take most of each run's time.
    export HWLOC_SYNTHETIC='core:1 pu:1'
    export -f outline starve_in_turn
    bash -c 'starve_in_turn "$@"' - "$@"
}

@test "run" {
    starve run plaza --agents 20 --steps 2 --threads 1 --json run.json --dump dump.csv \
        --trajectory paths.txt --replay replay.html
}

@test "bench" {
    starve bench maze --agents 5 --steps 2 --threads 1 --json bench.json \
        --benchmark_repetitions=2 --benchmark_out=own.json
}

@test "scale and ab" {
    starve scale maze --agents 5 --steps 2 --threads 1 --budget 0.001 --json scale.json
    starve ab throng throng maze --agents 5 --steps 2 --threads 1 --budget 0.001 --rounds 1 --json ab.json
}

@test "compare and report" {
    local stored=$BATS_TEST_DIRNAME/../fuzz/seeds/json/bench.json
    starve compare "$stored" "$stored" --json both.json --csv both.csv --markdown both.md
    starve report "$stored" --output report.html
}

@test "list and topo" {
    starve list --json list.json
    starve topo --json topo.json
}
