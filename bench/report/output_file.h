// Output files that appear whole or not at all. Each is written under a hidden name beside its
// own, and all take their names together at the end.
#ifndef THRONG_REPORT_OUTPUT_FILE_H
#define THRONG_REPORT_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct Output {
    const char *flag, *path;
    FILE *stream;
    char *target, *draft; // both NULL for standard output, a device or a pipe
} Output;

// "-" is standard output; a NULL path gives NULL. Ends the program if it cannot be written.
Output *output_open(const char *flag, const char *path);

// Where another library may write the same output.
const char *output_draft_path(const Output *output);

// Ends the program if a write has failed.
void output_check(const Output *output);

// True when standard output carries a file, and so no summary may go there.
bool outputs_use_stdout(void);

// Also flushes standard output.
void outputs_commit(void);

// Safe in a signal handler.
void outputs_discard(void);

// No output that is opened after this may replace the file. NULL is none.
void outputs_spare(const char *input);

#endif
