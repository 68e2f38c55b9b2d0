#!/usr/bin/env bats
# Completion: what the program offers, and what the tab key does in real shells.

load common

scripts=$BATS_TEST_DIRNAME/../../data/completion

offers() {
    throng --complete "$@" | cut -f 1 | grep . | paste -sd ' '
}

@test "the commands, their flags and the scenarios are those of the help" {
    [[ $(offers '') == "$(throng --help | awk '/^  [a-z]/ { print $1 }' | paste -sd ' ')" ]]
    for command in $(offers ''); do
        diff <(throng "$command" --help | awk '/^  --[a-z-]+ / { print $1 } END { print "--help" }') \
            <(throng --complete "$command" -- | cut -f 1 | grep -v '^--benchmark_')
    done
    [[ $(offers run '') == "$(throng list | cut -d ' ' -f 1 | paste -sd ' ')" ]]
    [[ $(offers run --isa '') == "$(throng topo --json - | jq -r '.isas | join(" ")')" ]]
}

@test "each flag's values are those of its help" {
    for flag in --preset --sweep --place --memory --huge-pages --allocator; do
        values=$(offers scale "$flag" '')
        [[ $values == *' '* ]]
        for value in $values; do
            throng scale --help | grep -- "^  $flag " | grep -qw -- "$value"
        done
    done
}

@test "what is offered follows the words before it" {
    [[ $(offers run --steps 5 --verify pla) == "plaza plaza-dense" ]]
    [[ $(offers run --huge-pages off ci) == "circle city" ]]
    [[ $(offers run --huge-pages city '') == --agents* ]]
    [[ $(offers ab old new --flags-a --isa tr) == traffic ]]
    [[ $(throng --complete ab old '') == $'\t' && $(throng --complete compare '') == $'\tjson' ]]
    [[ -z $(offers run --steps '')$(offers run --nothing=)$(offers nothing '')$(offers run -- --a) ]]
}

# In pairs: what is typed before the tab key, and the words that it leaves, each in brackets.
cases=(
    'be' '[bench]'
    'help sc' '[help][scale]'
    'run --traj' '[run][--trajectory]'
    'bench --traj' '[bench][--traj]'
    'run --set crowd.radius=0.3 traf' '[run][--set][crowd.radius=0.3][traffic]'
    'run --isa ref' '[run][--isa][reference]'
    'run --isa=ref' '[run][--isa=reference]'
    'scale --sweep strong,w' '[scale][--sweep][strong,weak]'
    'bench --benchmark_fi' '[bench][--benchmark_filter=]'
    'run my' '[run][my town.ini]'
    'run my\ t' '[run][my town.ini]'
    'run --map=har' '[run][--map=harbour.osm]'
    'compare a.json res' '[compare][a.json][results/]'
    'report a.json -o results/p' '[report][a.json][-o][results/page.html]'
)

# types SHELL_COMMAND: presses the keys at a terminal, and has each line shown in place of run.
types() {
    mkdir results
    touch 'my town.ini' harbour.osm results/page.html
    local i
    for ((i = 0; i < ${#cases[@]}; i += 2)); do
        printf 'throng %s\t.\001show \n' "${cases[i]}" >>keys.txt
        echo "${cases[i + 1]}" >>expected.txt
    done
    echo exit >>keys.txt
    # shellcheck disable=SC2016 # for the other shell
    echo 'show() { shift; printf "[%s]" "$@" >>shown.txt; echo >>shown.txt; }' >>rc
    HOME=$PWD ZDOTDIR=$PWD TERM=vt100 INPUTRC=/dev/null timeout 120 script -qec "$1" /dev/null <keys.txt
    # The dot keeps zsh from taking a folder's slash back.
    sed -E 's/\[\.\]$//; s/\.\]$/]/' shown.txt | diff expected.txt -
}

@test "bash completes, by itself" {
    echo "source '$scripts/throng.bash'" >rc
    types 'bash --rcfile rc -i'
}

@test "bash completes with bash-completion, which picks files by their kind" {
    echo "source /usr/share/bash-completion/bash_completion; source '$scripts/throng.bash'" >rc
    touch harbour.txt
    types 'bash --rcfile rc -i'
}

@test "zsh completes, and picks files by their kind" {
    echo "fpath=('$scripts' \$fpath); autoload compinit; compinit -uD; bindkey -e" >rc
    touch harbour.txt
    ln -s rc .zshrc
    types 'zsh --no-global-rcs -i'
}
