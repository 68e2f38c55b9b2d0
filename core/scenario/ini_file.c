#include "scenario/ini_file.h"

#include "base/error.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>
#include <strings.h>

typedef enum SectionUse {
    SECTION_NONE_YET,
    SECTION_OURS,
    SECTION_UNREAL,
    SECTION_SKIPPED,
} SectionUse;

typedef struct IniReading {
    Text *text;
    Settings *settings;
    ThrongError *error;
    char folder[SETTING_TEXT_ROOM];
    const char *value; // of the line that inih has now
    uint32_t line_of_key[SETTING_MOST_KEYS];
    uint32_t failed_line;
    bool any_key, has_sections;
    bool from_unreal; // some section is that engine's, so others may be
    SectionUse use;
} IniReading;

// A comment starts a line or follows a space. Only a quote that opens a value hides one.
static void cut_comment(char *line) {
    char quote = 0, last_seen = 0;
    for (char *at = line; *at; at++) {
        bool after_space = at == line || at[-1] == ' ' || at[-1] == '\t';
        if (quote) {
            quote = (char)(*at == quote ? 0 : quote);
        } else if ((*at == '"' || *at == '\'') && (last_seen == '=' || last_seen == ':') &&
                   strchr(at + 1, *at)) {
            quote = *at;
        } else if ((*at == ';' || *at == '#') && after_space) {
            *at = '\0';
            return;
        }
        last_seen = (char)(*at == ' ' || *at == '\t' ? last_seen : *at);
    }
}

static char *unquote(char *value) {
    size_t length = strlen(value);
    if (length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value) {
        value[length - 1] = '\0';
        return value + 1;
    }
    return value;
}

static bool enter_section(IniReading *reading, const char *line) {
    char buffer[SETTING_TEXT_ROOM];
    (void)snprintf(buffer, sizeof buffer, "%s", line + 1);
    buffer[strcspn(buffer, "]")] = '\0';
    const char *name = thr_trim(buffer);
    bool changes_work = false;
    reading->use = SECTION_OURS;
    for (int kind = 0; kind < SCENARIO_KINDS; kind++) {
        reading->settings->kinds_named |=
            strcasecmp(name, thr_scenario_kinds[kind]->name) == 0 ? 1U << kind : 0;
    }
    if (thr_is_unreal_section(name)) {
        reading->use = SECTION_UNREAL;
        reading->any_key = true;
        return thr_unreal_begin(reading->settings, &changes_work, reading->error);
    }
    if (reading->from_unreal && !thr_settings_near_section(name)) {
        reading->use = SECTION_SKIPPED;
        return thr_unreal_skip(reading->settings, name, reading->error);
    }
    return true;
}

// Above the first section, whatever does not start like a key.
static bool is_title(const IniReading *reading, const char *line) {
    char word[40];
    size_t length = 0;
    for (; length + 1 < sizeof word && !strchr(" \t:", line[length]); length++) {
        word[length] = (char)tolower((unsigned char)line[length]);
    }
    word[length] = '\0';
    return reading->use == SECTION_NONE_YET && reading->has_sections && *line != '[' &&
           !strchr(line, '=') && !thr_settings_has_key(word);
}

// inih cuts long lines and joins indented ones, both in silence. So it gets each line trimmed and
// without its value, which is kept whole here.
static char *feed_line(char *buffer, int size, void *user) {
    IniReading *reading = user;
    char *line = reading->failed_line ? NULL : thr_text_next_line(reading->text);
    if (!line) {
        return NULL;
    }
    line = thr_trim(line);
    line += strncmp(line, "//", 2) == 0 ? strlen(line) : 0;
    cut_comment(line);
    line = thr_trim(line);
    line += is_title(reading, line) ? strlen(line) : 0;
    char *sign = *line == '[' ? NULL : strpbrk(line, "=:");
    char *bracket = *line == '[' ? strchr(line, ']') : NULL;
    if (bracket && !enter_section(reading, line)) {
        reading->failed_line = reading->text->line;
        return NULL;
    }
    if (sign) {
        reading->value = unquote(thr_trim(sign + 1));
        *sign = '\0';
        line = thr_trim(line);
    } else if (bracket && bracket[1]) {
        // inih would drop what follows; without the bracket it reports the line.
        *bracket = '\0';
    }
    // Unreal's other sections have a syntax of their own. One of our keys there is still refused.
    if (reading->use == SECTION_SKIPPED && *line != '[' && !(sign && thr_settings_has_key(line))) {
        *buffer = '\0';
        return buffer;
    }
    (void)snprintf(buffer, (size_t)size, "%.*s%s", size - 4, line, sign ? "=" : "");
    return buffer;
}

static bool apply_key(IniReading *reading, const char *section, const char *name) {
    bool changes_work = false;
    if (reading->use == SECTION_UNREAL) {
        return thr_unreal_set(reading->settings, name, reading->value, &changes_work,
                              reading->error);
    }
    char bare_section[SETTING_TEXT_ROOM];
    (void)snprintf(bare_section, sizeof bare_section, "%s", section);
    size_t key = 0;
    if (!thr_settings_find(thr_trim(bare_section), name, &key, reading->error)) {
        return false;
    }
    if (reading->line_of_key[key]) {
        return THR_REFUSE(reading->error, "%s is already set on line %u; keep one of the two", name,
                          reading->line_of_key[key]);
    }
    reading->line_of_key[key] = reading->text->line;
    reading->any_key = true;
    return thr_settings_apply(reading->settings, key, reading->value, reading->folder,
                              &changes_work, reading->error);
}

static int take_key(void *user, const char *section, const char *name, const char *cut_value) {
    (void)cut_value;
    IniReading *reading = user;
    if (!apply_key(reading, section, name)) {
        reading->failed_line = reading->text->line;
    }
    return !reading->failed_line;
}

static bool has_later_section(const char *text) {
    while ((text = strchr(text, '\n'))) {
        text += strspn(text, "\n \t");
        if (*text == '[') {
            return true;
        }
    }
    return false;
}

bool thr_ini_apply(Text *text, Settings *settings, ThrongError *error) {
    IniReading reading = {.text = text,
                          .settings = settings,
                          .error = error,
                          .has_sections = has_later_section(text->next),
                          .from_unreal = strcasestr(text->next, "[/Script/") ||
                                         strcasestr(text->next, "[Script/")};
    const char *slash = strrchr(text->path, '/');
    (void)snprintf(reading.folder, sizeof reading.folder, "%.*s",
                   slash ? (int)(slash - text->path + 1) : 0, text->path);

    int bad_line = ini_parse_stream(feed_line, &reading, take_key, &reading);
    if (bad_line < 0) {
        return THR_LACK_MEMORY(error, "a line") || THR_FAIL_AT(error, "%s", text->path);
    }
    bad_line = bad_line ? bad_line : (int)reading.failed_line;
    if (bad_line == 0) {
        return reading.any_key || THR_REFUSE(error,
                                             "%s: the scenario is empty; it needs at least a count "
                                             "of agents, or an agents_file",
                                             text->path);
    }
    if ((uint32_t)bad_line != reading.failed_line) {
        thr_set_error(
            error, THRONG_BAD_INPUT,
            "this line is neither '[section]' nor 'key = value'; start a comment with ';'");
    }
    return THR_FAIL_AT(error, "%s:%d", text->path, bad_line);
}
