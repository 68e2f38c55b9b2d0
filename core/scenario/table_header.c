#include "scenario/table_header.h"

#include "base/error.h"
#include "scenario/number.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_TITLE_LINES = 100,
    NAME_ROOM = 64,
    SHORTEST_MISSPELLING = 5, // among shorter names, one letter off is simply another name
};

typedef struct Fields {
    size_t count;
    char names[TABLE_MOST_FIELDS][NAME_ROOM];
} Fields;

static void keep_field(void *text, size_t length, void *user) {
    Fields *fields = user;
    if (fields->count < TABLE_MOST_FIELDS) {
        (void)snprintf(fields->names[fields->count], NAME_ROOM, "%s", length ? thr_trim(text) : "");
    }
    fields->count++;
}

bool thr_split_line(const char *line, char separator, FieldTaker *take, void *user,
                    ThrongError *error) {
    const size_t length = strlen(line);
    struct csv_parser parser;
    (void)csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, length + 2);
    const bool split = csv_parse(&parser, line, length, take, NULL, user) == length &&
                       csv_fini(&parser, take, NULL, user) == 0;
    csv_free(&parser);
    return split || THR_LACK_MEMORY(error, "a line");
}

static size_t kept_fields(const Fields *fields) {
    return fields->count < TABLE_MOST_FIELDS ? fields->count : TABLE_MOST_FIELDS;
}

// "Goal X (m)", "goalX" and "goal_x" all come to "goalx". Returns where the unit starts.
static const char *fold_name(const char *name, char folded[NAME_ROOM]) {
    size_t length = 0;
    for (; *name && !strchr("([/", *name) && length + 1 < NAME_ROOM; name++) {
        if (!strchr(" \t_-.#\xC2\xA0", *name)) {
            folded[length++] = (char)tolower((unsigned char)*name);
        }
    }
    folded[length] = '\0';
    return name;
}

static int column_named(const char *name, const ColumnSpec *columns, size_t count) {
    char given[NAME_ROOM], known[NAME_ROOM];
    (void)fold_name(name, given);
    for (size_t i = 0; i < count; i++) {
        (void)fold_name(columns[i].name, known);
        if (strcmp(given, known) == 0) {
            return (int)i;
        }
    }
    return -1;
}

// A bit for each column that the fields name.
static uint32_t columns_among(const Fields *fields, const ColumnSpec *columns, size_t count) {
    uint32_t found = 0;
    for (size_t i = 0; i < kept_fields(fields); i++) {
        int column = column_named(fields->names[i], columns, count);
        found |= column < 0 ? 0 : 1U << column;
    }
    return found;
}

static bool is_numbers(const Fields *fields) {
    size_t numbers = 0;
    for (size_t i = 0; i < kept_fields(fields); i++) {
        Number number;
        bool numeric = thr_scan_number(fields->names[i], &number);
        if (!numeric && *fields->names[i]) {
            return false;
        }
        numbers += numeric;
    }
    return numbers >= 2;
}

// `text` follows the opening bracket or slash.
static bool names_unit(const char *text, const char *unit) {
    const size_t length = strlen(unit);
    return strncasecmp(text, unit, length) == 0 && !text[length + strspn(text + length, " )]")];
}

static bool check_unit(const char *name, const ColumnSpec *column, ThrongError *error) {
    static const char *const spellings[][2] = {
        {"m", "metres"},  {"m", "meters"},    {"s", "sec"},        {"s", "seconds"},
        {"m/s", "m/sec"}, {"deg", "degrees"}, {"deg", "\xC2\xB0"}, {"rad", "radians"}};
    char folded[NAME_ROOM];
    const char *unit = fold_name(name, folded);
    if (!*unit || !column->unit) {
        return true;
    }
    unit += 1 + strspn(unit + 1, " ");
    // A range, as in "(0-1)", is no unit.
    if (!*column->unit) {
        return !unit[strspn(unit, "01-., )]")] ||
               THR_REFUSE(error,
                          "column '%s' has a unit, and %s has none; rename it if it is something "
                          "else, or convert it and name it '%s'",
                          name, column->name, column->name);
    }
    bool right = names_unit(unit, column->unit);
    for (size_t i = 0; i < THR_COUNT(spellings); i++) {
        right |= strcmp(column->unit, spellings[i][0]) == 0 && names_unit(unit, spellings[i][1]);
    }
    return right || THR_REFUSE(error, "column '%s' must be in %s; convert it and name it '%s'",
                               name, column->unit, column->name);
}

// An unknown column is skipped, unless it is a slip for one that is missing.
static bool check_unknown(const char *name, const ColumnSpec *columns, size_t count, uint32_t found,
                          ThrongError *error) {
    ThrongSuggestion near = {.word = name};
    for (size_t i = 0; i < count; i++) {
        if (!(found >> i & 1) && columns[i].use < COLUMN_RARE &&
            strlen(columns[i].name) >= SHORTEST_MISSPELLING) {
            throng_suggest(&near, columns[i].name);
        }
    }
    return !near.name || near.edits > 1 ||
           THR_REFUSE(error, "unknown column '%s'; did you mean '%s'?", name, near.name);
}

// The missing column that a skipped one may have meant, or NULL. 'height' is no slip for 'weight'.
static const char *column_near(const char *name, const ColumnSpec *columns, size_t count,
                               uint32_t found) {
    char given[NAME_ROOM], known[NAME_ROOM];
    (void)fold_name(name, given);
    for (size_t i = 0; i < count; i++) {
        ThrongSuggestion near = {.word = given};
        (void)fold_name(columns[i].name, known);
        throng_suggest(&near, known);
        if (!(found >> i & 1) && columns[i].use != COLUMN_SKIPPED && near.edits == 1 &&
            *given == *known && strlen(columns[i].name) >= SHORTEST_MISSPELLING) {
            return columns[i].name;
        }
    }
    return NULL;
}

static bool map_fields(const Fields *fields, const ColumnSpec *columns, size_t count,
                       TableHeader *header, ThrongError *error) {
    if (fields->count > TABLE_MOST_FIELDS) {
        return THR_REFUSE(error, "the header has %zu columns; at most %d are read", fields->count,
                          TABLE_MOST_FIELDS);
    }
    const uint32_t found = columns_among(fields, columns, count);
    uint32_t seen = 0;
    header->fields = fields->count;
    for (size_t i = 0; i < fields->count; i++) {
        const char *name = fields->names[i];
        int column = column_named(name, columns, count);
        header->named_fields = *name ? i + 1 : header->named_fields;
        header->column_of_field[i] =
            column >= 0 && columns[column].use != COLUMN_SKIPPED ? column : -1;
        if (column < 0) {
            if (!check_unknown(name, columns, count, found, error)) {
                return false;
            }
            continue;
        }
        if (seen >> column & 1) {
            return THR_REFUSE(error, "column '%s' appears twice; keep one", columns[column].name);
        }
        seen |= 1U << column;
        if (!check_unit(name, &columns[column], error)) {
            return false;
        }
    }
    for (size_t i = 1; i < count; i++) {
        if (columns[i].use == COLUMN_PAIRED && (found >> i & 1) != (found >> (i - 1) & 1)) {
            return THR_REFUSE(error, "columns '%s' and '%s' go together; give both or neither",
                              columns[i - 1].name, columns[i].name);
        }
    }
    return true;
}

static void note_extras(const Text *text, const Fields *fields, const ColumnSpec *columns,
                        size_t count, const ThrongHostDef *host) {
    char list[512] = "", note[sizeof list + 1024];
    const uint32_t found = columns_among(fields, columns, count);
    for (size_t i = 0; i < fields->count; i++) {
        size_t used = strlen(list);
        if (*fields->names[i] && column_named(fields->names[i], columns, count) < 0) {
            const char *near = column_near(fields->names[i], columns, count, found);
            (void)snprintf(list + used, sizeof list - used, "%s'%s'%s%s%s", used ? ", " : "",
                           fields->names[i], near ? " (did you mean '" : "", near ? near : "",
                           near ? "'?)" : "");
        }
    }
    if (*list) {
        (void)snprintf(note, sizeof note, "%.900s:%u: skipping extra columns: %s", text->path,
                       text->line, list);
        thr_give_note(host, note);
    }
}

static bool refuse_headerless(const Text *text, uint32_t line, const ColumnSpec *columns,
                              uint32_t missing, ThrongError *error) {
    char list[200] = "";
    for (; missing; missing &= missing - 1) {
        size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s'%s'", used ? ", " : "",
                       columns[__builtin_ctz(missing)].name);
    }
    return THR_REFUSE(error,
                      "%s:%u: found no header that names %s; the table needs one above its rows, "
                      "parted by commas, semicolons or tabs",
                      text->path, line, list);
}

size_t thr_count_cells(const char *line, char separator) {
    size_t cells = 1;
    for (; *line && *line != '\n'; line++) {
        cells += *line == separator;
    }
    return cells;
}

// A '#' starts none where it ends a name, as in "Agent #", or where the row below has cells under
// it, as for "x, y, # of bags".
static void cut_remark(char *line, const char *below) {
    char *remark = strchr(line, '"') ? NULL : strstr(line, " # ");
    if (!remark || strchr(TABLE_SEPARATORS, remark[3])) {
        return;
    }
    while (*below == '\n' || *below == '#') {
        below = strchr(below, '\n') + 1;
    }
    const char *before = remark;
    while (before > line && *before == ' ') {
        before--;
    }
    for (const char *separator = TABLE_SEPARATORS; *separator; separator++) {
        if (strchr(before, *separator) &&
            thr_count_cells(line, *separator) == thr_count_cells(below, *separator)) {
            return;
        }
    }
    *remark = '\0';
}

bool thr_table_find_header(Text *text, const ColumnSpec *columns, size_t count,
                           const ThrongHostDef *host, TableHeader *header, ThrongError *error) {
    uint32_t required = 0;
    for (size_t i = 0; i < count; i++) {
        required |= columns[i].use == COLUMN_REQUIRED ? 1U << i : 0;
    }
    uint32_t least_missing = required, best_line = 1, titles = 0;
    bool rows_began = false;
    Fields fields;
    for (char *line = NULL;
         !rows_began && titles < MOST_TITLE_LINES && (line = thr_text_next_line(text));) {
        char *start = line + strspn(line, " \t");
        // A comment is the header only if the rows come next, as NumPy writes it.
        if (!*start ||
            (*start == '#' && !strchr("0123456789+-.", text->next[strspn(text->next, " \t\n")]))) {
            continue;
        }
        titles += *start != '#';
        cut_remark(start, text->next);
        for (const char *separator = TABLE_SEPARATORS; *separator; separator++) {
            fields.count = 0;
            if (!thr_split_line(line, *separator, keep_field, &fields, error)) {
                return THR_FAIL_AT(error, "%s:%u", text->path, text->line);
            }
            uint32_t missing = required & ~columns_among(&fields, columns, count);
            if (!missing) {
                *header = (TableHeader){.separator = *separator};
                if (!map_fields(&fields, columns, count, header, error)) {
                    return THR_FAIL_AT(error, "%s:%u", text->path, text->line);
                }
                note_extras(text, &fields, columns, count, host);
                return true;
            }
            if (__builtin_popcount(missing) < __builtin_popcount(least_missing)) {
                least_missing = missing;
                best_line = text->line;
            }
            rows_began |= is_numbers(&fields);
        }
    }
    return refuse_headerless(text, best_line, columns, least_missing, error);
}
