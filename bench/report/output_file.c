#include "report/output_file.h"

#include "report/exit.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_OUTPUTS = 8
};

static Output outputs[MOST_OUTPUTS];
static volatile sig_atomic_t output_count;

static struct stat *inputs;
static size_t input_count;

static bool is_an_input(const struct stat *file) {
    bool found = false;
    for (size_t i = 0; i < input_count; i++) {
        found = found || (inputs[i].st_dev == file->st_dev && inputs[i].st_ino == file->st_ino);
    }
    return found;
}

void outputs_discard(void) {
    for (int i = 0; i < output_count; i++) {
        if (outputs[i].draft) {
            (void)unlink(outputs[i].draft);
        }
    }
}

static void discard_and_die(int signal_number) {
    outputs_discard();
    (void)raise(signal_number);
}

static void discard_on_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action = {0};
        // One that the caller ignores, as nohup does, stays ignored.
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action =
                (struct sigaction){.sa_handler = discard_and_die, .sa_flags = (int)SA_RESETHAND};
            (void)sigaction(signals[i], &action, NULL);
        }
    }
}

__attribute__((noreturn)) static void cannot_write(ExitStatus status, const Output *output) {
    fail(status, "%s %s: cannot write it: %s", output->flag, output->path, strerror(errno));
}

// Through links, so that two names for one file compare equal and a link stays a link.
static char *resolve(const Output *output) {
    char *target = allocate_or_fail(2, PATH_MAX);
    if (realpath(output->path, target)) {
        return target;
    }
    char folder[PATH_MAX];
    const char *slash = strrchr(output->path, '/');
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - output->path + 1) : 0,
                   output->path);
    if (errno != ENOENT || !realpath(folder, target)) {
        cannot_write(EXIT_BAD_INPUT, output);
    }
    (void)snprintf(target + strlen(target), PATH_MAX, "/%s", slash ? slash + 1 : output->path);
    return target;
}

static FILE *open_draft(Output *output, const struct stat *existing) {
    output->target = resolve(output);
    if (existing && access(output->target, W_OK) != 0) {
        return NULL;
    }
    char *draft = allocate_or_fail(2, PATH_MAX);
    (void)snprintf(draft, (size_t)2 * PATH_MAX, "%.*s/.throng-XXXXXX",
                   (int)(strrchr(output->target, '/') - output->target), output->target);
    int descriptor = mkstemp(draft);
    if (descriptor < 0) {
        cannot_write(EXIT_BAD_INPUT, output);
    }
    output->draft = draft;
    mode_t mask = umask(0);
    (void)umask(mask);
    (void)fchmod(descriptor, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "w");
}

void outputs_spare(const char *input) {
    struct stat status;
    if (!input || stat(input, &status) != 0 || is_an_input(&status)) {
        return;
    }
    struct stat *more = realloc(inputs, (input_count + 1) * sizeof *inputs);
    if (!more) {
        fail(EXIT_FAULT, "out of memory");
    }
    inputs = more;
    inputs[input_count++] = status;
}

Output *output_open(const char *flag, const char *path) {
    if (!path) {
        return NULL;
    }
    if (output_count == MOST_OUTPUTS) {
        fail(EXIT_BAD_INPUT, "%s: too many output files", flag);
    }
    discard_on_signals();
    Output *output = &outputs[output_count];
    *output = (Output){.flag = flag, .path = path};
    output_count++;

    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        output->stream = stdout;
    } else if (exists && !S_ISREG(existing.st_mode)) {
        output->stream = fopen(path, "w");
    } else if (exists && is_an_input(&existing)) {
        fail(EXIT_BAD_INPUT, "%s %s would overwrite an input of this run; name another file", flag,
             path);
    } else {
        output->stream = open_draft(output, exists ? &existing : NULL);
    }
    if (!output->stream) {
        cannot_write(EXIT_BAD_INPUT, output);
    }
    for (const Output *other = outputs; other < output; other++) {
        if (other->stream == output->stream ||
            (other->target && output->target && strcmp(other->target, output->target) == 0)) {
            fail(EXIT_BAD_INPUT, "%s and %s both name %s; give each a file of its own", other->flag,
                 flag, path);
        }
    }
    return output;
}

const char *output_draft_path(const Output *output) {
    if (output->draft) {
        return output->draft;
    }
    return output->stream == stdout ? "/dev/stdout" : output->path;
}

void output_check(const Output *output) {
    if (ferror(output->stream)) {
        cannot_write(EXIT_FAULT, output);
    }
}

bool outputs_use_stdout(void) {
    bool used = false;
    for (int i = 0; i < output_count; i++) {
        used = used || outputs[i].stream == stdout;
    }
    return used;
}

void outputs_commit(void) {
    for (const Output *output = outputs; output < outputs + output_count; output++) {
        (void)fflush(output->stream);
        output_check(output);
        if (output->stream != stdout && fclose(output->stream) != 0) {
            cannot_write(EXIT_FAULT, output);
        }
    }
    for (const Output *output = outputs; output < outputs + output_count; output++) {
        if (output->draft && rename(output->draft, output->target) != 0) {
            cannot_write(EXIT_FAULT, output);
        }
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail(EXIT_FAULT, "cannot write to standard output: %s", strerror(errno));
    }
}
