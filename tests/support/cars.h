// Worlds of cars, where any error fails the test.
#ifndef THRONG_TESTS_CARS_H
#define THRONG_TESTS_CARS_H

#include "support/check.h"
#include "support/worlds.h"
#include "throng/cars.h"

#define RACE_DT 0.02F

static inline ThrongWorld *world_for_cars(ThrongWorldDef def, ThrongCarsDef cars, size_t capacity) {
    ThrongError error;
    cars.keep_senses = true;
    ThrongWorld *world = throng_world_create(&def, &error);
    CHECK_OK(world && throng_world_use_cars(world, &cars, capacity, &error), error);
    return world;
}

static inline ThrongCar car_of(ThrongWorld *world, size_t id) {
    ThrongError error;
    ThrongCar car;
    CHECK_OK(throng_world_read_cars(world, id, 1, &car, &error), error);
    return car;
}

static inline ThrongCarSenses senses_of(const ThrongWorld *world, size_t id) {
    ThrongError error;
    ThrongCarSenses senses;
    CHECK_OK(throng_world_read_car_senses(world, id, 1, &senses, &error), error);
    return senses;
}

#endif
