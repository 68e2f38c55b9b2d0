#include "compare/comparison.h"

#include "report/exit.h"

#include <math.h>
#include <stdlib.h>

// How far a whole process may lie from another, as a deviation: at the least, and where it has no
// repetitions to tell by.
#define LEAST_DRIFT 0.02
#define UNKNOWN_DRIFT 0.05

enum {
    // Beyond this, Student's t is the normal distribution to a percent.
    MANY_DEGREES = 200
};

// For the caller to release.
static Samples speeds_of(const json_t *result, const char *phase) {
    const json_t *list = *phase ? json_object_get(json_object_get(result, "phase_samples"), phase)
                                : json_object_get(result, "samples");
    const json_t *single = *phase ? json_object_get(json_object_get(result, "phases"), phase)
                                  : json_object_get(result, "agents_per_ms");
    const double work = (double)count_in(result, "agents") * (double)count_in(result, "steps") *
                        fmax(1, (double)count_in(result, "copies"));
    Samples speeds = {0};
    for (size_t i = 0; i < json_array_size(list) || i == 0; i++) {
        const double value =
            json_real_value(json_array_size(list) ? json_array_get(list, i) : single);
        if (value > 0) {
            samples_add(&speeds, *phase ? work / value : value);
        }
    }
    return speeds;
}

static RatioRow row_of(const Pair *pair, const char *phase) {
    RatioRow row = {.kind = *phase ? ROW_PHASE : ROW_WORKLOAD,
                    .name = text_in(pair->results[0], "scenario"),
                    .phase = phase,
                    .agents = count_in(pair->results[0], "agents")};
    for (int side = 0; side < 2; side++) {
        const json_t *result = pair->results[side];
        Samples speeds = speeds_of(result, phase);
        row.threads[side] = count_in(result, "threads");
        row.speeds[side] = *phase ? samples_median(&speeds)
                                  : json_real_value(json_object_get(result, "agents_per_ms"));
        // A median varies this much more than a mean.
        if (speeds.count > 1) {
            row.variance += M_PI_2 * pow(samples_log_deviation(&speeds), 2) / (double)speeds.count;
        }
        samples_release(&speeds);
    }
    return row;
}

// Over the pairs of one class of crew. Its name is NULL with none.
static RatioRow score_of(const Pairs *pairs, CrewClass crew) {
    ModelKind *models = allocate_or_fail(pairs->count, sizeof *models);
    double *weights = allocate_or_fail(pairs->count, sizeof *weights);
    RatioRow *rows = allocate_or_fail(pairs->count, sizeof *rows);
    size_t count = 0;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        if (pair->crew == crew) {
            models[count] = pair->model;
            rows[count++] = row_of(pair, "");
        }
    }
    weigh_by_model(models, count, weights);
    const char *name = crew == CREW_ONE_THREAD ? "score at one thread" : "score at most threads";
    RatioRow score = {
        .kind = ROW_SCORE, .name = count ? name : NULL, .phase = "", .speeds = {1, 1}};
    for (size_t i = 0; i < count; i++) {
        score.speeds[0] *= pow(rows[i].speeds[0], weights[i]);
        score.speeds[1] *= pow(rows[i].speeds[1], weights[i]);
        score.variance += weights[i] * weights[i] * rows[i].variance;
    }
    free(models);
    free(weights);
    free(rows);
    return score;
}

static void add_rows(Comparison *comparison) {
    const Pairs *pairs = &comparison->pairs;
    RatioRow *rows =
        allocate_or_fail(CREW_BETWEEN + pairs->count * THRONG_PHASE_COUNT, sizeof *rows);
    RatioRow *next = rows;
    for (CrewClass crew = 0; crew < CREW_BETWEEN; crew++) {
        *next = score_of(pairs, crew);
        next += next->name != NULL;
    }
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        *next++ = row_of(pair, "");
        for (ThrongPhase phase = 0; phase < THRONG_PHASE_SERIAL; phase++) {
            *next = row_of(pair, throng_phase_name(phase));
            next += isfinite(next->speeds[0] + next->speeds[1]);
        }
    }
    comparison->rows = rows;
    comparison->row_count = (size_t)(next - rows);
}

// Repetitions share their process's pages and its minute of noise, and no number of them averages
// that away. It is taken to be as large as their own usual scatter.
static double drift_of(const Pairs *pairs, int side, size_t *degrees) {
    Samples deviations = {0};
    size_t own_degrees = 0;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        Samples speeds = speeds_of(pair->results[side], "");
        if (speeds.count > 1) {
            samples_add(&deviations, samples_log_deviation(&speeds));
            own_degrees += speeds.count - 1;
        }
        samples_release(&speeds);
    }
    const double drift =
        own_degrees ? fmax(samples_median(&deviations), LEAST_DRIFT) : UNKNOWN_DRIFT;
    *degrees += own_degrees ? own_degrees : MANY_DEGREES;
    samples_release(&deviations);
    return drift;
}

// Among many rows one would differ by chance, so they share the risk.
static double risk_of(const Comparison *comparison, const RatioRow *row) {
    return row == comparison->rows ? USUAL_RISK : USUAL_RISK / (double)(comparison->row_count - 1);
}

Comparison comparison_of(Side first, Side second) {
    Comparison comparison = {.sides = {first, second}};
    comparison.pairs = pairs_of(comparison.sides);
    add_rows(&comparison);
    size_t degrees = 0;
    const double first_drift = drift_of(&comparison.pairs, 0, &degrees);
    const double drift = hypot(first_drift, drift_of(&comparison.pairs, 1, &degrees));
    degrees = degrees < MANY_DEGREES ? degrees : MANY_DEGREES;
    for (RatioRow *row = comparison.rows; row < comparison.rows + comparison.row_count; row++) {
        const double ratio = row->speeds[1] / row->speeds[0];
        const double reach = exp(student_bound(risk_of(&comparison, row), degrees) *
                                 sqrt(row->variance + drift * drift));
        row->ratio = (Estimate){ratio, ratio / reach, ratio * reach};
    }
    return comparison;
}

void comparison_release(Comparison *comparison) {
    for (size_t i = 0; i < comparison->row_count; i++) {
        samples_release(&comparison->rows[i].rounds);
    }
    free(comparison->rows);
    free(comparison->pairs.items);
    *comparison = (Comparison){0};
}

void comparison_take_rounds(Comparison *comparison, const Comparison *rounds, size_t count) {
    for (size_t i = 0; i < comparison->row_count; i++) {
        RatioRow *row = &comparison->rows[i];
        Samples speeds[2] = {{0}};
        for (const Comparison *round = rounds; round < rounds + count; round++) {
            if (round->row_count == comparison->row_count) {
                samples_add(&row->rounds, round->rows[i].ratio.value);
                samples_add(&speeds[0], round->rows[i].speeds[0]);
                samples_add(&speeds[1], round->rows[i].speeds[1]);
            }
        }
        row->ratio = samples_estimate(&row->rounds, risk_of(comparison, row));
        for (int side = 0; side < 2; side++) {
            row->speeds[side] = samples_median(&speeds[side]);
            samples_release(&speeds[side]);
        }
    }
}

bool is_clear(Estimate ratio) {
    return (ratio.low > 1 || ratio.high < 1) && fabs(log(ratio.value)) > log1p(NOISE_FLOOR);
}

const char *verdict_of(Estimate ratio) {
    if (!is_clear(ratio)) {
        return "no clear difference";
    }
    return ratio.value > 1 ? "faster" : "slower";
}

const RatioRow *comparison_worst_score(const Comparison *comparison) {
    const RatioRow *worst = comparison->rows;
    for (const RatioRow *row = worst; row->kind == ROW_SCORE; row++) {
        worst = row->ratio.value < worst->ratio.value ? row : worst;
    }
    return worst;
}
