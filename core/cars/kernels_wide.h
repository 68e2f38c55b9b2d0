// The tuned kernels of cars/, under this instruction set's names.
#ifndef THRONG_CARS_KERNELS_WIDE_H
#define THRONG_CARS_KERNELS_WIDE_H

#include "cars/step.h"
#include "space/kernels_wide.h"
#include "space/ray_shapes_wide.h"

CarKernel WIDE_NAME(thr_car_rays);

#endif
