// Moving AI .scen files.
#ifndef THRONG_SCENARIO_CROWD_SCEN_FILE_H
#define THRONG_SCENARIO_CROWD_SCEN_FILE_H

#include "scenario/build.h"

// The table's columns, in the file's order. All are whole numbers, and y counts down from the top.
enum {
    SCEN_WIDTH,
    SCEN_HEIGHT,
    SCEN_START_X,
    SCEN_START_Y,
    SCEN_GOAL_X,
    SCEN_GOAL_Y,
    SCEN_COLUMNS,
};

// Fills build->agents, and gives the name of the map that the rows are for.
bool thr_scen_read(Build *build, char map_name[SETTING_TEXT_ROOM]);

#endif
