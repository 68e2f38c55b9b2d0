#!/usr/bin/env bats
# Long runs in brief, and piles that would not finish a step.
# shellcheck disable=SC2154 # bats sets status and output

load common

soak() {
    "$THRONG_BUILD/tests/throng-soak" "$@"
}

@test "every workload passes the long run's checks for a while" {
    for workload in plaza plaza-dense festival circle streets station race traffic maze maze-shortest city; do
        run -0 soak "$workload" scenario.agents=240 scenario.steps=1500 threads=2
        [[ $output == *"to step"*passed ]]
    done
}

@test "the smallest orbit takes a walker away from its spot" {
    soak festival scenario.agents=2k scenario.steps=3200
}

@test "the checker fails a crowd that stands still, and says who and when" {
    run -1 soak plaza scenario.agents=4 crowd.max_speed=0
    [[ $output == *"FAILED at step 30"*"walker 0 has been stuck for 30"* ]]
}

@test "the checker refuses what is no scenario or setting" {
    refuses plaza soak plasa
    refuses "no SECTION.KEY=VALUE" soak plaza 10k
}

@test "100k walkers or cars on one point are refused, and nothing is written" {
    awk 'BEGIN { print "x,y"; for (i = 0; i < 100000; i++) print "3,4" }' >walkers.csv
    printf '[crowd]\nagents_file = walkers.csv\n' >walkers.ini
    refuses "the walkers are piled too thickly to step, as at (3.00, 4.00)" \
        throng run walkers.ini --steps 1 --dump state.csv --json result.json
    sed '1s/$/,heading/; 2,$s/$/,0/' walkers.csv >cars.csv
    printf 'x,y,radius\n0,0,10\n100,0,10\n' >track.csv
    printf '[cars]\nagents_file = cars.csv\ntrack_file = track.csv\n' >cars.ini
    refuses "the cars are piled too thickly" throng run cars.ini --steps 1 --dump state.csv
}
