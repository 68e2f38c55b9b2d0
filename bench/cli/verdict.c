#include "cli/verdict.h"

#include "compare/render.h"
#include "report/exit.h"
#include "report/json.h"

VerdictOutputs verdict_open(const Options *options) {
    VerdictOutputs outputs = {.least_ratio =
                                  options_number(options, FLAG_FAIL_BELOW, 0.001, 1000, 0)};
    outputs.json = output_open("--json", options->value[FLAG_JSON]);
    outputs.csv = output_open("--csv", options->value[FLAG_CSV]);
    outputs.markdown = output_open("--markdown", options->value[FLAG_MARKDOWN]);
    return outputs;
}

// By the ratio itself, so that no gate passes because the machine was noisy; and none passes on
// less work than its baseline did.
static bool passes_gate(const Comparison *comparison, double least) {
    const char *name = side_name(&comparison->sides[1]);
    const RatioRow *worst = comparison_worst_score(comparison);
    const bool partial = json_is_true(json_object_get(comparison->sides[1].document, "partial"));
    if (worst->ratio.value < least) {
        note("%s fails: the ratio of its %s is %.3f, below %g", name, worst->name,
             worst->ratio.value, least);
    } else if (comparison->pairs.unmatched[0]) {
        note("%s fails: it lacks a result of %s", name, comparison->pairs.unmatched[0]);
    } else if (partial) {
        note("%s fails: it is partial", name);
    }
    return worst->ratio.value >= least && !comparison->pairs.unmatched[0] && !partial;
}

int verdict_give(const VerdictOutputs *outputs, json_t *document, const Comparison *comparisons,
                 size_t count) {
    if (outputs->json) {
        json_object_set_new(document, "comparisons", render_json(comparisons, count));
        report_write(json_incref(document), outputs->json);
    }
    json_decref(document);
    if (outputs->csv) {
        render_csv(comparisons, count, outputs->csv->stream);
    }
    if (outputs->markdown) {
        render_markdown(comparisons, count, outputs->markdown->stream);
    }
    if (!outputs_use_stdout()) {
        render_text(comparisons, count, stdout);
    }
    (void)fflush(stdout);
    int status = EXIT_DONE;
    for (size_t i = 0; i < count && outputs->least_ratio > 0; i++) {
        status = passes_gate(&comparisons[i], outputs->least_ratio) ? status : EXIT_FAULT;
    }
    return status;
}
