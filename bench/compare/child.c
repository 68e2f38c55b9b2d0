#include "compare/child.h"

#include "measure/interrupt.h"
#include "report/exit.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// Files in memory, unlike pipes, need no reader awake beside the child's timed steps.
static int new_memory_file(void) {
    const int file = memfd_create("throng", MFD_CLOEXEC);
    if (file < 0) {
        fail(EXIT_FAULT, "cannot make a file in memory: %s", strerror(errno));
    }
    return file;
}

static char *take_text(int file) {
    const off_t size = lseek(file, 0, SEEK_END);
    char *text = allocate_or_fail(size > 0 ? (size_t)size + 1 : 1, 1);
    if (size < 0 || pread(file, text, (size_t)size, 0) != size) {
        fail(EXIT_FAULT, "cannot read a program's output: %s", strerror(errno));
    }
    (void)close(file);
    return text;
}

static const char *last_line(char *text) {
    for (char *end = text + strlen(text); end > text && end[-1] == '\n'; end--) {
        end[-1] = '\0';
    }
    return strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
}

char *child_output(char *const *arguments) {
    const int output = new_memory_file(), errors = new_memory_file();
    posix_spawn_file_actions_t actions;
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    pid_t child = 0;
    const int refusal = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    if (refusal) {
        fail(EXIT_BAD_INPUT, "%s: cannot run it: %s; give the path of a throng program",
             arguments[0], strerror(refusal));
    }
    // It is reaped only afterwards, so that its id is not yet anyone else's.
    interrupt_ends_child(child);
    (void)waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT);
    interrupt_ends_child(0);
    int status = 0;
    if (waitpid(child, &status, 0) != child) {
        fail(EXIT_FAULT, "%s: cannot wait for it: %s", arguments[0], strerror(errno));
    }
    char *text = take_text(output), *complaint = take_text(errors);
    if (interrupted()) {
        free(text);
        text = NULL;
    } else if (WIFSIGNALED(status)) {
        fail(EXIT_FAULT, "%s %s was killed: %s", arguments[0], arguments[1],
             strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0) {
        fail(WEXITSTATUS(status) == EXIT_FAULT && *complaint ? EXIT_FAULT : EXIT_BAD_INPUT,
             "%s %s ended with status %d: %s", arguments[0], arguments[1], WEXITSTATUS(status),
             *complaint ? last_line(complaint) : "is it a throng program?");
    }
    free(complaint);
    return text;
}
