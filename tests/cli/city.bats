#!/usr/bin/env bats

load common

# lives MAP STEPS: all three keep moving on a public map, and nobody is hurt.
lives() {
    need_map "$1"
    is_sanitized && skip "the release build runs it"
    throng run city --map "$THRONG_MAPS/$1" --agents 1500 --steps "$2" --threads 1 --json run.json
    holds run.json '.quality | .run_over == 0 and .walkers_yielding > 0 and .progress > 0.9
        and .car_speed > 3 and .stalled == 0 and .catches > 0'
}

@test "the city lives in London" {
    lives london_st_georges.osm 900
}

@test "the city lives in Shibuya" {
    lives shibuya.osm 900
}

@test "a city's dump and trajectory hold every agent, in the same places" {
    throng run city --agents 250 --steps 5 --threads 1 --dump state.csv --trajectory path.txt \
        --json run.json
    holds run.json '.models | .walkers > 0 and .cars > 0 and .ghosts > 0'
    [[ $(awk -F, 'NR > 1 { print $6 }' state.csv | uniq -c | xargs) == "200 walker 10 car 40 ghost" ]]
    [[ $(awk -F, '{ print NF }' state.csv | sort -u) == 18 ]]
    [[ $(grep -c ',runner,' state.csv) == 10 ]]
    diff <(awk -F, 'NR > 1 { print $1, $2, $3 }' state.csv) <(awk '$2 == 5 { print $1, $3, $4 }' path.txt)
}
