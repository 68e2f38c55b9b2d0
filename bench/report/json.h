// Results as JSON. docs/commands.md lists the keys; released ones keep their names and meanings.
#ifndef THRONG_REPORT_JSON_H
#define THRONG_REPORT_JSON_H

#include "measure/result.h"
#include "report/output_file.h"

#include <jansson.h>

// An object with `format`, `machine` and `build`, for a command to add to.
json_t *report_document(const Machine *machine);

void report_add_result(json_t *object, const Result *result);

// A figure, or where it is not finite a null, with `reason` under <key>_reason.
void report_add_figure(json_t *object, const char *key, double value, const char *reason);
void report_add_quality(json_t *object, const char *key, const ThrongFigure *figures, size_t count);

json_t *report_samples(const Samples *samples);

// Any bytes, as JSON text.
json_t *report_text(const char *text);

// Writes the document and frees it.
void report_write(json_t *document, const Output *output);

#endif
