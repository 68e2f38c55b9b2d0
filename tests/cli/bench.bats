#!/usr/bin/env bats

load common

@test "each workload is timed at one thread and at all, from one snapshot" {
    throng bench --agents 500 --threads 2 --benchmark_repetitions=3 --json bench.json >table.txt
    holds bench.json "[.results[] | [.scenario, .threads]] ==
        $(throng list --json - | jq -c '[.scenarios[] | [.name, 1], [.name, 2]]')"
    holds bench.json '.results | all(.steps == 20 and .agents_per_ms == (.samples | sort | .[1])
        and (.samples | length) == 3 and .verification == "no reference")'
    holds bench.json '.results | .[0].checksum == .[1].checksum
        and (.[1].agents_per_ms / .[0].agents_per_ms / .[1].speedup - 1 | fabs) < 1e-6'
    grep -Eq '^plaza +500 +2 +[0-9]+ +- +[0-9.]+% +[0-9.]+x +progress +0\.[0-9]+ +[0-9a-f]{16} no reference$' table.txt
}

@test "a standard size verifies" {
    throng bench plaza --agents 10k --benchmark_repetitions=2 --json - >bench.json
    holds bench.json '.results | length > 0 and all(.verification == "verified")'
}

@test "a mismatch exits 1" {
    throng run plaza --agents 100 --json - |
        jq -r '"plaza \(.workload_version) 100 1 70 0123456789abcdef"' >wrong.txt
    run -1 throng bench plaza --agents 100 --checksums wrong.txt
    [[ $output == *" mismatch"* ]]
}

@test "each phase is a micro-benchmark on request" {
    throng bench plaza --agents 500 --threads 1 --phases --json bench.json
    holds bench.json '[.results[].phase] == [null, "sort", "path", "neighbors", "avoid", "move"]'
}

@test "Google Benchmark's flags choose the workloads and write its own report" {
    throng bench --agents 200 --threads 1 --benchmark_filter=circle --benchmark_out=own.json --json bench.json
    holds bench.json '[.results[].scenario] == ["circle"]'
    holds own.json ".benchmarks[0] | .iterations == 20 and .agents_per_ms > 0
        and (.label | startswith($(jq '.results[0].checksum' bench.json)))"
    refuses "matches nothing" throng bench --benchmark_filter=nothing
    refuses "refuses a value" throng bench --benchmark_format=yaml
}

@test "a bad workload late in the list is refused before any is timed" {
    echo $'[crowd]\nagents_file = gone.csv' >bad.ini
    refuses "gone.csv: cannot open it" throng bench plaza bad.ini --agents 100 --steps 1G --json bench.json
}
