// Tracks and racers into a world.
#include "world/cars.h"

#define MOST_WAYPOINT_RADIUS 10000.0

static bool local_waypoint(const ThrongWorld *world, const ThrongWaypoint *given, Waypoint *local,
                           ThrongError *error) {
    const RangeCheck check = {"radius", given->radius, 0.01, MOST_WAYPOINT_RADIUS};
    *local = (Waypoint){.radius = given->radius};
    return thr_world_place(world, "the waypoint", given->x, given->y, &local->at, error) &&
           thr_check_ranges(&check, 1, error);
}

bool throng_world_add_track(ThrongWorld *world, const ThrongWaypoint *waypoints, size_t count,
                            ThrongError *error) {
    Fleet *fleet = fleet_of(world, THRONG_DRIVER_RACER, error);
    if (!fleet) {
        return false;
    }
    if (count < 2) {
        return THR_REFUSE(error, "a track needs at least two waypoints, and this has %zu", count);
    }
    for (size_t i = 0; i < count; i++) {
        Waypoint checked;
        if (!local_waypoint(world, &waypoints[i], &checked, error)) {
            return thr_fail_item(error, i);
        }
    }
    if (!thr_block_grow(&fleet->track_block, &world->def.allocator,
                        (fleet->track_count + 2) * sizeof(uint32_t), "the tracks", error)) {
        return false;
    }
    fleet->first_of_track = fleet->track_block.data;
    fleet->first_of_track[0] = 0;
    Waypoint *room = thr_roads_add_waypoints(&fleet->roads, &world->def.allocator, count, error);
    if (!room) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        (void)local_waypoint(world, &waypoints[i], &room[i], error);
    }
    for (size_t i = 0; i < count; i++) {
        const Vec2 onward = vec2_sub(room[(i + 1) % count].at, room[i].at);
        room[i].direction = vec2_scale(onward, 1 / thr_max(vec2_length(onward), 1e-6F));
    }
    fleet->first_of_track[++fleet->track_count] = fleet->roads.waypoint_count;
    return true;
}

// Whole quarter turns are exact.
static Vec2 heading_of(double degrees) {
    const double within = remainder(degrees, 360), quarters = round(within / 90);
    Vec2 heading = vec2_from_angle((float)((within - 90 * quarters) * THR_PI / 180));
    for (int i = 0; i < ((int)quarters + 4) % 4; i++) {
        heading = (Vec2){0 - heading.y, heading.x};
    }
    return vec2_scale(heading, 1 / vec2_length(heading));
}

static bool racer_row(const ThrongWorld *world, const ThrongCar *car, uint32_t row[RACER_COLUMNS],
                      ThrongError *error) {
    const Fleet *fleet = world->cars;
    if (car->route >= fleet->track_count) {
        return THR_REFUSE(error, "there is no track %u; add the tracks first", car->route);
    }
    const uint32_t *track = &fleet->first_of_track[car->route];
    if (car->target >= track[1] - track[0]) {
        return THR_REFUSE(error, "target is %u, but the track's waypoints are 0 to %u", car->target,
                          track[1] - track[0] - 1);
    }
    const RangeCheck checks[] = {
        {"heading", car->heading, -1e6, 1e6},
        {"speed", car->speed, -fleet->def.racer.backing_speed, fleet->def.max_speed}};
    Vec2 position;
    if (!thr_world_place(world, "the start", car->x, car->y, &position, error) ||
        !thr_check_ranges(checks, THR_COUNT(checks), error)) {
        return false;
    }
    const Vec2 heading = heading_of(car->heading);
    const float values[RACER_COLUMNS] = {position.x, position.y, heading.x,
                                         heading.y, [CAR_SPEED] = car->speed};
    memcpy(row, values, sizeof values);
    row[CAR_ID] = fleet->store.count;
    row[CAR_ROUTE] = car->route;
    row[CAR_TARGET] = track[0] + car->target;
    return true;
}

bool throng_world_add_racers(ThrongWorld *world, const ThrongCar *cars, size_t count,
                             ThrongError *error) {
    Fleet *fleet = fleet_of(world, THRONG_DRIVER_RACER, error);
    if (!fleet) {
        return false;
    }
    if (count > fleet->store.capacity - fleet->store.count) {
        return THR_REFUSE(error, "the world has room for %u cars; give it more",
                          fleet->store.capacity);
    }
    // The first pass only checks, so that a bad car adds none.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t row[RACER_COLUMNS];
            if (!racer_row(world, &cars[i], row, error)) {
                return thr_fail_item(error, i);
            }
            if (pass) {
                thr_store_append(&fleet->store, row, RACER_COLUMNS);
            }
        }
    }
    return true;
}
