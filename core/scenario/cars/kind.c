// The name is reserved: a scenario of this kind is refused.
#include "scenario/build.h"

static void set_defaults(Settings *settings) {
    *settings->cars.agents_file = '\0';
}

static double usual_dt(const Settings *settings) {
    (void)settings;
    return 0.1;
}

static bool has_agents_file(const Settings *settings) {
    return *settings->cars.agents_file;
}

static bool build(Build *build) {
    return THR_REFUSE(build->error, "this version has no cars; use kind = crowd");
}

static const Model NO_MODEL = {0};

const ScenarioKind thr_cars_kind = {.name = "cars",
                                    .model = &NO_MODEL,
                                    .set_defaults = set_defaults,
                                    .usual_dt = usual_dt,
                                    .has_agents_file = has_agents_file,
                                    .build = build};
