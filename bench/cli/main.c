#include "cli/commands.h"
#include "report/exit.h"
#include "report/output_file.h"

#include <string.h>

static const Command *const COMMANDS[] = {&bench_command,   &run_command, &scale_command,
                                          &compare_command, &ab_command,  &report_command,
                                          &list_command,    &topo_command};
#define COMMAND_COUNT (sizeof COMMANDS / sizeof(const Command *))

static const char *word_of(const Command *command) {
    return strchr(command->name, ' ') + 1;
}

static const Command *find_command(const char *word) {
    ThrongSuggestion near = {.word = word};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(word, word_of(COMMANDS[i])) == 0) {
            return COMMANDS[i];
        }
        throng_suggest(&near, word_of(COMMANDS[i]));
    }
    throng_suggest(&near, "--help");
    throng_suggest(&near, "--version");
    fail(EXIT_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", word, near.name);
}

static void print_help(void) {
    printf("usage: throng COMMAND [FLAG...]\n\nA multi-threaded crowd benchmark.\n\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        printf("  %-8s %s\n", word_of(COMMANDS[i]), COMMANDS[i]->summary);
    }
    printf("\n'throng COMMAND --help' lists a command's flags, and 'throng --version' gives the "
           "version.\n");
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fail(EXIT_BAD_INPUT, "give a command, such as 'throng bench'; 'throng --help' lists them");
    }
    const char *word = argv[1];
    if (strcmp(word, "--version") == 0) {
        printf("throng %s\n", THRONG_VERSION);
    } else if (strcmp(word, "help") == 0 && argc > 2) {
        return command_run(find_command(argv[2]), 1, (char *[]){"--help"});
    } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 ||
               strcmp(word, "help") == 0) {
        print_help();
    } else {
        return command_run(find_command(word), argc - 2, argv + 2);
    }
    outputs_commit();
    return EXIT_DONE;
}
