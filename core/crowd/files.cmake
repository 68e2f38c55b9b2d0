list(APPEND sources avoid/controls.c
    crowd/crowd.c crowd/def.c crowd/goals.c crowd/reference.c
    world/crowd_model.c world/walker_row.c world/walkers.c)
list(APPEND kernels crowd/avoid_wide.c crowd/kernels_wide.c)
