// Users' text, written so that it stays text.
#ifndef THRONG_REPORT_ESCAPE_H
#define THRONG_REPORT_ESCAPE_H

#include <stdio.h>

// One cell. What a spreadsheet would run as a formula gets an apostrophe before it.
void put_csv(const char *text, FILE *stream);

// For one line, or a table's cell.
void put_markdown(const char *text, FILE *stream);

#endif
