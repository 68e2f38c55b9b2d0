#!/usr/bin/env bats
# throng-mpi, with all of its ranks on this machine.
# shellcheck disable=SC2154 # bats sets stderr

load common

# Open MPI's: as root, past the cores, in a container, and with no words of its own on a failure.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_orte_execute_quiet=1
# MPI keeps some memory to the end.
export ASAN_OPTIONS=detect_leaks=0

setup_file() {
    [[ ${CI:-} == true || -x $THRONG_BUILD/throng-mpi ]] || skip "CMake found no MPI"
}

# The launcher of the MPI that it was built with. A hang ends in status 124.
mpi() {
    timeout 100 "$(sed -n 's/^MPIEXEC_EXECUTABLE:[A-Z]*=//p' "$THRONG_BUILD/CMakeCache.txt")" "$@" </dev/null
}

# ends STATUS TEXT LAUNCHER_WORD...: with that one message, and no new file. A launcher may add its own.
ends() {
    local files
    files=$(ls -A)
    run --separate-stderr mpi "${@:3}"
    echo "status $status: $stderr"
    [[ $status == "$1" && $(grep -c ^throng-mpi: <<<"$stderr") == 1 && $stderr == *"$2"* && $(ls -A) == "$files" ]]
}

work='{agents, agent_steps, checksum, quality}'

@test "every workload gives the checksum, the figures and the dump of one process" {
    counts=(2 3 5 8 1 3 2 5 8 3)
    for name in $(throng list --json - | jq -r '.scenarios[] | select(.presets != {}) | .name'); do
        ranks=${counts[0]} counts=("${counts[@]:1}")
        echo "$name on $ranks"
        throng run "$name" --agents 2000 --steps 20 --dump one.csv --json one.json
        mpi -n "$ranks" throng-mpi run "$name" --agents 2000 --steps 20 --dump many.csv --json many.json
        cmp one.csv many.csv
        diff <(jq "$work" one.json) <(jq "$work" many.json)
        holds many.json ".ranks == $ranks and .machine.ranks == $ranks"
    done
    ((${#counts[@]} == 0))
}

@test "each rank may have its own threads and instruction set" {
    run=(throng-mpi run plaza --agents 3000 --steps 20 --trajectory many.txt --json many.json --verify)
    mpi -n 1 "${run[@]}" --threads 2 : -n 1 "${run[@]}" --isa reference --threads 1 : -n 1 "${run[@]}" --isa portable --threads 3
    throng run plaza --agents 3000 --steps 20 --trajectory one.txt
    cmp one.txt many.txt
    for name in race city; do
        throng run "$name" --agents 2000 --steps 5 --trajectory one.txt
        mpi -n 3 throng-mpi run "$name" --agents 2000 --steps 5 --trajectory many.txt
        cmp one.txt many.txt
    done
    holds many.json '.threads == 6 and .verification == "verified" and .phases.exchange > 0
        and [.nodes[0].ranks[1:][].isa] == ["reference", "portable"]
        and .machine.hosts == 1 and (.build.mpi | test("MPI"))
        and .exchange.messages_per_step == 4 and .exchange.bytes_per_step > 1000'
}

@test "ranks are timed on equal work, unless they take turns on a CPU" {
    mpi -n 2 throng-mpi run plaza --agents 10 --json run.json
    holds run.json '(.placement.cpus > 1) == all(.nodes[0].ranks[]; .trial_agents_per_ms > 0)'
    mpi -n 2 --bind-to none taskset -c "$(throng topo --json - | jq '.pin_order[0]')" throng-mpi run plaza --agents 10 --json run.json
    holds run.json 'all(.nodes[0].ranks[]; .trial_agents_per_ms == null)
        and any(.warnings[]; .name == "more_threads_than_cores")'
}

@test "bench times one thread on the first rank, and all ranks together" {
    mpi -n 3 throng-mpi bench plaza maze --preset tiny --threads 1 --rounds 2 --phases \
        --benchmark_filter='/(step|exchange)/' --json bench.json
    holds bench.json '[.results[] | [.scenario, .phase, .ranks, .threads]] == [
        ["plaza", null, 1, 1], ["plaza", null, 3, 3], ["plaza", "exchange", 3, 3],
        ["maze", null, 1, 1], ["maze", null, 3, 3], ["maze", "exchange", 3, 3]]
        and all(.results[]; .verification == "verified" and .rounds == 2)'
    mpi -n 2 throng-mpi bench maze --preset tiny --duration 0.1 --json load.json
    holds load.json '.results[0].ranks == 2 and .results[0].verification == "verified" and (.sustained.points | length > 0)'
}

@test "scale sweeps ranks, and compare, export and report take the result" {
    mpi -n 3 throng-mpi scale plaza --agents 3000 --threads 1 --rounds 2 --json ranks.json >table.txt
    grep -q 'kB a step' table.txt
    holds ranks.json '[.results[] | [.sweep, .ranks, .agents]] == [
        ["strong", 1, 3000], ["strong", 2, 3000], ["strong", 3, 3000],
        ["weak", 1, 1000], ["weak", 2, 2000], ["weak", 3, 3000]]
        and ([.results[:3][].checksum] | unique | length == 1) and (.limits | length == 2)
        and all(.results[] | select(.ranks > 1); .exchange.messages_per_step == 2 * (.ranks - 1)
            and .exchange.imbalance >= 0 and .network.latency_us > 0 and (.network.limit | IN("latency", "bandwidth")))'

    throng scale plaza --agents 3000 --threads 1,3 --sweep strong --rounds 2 --json threads.json
    throng compare threads.json ranks.json --json both.json
    holds both.json '.comparisons[0] | any(.rows[]; .threads == [3, 3] and .ranks == [1, 3])
        and ([.differences[].key] | contains(["machine.ranks", "build.mpi"]))'
    throng export ranks.json | grep -q ',ranks,hosts,mpi,bytes_per_step,'
    throng export ranks.json --as markdown | grep -qF '| 3 (3 ranks) |'
    throng export ranks.json --as bencher | grep -qF plaza/step/threads:3/ranks:3/agents:3000/
    throng report threads.json ranks.json -o page.html
    grep -q bytes_per_step page.html
}

@test "bad input gives one message and status 2" {
    ends 2 "did you mean '--agents'" -n 3 throng-mpi run plaza --agnts 5
    ends 2 "--replay cannot be spread" -n 3 throng-mpi run plaza --replay page.html
    ends 2 "use 'throng compare'" -n 2 throng-mpi compare a.json b.json
    ends 2 "--ranks asks for 4" -n 2 throng-mpi scale plaza --ranks 1,4
    refuses "mpirun -n 2 throng-mpi" throng scale plaza --ranks 2
    printf 'x1,y1,x2,y2\n0,0,0,2\n' >exits.csv
    ends 2 "spread over ranks" -n 3 throng-mpi scale plaza --agents 50 --ranks 1,2 --set crowd.exits_file=exits.csv --json a.json
}

@test "so does input that is bad on one rank alone" {
    ends 2 "cannot write it" -n 3 throng-mpi run plaza --agents 50 --json absent/a.json
    ends 2 "rank 1: --isa" -n 1 throng-mpi run plaza : -n 2 throng-mpi run plaza --isa fast
    ends 2 "not given the same --seed" -n 1 throng-mpi run plaza : -n 1 throng-mpi run plaza --seed 2
    mkdir here there
    printf '[crowd]\ndensity = 1\n' >here/own.ini
    printf '[crowd]\ndensity = 2\n' >there/own.ini
    ends 2 "does not find the same file" -n 1 -wdir "$PWD/here" throng-mpi run own.ini : -n 1 -wdir "$PWD/there" throng-mpi run own.ini
}

@test "a map that only a .scen names, and a file of checksums, must be the same on every rank" {
    mkdir here there
    printf 'version 1\n0\tyard.map\t3\t2\t0\t0\t2\t0\t2\n' | tee here/yard.scen >there/yard.scen
    printf 'type octile\nheight 2\nwidth 3\nmap\n...\n...\n' | tee here/yard.map >there/yard.map
    run=(throng-mpi run streets --scen yard.scen)
    mpi -n 1 -wdir "$PWD/here" "${run[@]}" : -n 1 -wdir "$PWD/there" "${run[@]}"
    sed -i '$s/.../.@./' there/yard.map
    ends 2 "yard.map: rank 1 does not find the same file" -n 1 -wdir "$PWD/here" "${run[@]}" : -n 1 -wdir "$PWD/there" "${run[@]}"
    echo 'plaza 2 50 1 70 0000000000000001' >here/sums.txt
    echo 'plaza 2 50 1 70 0000000000000002' >there/sums.txt
    run=(throng-mpi run plaza --agents 50 --checksums sums.txt)
    ends 2 "sums.txt: rank 1" -n 1 -wdir "$PWD/here" "${run[@]}" : -n 1 -wdir "$PWD/there" "${run[@]}"
}

@test "a rank that fails in the middle ends the job" {
    ends 1 "No space left" -n 3 throng-mpi run plaza --agents 3000 --steps 1M --trajectory /dev/full --json run.json
}

@test "a rank that is killed ends the job, and leaves the older file" {
    echo older >run.json
    mkfifo frames
    run=(throng-mpi run plaza --agents 3000 --steps 1M --trajectory frames --json run.json --dump end.csv)
    # shellcheck disable=SC2016 # the rank expands them
    mpi -n 1 "${run[@]}" : -n 1 sh -c 'echo $$ >rank.pid; exec "$@"' rank "${run[@]}" >/dev/null 2>&1 3>&- &
    job=$!
    {
        head -n 10000 >/dev/null
        kill -KILL "$(<rank.pid)"
        cat >/dev/null
    } <frames
    status=0
    wait "$job" || status=$?
    ((status != 0 && status != 124))
    [[ $(<run.json) == older && $(ls -A) == $'frames\nrank.pid\nrun.json' ]]
}
