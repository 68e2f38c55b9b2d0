// The small text files under /proc and /sys. A `root` is "" for this machine, or a folder that
// stands in for /.
#ifndef THRONG_MACHINE_KERNEL_FILES_H
#define THRONG_MACHINE_KERNEL_FILES_H

#include <stdbool.h>
#include <stdio.h>

FILE *kernel_open(const char *folder, const char *name);

// What follows `label` on the first line that starts with it. False, and "", where there is none.
bool kernel_text(const char *folder, const char *name, const char *label, char *text, size_t room);

// Number `index` of that text. NaN for "max" or none.
double kernel_number(const char *folder, const char *name, const char *label, int index);

typedef struct CpuFolder {
    char path[4200];
} CpuFolder;

CpuFolder kernel_cpu_folder(const char *root, int cpu);

#endif
