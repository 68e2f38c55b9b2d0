// The other end of `perf stat` or `perf record` with --control, which then count the timed steps
// alone.
#ifndef THRONG_MEASURE_PERF_CONTROL_H
#define THRONG_MEASURE_PERF_CONTROL_H

#include <stdbool.h>

// A zeroed one controls nothing.
typedef struct PerfControl {
    bool open;
    int commands, answers; // the second is -1 where perf gives none
} PerfControl;

// Takes what perf's --control took: fifo:CTL[,ACK] or fd:CTL[,ACK]. Ends the program on a fault.
PerfControl perf_control_open(const char *asked);

// Returns once perf has answered.
void perf_control_switch(const PerfControl *control, bool on);

void perf_control_close(PerfControl *control);

#endif
