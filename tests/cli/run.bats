#!/usr/bin/env bats

load common

@test "the JSON has every promised key, and is all that goes to standard output" {
    throng run plaza --agents 1.5k --steps 5 --threads 3 --seed 9 --isa reference --json - >run.json
    holds run.json '.format == 1 and .scenario == "plaza" and .agents == 1500 and .steps == 5
        and .threads == 3 and .seed == 9 and .isa == "reference" and .verification == "no reference"
        and (.checksum | test("^[0-9a-f]{16}$")) and .machine.cores > 0 and .build.compiler != ""
        and (.quality | keys == ["arrivals", "given_up", "mean_speed", "overlapping", "progress"])
        and (.phases | keys == ["avoid", "move", "neighbors", "path", "serial", "sort"])'
    holds run.json '(.agents * .steps / (.phases | add) / .agents_per_ms - 1 | fabs) < 1e-6'
}

@test "every built-in scenario verifies against its stored checksum" {
    for name in $(throng list --json - | jq -r '.scenarios[].name'); do
        throng run "$name" --agents 10k --json run.json | grep -q ', verified$'
        holds run.json '.verification == "verified"'
    done
}

@test "changed work has no reference" {
    for change in '--seed 2' '--steps 1' '--set crowd.max_neighbors=1'; do
        # shellcheck disable=SC2086 # a flag and its value
        throng run plaza --agents 10k $change --json run.json
        holds run.json '.verification == "no reference"'
    done
}

@test "a mismatch exits 1 and is in the result" {
    throng run plaza --agents 100 --json run.json
    jq -r '"plaza \(.workload_version) 100 1 70 0123456789abcdef"' run.json >wrong.txt
    run -1 throng run plaza --agents 100 --checksums wrong.txt --json run.json
    [[ $output == *"not 0123456789abcdef"* ]]
    holds run.json '.verification == "mismatch"'
    echo "plaza 1 100" >short.txt
    refuses "short.txt:1:" throng run plaza --checksums short.txt
}

@test "with no steps, what was not measured is null with its reason" {
    throng run circle --agents 10 --steps 0 --json run.json --trajectory paths.txt
    holds run.json '.agents_per_ms == null and .agents_per_ms_reason == "no step was timed"
        and .quality.progress == null'
    [[ $(grep -cv '^#' paths.txt) == 10 ]]
}

@test "the trajectory has every frame, and ends where the dump does" {
    throng run streets --agents 30 --steps 4 --trajectory paths.txt --dump state.csv
    [[ $(head -n 2 paths.txt) == $'# framerate: 10 fps\n# id frame x/m y/m z/m' ]]
    [[ $(grep -cv '^#' paths.txt) == 150 ]]
    diff <(awk '$2 == 4 { print $1 "," $3 "," $4 }' paths.txt) <(tail -n +2 state.csv | cut -d, -f1-3)
}

@test "flags override the scenario file" {
    printf '[scenario]\nagents = 50\nsteps = 3\n[crowd]\nradius = 0.3\n' >'my scene.ini'
    throng run 'my scene.ini' --steps=2 --set crowd.radius=0.2 --json run.json --dump state.csv
    holds run.json '.agents == 50 and .steps == 2 and .scenario == "my scene.ini"'
    [[ $(tail -n +2 state.csv | cut -d, -f8 | sort -u) == 0.2 ]]
}

@test "the threads reported are those that OpenMP granted" {
    throng run plaza --agents 2k --steps 5 --threads 1 --json one.json
    OMP_THREAD_LIMIT=2 throng run plaza --agents 2k --steps 5 --threads 5 --json run.json
    holds run.json ".threads == 2 and .checksum == $(jq .checksum one.json)"
}

@test "progress shows on a terminal and nowhere else" {
    script -qec 'throng run plaza --agents 100' terminal.txt >/dev/null
    grep -q 'plaza: setting up' terminal.txt
    [[ -z $(throng run plaza --agents 100 2>&1 >/dev/null) ]]
}

@test "a crowd walks through a real city" {
    need_map Berlin_1_256.map
    throng run streets --map "$THRONG_MAPS/Berlin_1_256.map" --agents 5k --json run.json
    holds run.json '.agents == 5000 and .quality.progress > 0.9 and .quality.arrivals > 0'
}

@test "a checksums file is read however it was saved, and one that has no line says so" {
    throng run plaza --agents 100 --json - |
        jq -r '"# note\rplaza \(.workload_version) 100 1 70 \(.checksum)"' | iconv -t UTF-16 >sums.txt
    throng run plaza --agents 100 --checksums sums.txt | grep -q ', verified$'
    run -0 throng run plaza --agents 101 --checksums sums.txt
    [[ $output == *"sums.txt has no checksum for this run"* ]]
}
