// Builds the lanes and turns of a road map.
//
// Some faults show only once they are drawn: ground that two roads share, turns that are too tight,
// and under `only_loops` the links with no way back. Each is mended in the streets, and all is then
// drawn again.
#include "base/error.h"
#include "cars/road_build.h"

enum {
    MOST_WAYPOINTS = 1000000000,
    MOST_MENDS = 16,
    // A little more than a grid of streets has.
    TURNS_PER_LANE = 3,
    WAYPOINTS_PER_TURN = 2,
};

// A chord of a drawing turns by at most so many radians from the last.
#define CHORD_ANGLE 0.3F

RoadScale thr_road_scale(const ThrongCarsDef *def) {
    const float offset = def->width / 2 + 0.7F;
    const float radius = thr_max(1.1F / car_greatest_curvature(def), 2 * offset);
    return (RoadScale){.half = {def->length / 2, def->width / 2},
                       .jam_spacing = def->length + def->traffic.standing_gap + 0.25F,
                       .stop_offset = def->length / 2 + 0.25F,
                       .lane_offset = def->traffic.side == THRONG_SIDE_LEFT ? -offset : offset,
                       .turning_radius = radius,
                       .change_length = 1.8F * radius,
                       .cornering = def->traffic.cornering,
                       .braking = def->traffic.comfortable_braking};
}

Waypoint *thr_roads_add_waypoints(Roads *roads, const ThrongAllocator *allocator, size_t count,
                                  ThrongError *error) {
    if (count > MOST_WAYPOINTS - roads->waypoint_count) {
        thr_set_error(error, THRONG_BAD_INPUT, "a world holds at most %d waypoints",
                      MOST_WAYPOINTS);
        return NULL;
    }
    if (!thr_block_grow(&roads->waypoint_block, allocator,
                        (roads->waypoint_count + count) * sizeof(Waypoint), "the waypoints",
                        error)) {
        return NULL;
    }
    roads->waypoints = roads->waypoint_block.data;
    roads->waypoint_count += (uint32_t)count;
    return roads->waypoints + roads->waypoint_count - count;
}

void thr_roads_destroy(Roads *roads) {
    thr_block_release(&roads->waypoint_block);
    thr_block_release(&roads->lane_block);
    thr_block_release(&roads->turn_block);
    thr_block_release(&roads->conflict_block);
    thr_block_release(&roads->entry_block);
    thr_block_release(&roads->signal_block);
    *roads = (Roads){0};
}

uint32_t thr_junction_of_link(const Roads *roads, uint32_t link) {
    uint32_t low = 0, high = roads->junction_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(roads->junctions[middle].first_link <= link ? &low : &high) = middle;
    }
    THR_ASSERT(link >= junction_links(roads, low).begin && link < junction_links(roads, low).end);
    return low;
}

void thr_visit_chords(const Waypoint *first, float length, ChordVisit *visit, const void *context) {
    Vec2 from = pose_before(first, length - first->to_end).at;
    for (const Waypoint *waypoint = first;; waypoint++) {
        const float arc = length - waypoint->to_end;
        const int chords = 1 + (int)(fabsf(waypoint->curvature) * arc / CHORD_ANGLE);
        for (int left = chords - 1; left >= 0; left--) {
            const Vec2 to = pose_before(waypoint, arc * (float)left / (float)chords).at;
            visit(context, (Wall){from, to}, waypoint->level);
            from = to;
        }
        length = waypoint->to_end;
        if (waypoint->flags & WAYPOINT_LAST) {
            return;
        }
    }
}

static void lay_out_scratch(Slab *slab, void *owner) {
    RoadBuild *build = owner;
    const size_t ways = (size_t)2 * build->streets.count;
    build->link_of_way = thr_slab_carve(slab, ways, sizeof(uint32_t));
    build->way_of_link = thr_slab_carve(slab, ways, sizeof(uint32_t));
    build->has_signal = thr_slab_carve(slab, ways, sizeof(bool));
    build->cursor = thr_slab_carve(slab, build->streets.map->node_count, sizeof(uint32_t));
}

// An array that grew turn by turn would be in memory twice while it was copied.
static bool reserve_turns(const RoadBuild *build) {
    Roads *roads = build->roads;
    const size_t turns = (size_t)TURNS_PER_LANE * roads->lane_count;
    if (!thr_block_grow(&roads->waypoint_block, build->allocator,
                        (roads->waypoint_count + WAYPOINTS_PER_TURN * turns) * sizeof(Waypoint),
                        "the waypoints", build->error)) {
        return false;
    }
    roads->waypoints = roads->waypoint_block.data;
    return thr_block_grow(&roads->turn_block, build->allocator, turns * sizeof(Turn), "the roads",
                          build->error);
}

static bool draw(RoadBuild *build) {
    Roads *roads = build->roads;
    roads->waypoint_count = roads->lane_count = roads->link_count = 0;
    roads->turn_count = roads->junction_count = 0;
    bool drawn = thr_draw_links(build) && reserve_turns(build);
    for (uint32_t link = 0; drawn && link < roads->link_count; link++) {
        drawn = build_may_go_on(build) && thr_draw_turns(build, link);
    }
    return drawn;
}

static bool draw_and_mend(RoadBuild *build, const RoadOrder *order) {
    int mends = order->is_spacious ? 0 : MOST_MENDS;
    bool drawn = true;
    for (bool changed = true; drawn && changed;) {
        changed = false;
        drawn = draw(build) && (!order->only_loops || thr_keep_only_loops(build, &changed)) &&
                (changed || mends-- <= 0 || thr_clear_clashes(build, &changed));
    }
    thr_block_release(&build->pieces);
    thr_block_release(&build->ranks);
    return drawn;
}

static ThrongRoadSummary summarise(const RoadBuild *build) {
    const Roads *roads = build->roads;
    const Streets *streets = &build->streets;
    ThrongRoadSummary summary = {.junctions = roads->junction_count, .lanes = roads->lane_count};
    for (const Lane *lane = roads->lanes; lane < roads->lanes + roads->lane_count; lane++) {
        summary.lane_length += lane->length;
        summary.room += lane->capacity;
        summary.exits += (roads->links[lane->link].flags & LINK_EXIT) != 0;
    }
    summary.entries = roads->entry_count;
    for (uint32_t junction = 0; junction < roads->junction_count; junction++) {
        summary.signalled_junctions += roads->junctions[junction].phase_count > 0;
    }
    for (uint32_t index = 0; index < 2 * streets->count; index++) {
        const Way *way = way_of(streets, index);
        const double length = street_of(streets, index)->length,
                     lost = way->driven ? thr_unreached_length(streets, index) +
                                              thr_unreached_length(streets, index ^ 1)
                                        : length;
        summary.driven_length += way->lanes * (length - lost);
        summary.dropped_length += way->lanes * lost;
        summary.dropped_lanes += way->driven ? 0 : way->lanes;
    }
    return summary;
}

bool thr_roads_build(Roads *roads, const ThrongAllocator *allocator, const RoadOrder *order,
                     ThrongRoadSummary *summary, ThrongError *error) {
    RoadBuild build = {roads, allocator, error, order->team};
    const bool built =
        thr_streets_build(&build.streets, allocator, order, error) &&
        thr_slab_allocate(&build.block, allocator, lay_out_scratch, &build, "the roads", error) &&
        draw_and_mend(&build, order) && (order->only_loops || thr_find_entries(&build)) &&
        thr_find_conflicts(&build, order) && thr_plan_signals(&build);
    if (built) {
        *summary = summarise(&build);
        roads->own_lanes = (Span){0, roads->lane_count};
        roads->room = (RankCount){summary->room, 0, summary->room};
        for (uint32_t i = 0; i < roads->waypoint_count; i++) {
            roads->top_speed =
                thr_max(roads->top_speed, (float)roads->waypoints[i].limit * LIMIT_UNIT);
        }
    }
    thr_block_release(&build.block);
    thr_streets_destroy(&build.streets);
    return built;
}
