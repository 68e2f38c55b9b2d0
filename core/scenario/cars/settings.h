#ifndef THRONG_SCENARIO_CARS_SETTINGS_H
#define THRONG_SCENARIO_CARS_SETTINGS_H

#include "scenario/kind.h"

typedef struct CarSettings {
    char agents_file[SETTING_TEXT_ROOM];
} CarSettings;

#endif
