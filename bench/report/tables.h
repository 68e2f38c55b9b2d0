// Results for people, on standard output.
#ifndef THRONG_REPORT_TABLES_H
#define THRONG_REPORT_TABLES_H

#include "measure/result.h"

typedef struct Cell {
    char text[40];
} Cell;

// With so many decimals and then the unit, or a dash where the value is not finite.
Cell figure_cell(double value, int decimals, const char *unit);

// The rest of a line.
void print_quality(const ThrongFigure *figures, size_t count);

void print_machine_line(const Machine *machine);
void print_run(const Result *result, size_t peak_bytes);
void print_suite(const Result *results, size_t count);

#endif
