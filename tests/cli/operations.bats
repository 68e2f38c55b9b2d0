#!/usr/bin/env bats
# scripts/operations, on the program under test.

load common

operations() {
    THRONG=throng "$BATS_TEST_DIRNAME/../../scripts/operations" "$@"
}

@test "nearly every instruction of a step is counted to a phase, of which some are vector work" {
    command -v valgrind >/dev/null || skip "valgrind is not installed"
    [[ $(uname -m) == x86_64 ]] || skip "it knows x86's instructions alone"
    if is_sanitized; then
        skip "valgrind cannot run a sanitized program"
    fi
    local -A phases=([plaza]='sort path neighbors avoid move' [race]='sort path rays drive move'
        [traffic]='sort path rays drive move' [maze]='path move touch')
    for workload in "${!phases[@]}"; do
        operations "$workload" --agents 5k --steps 2 | tail -n +3 >table
        cat table
        [[ $(cut -d ' ' -f 1 table | xargs) == "${phases[$workload]} other" ]]
        awk '$1 == "other" { exit !($2 < 0.1 * all) } !(0 < $3 && $3 < $2) { exit 1 } { all += $2 }' table
    done
}

@test "it asks for a workload" {
    refuses "name a workload first" operations --agents 1k
}
