// What the scripts in data/completion/ ask of the program, so that they hold no list of their own.
#ifndef THRONG_CLI_COMPLETION_H
#define THRONG_CLI_COMPLETION_H

#include "cli/options.h"

// `words` follow the program's name, and the last is unfinished. Each line is a way to finish it,
// or its value if it is --flag=VALUE, with a tab before any help. A line that starts with a tab
// says that a file may stand there, and goes on with its extensions as "a|b" unless any will do.
void print_completions(Words words);

#endif
