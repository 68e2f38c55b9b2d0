// The manual page, made from the tables of commands, flags and scenarios.
#ifndef THRONG_CLI_MANUAL_H
#define THRONG_CLI_MANUAL_H

// In roff, to standard output.
void print_manual(void);

#endif
