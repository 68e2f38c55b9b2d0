// What else went on while this process measured.
#ifndef THRONG_MACHINE_LOAD_H
#define THRONG_MACHINE_LOAD_H

#include <hwloc.h>

// Running totals; the difference of two is what happened between them.
typedef struct Load {
    double seconds;      // of wall clock
    double own_seconds;  // of CPU, this process's and its finished children's
    double busy_seconds; // of the usable CPUs, whoever used them
    double stolen_seconds;
    double quota_stops, heat_stops;
} Load;

// `root` is "" for this machine, or a folder that stands in for /.
Load load_read(const char *root, hwloc_const_cpuset_t cpus);
Load load_since(Load start, Load now);

#endif
