#include "report/tables.h"

#include "machine/allocator.h"
#include "report/exit.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

Cell figure_cell(double value, int decimals, const char *unit) {
    Cell cell = {"-"};
    if (isfinite(value)) {
        (void)snprintf(cell.text, sizeof cell.text, "%.*f%s", decimals, value, unit);
    }
    return cell;
}

static Cell quality_cell(const ThrongFigure *figure) {
    switch (figure->kind) {
    case THRONG_FIGURE_COUNT:
        return figure_cell(figure->value, 0, "");
    case THRONG_FIGURE_SHARE:
        return figure_cell(100 * figure->value, 3, "%");
    case THRONG_FIGURE_SPEED:
        return figure_cell(figure->value, 3, " m/s");
    case THRONG_FIGURE_SECONDS:
        return figure_cell(figure->value, 2, " s");
    default:
        return figure_cell(figure->value, 3, "");
    }
}

void print_quality(const ThrongFigure *figures, size_t count) {
    for (size_t i = 0; i < count; i++) {
        printf("%s %s %s", i ? "," : "", figures[i].name, quality_cell(&figures[i]).text);
    }
    putchar('\n');
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

void print_machine_line(const Machine *machine) {
    printf("%s, %d core%s; throng %s, %s, %s, %s\n", machine->cpu, machine->cores,
           plural((uint64_t)machine->cores), THRONG_VERSION, THRONG_BUILD_TYPE, THRONG_COMPILER,
           allocator_name());
}

static void print_steps(const Result *result) {
    printf("  speed     %.0f agents/ms, ", samples_median(&result->agents_per_ms));
    if (result->rays > 0) {
        printf("%.0f rays/ms, ", result_rays_per_ms(result));
    }
    printf("%.3f ms a step\n  ns/agent ", 1e3 * result->seconds / (double)result->steps);
    const double agent_steps = (double)result->agents * (double)result->steps;
    for (int phase = 0, shown = 0; phase < THRONG_PHASE_COUNT; phase++) {
        if (result_has_phase(result, phase)) {
            printf("%s %s %.1f", shown++ ? "," : "", throng_phase_name((ThrongPhase)phase),
                   1e9 * result->phase_seconds[phase] / agent_steps);
        }
    }
    printf("\n  quality  ");
    print_quality(result->quality, result->quality_count);
}

void print_run(const Result *result, size_t peak_bytes) {
    put_plain(result->scenario.name, stdout);
    printf(": %zu agent%s, %" PRIu64 " step%s, %d thread%s, %s\n", result->agents,
           plural(result->agents), result->steps, plural(result->steps), result->threads,
           plural((uint64_t)result->threads), throng_isa_name(result->isa));
    if (result->steps > 0) {
        print_steps(result);
    }
    printf("  memory    %.1f MB at the peak\n", (double)peak_bytes / 1e6);
    printf("  checksum  %016" PRIx64 ", %s\n", result->checksum,
           verification_name(result->verification));
}

static int label_width(const Result *result) {
    size_t phase = result->phase == WHOLE_STEP ? 0 : 1 + strlen(throng_phase_name(result->phase));
    return (int)(strlen(result->scenario.name) + phase);
}

static void print_suite_row(const Result *result, int width) {
    put_plain(result->scenario.name, stdout);
    if (result->phase != WHOLE_STEP) {
        printf("/%s", throng_phase_name(result->phase));
    }
    printf("%*s %9zu %7d %9s %8s %6s %8s  %-10s %-10s %016" PRIx64 " %s\n",
           width - label_width(result), "", result->agents, result->threads,
           figure_cell(samples_median(&result->agents_per_ms), 0, "").text,
           figure_cell(result_rays_per_ms(result), 0, "").text,
           figure_cell(100 * samples_spread(&result->agents_per_ms), 1, "%").text,
           figure_cell(result->threads > 1 ? result->speedup : NAN, 2, "x").text,
           result->quality[0].name, quality_cell(&result->quality[0]).text, result->checksum,
           verification_name(result->verification));
}

void print_suite(const Result *results, size_t count) {
    int width = (int)strlen("workload");
    for (size_t i = 0; i < count; i++) {
        width = label_width(&results[i]) > width ? label_width(&results[i]) : width;
    }
    printf("%s; %" PRIu64 " steps to settle, then %zu x %" PRIu64 " timed; pinning: %s\n\n",
           throng_isa_name(results->isa), results->settle_steps, results->repetitions,
           results->steps, pinning_name(results[count - 1].pinning));
    printf("%-*s %9s %7s %9s %8s %6s %8s  %-21s %s\n", width, "workload", "agents", "threads",
           "agents/ms", "rays/ms", "spread", "speed-up", "quality", "checksum");
    for (size_t i = 0; i < count; i++) {
        print_suite_row(&results[i], width);
    }
}
