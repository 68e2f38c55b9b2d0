// Comparisons of one first side with others, in each form that people ask for.
#ifndef THRONG_COMPARE_RENDER_H
#define THRONG_COMPARE_RENDER_H

#include "compare/comparison.h"

#include <stdio.h>

void render_text(const Comparison *comparisons, size_t count, FILE *stream);
void render_markdown(const Comparison *comparisons, size_t count, FILE *stream);
void render_csv(const Comparison *comparisons, size_t count, FILE *stream);
json_t *render_json(const Comparison *comparisons, size_t count);

#endif
