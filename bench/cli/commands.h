// The commands of the throng program, a file each.
#ifndef THRONG_CLI_COMMANDS_H
#define THRONG_CLI_COMMANDS_H

#include "cli/options.h"

extern const Command bench_command, run_command, scale_command, compare_command, ab_command,
    report_command, list_command, topo_command;

#endif
