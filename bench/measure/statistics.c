#include "measure/statistics.h"

#include "report/exit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void samples_add(Samples *samples, double value) {
    double *values = realloc(samples->values, (samples->count + 1) * sizeof *values);
    if (!values) {
        fail(EXIT_FAULT, "out of memory");
    }
    values[samples->count++] = value;
    samples->values = values;
}

void samples_release(Samples *samples) {
    free(samples->values);
    *samples = (Samples){0};
}

static int compare(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double samples_median(const Samples *samples) {
    size_t count = samples->count;
    if (count == 0) {
        return NAN;
    }
    double *sorted =
        memcpy(allocate_or_fail(count, sizeof *sorted), samples->values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    free(sorted);
    return median;
}

double samples_spread(const Samples *samples) {
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < samples->count; i++) {
        least = fmin(least, samples->values[i]);
        most = fmax(most, samples->values[i]);
    }
    return samples->count < 2 ? NAN : (most - least) / 2 / samples_median(samples);
}
