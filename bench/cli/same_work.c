#include "cli/same_work.h"

#include "base/exit.h"
#include "base/job.h"
#include "cli/measure_flags.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

// They say how a rank uses its own machine, and so each may have its own.
#define OWN_FLAGS (FLAG_BIT(FLAG_ISA) | FLAG_BIT(FLAG_PERF_CONTROL) | SETTING_FLAGS)

static const struct {
    Flag flag;
    const char *cause;
} UNSPREAD[] = {
    {FLAG_REPLAY, "a replay follows all agents in one process"},
    {FLAG_TRIPS, "the trips are kept by one process"},
    {FLAG_COPIES, "copies are separate worlds, and the ranks share one"},
    {FLAG_VARY, "each combination needs a job of its own"},
};

static uLong add_text(uLong digest, const char *text) {
    return crc32_z(digest, (const Bytef *)text, strlen(text) + 1);
}

static uLong digest_of_words(Words words) {
    uLong digest = 0;
    for (int i = 0; i < words.count; i++) {
        digest = add_text(digest, words.items[i]);
    }
    return digest;
}

// The first rank whose digest is not the leader's, or 0.
static int first_to_differ(uLong own) {
    uLong *all = job_gather(job_ranks(), &own, sizeof own);
    int rank = 1;
    while (rank < job_ranks() && all[rank] == all[0]) {
        rank++;
    }
    free(all);
    return rank % job_ranks();
}

static void require_same(uLong digest, const char *what) {
    const int rank = first_to_differ(digest);
    if (rank > 0) {
        fail(EXIT_BAD_INPUT, "ranks 0 and %d were not given the same %s", rank, what);
    }
}

static uLong digest_of_flag(const Options *options, Flag flag) {
    if (flag == FLAG_SET || flag == FLAG_BENCHMARK) {
        return digest_of_words(flag == FLAG_SET ? options->settings : options->benchmark_flags);
    }
    return options->value[flag] ? add_text(0, options->value[flag]) : 0;
}

// 0 for one that cannot be read, which whoever needs it will say.
static uLong digest_of_file(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode))) {
        fail(EXIT_BAD_INPUT, "%s: every rank reads it, so it must be a file and not a pipe", path);
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return 0;
    }
    uLong digest = 0;
    Bytef bytes[BUFSIZ];
    for (size_t count = 0; (count = fread(bytes, 1, sizeof bytes, file)) > 0;) {
        digest = crc32_z(digest, bytes, count);
    }
    (void)fclose(file);
    return digest;
}

static void require_same_file(const char *path) {
    if (job_ranks() == 1) {
        return;
    }
    const uLong digest = digest_of_file(path);
    job_check_in();
    const int rank = first_to_differ(digest);
    if (rank > 0) {
        fail(EXIT_BAD_INPUT, "%s: rank %d, on %s, does not find the same file as rank 0", path,
             rank, job_host_of(rank));
    }
}

void require_same_command(const Options *options) {
    if (!job_messenger()) {
        return;
    }
    for (size_t i = 0; i < sizeof UNSPREAD / sizeof *UNSPREAD; i++) {
        if (options->value[UNSPREAD[i].flag]) {
            fail(EXIT_BAD_INPUT, "%s cannot be spread over ranks: %s; use throng",
                 FLAGS[UNSPREAD[i].flag].name, UNSPREAD[i].cause);
        }
    }
    job_check_in();
    require_same(add_text(digest_of_words(options->operands), options->command_line[1]),
                 "command and scenarios");
    // One count of threads is a rank's own, but a list of them says what is measured.
    const uint64_t own =
        OWN_FLAGS |
        (options->threads || !options->value[FLAG_THREADS] ? FLAG_BIT(FLAG_THREADS) : 0);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        require_same(own & FLAG_BIT(flag) ? 0 : digest_of_flag(options, flag), FLAGS[flag].name);
    }
    if (options->value[FLAG_CHECKSUMS]) {
        require_same_file(options->value[FLAG_CHECKSUMS]);
    }
}

// A scenario's own file comes first, so while they agree they all name the same ones.
void require_same_inputs(const ThrongScenario *scenario) {
    for (size_t i = 0; throng_scenario_input(scenario, i); i++) {
        require_same_file(throng_scenario_input(scenario, i));
    }
}
