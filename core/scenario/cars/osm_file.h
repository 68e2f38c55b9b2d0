// OpenStreetMap XML, streamed. Only the nodes, the roads for cars and the buildings are kept.
#ifndef THRONG_SCENARIO_CARS_OSM_FILE_H
#define THRONG_SCENARIO_CARS_OSM_FILE_H

#include "base/memory.h"
#include "scenario/cars/osm_tags.h"

// The format's own resolution.
#define OSM_UNITS_PER_DEGREE 1e7

typedef struct OsmNode {
    int64_t id;
    int32_t latitude, longitude;
} OsmNode;

typedef struct OsmWay {
    size_t end; // in the references; it begins where the way before it ends
    OsmRoad road;
    bool is_building; // and then it is no road
} OsmWay;

// Nodes and ways are in the file's order, and either may come first.
typedef struct OsmFile {
    bool keeps_buildings; // the caller's choice
    size_t node_count, reference_count, way_count, building_count;
    size_t building_relations;     // which are not read
    Block nodes, references, ways; // of OsmNode, of node ids as int64_t, and of OsmWay
    size_t uses[OSM_USES];         // how many ways had each
} OsmFile;

// Into a file that is zero but for keeps_buildings. Release it whether this succeeds or not. Its
// errors name the path.
bool thr_osm_read(OsmFile *file, const char *path, const ThrongAllocator *allocator,
                  ThrongError *error);
void thr_osm_release(OsmFile *file);

#endif
