list(APPEND sources cars/build.c cars/circuits.c cars/kind.c cars/osm_file.c cars/osm_roads.c
    cars/osm_tags.c cars/road_grid.c cars/tables.c)
list(APPEND builtins race traffic)
