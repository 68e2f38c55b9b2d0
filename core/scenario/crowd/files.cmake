list(APPEND sources crowd/build.c crowd/districts.c crowd/kind.c crowd/mixed_controls.c control_cells.c crowd/open_layouts.c
    crowd/scen_file.c crowd/scen_walkers.c crowd/streets_layout.c crowd/table.c)
list(APPEND builtins plaza plaza-dense circle streets unreal)
