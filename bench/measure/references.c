#include "measure/references.h"

#include "report/exit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

const char *verification_name(Verification verification) {
    static const char *const names[] = {"verified", "no reference", "mismatch"};
    return names[verification];
}

static bool parse_line(char *line, Reference *reference) {
    char *rest = NULL;
    const char *name = strtok_r(line, BLANKS, &rest);
    (void)snprintf(reference->scenario, sizeof reference->scenario, "%s", name);
    uint64_t *const counts[] = {&reference->version, &reference->agents, &reference->seed,
                                &reference->steps};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const char *word = strtok_r(NULL, BLANKS, &rest);
        ThrongError error;
        if (!word || !throng_parse_count("", word, 0, UINT64_MAX, counts[i], &error)) {
            return false;
        }
    }
    const char *hex = strtok_r(NULL, BLANKS, &rest);
    if (!hex || strlen(hex) != 16 || strspn(hex, "0123456789abcdefABCDEF") != 16) {
        return false;
    }
    reference->checksum = strtoull(hex, NULL, 16);
    return strtok_r(NULL, BLANKS, &rest) == NULL;
}

References references_load(const char *path) {
    FILE *file = path ? fopen(path, "r")
                      : fmemopen((void *)builtin_checksums, strlen(builtin_checksums), "r");
    const char *name = path ? path : "the built-in checksums";
    References references = {0};
    char text[1024];
    for (unsigned number = 1; file && fgets(text, sizeof text, file); number++) {
        char *line = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        bool whole = strchr(line, '\n') || feof(file);
        line[strcspn(line, "#")] = '\0';
        if (whole && line[strspn(line, BLANKS)] == '\0') {
            continue;
        }
        Reference *entries = realloc(references.entries, (references.count + 1) * sizeof *entries);
        if (!entries) {
            fail(EXIT_FAULT, "out of memory");
        }
        references.entries = entries;
        if (!whole || !parse_line(line, &entries[references.count++])) {
            fail(EXIT_BAD_INPUT,
                 "%s:%u: a line must be UTF-8 text with a scenario, its version, agents, seed, "
                 "steps and 16 hex digits",
                 name, number);
        }
    }
    if (!file || ferror(file)) {
        fail(EXIT_BAD_INPUT, "%s: cannot read it: %s", name, strerror(errno));
    }
    (void)fclose(file);
    return references;
}

void references_release(References *references) {
    free(references->entries);
    *references = (References){0};
}

const uint64_t *references_find(const References *references, const ThrongScenarioInfo *scenario,
                                uint64_t agents, uint64_t steps) {
    for (size_t i = 0; scenario->version > 0 && i < references->count; i++) {
        const Reference *entry = &references->entries[i];
        if (strcmp(entry->scenario, scenario->name) == 0 && entry->version == scenario->version &&
            entry->agents == agents && entry->seed == scenario->seed && entry->steps == steps) {
            return &entry->checksum;
        }
    }
    return NULL;
}
