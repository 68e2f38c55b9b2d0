// Unreal Engine's [/Script/Engine.AvoidanceManager] section, pasted into a scenario. It stands in
// for keys of the same meaning in every kind's section, where those are not given.
#ifndef THRONG_SCENARIO_UNREAL_H
#define THRONG_SCENARIO_UNREAL_H

#include "scenario/kind.h"

#define UNREAL_SECTION "/Script/Engine.AvoidanceManager"

typedef struct UnrealSettings {
    bool present;
    unsigned given; // a bit for each of the section's keys
    uint32_t other_sections;
    char first_other[80];
} UnrealSettings;

bool thr_is_unreal_section(const char *section);

// Brings in Unreal's defaults, the first time.
bool thr_unreal_begin(Settings *settings, bool *changes_work, ThrongError *error);

bool thr_unreal_set(Settings *settings, const char *name, const char *value, bool *changes_work,
                    ThrongError *error);

// Skips a section that came along with the paste, unless its name is a slip for one that is read.
bool thr_unreal_skip(Settings *settings, const char *section, ThrongError *error);

// Tells the host of what was skipped or overruled.
void thr_unreal_note(const Build *build, const char *scenario_name);

#endif
