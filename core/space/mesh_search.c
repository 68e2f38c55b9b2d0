// An A* search whose nodes are the edges by which triangles are entered.
//
// A route through the middles of the edges can be far longer than the straight one, and would make
// the wrong door seem nearer. So each node carries the last bend of its route and the cone that can
// be seen from there, and its cost is that of the taut line (after Cui, Harabor and Grastien,
// "Compromise-free Pathfinding on a Navigation Mesh", 2017). Unlike theirs, this search keeps one
// route for each edge. That bounds its work and memory, and the route is nearly always the
// shortest.
#include "space/mesh_search.h"

enum {
    // With more exits than this, the search spreads evenly instead of asking which is nearest.
    MOST_EXITS_ESTIMATED = 16,
    STRIDES_ALONG_EXIT = 32,
    ARRIVAL = 0, // the node that stands for the goal, or for being outside
};

// An edge belongs to an exit if its middle is this near, in metres. Crossings bend it a little.
#define ON_EXIT 0.02F
// A route out ends this far beyond its exit, so that the body does not slow down before it.
#define BEYOND_EXIT 0.5F
// In metres. One who is bound for an exit does not go out by another and round the outside.
#define OTHER_EXIT_TOLL 1000.0F
// A goal this near to where the body can be lies on a wall, and not behind it.
#define ON_WALL (3 / MESH_UNITS_PER_METRE)

struct SearchFunnel {
    Vec2 apex, left, right;
    float cost;    // to the apex, with the tolls up to the edge
    uint32_t edge; // out of the triangle before
};

MeshSearch thr_mesh_search_carve(Slab *slab, uint32_t triangles) {
    MeshSearch search = {.graph.capacity = 3 * triangles + 1};
    search.graph.labels = thr_slab_carve(slab, search.graph.capacity, sizeof(SearchLabel));
    search.graph.heap = thr_slab_carve(slab, search.graph.capacity, sizeof(OpenNode));
    search.funnels = thr_slab_carve(slab, search.graph.capacity, sizeof(SearchFunnel));
    return search;
}

void thr_mesh_search_clear(MeshSearch *search) {
    memset(search->graph.labels, 0, search->graph.capacity * sizeof(SearchLabel));
}

static float distance(Vec2 a, Vec2 b) {
    return vec2_length(vec2_sub(a, b));
}

// Positive where `point` is to the left of the line from `from` through `through`.
static float side_of(Vec2 from, Vec2 through, Vec2 point) {
    return vec2_cross(vec2_sub(through, from), vec2_sub(point, from));
}

// The funnel once it has passed a portal.
static SearchFunnel pass(SearchFunnel funnel, const Portal *portal) {
    const Vec2 apex = funnel.apex;
    const bool narrows_left = side_of(apex, funnel.left, portal->left) <= 0;
    const bool narrows_right = side_of(apex, funnel.right, portal->right) >= 0;
    const bool bends_left = narrows_right && side_of(apex, funnel.left, portal->right) > 0;
    if (bends_left || (narrows_left && side_of(apex, funnel.right, portal->left) < 0)) {
        Vec2 bend = bends_left ? funnel.left : funnel.right;
        float cost = funnel.cost + distance(apex, bend);
        // From there it may see the portal only from behind, and must go on round the portal's end.
        if (side_of(bend, portal->right, portal->left) < 0) {
            cost += distance(bend, bends_left ? portal->left : portal->right);
            bend = bends_left ? portal->left : portal->right;
        }
        return (SearchFunnel){bend, portal->left, portal->right, cost};
    }
    return (SearchFunnel){apex, narrows_left ? portal->left : funnel.left,
                          narrows_right ? portal->right : funnel.right, funnel.cost};
}

// From one point to another by way of the cone between `left` and `right`, and then of a portal.
static float taut_length(Vec2 from, Vec2 left, Vec2 right, Vec2 to, const Portal *portal) {
    float length = 0;
    for (int i = 0; i < 2; i++, left = portal->left, right = portal->right) {
        const bool by_left = side_of(from, left, to) > 0, by_right = side_of(from, right, to) < 0;
        if (!by_left && !by_right) {
            break;
        }
        const bool is_left =
            by_left && (!by_right || distance(from, left) + distance(left, to) <
                                         distance(from, right) + distance(right, to));
        length += distance(from, is_left ? left : right);
        from = is_left ? left : right;
    }
    return length + distance(from, to);
}

// The least that it can cost to get to a point through the portal. One on the near side counts as
// its mirror image, since the route must cross.
static float cost_through(const SearchFunnel *funnel, const Portal *portal, Vec2 point) {
    const Vec2 along = vec2_sub(portal->left, portal->right);
    const float before = side_of(portal->right, portal->left, point);
    if (before > 0) {
        point =
            vec2_add_scaled(point, (Vec2){along.y, -along.x}, 2 * before / vec2_dot(along, along));
    }
    return funnel->cost + taut_length(funnel->apex, funnel->left, funnel->right, point, portal);
}

static Vec2 nearest_on_portal(const Portal *portal, Vec2 point) {
    return nearest_on_segment(portal->left, portal->right, point);
}

static inline float squared_to_segment(Vec2 from, Vec2 to, Vec2 point) {
    const Vec2 offset = vec2_sub(point, nearest_on_segment(from, to, point));
    return vec2_dot(offset, offset);
}

static inline float distance_to_segment(const Wall *segment, Vec2 point) {
    return sqrtf(squared_to_segment(segment->from, segment->to, point));
}

// An exit and a portal never cross, so they are nearest at an end of one.
static float gap_to_exit(const Wall *exit, const Portal *portal) {
    return sqrtf(thr_min(thr_min(squared_to_segment(exit->from, exit->to, portal->left),
                                 squared_to_segment(exit->from, exit->to, portal->right)),
                         thr_min(squared_to_segment(portal->left, portal->right, exit->from),
                                 squared_to_segment(portal->left, portal->right, exit->to))));
}

static float cost_to_portal(const SearchFunnel *funnel, const Portal *portal) {
    const Vec2 nearest = nearest_on_portal(portal, funnel->apex);
    const bool by_left = side_of(funnel->apex, funnel->left, nearest) > 0;
    if (!by_left && side_of(funnel->apex, funnel->right, nearest) >= 0) {
        return funnel->cost + distance(funnel->apex, nearest);
    }
    const Vec2 bend = by_left ? funnel->left : funnel->right;
    return funnel->cost + distance(funnel->apex, bend) +
           distance(bend, nearest_on_portal(portal, bend));
}

static float least_total(const RouteRequest *request, const SearchFunnel *funnel,
                         const Portal *portal) {
    if (request->exit_count == 0) {
        return cost_through(funnel, portal, request->goal);
    }
    const float to_portal = cost_to_portal(funnel, portal);
    float least = request->exit_count > MOST_EXITS_ESTIMATED ? to_portal : INFINITY;
    for (uint32_t i = 0; i < request->exit_count && least > to_portal; i++) {
        const Wall *exit = &request->exits[i];
        least = thr_min(least, thr_max(to_portal + gap_to_exit(exit, portal),
                                       funnel->cost + distance_to_segment(exit, funnel->apex)));
    }
    return least;
}

static bool body_fits_at(const Walls *walls, Vec2 place, float radius) {
    const Span near = walls ? thr_walls_near(walls, place) : (Span){0};
    for (uint32_t member = near.begin; member < near.end; member++) {
        const Wall *wall = &walls->segments[walls->members[member]];
        if (distance_to_segment(wall, place) < radius - ON_WALL) {
            return false;
        }
    }
    return true;
}

// Where a body should cross an exit's edge: nearest to `from`, or if a wall is too near there, in
// the middle of the longest free stretch. False where there is none, as when a door is shut.
static bool find_crossing(const Walls *walls, const Portal *portal, Vec2 from, float radius,
                          Vec2 *crossing) {
    const Vec2 along = vec2_scale(vec2_sub(portal->left, portal->right), 1 / portal->width);
    const float margin = thr_min(2 * radius, portal->width / 2);
    *crossing = nearest_on_segment(vec2_add_scaled(portal->right, along, margin),
                                   vec2_add_scaled(portal->left, along, -margin), from);
    if (body_fits_at(walls, *crossing, radius)) {
        return true;
    }
    const float stride = portal->width / STRIDES_ALONG_EXIT;
    int longest = 0;
    for (int i = 0, run = 0; i <= STRIDES_ALONG_EXIT; i++) {
        const Vec2 place = vec2_add_scaled(portal->right, along, (float)i * stride);
        run = body_fits_at(walls, place, radius) ? run + 1 : 0;
        if (run > longest) {
            *crossing = vec2_add_scaled(place, along, (float)longest * stride / -2);
            longest = run;
        }
    }
    return longest > 0;
}

static bool leads_out(const NavMesh *mesh, const RouteRequest *request, uint32_t edge,
                      const Portal *portal) {
    Vec2 crossing;
    return request->exit_count > 0 && edge_mark(mesh, edge) & MARK_EXIT &&
           (request->takes_any_exit ||
            distance_to_segment(request->exits, portal_middle(portal)) < ON_EXIT) &&
           portal->width > 0 &&
           find_crossing(request->walls, portal, request->from, request->radius, &crossing);
}

typedef struct Search {
    const NavMesh *mesh;
    const RouteRequest *request;
    MeshSearch *scratch;
    uint32_t start, goal; // triangles; the goal's may be MESH_NONE
    uint32_t last_node;   // the highest that was reached
} Search;

static void offer(Search *search, uint32_t node, float total, SearchFunnel funnel,
                  uint32_t parent) {
    const uint64_t cost = (uint64_t)(thr_min(total, 1e12F) * MESH_UNITS_PER_METRE);
    if (search_offer(&search->scratch->graph, (Heuristic){0}, node, cost, parent) == PATH_TAKEN) {
        search->scratch->funnels[node] = funnel;
        search->last_node = thr_max_u32(search->last_node, node);
    }
}

// Offers the route that goes on from a node, or from the start if that is MESH_NONE, by an edge.
static void cross(Search *search, uint32_t parent, const SearchFunnel *before, uint32_t edge) {
    const NavMesh *mesh = search->mesh;
    const RouteRequest *request = search->request;
    const Portal portal = mesh_portal(mesh, edge);
    if (!portal_admits(&portal, request->radius)) {
        return;
    }
    const uint32_t entry = edge_twin(mesh, edge), triangle = edge_triangle(entry);
    const bool is_way_out = leads_out(mesh, request, edge, &portal);
    const uint32_t node = is_way_out || triangle == search->goal
                              ? ARRIVAL
                              : 3 * mesh->triangles[triangle].rank + edge_side(entry) + 1;
    // Working out a route's cost takes most of the time, so it is spared where none can be taken.
    if (!is_way_out &&
        (triangle == search->start || search_has_settled(&search->scratch->graph, node))) {
        return;
    }
    SearchFunnel funnel = pass(*before, &portal);
    funnel.edge = edge;
    funnel.cost += request->toll ? request->toll(request->context, edge, &portal) : 0;
    if (is_way_out) {
        offer(search, node, cost_to_portal(&funnel, &portal), funnel, parent);
        return;
    }
    if (request->exit_count > 0 && !request->may_cross_exits && edge_mark(mesh, edge) & MARK_EXIT) {
        funnel.cost += OTHER_EXIT_TOLL;
    }
    offer(search, node, least_total(request, &funnel, &portal), funnel, parent);
}

static uint32_t triangle_of(const Search *search, uint32_t node) {
    return node == MESH_NONE
               ? search->start
               : edge_triangle(edge_twin(search->mesh, search->scratch->funnels[node].edge));
}

// Once everything within reach has been settled: the node whose triangle comes nearest to the goal,
// and the point where it does. Of those that are as near, it is the cheapest.
static uint32_t nearest_node(const Search *search, Vec2 *nearest) {
    const GraphSearch *graph = &search->scratch->graph;
    const Vec2 goal = search->request->goal;
    uint32_t best = MESH_NONE;
    uint64_t best_cost = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i <= search->last_node; i++) {
        const uint32_t node = i == ARRIVAL ? MESH_NONE : i;
        if (node != MESH_NONE && graph->labels[node].round != graph->round) {
            continue;
        }
        const uint64_t cost = node == MESH_NONE ? 0 : graph->labels[node].cost;
        for (uint32_t k = 0; k < 3; k++) {
            const Portal portal =
                mesh_portal(search->mesh, mesh_edge(triangle_of(search, node), k));
            const Vec2 point = nearest_on_portal(&portal, goal);
            const float apart = distance(point, goal);
            if (!portal_admits(&portal, search->request->radius) &&
                (apart < least - ON_WALL || (apart < least + ON_WALL && cost < best_cost))) {
                least = thr_min(least, apart);
                best = node;
                best_cost = cost;
                *nearest = point;
            }
        }
    }
    return best;
}

// Whether a point of a node's triangle lies in a gap that is too narrow for the body.
static bool is_at_narrow_gap(const Search *search, uint32_t node, Vec2 point) {
    for (uint32_t k = 0; k < 3; k++) {
        const Portal portal = mesh_portal(search->mesh, mesh_edge(triangle_of(search, node), k));
        if (portal.is_open && !portal_admits(&portal, search->request->radius) &&
            distance(nearest_on_portal(&portal, point), point) < ON_WALL) {
            return true;
        }
    }
    return false;
}

Vec2 thr_way_out(const NavMesh *mesh, const Walls *walls, uint32_t exit, Vec2 from, float radius) {
    const Portal portal = mesh_portal(mesh, exit);
    const Vec2 along = vec2_scale(vec2_sub(portal.left, portal.right), 1 / portal.width);
    Vec2 crossing;
    (void)find_crossing(walls, &portal, from, radius, &crossing);
    return vec2_add_scaled(crossing, (Vec2){along.y, -along.x}, BEYOND_EXIT);
}

// Returns how many nodes it settled.
static uint32_t explore(Search *search) {
    GraphSearch *graph = &search->scratch->graph;
    const Vec2 from = search->request->from;
    search_begin(graph);
    for (uint32_t k = 0; k < 3; k++) {
        cross(search, MESH_NONE, &(SearchFunnel){from, from, from}, mesh_edge(search->start, k));
    }
    uint32_t settled = 0;
    for (uint32_t node = 0; search_settle(graph, SEARCH_NO_LIMIT, &node) && node != ARRIVAL;) {
        const SearchFunnel funnel = search->scratch->funnels[node];
        const uint32_t entry = edge_twin(search->mesh, funnel.edge);
        cross(search, node, &funnel, edge_next(entry));
        cross(search, node, &funnel, edge_previous(entry));
        settled++;
    }
    return settled;
}

RouteAnswer thr_mesh_search(const NavMesh *mesh, MeshSearch *scratch, const RouteRequest *request,
                            Corridor *corridor) {
    const uint32_t start = thr_mesh_locate(mesh, mesh_point(request->from));
    const uint32_t component = mesh->triangles[start].component;
    const uint32_t goal =
        request->exit_count == 0 ? thr_mesh_locate(mesh, mesh_point(request->goal)) : MESH_NONE;
    *corridor =
        (Corridor){.end = request->goal, .triangle = start, .edition = mesh->counts.edition};
    RouteAnswer answer = {.arrives = true};
    // A body on the very face of a map's wall is about to be pushed off it.
    if (start == goal || component == MESH_NONE) {
        return answer;
    }
    Search search = {mesh, request, scratch, start, goal};
    answer.effort = explore(&search);
    uint32_t node = ARRIVAL;
    if (scratch->graph.labels[ARRIVAL].round != scratch->graph.round) {
        Vec2 nearest = request->from;
        node = nearest_node(&search, &nearest);
        // A goal in a nook that is too narrow is reached from its mouth, and not through a wall.
        const bool is_open = goal != MESH_NONE && mesh->triangles[goal].component == component &&
                             is_at_narrow_gap(&search, node, nearest);
        answer.arrives = goal != MESH_NONE && distance(nearest, request->goal) <
                                                  (is_open ? request->arrival_radius : 0) + ON_WALL;
        corridor->end = answer.arrives ? request->goal : nearest;
    } else if (goal == MESH_NONE) {
        const SearchFunnel *last = &scratch->funnels[ARRIVAL];
        corridor->end = thr_way_out(mesh, request->walls, last->edge, last->apex, request->radius);
    }
    for (; node != MESH_NONE; node = scratch->graph.labels[node].parent) {
        thr_corridor_prepend(corridor, scratch->funnels[node].edge);
    }
    THR_ASSERT(corridor->triangle == start);
    return answer;
}
