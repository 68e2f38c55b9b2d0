#!/usr/bin/env bats
# An output file appears whole or not at all.

load common

@test "a place that cannot be written is refused before any work" {
    refuses "gone/state.csv: cannot write it" throng run plaza --steps 1G --dump gone/state.csv
    refuses "Is a directory" throng run plaza --steps 1G --dump .
    refuses "both name" throng run plaza --steps 1G --dump same --json ./same
}

@test "a failed write exits 1 and leaves the old file as it was" {
    echo old >state.csv
    fails 1 "state.csv: cannot write it" \
        bash -c "trap '' XFSZ && ulimit -f 8 && throng run plaza --agents 5k --steps 0 --dump state.csv"
    [[ $(cat state.csv) == old ]]
}

@test "a run that is stopped leaves nothing behind" {
    throng run plaza --agents 100 --steps 1G --trajectory paths.txt 3>&- &
    until [[ -n $(find . -type f -size +0) ]]; do
        kill -0 $!
        sleep 0.02
    done
    kill $!
    wait $! || [[ $? == 143 ]]
    [[ -z $(ls -A) ]]
}

@test "writing through a link keeps the link and the file's permissions" {
    touch real.csv
    chmod 640 real.csv
    ln -s real.csv link.csv
    throng run plaza --agents 5 --dump link.csv
    [[ -L link.csv && $(stat -c %a real.csv) == 640 && $(wc -l <real.csv) == 6 ]]
}

@test "a pipe is written as it is" {
    [[ $(throng run plaza --agents 5 --dump - | wc -l) == 6 ]]
}

@test "no output may replace an input" {
    printf 'x,y\n1,2\n' >agents.csv
    printf '[crowd]\nagents_file = agents.csv\n' >scene.ini
    ln -s agents.csv link.csv
    refuses "would overwrite an input" throng run scene.ini --trajectory link.csv
    refuses "would overwrite an input" throng bench scene.ini --json scene.ini
    refuses "would be empty" throng bench --benchmark_list_tests --benchmark_out=agents.csv
    [[ $(cat agents.csv) == $'x,y\n1,2' ]]
}
