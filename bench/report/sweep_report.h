// A sweep, for people and as JSON.
#ifndef THRONG_REPORT_SWEEP_REPORT_H
#define THRONG_REPORT_SWEEP_REPORT_H

#include "measure/sweep.h"

#include <jansson.h>

void print_sweep(const Sweep *sweep, const Host *host);
json_t *sweep_json(const Sweep *sweep, const Host *host);

#endif
