#!/usr/bin/env bats
# The manual page, and the list of flags in the docs.

load common

commands() {
    throng --help | awk '/^  [a-z]/ { print $1 }'
}

@test "mandoc finds no fault in the page" {
    throng --manual >throng.1
    run -0 mandoc -T lint -W all throng.1
    [[ -z $output ]]
}

@test "the page has each command with just its own flags, each flag's help, and each scenario" {
    throng --manual | mandoc -T ascii -O width=900 | sed 's/.\x08//g' | tr -s ' \n' ' ' >page.txt
    [[ $(commands) == bench*topo ]]
    for command in $(commands); do
        throng "$command" --help >help.txt
        grep -qF -- "$(sed -n 's/\.$//; 3p' help.txt) Flags: $(awk '/^  --/ { printf "%s%s", comma, $1; comma = ", " }' help.txt) " page.txt
        grep '^  --' help.txt >>entries.txt
    done
    throng list >>entries.txt
    while read -r entry; do
        grep -qF -- "$entry" page.txt
    done < <(tr -s ' ' <entries.txt)
}

@test "the docs list every flag" {
    for command in $(commands); do
        throng "$command" --help | awk '/^  --/ { print $1 }'
    done | sort -u >flags.txt
    grep -qx -- --agents flags.txt
    grep -oE -- '--[a-z_*-]+' "$BATS_TEST_DIRNAME/../../docs/commands.md" | sort -u >documented.txt
    diff /dev/null <(comm -23 flags.txt documented.txt)
}
