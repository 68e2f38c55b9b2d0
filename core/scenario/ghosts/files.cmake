list(APPEND sources ghosts/build.c ghosts/carve.c ghosts/kind.c ghosts/packs.c ghosts/png_map.c
    ghosts/table.c)
list(APPEND builtins maze maze-shortest)
