#include "measure/host.h"

#include "machine/quota.h"
#include "report/exit.h"
#include "report/progress.h"

#include <math.h>
#include <string.h>

void host_open(Host *host, ThrongIsa isa, const char *checksums_path) {
    *host = (Host){.budget = {.limit = (size_t)fmax(1, fmin(quota_memory(""), 0x1p62))},
                   .references = references_load(checksums_path),
                   .isa = isa};
    machine_open(&host->machine);
}

void host_close(Host *host) {
    references_release(&host->references);
    machine_close(&host->machine);
}

enum {
    NOTES_ROOM = 4096
};

// Notes wait for the build to succeed, so that a refusal is the only line.
static void hold_note(void *user, const char *message) {
    char *notes = user;
    size_t used = strlen(notes);
    (void)snprintf(notes + used, NOTES_ROOM - used, "%s%s", used ? "; " : "", message);
}

ThrongWorld *host_build(Host *host, const ThrongScenario *scenario, int threads, bool show_notes) {
    char notes[NOTES_ROOM] = "";
    ThrongHostDef def = {.allocator = allocator_within(&host->budget),
                         .memory_limit = host->budget.limit - host->budget.used,
                         .threads = threads,
                         .isa = host->isa,
                         .keep_senses = host->keep_senses,
                         .note = hold_note,
                         .note_user = notes};
    progress_show(throng_scenario_info(scenario).name, "setting up", 0, 0);
    ThrongError error;
    ThrongWorld *world = throng_scenario_build(scenario, &def, &error);
    require(world != NULL, EXIT_BAD_INPUT, &error);
    if (show_notes && *notes) {
        note("note: %s", notes);
    }
    return world;
}

void host_step(ThrongWorld *world, const ThrongScenarioInfo *scenario) {
    ThrongError error;
    require(throng_world_step(world, scenario->dt, &error), EXIT_FAULT, &error);
}
