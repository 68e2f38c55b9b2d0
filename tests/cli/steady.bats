#!/usr/bin/env bats
# The steps that the suite times are like those of a long run.
# shellcheck disable=SC2154 # bats sets status and output

load common

steady() {
    "$THRONG_BUILD/tests/throng-steady" "$@"
}

skip_if_sanitized() {
    if throng topo --json - | jq -e '.build.type | test("sanitized")'; then
        skip "the same bits as in the release build, at ten times the cost"
    fi
}

@test "each workload of the suite is steady when it is timed" {
    skip_if_sanitized
    for workload in $(throng list --json - | jq -r '.scenarios[] | select(.presets != {}) | .name'); do
        steady "$workload" scenario.agents=5k
    done
}

@test "a dense plaza of many squares starts no jam where they meet" {
    skip_if_sanitized
    steady plaza-dense scenario.agents=50k threads=2
}

@test "the checker fails a start-up, goals that are given up, and a crowd that clumps" {
    run -1 steady circle scenario.agents=100
    [[ $output == *"its quality drifts"* ]]
    run -1 steady plaza scenario.agents=300 crowd.density=1.5
    [[ $output == *"give up their goals"* ]]
    run -1 steady plaza scenario.agents=300 crowd.density=2.5 crowd.patience=0 scenario.settle_steps=0
    [[ $output == *"its density drifts"* ]]
}
