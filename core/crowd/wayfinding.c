// One walker's wayfinding: when it searches, and where it aims.
#include "crowd/crowd.h"
#include "crowd/queues.h"

enum {
    // A walker on the tiles takes to the mesh once it has been held up for so many ticks.
    TICKS_TO_LEAVE_TILES = 8,
    // It thinks its route over at most this often, and less often after a search that took long.
    // Each search that finds no quicker way doubles the wait, up to so many times.
    TICKS_PER_REVIEW_OF_ROUTE = 8,
    EFFORT_PER_TICK = 10,
    MOST_DOUBLINGS = 3,
    // After the walls have changed, all of the walkers' searches together get about so much.
    EFFORT_FOR_CHANGES_PER_TICK = 500000,
};

#define ALERT_SECONDS 2.0
// It is held up below this share of its speed.
#define HELD_SHARE 0.6F
// A queue that stands still lasts longer than its length says. So a walker counts once more for
// each so many ticks that it has been held up.
#define TICKS_PER_EXTRA_WEIGHT 40.0F
// In seconds: it looks for another way if it expects to wait so long.
#define NOTICED_DELAY 2.0F
// A search was worth while if it leaves less than this share of the wait.
#define WORTHWHILE_SHARE 0.7F
// In metres: how far it passes a wall's end, beyond its radius. One that is held up takes up to
// SPREAD more, so that a crowd uses the whole width of a door or a corner.
#define MARGIN 0.1F
#define SPREAD 1.5F
// Pedestrians turn late, and so need more. They fill a door by themselves, where a spread would
// only crowd its middle, and take theirs at a corner: where no gap ahead is narrower than
// BROAD_GAP.
#define PEDESTRIAN_MARGIN 0.25F
#define BROAD_SPREAD 3.0F
#define BROAD_GAP 10.0F

// The walker in hand.
typedef struct Finder {
    Crowd *crowd;
    const CrowdStep *step;
    MeshSearch *search;
    WayPlan *plan;
    uint32_t walker;
    Vec2 place;
    float radius, speed;
} Finder;

static Vec2 goal_of(const Finder *finder) {
    return (Vec2){finder->step->goal_x[finder->walker], finder->step->goal_y[finder->walker]};
}

static void set_waypoint(const Finder *finder, Vec2 waypoint) {
    finder->step->way_x[finder->walker] = waypoint.x;
    finder->step->way_y[finder->walker] = waypoint.y;
}

static uint32_t ticks_since_note(const Wayfinding *ways, const WayPlan *plan) {
    return (uint16_t)(ways->tick - plan->tick);
}

static uint32_t purpose_of(const Finder *finder) {
    const Vec2 goal = goal_of(finder);
    // Adding 0 makes the two zeros one.
    const uint64_t where =
        walker_seeks_exit(finder->step, finder->walker)
            ? finder->step->exit[finder->walker]
            : (uint64_t)thr_float_bits(goal.x + 0) << 32 | thr_float_bits(goal.y + 0);
    return (uint32_t)thr_hash_more(thr_mix(where), thr_float_bits(finder->radius));
}

static const Walls *walls_minded(const Finder *finder) {
    return finder->step->def.routing == THRONG_ROUTING_OFF
               ? NULL
               : walker_walls(finder->step, finder->walker);
}

static float toll_at(const void *context, uint32_t edge, const Portal *portal) {
    const Finder *finder = context;
    return finder->speed *
           thr_queue_delay(&finder->crowd->ways, finder->plan, finder->place, edge, portal);
}

static Vec2 nearest_on_exits(const RouteRequest *request) {
    Vec2 nearest = request->from;
    float least = INFINITY;
    for (const Wall *exit = request->exits; exit < request->exits + request->exit_count; exit++) {
        const Vec2 point = nearest_on_segment(exit->from, exit->to, request->from);
        const float distance = vec2_length(vec2_sub(point, request->from));
        nearest = distance < least ? point : nearest;
        least = thr_min(least, distance);
    }
    return nearest;
}

// So it does for one that has been pushed out by another's exit, and is on its way back in.
static bool corridor_crosses_other_exit(const NavMesh *mesh, const Corridor *corridor) {
    for (CorridorCursor cursor = {0}; corridor_next(mesh, corridor, &cursor);) {
        if (cursor.index < corridor->length && edge_mark(mesh, cursor.edge) & MARK_EXIT) {
            return true;
        }
    }
    return false;
}

static void search_route(const Finder *finder) {
    const CrowdStep *step = finder->step;
    Wayfinding *ways = &finder->crowd->ways;
    WayPlan *plan = finder->plan;
    RouteRequest request = {.from = finder->place,
                            .radius = finder->radius,
                            .goal = goal_of(finder),
                            .arrival_radius = step->def.arrival_radius,
                            .toll = step->def.routing == THRONG_ROUTING_QUICKEST ? toll_at : NULL,
                            .context = finder,
                            .walls = walls_minded(finder)};
    if (walker_seeks_exit(step, finder->walker)) {
        const Exits *exits = &finder->crowd->exits;
        const uint32_t sought = step->exit[finder->walker];
        request.takes_any_exit = sought == WALKER_ANY_EXIT;
        request.exits = exits->segments + (request.takes_any_exit ? 0 : exit_index(exits, sought));
        request.exit_count = request.takes_any_exit ? exits->count : 1;
        request.may_cross_exits = !request.takes_any_exit && plan->purpose == purpose_of(finder) &&
                                  corridor_crosses_other_exit(&ways->mesh, &plan->corridor);
        request.goal = finder->place;
    }
    RouteAnswer answer = thr_mesh_search(&ways->mesh, finder->search, &request, &plan->corridor);
    // Which exit is nearest takes a pass over them all, and matters only if none can be reached.
    if (!answer.arrives && request.exit_count > 0) {
        request.goal = nearest_on_exits(&request);
        answer = thr_mesh_search(&ways->mesh, finder->search, &request, &plan->corridor);
    }
    if (!answer.arrives && !atomic_load_explicit(&ways->any_unreachable, memory_order_relaxed)) {
        atomic_store_explicit(&ways->any_unreachable, true, memory_order_relaxed);
    }
    // Those who set out together would otherwise all review their routes in the same ticks.
    const uint64_t draw = thr_mix(~(uint64_t)step->world_id[finder->walker]);
    const bool sets_out = plan->purpose != purpose_of(finder);
    const uint32_t head_start = sets_out ? thr_random_below(draw, TICKS_PER_REVIEW_OF_ROUTE) : 0;
    plan->purpose = purpose_of(finder);
    plan->tick = (uint16_t)(ways->tick - head_start);
    plan->effort = (uint16_t)thr_min_u32(answer.effort, UINT16_MAX);
    plan->flags = WAY_ON_MESH | (answer.arrives ? 0 : WAY_UNREACHABLE);
}

static Clearance clearance_of(const Finder *finder) {
    const float trait = thr_random_low(thr_mix(finder->step->world_id[finder->walker]));
    const bool is_pedestrian = step_is_pedestrian(finder->step);
    const float for_pedestrian = finder->plan->flags & WAY_BROAD ? BROAD_SPREAD : 0;
    const float margin = is_pedestrian ? PEDESTRIAN_MARGIN : MARGIN,
                spread = is_pedestrian ? for_pedestrian : SPREAD;
    const float clearance = finder->radius + margin + (finder->plan->held > 1 ? spread * trait : 0);
    return (Clearance){clearance, clearance};
}

static bool is_leaving(const Finder *finder) {
    return walker_seeks_exit(finder->step, finder->walker) &&
           !(finder->plan->flags & WAY_UNREACHABLE);
}

static bool is_in_sight(Aim aim) {
    return aim.direction.x == 0 && aim.direction.y == 0;
}

static Vec2 waypoint_of(const Finder *finder, Aim aim, Vec2 end) {
    const float least = 2 * (WAY_NEAR + WAY_NEAR_STEPS * finder->step->dt * finder->speed);
    return is_in_sight(aim)
               ? end
               : vec2_add_scaled(finder->place, aim.direction, thr_max(aim.distance, least));
}

static uint32_t last_edge(const NavMesh *mesh, const Corridor *corridor) {
    CorridorCursor cursor = {0};
    while (corridor_next(mesh, corridor, &cursor)) {
    }
    THR_ASSERT(cursor.index > 0 && !cursor.is_broken);
    return cursor.edge;
}

// False where its corridor no longer shows the way.
static bool take_aim(const Finder *finder) {
    const CrowdStep *step = finder->step;
    const NavMesh *mesh = &finder->crowd->ways.mesh;
    Corridor *corridor = &finder->plan->corridor;
    Aim aim;
    if (!thr_corridor_aim(mesh, corridor, finder->place, clearance_of(finder), &aim)) {
        return false;
    }
    if (is_in_sight(aim) && is_leaving(finder) && corridor->length > 0) {
        const uint32_t exit = last_edge(mesh, corridor);
        // It has passed beside its exit, and the corridor only leads back to the ground beyond.
        if (!(edge_mark(mesh, exit) & MARK_EXIT)) {
            return false;
        }
        corridor->end =
            thr_way_out(mesh, walls_minded(finder), exit, finder->place, finder->radius);
    }
    if (walker_seeks_exit(step, finder->walker)) {
        step->goal_x[finder->walker] = corridor->end.x;
        step->goal_y[finder->walker] = corridor->end.y;
    }
    set_waypoint(finder, waypoint_of(finder, aim, corridor->end));
    return true;
}

static void search_and_aim(const Finder *finder) {
    search_route(finder);
    if (take_aim(finder)) {
        return;
    }
    // The corridor is cut before its first bend, so for now it makes for the nearest part of the
    // last edge. In the open, the rest of that may be kilometres away.
    const NavMesh *mesh = &finder->crowd->ways.mesh;
    Corridor part = finder->plan->corridor;
    THR_ASSERT(part.is_cut);
    part.is_cut = false;
    part.end = thr_way_out(mesh, NULL, last_edge(mesh, &part), finder->place, finder->radius);
    Aim aim = {0};
    (void)thr_corridor_aim(mesh, &part, finder->place, clearance_of(finder), &aim);
    set_waypoint(finder, waypoint_of(finder, aim, part.end));
}

static bool wants_to_walk(const Finder *finder) {
    return !walker_is_waiting(finder->step, finder->walker) &&
           (is_leaving(finder) ||
            !thr_walker_is_at_goal(finder->step, finder->walker, finder->place));
}

// From 0 for one that gets on well, or has arrived, to 1 for one that gains nothing.
static float hindrance(const Finder *finder, Vec2 way) {
    const CrowdStep *step = finder->step;
    const float full = finder->speed * vec2_length(way);
    const float gained = vec2_dot(step->grid->bodies[finder->walker].velocity, way);
    if (!(gained < HELD_SHARE * full) || full == 0 || !wants_to_walk(finder)) {
        return 0;
    }
    return thr_min(1 - gained / full, 1);
}

// Searches after a change are spread over as many ticks as they need, by a draw.
static bool hears_of_change(const Finder *finder, uint32_t effort) {
    const uint64_t ticks =
        1 + (uint64_t)effort * finder->step->walkers / EFFORT_FOR_CHANGES_PER_TICK;
    const uint64_t draw =
        thr_hash_more(thr_mix(finder->step->world_id[finder->walker]), finder->crowd->ways.tick);
    return draw % ticks == 0;
}

// In its turn, it searches anew if it has heard that the walls have changed, or expects a wait.
static void review_route(const Finder *finder) {
    const Wayfinding *ways = &finder->crowd->ways;
    WayPlan *plan = finder->plan;
    if (plan->corridor.edition != ways->mesh.counts.edition &&
        hears_of_change(finder, plan->effort)) {
        search_route(finder);
        return;
    }
    const uint32_t ticks = thr_max_u32(TICKS_PER_REVIEW_OF_ROUTE, plan->effort / EFFORT_PER_TICK);
    if (finder->step->def.routing != THRONG_ROUTING_QUICKEST ||
        ticks_since_note(ways, plan) < ticks << plan->vain_searches) {
        return;
    }
    plan->tick = (uint16_t)ways->tick;
    const float delay = thr_corridor_delay(ways, plan, finder->place);
    bool is_in_vain = false;
    if (delay > NOTICED_DELAY) {
        search_route(finder);
        is_in_vain = thr_corridor_delay(ways, plan, finder->place) > WORTHWHILE_SHARE * delay;
    }
    plan->vain_searches =
        (uint16_t)(is_in_vain ? thr_min_u32(plan->vain_searches + 1U, MOST_DOUBLINGS) : 0);
}

static void steer_on_mesh(const Finder *finder, bool is_its_turn) {
    const CrowdStep *step = finder->step;
    const Wayfinding *ways = &finder->crowd->ways;
    WayPlan *plan = finder->plan;
    const bool keeps_route =
        plan->flags & WAY_ON_MESH && plan->purpose == purpose_of(finder) &&
        thr_corridor_follow(&ways->mesh, &plan->corridor, finder->place, finder->radius) &&
        !(is_leaving(finder) && plan->corridor.length == 0);
    if (keeps_route && is_its_turn) {
        review_route(finder);
    }
    if (!keeps_route || !take_aim(finder)) {
        search_and_aim(finder);
    }
    if (!is_its_turn || step->def.routing != THRONG_ROUTING_QUICKEST) {
        return;
    }
    const Vec2 waypoint = {step->way_x[finder->walker], step->way_y[finder->walker]};
    const float hindered =
        plan->flags & WAY_UNREACHABLE ? 0 : hindrance(finder, vec2_sub(waypoint, finder->place));
    plan->held =
        (uint8_t)(hindered > 0 ? thr_min_u32(plan->held + 1U, UINT8_MAX) : plan->held * 2U / 3);
    if (hindered > 0) {
        const float gap = thr_queue_join(
            ways, plan, finder->place, hindered * (1 + (float)plan->held / TICKS_PER_EXTRA_WEIGHT));
        const bool is_broad = step_is_pedestrian(step) && gap > BROAD_GAP;
        plan->flags = (uint8_t)((plan->flags & ~WAY_BROAD) | (is_broad ? WAY_BROAD : 0));
    }
}

static bool tiles_lead_to_goal(const Finder *finder) {
    const TileMap *map = &finder->step->terrain->map;
    Tile here, goal;
    return !thr_open_tile_at(map, finder->place, &here) ||
           !thr_open_tile_at(map, goal_of(finder), &goal) ||
           thr_tile_component(map, here) == thr_tile_component(map, goal);
}

// For a walker on the tiles, in its turn. It touches its plan only if it is held up.
static bool has_had_enough_of_tiles(const Finder *finder) {
    const CrowdStep *step = finder->step;
    const Wayfinding *ways = &finder->crowd->ways;
    if (!ways->tiles_serve && hears_of_change(finder, ways->mesh.counts.largest_component / 8)) {
        return true;
    }
    if (step->def.routing != THRONG_ROUTING_QUICKEST || step->terrain->map.has_roads ||
        !is_within(step->grid->bodies[finder->walker].velocity, HELD_SHARE * finder->speed) ||
        !wants_to_walk(finder)) {
        return false;
    }
    WayPlan *plan = finder->plan;
    plan->held = ticks_since_note(ways, plan) <= 2 ? (uint8_t)(plan->held + 1) : 1;
    plan->tick = (uint16_t)ways->tick;
    return plan->held >= TICKS_TO_LEAVE_TILES;
}

static bool needs_mesh(const Finder *finder, bool is_its_turn) {
    const CrowdStep *step = finder->step;
    const uint32_t walker = finder->walker;
    if (walker_seeks_exit(step, walker) || step->def.routing == THRONG_ROUTING_OFF) {
        return walker_seeks_exit(step, walker) && finder->crowd->exits.count > 0;
    }
    if (!isnan(step->way_x[walker]) || !terrain_has_map(step->terrain)) {
        return true;
    }
    if (step->way_y[walker] != WAY_UNKNOWN) {
        return is_its_turn && has_had_enough_of_tiles(finder);
    }
    // It is new, or has a new goal, or the host has moved it.
    WayPlan *plan = finder->plan;
    if (plan->flags && plan->purpose != purpose_of(finder)) {
        *plan = (WayPlan){0};
    }
    return plan->flags || !finder->crowd->ways.tiles_serve ||
           2 * finder->radius > step->terrain->map.cell_size || !tiles_lead_to_goal(finder);
}

void thr_wayfinding_steer(Crowd *crowd, int worker, const CrowdChunk *chunk) {
    const CrowdStep *step = &crowd->step;
    const Wayfinding *ways = &crowd->ways;
    const uint32_t *due = chunk->due, count = chunk->due_count;
    for (uint32_t i = 0; i < count; i++) {
        if (!isnan(step->way_x[due[i]])) {
            __builtin_prefetch(&ways->plans[step->id[due[i]]]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t walker = due[i], id = step->id[walker];
        if (walker_is_in_halo(step, walker)) {
            continue;
        }
        const Finder finder = {
            crowd,
            step,
            &ways->searches[worker],
            &ways->plans[id],
            walker,
            step->grid->bodies[walker].position,
            walker_radius(step, walker),
            thr_min(column_value_or(step->speed, walker, step->def.speed),
                    column_value_or(step->max_speed, walker, step->def.max_speed))};
        const bool is_its_turn = walker_has_turn(step, walker, WAY_PHASES);
        if (!walker_has_pref(step, walker) && needs_mesh(&finder, is_its_turn)) {
            steer_on_mesh(&finder, is_its_turn);
        } else {
            set_waypoint(&finder, (Vec2){NAN, 0});
        }
    }
}

static void measure_queues(void *context, int worker) {
    const Crowd *crowd = context;
    thr_queues_measure(&crowd->ways,
                       thr_share(crowd->ways.queue_count, worker, crowd->world->def.threads));
}

// Rounded, so that steps of a tenth are far from where it changes.
static uint64_t phases_in(double seconds) {
    return (uint64_t)(seconds / WAY_TICK * WAY_PHASES + 0.1);
}

void thr_wayfinding_plan(Crowd *crowd, Schedule *schedule) {
    Wayfinding *ways = &crowd->ways;
    thr_queues_follow_mesh(ways);
    THR_ASSERT(ways->mesh.counts.whole && ways->queue_count == ways->mesh.counts.triangles);
    THR_ASSERT(ways->search_room >= ways->mesh.counts.largest_component);
    const uint64_t first = phases_in(ways->seconds),
                   end = phases_in(ways->seconds += crowd->step.dt);
    ways->tick = (uint32_t)(first / WAY_PHASES);
    crowd->step.turns =
        (WayTurns){(uint32_t)(first % WAY_LONG_PHASES), (uint32_t)(end - first),
                   ways->changed_at > 0 && ways->seconds < ways->changed_at + ALERT_SECONDS,
                   ways->tiles_serve};
    ways->measures_queues =
        end / WAY_PHASES > first / WAY_PHASES && crowd->step.def.routing == THRONG_ROUTING_QUICKEST;
    if (ways->measures_queues) {
        thr_schedule(schedule, SLOT_SETTLE, "queues",
                     (Stage){measure_queues, crowd, THRONG_PHASE_PATH});
    }
}

uint64_t thr_count_unreachable(const Crowd *crowd) {
    const BodyStore *store = &crowd->store;
    uint64_t count = 0;
    for (uint32_t row = 0; crowd->ways.any_unreachable && row < store->count; row++) {
        count += !isnan(store_floats(store, WALKER_WAY_X)[row]) &&
                 crowd->ways.plans[store_ints(store, WALKER_ID)[row]].flags & WAY_UNREACHABLE;
    }
    return count;
}
