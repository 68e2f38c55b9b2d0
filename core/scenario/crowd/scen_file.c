#include "scenario/crowd/scen_file.h"

#include "scenario/number.h"
#include "scenario/table_header.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define ROW_FORM "bucket, map, width, height, start x, start y, goal x, goal y and length"

enum {
    FIELD_MAP = 1,
    FIELD_WIDTH = 2,
    FIELD_LENGTH = FIELD_WIDTH + SCEN_COLUMNS,
    ROW_FIELDS,
    MOST_FIELDS = 64,
    LEAST_NUMBERS = 4, // in a line above the rows, for it to be a broken row and not a title
};

typedef struct Line {
    size_t count; // without the empty ones at the end
    char *fields[MOST_FIELDS];
    size_t seen;
    char *free; // in the buffer that the fields are copied to
} Line;

typedef struct ScenReading {
    Build *build;
    char *map_name;
    Block buffer;
    bool noted_extras;
} ScenReading;

static void keep_field(void *raw, size_t length, void *user) {
    Line *line = user;
    const char *text = length ? thr_trim(raw) : "";
    if (line->seen < MOST_FIELDS) {
        line->fields[line->seen++] = line->free;
        line->free = stpcpy(line->free, text) + 1;
        line->count = *text ? line->seen : line->count;
    }
}

static bool is_number(const char *text) {
    Number number;
    return thr_scan_number(text, &number);
}

// The map's name may have spaces too: it ends where the row's numbers begin.
static void split_at_spaces(char *text, Line *line) {
    char *rest = NULL;
    for (char *word = NULL; (word = strtok_r(rest ? NULL : text, " \t", &rest));) {
        keep_field(word, strlen(word), line);
    }
    size_t first = FIELD_WIDTH, numbers = 0;
    while (numbers < ROW_FIELDS - FIELD_WIDTH && first + numbers < line->count) {
        const bool number = is_number(line->fields[first + numbers]);
        first += number ? 0 : numbers + 1;
        numbers = number ? numbers + 1 : 0;
    }
    if (numbers == ROW_FIELDS - FIELD_WIDTH) {
        for (size_t i = FIELD_WIDTH; i < first; i++) {
            line->fields[i][-1] = ' ';
        }
        memmove(line->fields + FIELD_WIDTH, line->fields + first,
                (line->count - first) * sizeof *line->fields);
        line->seen = line->count -= first - FIELD_WIDTH;
    }
}

static size_t count_of(const char *text, char letter) {
    size_t count = 0;
    for (; (text = strchr(text, letter)); text++) {
        count++;
    }
    return count;
}

static bool has_gap(const Line *line) {
    for (size_t i = FIELD_WIDTH; i < FIELD_LENGTH; i++) {
        if (!*line->fields[i]) {
            return true;
        }
    }
    return false;
}

// By the separator that the line has most of. A decimal comma and a name's are too few to count.
static bool split(char *text, Line *line, ThrongError *error) {
    char separator = 0;
    size_t most = 2;
    for (const char *known = TABLE_SEPARATORS; *known; known++) {
        if (count_of(text, *known) > most) {
            most = count_of(text, *known);
            separator = *known;
        }
    }
    if (separator) {
        char *buffer = line->free;
        if (!thr_split_line(text, separator, keep_field, line, error)) {
            return false;
        }
        if (separator != '\t' ||
            (line->seen >= ROW_FIELDS && is_number(line->fields[FIELD_WIDTH]) && !has_gap(line))) {
            return true;
        }
        // Tabs that only line up columns come in runs, or mixed with spaces.
        *line = (Line){.free = buffer};
    }
    split_at_spaces(text, line);
    return true;
}

static bool read_cell(const char *name, const char *text, double *value, ThrongError *error) {
    Number number;
    if (!thr_scan_number(text, &number) || number.may_be_group || number.value < 0 ||
        number.value > THRONG_MAX_MAP_SIDE || number.value != floor(number.value)) {
        return THR_REFUSE(error, "the %s is '%.40s'; it must be a whole number from 0 to %d", name,
                          text, THRONG_MAX_MAP_SIDE);
    }
    *value = number.value;
    return true;
}

static bool read_row(ScenReading *reading, const Line *line, uint32_t line_number) {
    static const char *const names[SCEN_COLUMNS] = {"map's width", "map's height", "start x",
                                                    "start y",     "goal x",       "goal y"};
    Table *table = &reading->build->agents;
    ThrongError *error = reading->build->error;
    // The length is not used, so its cell may be empty.
    if (line->seen < ROW_FIELDS || line->count < FIELD_LENGTH) {
        return THR_REFUSE(error, "the row has %zu of the nine fields " ROW_FORM, line->count);
    }
    const char *map = line->fields[FIELD_MAP];
    if (table->rows == 0) {
        (void)snprintf(reading->map_name, SETTING_TEXT_ROOM, "%s", map);
    } else if (strcasecmp(thr_file_name(map), thr_file_name(reading->map_name)) != 0) {
        return THR_REFUSE(error,
                          "this row is for the map '%.200s' and line %u for '%.200s'; keep the "
                          "rows of one",
                          map, table->lines[0], reading->map_name);
    }
    for (int column = 0; column < SCEN_COLUMNS; column++) {
        if (!read_cell(names[column], line->fields[FIELD_WIDTH + column],
                       &table->values[table->rows * SCEN_COLUMNS + (size_t)column], error)) {
            return false;
        }
    }
    if (line->count > ROW_FIELDS && !reading->noted_extras) {
        reading->noted_extras = true;
        thr_build_note(reading->build,
                       "%s:%u: skipping extra columns after the ninth, from '%.40s'", table->path,
                       line_number, line->fields[ROW_FIELDS]);
    }
    table->lines[table->rows++] = line_number;
    return true;
}

static bool has_letter(const char *name, char letter) {
    return strchr(name, letter) || strchr(name, toupper(letter));
}

// The format has no header, but a spreadsheet's is let by where it keeps the format's order.
static bool check_title(const Line *line, ThrongError *error) {
    char *const *names = line->fields + FIELD_WIDTH;
    size_t named = 0;
    for (size_t i = 0; i < line->count; i++) {
        named += strcasestr(line->fields[i], "start") || strcasestr(line->fields[i], "goal");
    }
    return line->count < ROW_FIELDS || named < 4 ||
           (strcasestr(names[SCEN_START_X], "start") && has_letter(names[SCEN_START_X], 'x') &&
            strcasestr(names[SCEN_START_Y], "start") && strcasestr(names[SCEN_GOAL_X], "goal") &&
            has_letter(names[SCEN_GOAL_X], 'x') && strcasestr(names[SCEN_GOAL_Y], "goal")) ||
           THR_REFUSE(error, "the header has the columns in another order than " ROW_FORM);
}

static bool check_version(const char *text, ThrongError *error) {
    char digits[NUMBER_ROOM];
    text += strspn(text, " \t,;|\"=:");
    (void)snprintf(digits, sizeof digits, "%.*s", (int)strspn(text, "0123456789.") % NUMBER_ROOM,
                   text);
    Number number;
    return (thr_scan_number(digits, &number) && number.value == 1) ||
           THR_REFUSE(error, "the version is '%.20s'; only Moving AI's 'version 1' is read", text);
}

static bool read_line(ScenReading *reading, char *text, uint32_t line_number) {
    Build *build = reading->build;
    const char *start = text + strspn(text, " \t\"");
    if (*start == '#' || strncmp(start, "//", 2) == 0) {
        return true;
    }
    if (strncasecmp(start, "version", strlen("version")) == 0) {
        return check_version(start + strlen("version"), build->error);
    }
    if (!thr_block_grow(&reading->buffer, &build->host->allocator, strlen(text) + MOST_FIELDS,
                        "reading the file", build->error)) {
        return false;
    }
    Line line = {.free = reading->buffer.data};
    char *comment = strstr(text, " #");
    if (comment && !strchr(comment, '\t') && !strcasestr(comment, ".map")) {
        *comment = '\0';
    }
    if (!split(text, &line, build->error)) {
        return false;
    }
    size_t numbers = 0;
    for (size_t i = 0; build->agents.rows == 0 && i < line.count; i++) {
        numbers += is_number(line.fields[i]);
    }
    if (build->agents.rows == 0 && numbers < LEAST_NUMBERS) {
        return check_title(&line, build->error);
    }
    return line.count == 0 || read_row(reading, &line, line_number);
}

bool thr_scen_read(Build *build, char map_name[SETTING_TEXT_ROOM]) {
    Table *table = &build->agents;
    *table = (Table){.path = build->settings->scen, .width = SCEN_COLUMNS};
    for (int column = 0; column < SCEN_COLUMNS; column++) {
        table->slot[column] = column;
    }
    Text text;
    if (!thr_table_read_text(&text, table->path, build->host, build->error)) {
        return false;
    }
    ScenReading reading = {.build = build};
    reading.map_name = map_name;
    bool read = thr_table_make_room(table, &text, &build->host->allocator, build->error);
    for (char *line = NULL; read && (line = thr_text_next_line(&text));) {
        read = read_line(&reading, line, text.line) ||
               THR_FAIL_AT(build->error, "%s:%u", table->path, text.line);
    }
    thr_block_release(&reading.buffer);
    thr_block_release(&text.block);
    return read &&
           (table->rows > 0 ||
            THR_REFUSE(build->error, "%s: found no row of " ROW_FORM "; is it a Moving AI .scen?",
                       table->path));
}
