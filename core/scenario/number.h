// Numbers to and from text, whatever the host's locale.
#ifndef THRONG_SCENARIO_NUMBER_H
#define THRONG_SCENARIO_NUMBER_H

#include "throng/scenario.h"

typedef struct Number {
    double value;
    char mark;         // the decimal mark: '.', ',' or none
    bool may_be_group; // as in 1,234: the mark could be separating thousands
} Number;

// A finite decimal number with a point or a comma. `name` is for the error.
bool thr_scan_number(const char *text, Number *number);
bool thr_parse_number(const char *name, const char *text, Number *number, ThrongError *error);

// The same where no other numbers can tell what a comma marks.
bool thr_parse_lone_number(const char *name, const char *text, double *value, ThrongError *error);

enum {
    NUMBER_ROOM = 40
};

// Writes origin + local with the fewest decimals that read back as the same float about that
// origin, and returns the end. Neither writes a NUL.
char *thr_put_number(char *out, double origin, float local);
char *thr_put_count(char *out, uint64_t count);

#endif
