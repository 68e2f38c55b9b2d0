list(APPEND sources ghosts/def.c ghosts/haunt.c ghosts/lairs.c ghosts/mazes.c ghosts/quarry.c
    ghosts/reference.c ghosts/start.c
    ghosts/search.c ghosts/tables.c world/ghost_model.c world/ghost_movers.c)
list(APPEND kernels ghosts/kernels_wide.c ghosts/path_wide.c)
