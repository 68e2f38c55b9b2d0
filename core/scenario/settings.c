#include "scenario/settings.h"

#include "base/error.h"
#include "scenario/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef enum ValueKind {
    VALUE_COUNT,  // uint64_t from min to max
    VALUE_DOUBLE, // from min to max
    VALUE_FLOAT,  // of the crowd, whose own check knows the range
    VALUE_INT,    // from min to max
    VALUE_SWITCH,
    VALUE_CHOICE, // int: the index into `choices`
    VALUE_TEXT,
    VALUE_PATH,
} ValueKind;

typedef struct Key {
    const char *section, *name;
    size_t offset, size;
    ValueKind kind;
    bool same_work; // reference checksums are keyed by it, or it changes nothing
    double min, max;
    const char *const *choices;
} Key;

#define FIELD(field) .offset = offsetof(Settings, field), .size = sizeof(((Settings *)0)->field)

static const char *const KINDS[] = {"crowd", NULL};
static const char *const LAYOUTS[] = {"plaza", "circle", "streets", NULL};
static const char *const ARRIVALS[] = {"stay", "wander", "tour", NULL};
static const char *const SWITCHES[] = {"off", "on", "no", "yes", "false", "true", "0", "1", NULL};

static const Key KEYS[] = {
    {"scenario", "kind", FIELD(kind), VALUE_CHOICE, .choices = KINDS},
    {"scenario", "description", FIELD(description), VALUE_TEXT, .same_work = true},
    {"scenario", "version", FIELD(version), VALUE_COUNT, .min = 0, .max = 1e9},
    {"scenario", "agents", FIELD(agents), VALUE_COUNT, true, .min = 1, .max = THRONG_MAX_AGENTS},
    {"scenario", "steps", FIELD(steps), VALUE_COUNT, true, .min = 0, .max = 1e12},
    {"scenario", "seed", FIELD(seed), VALUE_COUNT, true, .min = 0, .max = INFINITY},
    {"scenario", "dt", FIELD(dt), VALUE_DOUBLE, .min = THRONG_MIN_DT, .max = THRONG_MAX_DT},
    {"scenario", "map", FIELD(map), VALUE_PATH},
    {"scenario", "cell_size", FIELD(cell_size), VALUE_DOUBLE, .min = THRONG_MIN_CELL_SIZE,
     .max = THRONG_MAX_CELL_SIZE},
    {"scenario", "origin_x", FIELD(origin.x), VALUE_DOUBLE, .min = -THRONG_MAX_ORIGIN,
     .max = THRONG_MAX_ORIGIN},
    {"scenario", "origin_y", FIELD(origin.y), VALUE_DOUBLE, .min = -THRONG_MAX_ORIGIN,
     .max = THRONG_MAX_ORIGIN},
    {"crowd", "agents_file", FIELD(agents_file), VALUE_PATH},
    {"crowd", "walls_file", FIELD(walls_file), VALUE_PATH},
    {"crowd", "layout", FIELD(layout), VALUE_CHOICE, .choices = LAYOUTS},
    {"crowd", "density", FIELD(density), VALUE_DOUBLE, .min = 1e-6, .max = 1e6},
    {"crowd", "destinations", FIELD(destinations), VALUE_COUNT, .min = 2, .max = 10000},
    {"crowd", "radius", FIELD(crowd.radius), VALUE_FLOAT},
    {"crowd", "speed", FIELD(crowd.speed), VALUE_FLOAT},
    {"crowd", "max_speed", FIELD(crowd.max_speed), VALUE_FLOAT},
    {"crowd", "neighbor_radius", FIELD(crowd.neighbor_radius), VALUE_FLOAT},
    {"crowd", "max_neighbors", FIELD(crowd.max_neighbors), VALUE_INT, .min = 0,
     .max = THRONG_MAX_NEIGHBORS},
    {"crowd", "time_horizon", FIELD(crowd.time_horizon), VALUE_FLOAT},
    {"crowd", "wall_horizon", FIELD(crowd.wall_horizon), VALUE_FLOAT},
    {"crowd", "sidestep", FIELD(crowd.sidestep.enabled), VALUE_SWITCH},
    {"crowd", "sidestep_turn", FIELD(crowd.sidestep.turn), VALUE_FLOAT},
    {"crowd", "sidestep_limit", FIELD(crowd.sidestep.limit), VALUE_FLOAT},
    {"crowd", "sidestep_relax", FIELD(crowd.sidestep.relax), VALUE_FLOAT},
    {"crowd", "sidestep_wall_relax", FIELD(crowd.sidestep.wall_relax), VALUE_FLOAT},
    {"crowd", "blocked_speed", FIELD(crowd.sidestep.blocked_speed), VALUE_FLOAT},
    {"crowd", "blocked_gap", FIELD(crowd.sidestep.blocked_gap), VALUE_FLOAT},
    {"crowd", "on_arrival", FIELD(on_arrival), VALUE_CHOICE, .choices = ARRIVALS},
    {"crowd", "arrival_radius", FIELD(crowd.arrival_radius), VALUE_FLOAT},
    {"crowd", "wander_range", FIELD(crowd.wander_range), VALUE_FLOAT},
};
_Static_assert(THR_COUNT(KEYS) <= SETTING_MOST_KEYS, "raise SETTING_MOST_KEYS");

void thr_settings_default(Settings *settings) {
    const ThrongWorldDef world = throng_default_world_def();
    *settings = (Settings){.steps = 100,
                           .seed = world.seed,
                           .dt = 0.1,
                           .cell_size = 1,
                           .origin = {NAN, NAN},
                           .crowd = world.crowd,
                           .layout = SETTING_UNSET,
                           .on_arrival = SETTING_UNSET,
                           .density = NAN};
}

bool thr_settings_find(const char *section, const char *name, size_t *key, ThrongError *error) {
    ThrongSuggestion near_section = {.word = section}, near_name = {.word = name};
    const Key *nearest = KEYS;
    for (size_t i = 0; i < THR_COUNT(KEYS); i++) {
        if (strcasecmp(section, KEYS[i].section) == 0 && strcasecmp(name, KEYS[i].name) == 0) {
            *key = i;
            return true;
        }
        throng_suggest(&near_section, KEYS[i].section);
        throng_suggest(&near_name, KEYS[i].name);
        nearest = near_name.name == KEYS[i].name ? &KEYS[i] : nearest;
    }
    if (*section && near_section.edits > 0) {
        return THR_REFUSE(error, "unknown section [%.60s]; did you mean [%s]?", section,
                          near_section.name);
    }
    if (near_name.edits == 0) {
        return THR_REFUSE(error, "'%s' belongs in the section [%s], as %s.%s", nearest->name,
                          nearest->section, nearest->section, nearest->name);
    }
    return THR_REFUSE(error, "unknown key '%.60s'; did you mean %s.%s?", name, nearest->section,
                      nearest->name);
}

typedef union Value {
    uint64_t count;
    double real;
    float single;
    int whole;
    bool on;
    char text[SETTING_TEXT_ROOM];
} Value;

static int choice_of(const char *const *choices, const char *text) {
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            return i;
        }
    }
    return -1;
}

static bool refuse_choice(const Key *key, const char *text, ThrongError *error) {
    char list[200] = "";
    for (const char *const *choice = key->choices; *choice; choice++) {
        const char *before = choice[1] ? ", " : " or ";
        size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", used ? before : "", *choice);
    }
    return THR_REFUSE(error, "%s is '%.60s'; it must be %s", key->name, text, list);
}

static bool parse_real(const Key *key, const char *text, double *real, ThrongError *error) {
    Number number;
    if (!thr_parse_number(key->name, text, &number, error)) {
        return false;
    }
    if (number.mark == ',' && number.may_be_group) {
        return THR_REFUSE(
            error,
            "%s is '%s', whose comma could mark decimals or thousands; use a point or neither",
            key->name, text);
    }
    *real = number.value;
    return true;
}

static bool parse_path(const Key *key, const char *text, const char *folder, Value *value,
                       ThrongError *error) {
    const char *prefix = *text == '/' || *text == '\0' ? "" : folder;
    if (snprintf(value->text, sizeof value->text, "%s%s", prefix, text) >= SETTING_TEXT_ROOM) {
        return THR_REFUSE(error, "%s is longer than %d bytes", key->name, SETTING_TEXT_ROOM - 1);
    }
    // A scenario from Windows names its files with backslashes.
    if (key->kind == VALUE_PATH && access(value->text, F_OK) != 0) {
        for (char *at = value->text + strlen(prefix); (at = strchr(at, '\\'));) {
            *at = '/';
        }
    }
    return true;
}

static bool parse_value(const Key *key, const char *text, const char *folder, Value *value,
                        ThrongError *error) {
    RangeCheck check = {key->name, 0, key->min, key->max};
    uint64_t count = 0;
    switch (key->kind) {
    case VALUE_COUNT:
        return throng_parse_count(key->name, text, (uint64_t)key->min,
                                  isinf(key->max) ? INT64_MAX : (uint64_t)key->max, &value->count,
                                  error);
    case VALUE_INT:
        if (!throng_parse_count(key->name, text, (uint64_t)key->min, (uint64_t)key->max, &count,
                                error)) {
            return false;
        }
        value->whole = (int)count;
        return true;
    case VALUE_DOUBLE:
        if (!parse_real(key, text, &check.value, error)) {
            return false;
        }
        value->real = check.value;
        return thr_check_ranges(&check, 1, error);
    case VALUE_FLOAT:
        if (!parse_real(key, text, &check.value, error)) {
            return false;
        }
        value->single = (float)check.value;
        return true;
    case VALUE_SWITCH:
        value->on = choice_of(SWITCHES, text) % 2 == 1;
        return choice_of(SWITCHES, text) >= 0 ||
               THR_REFUSE(error, "%s is '%.60s'; it must be on or off", key->name, text);
    case VALUE_CHOICE:
        value->whole = choice_of(key->choices, text);
        return value->whole >= 0 || refuse_choice(key, text, error);
    default:
        return parse_path(key, text, key->kind == VALUE_PATH ? folder : "", value, error);
    }
}

bool thr_settings_apply(Settings *settings, size_t key_number, const char *value,
                        const char *folder, bool *changes_work, ThrongError *error) {
    const Key *key = &KEYS[key_number];
    char *field = (char *)settings + key->offset;
    Value fresh = {.text = ""}, old;
    if (!parse_value(key, value, folder, &fresh, error)) {
        return false;
    }
    memcpy(old.text, field, key->size);
    memcpy(field, fresh.text, key->size);
    if (!throng_check_crowd_def(&settings->crowd, error)) {
        memcpy(field, old.text, key->size);
        return false;
    }
    *changes_work |= !key->same_work && memcmp(old.text, fresh.text, key->size) != 0;
    return true;
}
