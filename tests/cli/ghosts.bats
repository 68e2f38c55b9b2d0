#!/usr/bin/env bats

load common

write_hunt() {
    printf 'type octile\nheight 3\nwidth 5\nmap\n.....\n.@.@.\n.....\n' >hunt.map
    printf 'x,y,role,heading,state\n4,0,runner,up,\n0,2,blinky,right,chase\n' >hunt.csv
    printf '[scenario]\nmap = hunt.map\n[ghosts]\nagents_file = hunt.csv\nrunner_speed = 0\n' >hunt.ini
}

@test "a hunt reports its phases, catches and decisions, and dumps its ghosts" {
    write_hunt
    throng run hunt.ini --steps 6 --json run.json --dump state.csv --trajectory paths.txt
    holds run.json '(.phases | keys == ["move", "path", "serial", "touch"]) and .quality.catches == 1
        and .quality.eaten == 0 and .quality.catch_rate == 80
        and (.quality.decisions_per_step * 6 | round) == 1'
    [[ $(tail -n 1 state.csv) == 1,4,0,0,-8,blinky,chase,down,4,0,0,19.25 ]]
    grep -qx '1 3 3 2 0' paths.txt
}

@test "the mazes give one checksum on any threads and instruction set" {
    for name in maze maze-shortest; do
        for isa in $(throng topo --json - | jq -r '.isas[]'); do
            throng run "$name" --agents 3003 --set ghosts.packs_per_maze=100 \
                --set ghosts.maze_size=21 --isa "$isa" --threads "${#isa}" --json - | jq .checksum
        done >sums.txt
        [[ $(sort -u sums.txt) =~ ^\"[0-9a-f]{16}\"$ ]]
    done
}

@test "a bad map or pack is refused by its place" {
    write_hunt
    echo 1,1,pinky,up, >>hunt.csv
    refuses "hunt.csv:4: (1, 1) is inside a wall" throng run hunt.ini
    sed -i '6s/@/x/' hunt.map
    refuses "hunt.map:6: unknown letter 'x'" throng run hunt.ini
    cp hunt.map hunt.png
    refuses "hunt.png: it is not a PNG" throng run maze --map hunt.png
    refuses "ghosts take a Moving AI .map or a .png" throng run maze --map city.osm
    refuses "speed is -1" throng run maze --set ghosts.speed=-1
}

@test "true distance runs on a large maze, and among sealed pockets" {
    need_map maze512-1-0.map
    need_map Paris_1_256.map
    for map in maze512-1-0.map Paris_1_256.map; do
        throng run maze-shortest --map "$THRONG_MAPS/$map" --agents 500 --steps 3 --json run.json
        holds run.json '.quality.decisions_per_step > 20 and .peak_resident_bytes < 1073741824'
    done
}

@test "a pack that the tuned kernels cannot take is reported as run on the reference path" {
    printf 'type octile\nheight 1\nwidth 5\nmap\n.....\n' >hall.map
    printf 'x,y,role,heading\n0,0,runner,right\n3,0,blinky,left\n4,0,blinky,left\n' >pack.csv
    throng run maze --map hall.map --set ghosts.agents_file=pack.csv --json run.json
    holds run.json '.isa == "reference"'
}
