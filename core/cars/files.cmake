list(APPEND sources cars/avoid.c cars/hooks.c
    cars/conflicts.c cars/def.c cars/fill_roads.c cars/fleet.c cars/junctions.c
    cars/path_pen.c cars/racer.c cars/reference.c cars/road_parts.c cars/roads.c cars/streets.c
    cars/traffic.c cars/trips.c world/cars.c world/cars_model.c world/racers.c world/roads.c)
list(APPEND kernels cars/avoid_wide.c cars/move_wide.c cars/rays_wide.c cars/rays_at_cars_wide.c
    cars/rays_at_walls_wide.c cars/racer_wide.c cars/traffic_wide.c)
