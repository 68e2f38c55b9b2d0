list(APPEND sources avoid/controls.c avoid/profiles.c avoid/views.c crowd/avoid.c crowd/hooks.c
    world/avoidance.c
    crowd/crowd.c crowd/def.c crowd/goals.c crowd/patience.c space/piles.c crowd/reference.c
    world/crowd_model.c world/walker_row.c world/walkers.c)
list(APPEND kernels avoid/profiles_wide.c crowd/avoid_wide.c crowd/kernels_wide.c)
