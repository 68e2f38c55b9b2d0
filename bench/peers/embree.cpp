// Embree's single-ray queries, on one thread. A car is one user primitive, which rebuilds faster
// than four quads would, in a scene of the quickest build quality. Walls are quads in a scene built
// once.
#include "peers/peer.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <cmath>
#include <memory>

namespace {

struct Engine {
    const PeerScene *scene;
    RTCDevice device;
    RTCScene cars, walls;
    RTCGeometry boxes;
    const ThrongRay *ray; // in flight
};

void bound_box(const RTCBoundsFunctionArguments *arguments) {
    const PeerScene &scene = *static_cast<Engine *>(arguments->geometryUserPtr)->scene;
    const PeerBox &box = scene.boxes[arguments->primID];
    const float x = scene.half_length * std::abs(box.dx) + scene.half_width * std::abs(box.dy);
    const float y = scene.half_length * std::abs(box.dy) + scene.half_width * std::abs(box.dx);
    *arguments->bounds_o = RTCBounds{box.x - x, box.y - y, -1, 0, box.x + x, box.y + y, 1, 0};
}

void hit_box(const RTCIntersectFunctionNArguments *arguments) {
    const Engine &engine = *static_cast<Engine *>(arguments->geometryUserPtr);
    const PeerBox &box = engine.scene->boxes[arguments->primID];
    RTCRayHit &query = *reinterpret_cast<RTCRayHit *>(arguments->rayhit);
    const float x = query.ray.org_x - box.x, y = query.ray.org_y - box.y;
    const float origin[2] = {x * box.dx + y * box.dy, y * box.dx - x * box.dy};
    const float way[2] = {query.ray.dir_x * box.dx + query.ray.dir_y * box.dy,
                          query.ray.dir_y * box.dx - query.ray.dir_x * box.dy};
    const float half[2] = {engine.scene->half_length, engine.scene->half_width};
    float enter = -INFINITY, leave = query.ray.tfar;
    for (int axis = 0; axis < 2; axis++) {
        const float per_way = 1 / way[axis];
        const float low = (-half[axis] - origin[axis]) * per_way,
                    high = (half[axis] - origin[axis]) * per_way;
        enter = std::max(enter, std::min(low, high));
        leave = std::min(leave, std::max(low, high));
    }
    if (enter > 0 && enter <= leave && box.level >= engine.ray->lowest_level &&
        box.level <= engine.ray->highest_level) {
        query.ray.tfar = enter;
        query.hit.geomID = 0;
        query.hit.primID = arguments->primID;
    }
}

void build_walls(const Engine &engine) {
    const size_t count = engine.scene->wall_count;
    RTCGeometry quads = rtcNewGeometry(engine.device, RTC_GEOMETRY_TYPE_QUAD);
    auto *corners = static_cast<float *>(rtcSetNewGeometryBuffer(
        quads, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 3 * sizeof(float), 4 * count));
    auto *indices = static_cast<unsigned *>(rtcSetNewGeometryBuffer(
        quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 4 * sizeof(unsigned), count));
    for (unsigned i = 0; corners != nullptr && indices != nullptr && i < 4 * count; i++) {
        const ThrongWall &wall = engine.scene->walls[i / 4];
        const bool at_end = i % 4 == 1 || i % 4 == 2;
        *corners++ = static_cast<float>(at_end ? wall.x2 : wall.x1);
        *corners++ = static_cast<float>(at_end ? wall.y2 : wall.y1);
        *corners++ = i % 4 < 2 ? -1 : 1;
        indices[i] = i;
    }
    rtcCommitGeometry(quads);
    rtcAttachGeometry(engine.walls, quads);
    rtcReleaseGeometry(quads);
    rtcSetSceneBuildQuality(engine.walls, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(engine.walls);
}

void destroy(void *user) {
    const std::unique_ptr<Engine> engine(static_cast<Engine *>(user));
    rtcReleaseGeometry(engine->boxes);
    rtcReleaseScene(engine->cars);
    rtcReleaseScene(engine->walls);
    rtcReleaseDevice(engine->device);
}

void *create(const PeerScene *scene) {
    RTCDevice device = rtcNewDevice("threads=1");
    if (device == nullptr) {
        return nullptr;
    }
    auto *engine = new Engine{scene,
                              device,
                              rtcNewScene(device),
                              rtcNewScene(device),
                              rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER),
                              nullptr};
    rtcSetSceneFlags(engine->cars, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(engine->cars, RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryBuildQuality(engine->boxes, RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryUserPrimitiveCount(engine->boxes, static_cast<unsigned>(scene->box_count));
    rtcSetGeometryUserData(engine->boxes, engine);
    rtcSetGeometryBoundsFunction(engine->boxes, bound_box, engine);
    rtcSetGeometryIntersectFunction(engine->boxes, hit_box);
    rtcAttachGeometry(engine->cars, engine->boxes);
    if (scene->wall_count > 0) {
        build_walls(*engine);
    }
    if (rtcGetDeviceError(device) != RTC_ERROR_NONE) {
        destroy(engine);
        return nullptr;
    }
    return engine;
}

void query_scene(RTCScene scene, ThrongLayer layer, const ThrongRay &ray, ThrongHit &hit) {
    RTCRayHit query;
    query.ray = RTCRay{static_cast<float>(ray.x),
                       static_cast<float>(ray.y),
                       0,
                       0,
                       ray.dx,
                       ray.dy,
                       0,
                       0,
                       hit.distance,
                       ~0U,
                       0,
                       0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#endif
    if (query.hit.geomID != RTC_INVALID_GEOMETRY_ID) {
        hit = ThrongHit{layer, query.hit.primID, query.ray.tfar};
    }
}

void cast(void *user, const ThrongRay *rays, size_t count, ThrongHit *hits) {
    Engine &engine = *static_cast<Engine *>(user);
    rtcCommitGeometry(engine.boxes);
    rtcCommitScene(engine.cars);
    for (size_t i = 0; i < count; i++) {
        engine.ray = &rays[i];
        hits[i] = ThrongHit{THRONG_LAYER_NONE, 0, rays[i].length};
        if (engine.scene->wall_count > 0 &&
            (rays[i].layers & THRONG_LAYER_BIT(THRONG_LAYER_WALLS)) != 0) {
            query_scene(engine.walls, THRONG_LAYER_WALLS, rays[i], hits[i]);
        }
        query_scene(engine.cars, THRONG_LAYER_VEHICLES, rays[i], hits[i]);
    }
}

} // namespace

const RayPeer embree_peer = {"embree", create, cast, destroy};
