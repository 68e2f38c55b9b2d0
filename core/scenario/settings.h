// Every key of a scenario: its name, its kind of value and its default.
#ifndef THRONG_SCENARIO_SETTINGS_H
#define THRONG_SCENARIO_SETTINGS_H

#include "throng/scenario.h"

enum {
    SETTING_TEXT_ROOM = 4096,
    SETTING_MOST_KEYS = 64,
    SETTING_UNSET = -1,
};

typedef enum Layout {
    LAYOUT_PLAZA,
    LAYOUT_CIRCLE,
    LAYOUT_STREETS,
} Layout;

// Where a default depends on the rest, a choice is SETTING_UNSET, a number NaN, a count 0 and a
// path empty.
typedef struct Settings {
    int kind;
    char description[SETTING_TEXT_ROOM];
    uint64_t version, agents, steps, seed;
    double dt, cell_size;
    ThrongPoint origin;
    char map[SETTING_TEXT_ROOM];

    ThrongCrowdDef crowd;
    int layout, on_arrival;
    double density;
    uint64_t destinations;
    char agents_file[SETTING_TEXT_ROOM], walls_file[SETTING_TEXT_ROOM];
} Settings;

void thr_settings_default(Settings *settings);

// The number of a key, below SETTING_MOST_KEYS, or an error that suggests the nearest.
bool thr_settings_find(const char *section, const char *name, size_t *key, ThrongError *error);

// A relative path is taken from `folder`, which is empty or ends in a slash. A bad value changes
// nothing. `changes_work` is set if the value is new and is more than a size, length or seed.
bool thr_settings_apply(Settings *settings, size_t key_number, const char *value,
                        const char *folder, bool *changes_work, ThrongError *error);

#endif
