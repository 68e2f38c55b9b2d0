#include "machine/energy.h"

#include "machine/kernel_files.h"

#include <math.h>
#include <string.h>

static CpuFolder zone_folder(const char *root, int zone) {
    CpuFolder folder;
    (void)snprintf(folder.path, sizeof folder.path, "%s/sys/class/powercap/intel-rapl:%d", root,
                   zone);
    return folder;
}

EnergyMeter energy_open(const char *root) {
    EnergyMeter meter = {.root = root};
    for (int zone = 0; zone < ENERGY_MOST_ZONES; zone++) {
        // The others, such as psys, hold the packages' energy again.
        char number[16];
        if (kernel_text(zone_folder(root, zone).path, "name", "package", number, sizeof number)) {
            meter.zones[meter.zone_count++] = zone;
        }
    }
    if (meter.zone_count == 0) {
        meter.reason = "the kernel has no energy counter under /sys/class/powercap";
    } else if (isnan(energy_lap(&meter))) {
        meter.reason = "this user may not read /sys/class/powercap/intel-rapl:*/energy_uj";
    }
    return meter;
}

double energy_lap(EnergyMeter *meter) {
    double microjoules = meter->reason ? NAN : 0;
    for (int i = 0; !meter->reason && i < meter->zone_count; i++) {
        const CpuFolder zone = zone_folder(meter->root, meter->zones[i]);
        const double now = kernel_number(zone.path, "energy_uj", "", 0);
        microjoules += now - meter->last[i];
        if (now < meter->last[i]) {
            microjoules += kernel_number(zone.path, "max_energy_range_uj", "", 0);
        }
        meter->last[i] = now;
    }
    return 1e-6 * microjoules;
}
