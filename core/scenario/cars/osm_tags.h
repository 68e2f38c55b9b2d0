// What an OpenStreetMap way's tags mean to a car.
#ifndef THRONG_SCENARIO_CARS_OSM_TAGS_H
#define THRONG_SCENARIO_CARS_OSM_TAGS_H

#include "throng/cars.h"

typedef enum OsmKey {
    OSM_HIGHWAY,
    OSM_SERVICE,
    OSM_AREA,
    OSM_ONEWAY,
    OSM_JUNCTION,
    OSM_MAXSPEED,
    OSM_LAYER,
    OSM_BRIDGE,
    OSM_TUNNEL,
    OSM_BUILDING,
    OSM_LOCATION,
    // Who may use it, from the most particular.
    OSM_MOTORCAR,
    OSM_MOTOR_VEHICLE,
    OSM_VEHICLE,
    OSM_ACCESS,
    OSM_KEYS,
} OsmKey;

// A value is empty where the way has no such tag. None that matters is as long as its room.
typedef struct OsmTags {
    char values[OSM_KEYS][40];
} OsmTags;

void thr_osm_set_tag(OsmTags *tags, const char *key, const char *value);

typedef enum OsmUse {
    OSM_ROAD,
    OSM_NOT_FOR_CARS,
    OSM_CLOSED, // a road, but a private or barred one
    OSM_NO_HIGHWAY,
    OSM_USES,
} OsmUse;

typedef struct OsmRoad {
    float speed_limit;
    int8_t level;
    int8_t direction;  // 1 along its nodes only, -1 against them only, else 0
    bool limit_unread; // it has a maxspeed that gives no speed
} OsmRoad;

// Fills in `road` for OSM_ROAD.
OsmUse thr_osm_read_tags(const OsmTags *tags, OsmRoad *road);

// Whether it stands on the ground and has walls.
bool thr_osm_is_building(const OsmTags *tags);

#endif
