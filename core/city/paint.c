// Roads and a map's buildings onto a plan's tiles.
#include "avoid/half_plane.h"
#include "base/error.h"
#include "city/plan.h"

// In metres: from a car's side to the kerb, and from there to the back of the verge and pavement.
#define KERB_GAP 0.5F
#define VERGE_WIDTH 2.0F
#define PAVEMENT_WIDTH 6.0F
// A car rounds a bend this share of the way from its corner to its chord.
#define BEND_CUT 0.6F

float thr_ground_reach(const ThrongCityDef *def, Ground ground) {
    const float cell = (float)def->cell_size, road = def->car_rules.width / 2 + KERB_GAP + cell / 2;
    if (ground == GROUND_ROAD) {
        return road;
    }
    return road + thr_max(ground == GROUND_VERGE ? VERGE_WIDTH : PAVEMENT_WIDTH, cell);
}

static bool check_buildings(const ThrongCityMap *map, ThrongError *error) {
    for (size_t i = 0; i < map->corner_count; i++) {
        if (!isfinite(map->corners[i].x) || !isfinite(map->corners[i].y)) {
            thr_set_error(error, THRONG_BAD_INPUT, "a building's corner is not a finite place");
            return thr_fail_item(error, i);
        }
    }
    for (size_t i = 0; i < map->building_count; i++) {
        const ThrongBuilding building = map->buildings[i];
        if (building.first > map->corner_count ||
            building.count > map->corner_count - building.first) {
            thr_set_error(error, THRONG_BAD_INPUT, "a building's corners must be the map's");
            return thr_fail_item(error, i);
        }
    }
    return true;
}

bool thr_plan_map(Plan *plan, const ThrongCityDef *def, ThrongPoint origin, ThrongError *error) {
    const ThrongRoadMap *roads = &def->map->roads;
    if (roads->node_count == 0) {
        return THR_REFUSE(error, "a city's map needs roads");
    }
    ThrongPoint min = roads->nodes[0], max = min;
    for (const ThrongPoint *node = roads->nodes; node < roads->nodes + roads->node_count; node++) {
        min = (ThrongPoint){fmin(min.x, node->x), fmin(min.y, node->y)};
        max = (ThrongPoint){fmax(max.x, node->x), fmax(max.y, node->y)};
    }
    // Room for the loop in which a car turns round at a dead end.
    const double cell = def->cell_size,
                 margin = 3 * thr_road_scale(&def->car_rules).turning_radius +
                          thr_ground_reach(def, GROUND_PAVEMENT);
    const ThrongPoint corner = {floor((min.x - margin - origin.x) / cell) * cell,
                                floor((min.y - margin - origin.y) / cell) * cell};
    const double width = ceil((max.x + margin - origin.x - corner.x) / cell);
    const double height = ceil((max.y + margin - origin.y - corner.y) / cell);
    if (!(width <= THRONG_MAX_MAZE_SIDE && height <= THRONG_MAX_MAZE_SIDE)) {
        return THR_REFUSE(error,
                          "its roads span %.0f by %.0f cells, and a city's map at most %d; raise "
                          "cell_size, or cut a smaller extract",
                          width, height, THRONG_MAX_MAZE_SIDE);
    }
    *plan = (Plan){.def = def, .towns = 1, .across = 1, .corner = corner};
    plan->width = plan->town_width = (uint32_t)width;
    plan->height = plan->town_height = (uint32_t)height;
    return check_buildings(def->map, error);
}

// The tiles of the first town whose centres lie from `low` to `high`, given in tiles.
static Span tiles_between(double low, double high, uint32_t side) {
    return (Span){(uint32_t)fmin(fmax(ceil(low - 0.5), 0), side),
                  (uint32_t)fmin(fmax(floor(high + 0.5), 0), side)};
}

static void paint_leg(const Plan *plan, Vec2 from, Vec2 to) {
    const double cell = plan->def->cell_size;
    const float road = thr_ground_reach(plan->def, GROUND_ROAD),
                verge = thr_ground_reach(plan->def, GROUND_VERGE),
                reach = thr_ground_reach(plan->def, GROUND_PAVEMENT);
    const Box box = box_with((Box){from, from}, to);
    const Span columns =
        tiles_between((box.min.x - reach - plan->corner.x) / cell,
                      (box.max.x + reach - plan->corner.x) / cell, plan->town_width);
    const Span rows = tiles_between((box.min.y - reach - plan->corner.y) / cell,
                                    (box.max.y + reach - plan->corner.y) / cell, plan->town_height);
    for (uint32_t y = rows.begin; y < rows.end; y++) {
        for (uint32_t x = columns.begin; x < columns.end; x++) {
            const Vec2 centre = {(float)(plan->corner.x + (x + 0.5) * cell),
                                 (float)(plan->corner.y + (y + 0.5) * cell)};
            const float distance = wall_contact((Wall){from, to}, centre).distance;
            const int ground =
                GROUND_YARD + (distance < reach) + (distance < verge) + (distance < road);
            uint8_t *tile = plan_tile(plan, x, y);
            *tile = (uint8_t)thr_max_u32(*tile, (uint32_t)ground);
        }
    }
}

// A lane or a turn. `onward` is the way on from its end.
static void paint_path(const Plan *plan, const Waypoint *waypoint, float length, Vec2 onward) {
    for (bool last = false; !last; waypoint++) {
        last = waypoint->flags & WAYPOINT_LAST;
        const Vec2 at = waypoint->at;
        paint_leg(plan, vec2_add_scaled(at, waypoint->direction, waypoint->to_end - length), at);
        length = waypoint->to_end;
        if (waypoint->radius > 0) {
            const Vec2 enter = vec2_add_scaled(at, waypoint->direction, -waypoint->radius);
            const Vec2 leave =
                vec2_add_scaled(at, last ? onward : waypoint[1].direction, waypoint->radius);
            const Vec2 chord = vec2_scale(vec2_add(enter, leave), 0.5F);
            const Vec2 apex = vec2_add_scaled(at, vec2_sub(chord, at), BEND_CUT);
            paint_leg(plan, enter, apex);
            paint_leg(plan, apex, leave);
        }
    }
}

void thr_paint_roads(const Plan *plan, const Roads *roads) {
    for (uint32_t y = 0; y < plan->town_height; y++) {
        memset(plan_tile(plan, 0, y), GROUND_YARD, plan->town_width);
    }
    // Lanes are in the order of their junctions, and so of their towns.
    for (const Lane *lane = roads->lanes; lane < roads->lanes + roads->lane_count / plan->towns;
         lane++) {
        if (lane->capacity == 0) {
            continue;
        }
        paint_path(plan, &roads->waypoints[lane->first_waypoint], lane->length, (Vec2){0, 0});
        for (const Turn *turn = &roads->turns[lane->first_turn];
             turn < &roads->turns[lane->first_turn + lane->turn_count]; turn++) {
            paint_path(plan, &roads->waypoints[turn->first_waypoint], turn->length,
                       roads->waypoints[roads->lanes[turn->to].first_waypoint].direction);
        }
    }
}

// Builds on each tile whose centre is inside the outline. `flips` has a zero for each tile, and one
// more; the outline's edges mark there where a row goes in or out.
static void raise_building(const Plan *plan, const ThrongPoint *corners, size_t count,
                           ThrongPoint zero, uint8_t *flips) {
    const double cell = plan->def->cell_size;
    Span columns = {plan->width, 0}, rows = {plan->height, 0};
    for (size_t i = 0; i < count; i++) {
        const ThrongPoint next = corners[(i + 1) % count];
        const ThrongPoint a = {(corners[i].x - zero.x) / cell, (corners[i].y - zero.y) / cell};
        const ThrongPoint b = {(next.x - zero.x) / cell, (next.y - zero.y) / cell};
        const Span crossed = {tiles_between(fmin(a.y, b.y), 0, plan->height).begin,
                              tiles_between(fmax(a.y, b.y), 0, plan->height).begin};
        for (uint32_t y = crossed.begin; y < crossed.end; y++) {
            const double at = a.x + (b.x - a.x) * (y + 0.5 - a.y) / (b.y - a.y);
            const uint32_t x = tiles_between(at, 0, plan->width).begin;
            flips[(size_t)y * (plan->width + 1) + x] ^= 1;
            columns = (Span){thr_min_u32(columns.begin, x), thr_max_u32(columns.end, x + 1)};
            rows = (Span){thr_min_u32(rows.begin, y), thr_max_u32(rows.end, y + 1)};
        }
    }
    for (uint32_t y = rows.begin; y < rows.end; y++) {
        uint8_t *row = flips + (size_t)y * (plan->width + 1), inside = 0;
        for (uint32_t x = columns.begin; x < columns.end; x++) {
            inside ^= row[x];
            row[x] = 0;
            if (inside && x < plan->width) {
                plan_build_on(plan, x, y);
            }
        }
    }
}

bool thr_raise_buildings(const Plan *plan, const ThrongWorldDef *world, ThrongError *error) {
    const ThrongCityMap *map = plan->def->map;
    const ThrongPoint zero = {world->origin.x + plan->corner.x, world->origin.y + plan->corner.y};
    Block flips = {0};
    if (!thr_block_allocate(&flips, &world->allocator, (size_t)(plan->width + 1) * plan->height,
                            "the buildings", error)) {
        return false;
    }
    memset(flips.data, 0, flips.size);
    for (size_t i = 0; i < map->building_count; i++) {
        raise_building(plan, map->corners + map->buildings[i].first, map->buildings[i].count, zero,
                       flips.data);
    }
    thr_block_release(&flips);
    return true;
}
