// What the calls on a world's cars share.
#ifndef THRONG_WORLD_CARS_H
#define THRONG_WORLD_CARS_H

#include "base/contract.h"
#include "cars/fleet.h"
#include "world/world.h"

// NULL, with an error, unless the world's cars have this driver.
static inline Fleet *fleet_of(const ThrongWorld *world, ThrongDriver driver, ThrongError *error) {
    if (!thr_world_is_at_rest(world, error)) {
        return NULL;
    }
    if (world->cars && world->cars->def.driver == driver) {
        return world->cars;
    }
    thr_set_error(error, THRONG_BAD_INPUT, "this needs a world whose cars have the driver '%s'",
                  driver == THRONG_DRIVER_RACER ? "racer" : "traffic");
    return NULL;
}

ThrongCar thr_car_at(const ThrongWorld *world, uint32_t row);

#endif
