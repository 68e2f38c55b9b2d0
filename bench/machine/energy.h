// The energy of the CPU packages, from the kernel's powercap counters (RAPL, on Intel and AMD).
#ifndef THRONG_MACHINE_ENERGY_H
#define THRONG_MACHINE_ENERGY_H

enum {
    ENERGY_MOST_ZONES = 32
};

typedef struct EnergyMeter {
    const char *root;
    const char *reason; // why nothing can be read, or NULL
    int zone_count;
    int zones[ENERGY_MOST_ZONES];
    double last[ENERGY_MOST_ZONES];
} EnergyMeter;

// `root` is "" for this machine, or a folder that stands in for /.
EnergyMeter energy_open(const char *root);

// The joules since the last call, or NaN. A counter wraps after minutes, and may do so only once.
double energy_lap(EnergyMeter *meter);

#endif
