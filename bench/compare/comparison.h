// How much faster a second side is than a first. docs/measuring.md has the method.
#ifndef THRONG_COMPARE_COMPARISON_H
#define THRONG_COMPARE_COMPARISON_H

#include "compare/pairs.h"
#include "measure/statistics.h"

// Builds of the same source differ by this much, through where their code happens to lie.
#define NOISE_FLOOR 0.01

typedef enum RowKind {
    ROW_SCORE,
    ROW_WORKLOAD,
    ROW_PHASE,
} RowKind;

typedef struct RatioRow {
    RowKind kind;
    const char *name, *phase;      // the second is "" but in a phase's row
    json_int_t agents, threads[2]; // 0 in a score
    double speeds[2];              // agents/ms
    double variance;               // of the ratio's logarithm, by the repetitions alone
    Estimate ratio;
    Samples rounds; // of the ratio, where the sides took turns
} RatioRow;

typedef struct Comparison {
    Side sides[2];
    Pairs pairs;
    // The first is the score at the most threads. It gives the verdict, and is the only one that is
    // not corrected for the number of rows.
    RatioRow *rows;
    size_t row_count;
} Comparison;

// Of two stored results, each from one process. It keeps both documents' addresses.
Comparison comparison_of(Side first, Side second);
void comparison_release(Comparison *comparison);

// Replaces the ratios by those of fresh processes that took turns. Every round has the same rows.
void comparison_take_rounds(Comparison *comparison, const Comparison *rounds, size_t count);

// faster, slower or no clear difference.
const char *verdict_of(Estimate ratio);
bool is_clear(Estimate ratio);

// The lowest of the scores' rows.
const RatioRow *comparison_worst_score(const Comparison *comparison);

// What the sides' machines, builds and settings do not share: a list of {key, a, b}, all text.
json_t *comparison_differences(const Comparison *comparison);

#endif
