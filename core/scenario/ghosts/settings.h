#ifndef THRONG_SCENARIO_GHOSTS_SETTINGS_H
#define THRONG_SCENARIO_GHOSTS_SETTINGS_H

#include "scenario/kind.h"

typedef struct GhostSettings {
    char agents_file[SETTING_TEXT_ROOM];
} GhostSettings;

#endif
