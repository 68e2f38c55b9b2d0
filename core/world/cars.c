// Tracks, roads and cars into a world, and cars out again.
#include "base/error.h"
#include "cars/fleet.h"
#include "world/world.h"

#define MOST_WAYPOINT_RADIUS 10000.0
#define MOST_SPEED_LIMIT 200.0
enum {
    MOST_ROADS = 200000000
};

static Fleet *fleet_of(const ThrongWorld *world, ThrongDriver driver, ThrongError *error) {
    if (world->cars && world->cars->def.driver == driver) {
        return world->cars;
    }
    thr_set_error(error, THRONG_BAD_INPUT, "this needs a world whose cars have the driver '%s'",
                  driver == THRONG_DRIVER_RACER ? "racer" : "traffic");
    return NULL;
}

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

static bool check_road_map(const ThrongWorld *world, const ThrongRoadMap *map, ThrongError *error) {
    if (map->road_count > MOST_ROADS || map->node_count > MOST_ROADS) {
        return THR_REFUSE(error, "a map holds at most %d roads and as many nodes", MOST_ROADS);
    }
    for (size_t i = 0; i < map->node_count; i++) {
        Vec2 local;
        if (!thr_world_place(world, "the node", map->nodes[i].x, map->nodes[i].y, &local, error)) {
            return thr_fail_item(error, i);
        }
    }
    for (size_t i = 0; i < map->road_count; i++) {
        const ThrongRoad *road = &map->roads[i];
        const RangeCheck check = {"speed_limit", road->speed_limit, 0.1, MOST_SPEED_LIMIT};
        if (road->from >= map->node_count || road->to >= map->node_count ||
            road->from == road->to) {
            thr_set_error(error, THRONG_BAD_INPUT,
                          "a road must join two different nodes of the map");
            return thr_fail_item(error, i);
        }
        if (!thr_check_ranges(&check, 1, error)) {
            return thr_fail_item(error, i);
        }
    }
    return true;
}

static bool make_roads(const ThrongWorld *world, const ThrongRoadMap *map,
                       ThrongRoadSummary *summary, ThrongError *error) {
    Roads *roads = &world->cars->roads;
    const ThrongAllocator *allocator = &world->def.allocator;
    return check_road_map(world, map, error) &&
           thr_roads_build(roads, allocator, map, world->def.origin,
                           thr_road_scale(&world->cars->def), error) &&
           thr_roads_prune(roads, allocator, world->cars->def.traffic.reentry, summary, error) &&
           (roads->room > 0 ||
            THR_REFUSE(
                error,
                "cars cannot keep driving on any of its roads: each is a one-way road with no "
                "way back, or is too short for a car; use a larger map"));
}

static void find_conflicts(void *context, int worker) {
    const Fleet *fleet = context;
    thr_roads_find_conflicts(&fleet->roads,
                             thr_share(fleet->roads.junction_count, worker, fleet->world->threads),
                             thr_road_scale(&fleet->def));
}

bool throng_world_set_roads(ThrongWorld *world, const ThrongRoadMap *map,
                            ThrongRoadSummary *summary, ThrongError *error) {
    Fleet *fleet = fleet_of(world, THRONG_DRIVER_TRAFFIC, error);
    if (!fleet || (fleet->queues && !THR_REFUSE(error, "the world has its roads already"))) {
        return false;
    }
    const ThrongAllocator *allocator = &world->def.allocator;
    if (!make_roads(world, map, summary, error) ||
        !thr_block_allocate(&fleet->queue_block, allocator,
                            fleet->roads.lane_count * sizeof(LaneQueue), "the roads", error)) {
        thr_roads_destroy(&fleet->roads);
        return false;
    }
    thr_team_run_one(world->def.threads, find_conflicts, fleet);
    fleet->queues = fleet->queue_block.data;
    thr_team_touch(world->def.threads, fleet->queues, fleet->roads.lane_count, sizeof(LaneQueue));
    for (uint32_t lane = 0; lane < fleet->roads.lane_count; lane++) {
        fleet->queues[lane].request = NO_TURN;
    }
    return true;
}

bool throng_world_fill_roads(ThrongWorld *world, ThrongError *error) {
    Fleet *fleet = fleet_of(world, THRONG_DRIVER_TRAFFIC, error);
    if (!fleet) {
        return false;
    }
    if (!fleet->queues || fleet->store.count > 0) {
        return THR_REFUSE(error, "roads are filled once, after they are set");
    }
    if (fleet->store.capacity > fleet->roads.room) {
        return THR_REFUSE(error,
                          "%u cars are more than the roads hold: at most %llu fit; use fewer",
                          fleet->store.capacity, (unsigned long long)fleet->roads.room);
    }
    thr_fleet_fill_roads(fleet);
    return true;
}

static ThrongCar car_at(const ThrongWorld *world, uint32_t row) {
    const Fleet *fleet = world->cars;
    const BodyStore *store = &fleet->store;
    const ThrongPoint origin = world->def.origin;
    const Vec2 heading = {store_floats(store, CAR_HEADING_X)[row],
                          store_floats(store, CAR_HEADING_Y)[row]};
    const float speed = store_floats(store, CAR_SPEED)[row];
    const uint32_t target = store_ints(store, CAR_TARGET)[row];
    ThrongCar car = {.x = origin.x + store_floats(store, CAR_X)[row],
                     .y = origin.y + store_floats(store, CAR_Y)[row],
                     .heading = vec2_angle(heading) / THR_RADIANS_PER_DEGREE,
                     .speed = speed,
                     .route = store_ints(store, CAR_ROUTE)[row],
                     .target = target,
                     .vx = heading.x * speed,
                     .vy = heading.y * speed,
                     .target_x = origin.x + fleet->roads.waypoints[target].at.x,
                     .target_y = origin.y + fleet->roads.waypoints[target].at.y,
                     .stood = store_floats(store, CAR_STOOD)[row]};
    if (fleet->def.driver == THRONG_DRIVER_RACER) {
        const uint32_t *track = &fleet->first_of_track[car.route];
        car.target -= track[0];
        car.laps = store_ints(store, RACER_PASSED)[row] / (track[1] - track[0]);
    }
    return car;
}

bool throng_world_read_cars(ThrongWorld *world, size_t first, size_t count, ThrongCar *cars,
                            ThrongError *error) {
    if (!world->cars) {
        return THR_REFUSE(error, "the world has no cars");
    }
    const uint32_t *rows =
        thr_store_rows(&world->cars->store, &world->def.allocator, first, count, error);
    for (size_t i = 0; rows && i < count; i++) {
        cars[i] = car_at(world, rows[first + i]);
    }
    return rows != NULL;
}

static ThrongCarSenses senses_of(const ThrongWorld *world, const CarRecord *record) {
    const CarView view = {record->body, record->sight, record->front_length, 0, record->level};
    const bool stepped = record->sight.length > 0;
    ThrongCarSenses senses = {.pedal = record->pedal, .steer = record->steer};
    for (ThrongCarRay which = 0; which < THRONG_CAR_RAYS; which++) {
        const Ray ray = thr_car_ray(&world->cars->shape, &view, which);
        const uint32_t what = stepped ? record->hit_what[which] : RAY_NOTHING;
        senses.rays[which] = (ThrongRay){world->def.origin.x + ray.origin.x,
                                         world->def.origin.y + ray.origin.y,
                                         ray.direction.x,
                                         ray.direction.y,
                                         stepped ? ray.length : 0,
                                         ray.layers,
                                         THRONG_EVERY_TRACK,
                                         ray.levels.least,
                                         ray.levels.most};
        senses.hits[which] =
            (ThrongHit){ray_layer(what), ray_id(what), record->hit_distance[which]};
    }
    return senses;
}

bool throng_world_read_car_senses(const ThrongWorld *world, size_t first, size_t count,
                                  ThrongCarSenses *senses, ThrongError *error) {
    if (!world->cars || !world->cars->records) {
        return THR_REFUSE(error,
                          "the world keeps no senses; set keep_senses in its cars' definition");
    }
    const uint32_t cars = world->cars->store.count;
    if (first > cars || count > cars - first) {
        return THR_REFUSE(error, "cannot read %zu cars from id %zu: the world has %u", count, first,
                          cars);
    }
    for (size_t i = 0; i < count; i++) {
        senses[i] = senses_of(world, &world->cars->records[first + i]);
    }
    return true;
}
