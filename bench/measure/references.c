#include "measure/references.h"

#include "report/exit.h"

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
    ThrongError error = {.message = "out of memory"};
    char *text = path ? throng_read_text_file(path, &error) : strdup(builtin_checksums);
    require(text != NULL, EXIT_BAD_INPUT, &error);
    size_t lines = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++) {
        lines++;
    }
    References references = {.path = path, .entries = allocate_or_fail(lines, sizeof(Reference))};
    char *rest = text;
    for (size_t number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "#")] = '\0';
        if (line[strspn(line, BLANKS)] &&
            !parse_line(line, &references.entries[references.count++])) {
            fail(EXIT_BAD_INPUT,
                 "%s:%zu: a line must have a scenario, its version, agents, seed, steps and 16 hex "
                 "digits",
                 path ? path : "the built-in checksums", number);
        }
    }
    free(text);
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
