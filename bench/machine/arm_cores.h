// Arm's /proc/cpuinfo has no model name, only the numbers of the core's maker and design.
#ifndef THRONG_MACHINE_ARM_CORES_H
#define THRONG_MACHINE_ARM_CORES_H

#include <stddef.h>

// Such as "Arm Neoverse V2", or by its numbers; "" where the CPU is not Arm. `root` is "" for this
// machine, or a folder that stands in for /.
void arm_core_name(const char *root, int cpu, char *name, size_t room);

#endif
