// The inside of a scenario.
#ifndef THRONG_SCENARIO_SCENARIO_H
#define THRONG_SCENARIO_SCENARIO_H

#include "scenario/settings.h"

struct ThrongScenario {
    char name[SETTING_TEXT_ROOM];
    Settings settings;
    bool built_in;
    bool standard; // built in, and still the work that its version stands for
};

typedef struct BuiltinScenario {
    const char *name, *text;
} BuiltinScenario;

// data/scenarios, embedded by the build. The last has a NULL name.
extern const BuiltinScenario thr_builtin_scenarios[];

#endif
