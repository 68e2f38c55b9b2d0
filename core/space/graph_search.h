// The search for shortest paths: A* (Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic
// Determination of Minimum Cost Paths", 1968), which with no estimate is Dijkstra's algorithm.
//
// A node is open from when a path to it is first offered until it is settled, which makes its path
// final. The open nodes wait in a binary heap. The caller numbers the nodes and knows the edges:
//
//     search_begin(search);
//     search_offer(search, heuristic, source, 0, no_parent);
//     for (uint32_t node = 0; search_settle(search, SEARCH_NO_LIMIT, &node);) {
//         // Stop at the goal, or else call search_offer for each edge that leaves the node.
//     }
//
// All of it is inline, so a constant Heuristic costs no call. Use this search unless a measurement
// says otherwise. One kind of graph has earned a cheaper queue: see flood.h.
#ifndef THRONG_SPACE_GRAPH_SEARCH_H
#define THRONG_SPACE_GRAPH_SEARCH_H

#include "base/invariant.h"

#include <stdbool.h>
#include <stdint.h>

#define SEARCH_UNREACHED UINT64_MAX
#define SEARCH_NO_LIMIT UINT64_MAX
#define SEARCH_SETTLED UINT32_MAX

// What a search knows of a node. A label from an earlier round counts as blank, so a search costs
// only as much as the nodes that it reaches.
typedef struct SearchLabel {
    uint64_t round;
    uint64_t cost;     // of the best path so far
    uint32_t parent;   // the node before it on that path
    uint32_t estimate; // of the cost that remains
    uint32_t place;    // in the heap, or SEARCH_SETTLED
    bool is_goal;      // for the caller to set, where there are several
} SearchLabel;

typedef struct OpenNode {
    uint64_t priority; // the least is settled first
    uint32_t node;
} OpenNode;

// Both arrays have `capacity` elements, and the labels start zeroed.
typedef struct GraphSearch {
    SearchLabel *labels;
    OpenNode *heap;
    uint32_t capacity, open_count;
    uint64_t round;
} GraphSearch;

// Paths are shortest if the estimate is consistent: along an edge it never falls by more than the
// edge costs. A zeroed Heuristic gives Dijkstra's algorithm.
typedef struct Heuristic {
    const void *context;
    // Called once for each node that is reached. NULL stands for 0.
    uint32_t (*estimate)(const void *context, uint32_t node);
    // It must not rise as the cost falls. NULL stands for the cost plus the estimate.
    uint64_t (*priority)(const SearchLabel *label, uint32_t node);
} Heuristic;

// How a path compares with the best that its node had.
typedef enum PathOffer {
    PATH_REFUSED,
    PATH_TIED, // the node keeps its parent, unless the caller has a rule for ties
    PATH_TAKEN,
} PathOffer;

static inline void heap_put(GraphSearch *search, uint32_t place, OpenNode open) {
    search->heap[place] = open;
    search->labels[open.node].place = place;
}

static inline void heap_sift_up(GraphSearch *search, uint32_t place, OpenNode open) {
    for (; place > 0 && open.priority < search->heap[(place - 1) / 2].priority;
         place = (place - 1) / 2) {
        heap_put(search, place, search->heap[(place - 1) / 2]);
    }
    heap_put(search, place, open);
}

// The hole at the root sinks to a leaf, and the last node rises from there. That takes about half
// the comparisons of sinking the last node, which seldom belongs far from the leaves.
static inline void heap_remove_root(GraphSearch *search) {
    const OpenNode *heap = search->heap;
    const uint32_t last = --search->open_count;
    uint32_t hole = 0;
    for (uint32_t child = 1; child < last; hole = child, child = 2 * child + 1) {
        child += heap[child + 1].priority < heap[child].priority && child + 1 < last;
        THR_ASSERT(heap[hole].priority <= heap[child].priority);
        heap_put(search, hole, heap[child]);
    }
    heap_sift_up(search, hole, heap[last]);
}

static inline void search_begin(GraphSearch *search) {
    search->round++;
    search->open_count = 0;
}

__attribute__((always_inline)) static inline SearchLabel *
search_label(GraphSearch *search, Heuristic heuristic, uint32_t node) {
    THR_ASSERT(node < search->capacity && search->round > 0);
    SearchLabel *label = &search->labels[node];
    if (label->round != search->round) {
        *label = (SearchLabel){
            .round = search->round,
            .cost = SEARCH_UNREACHED,
            .estimate = heuristic.estimate ? heuristic.estimate(heuristic.context, node) : 0};
    }
    return label;
}

// Offers a node a path of this cost in all, by way of `parent`. A settled node takes none.
__attribute__((always_inline)) static inline PathOffer search_offer(GraphSearch *search,
                                                                    Heuristic heuristic,
                                                                    uint32_t node, uint64_t cost,
                                                                    uint32_t parent) {
    THR_ASSERT(cost != SEARCH_UNREACHED);
    SearchLabel *label = search_label(search, heuristic, node);
    if (cost >= label->cost || label->place == SEARCH_SETTLED) {
        return cost == label->cost ? PATH_TIED : PATH_REFUSED;
    }
    const bool was_open = label->cost != SEARCH_UNREACHED;
    const uint32_t place = was_open ? label->place : search->open_count++;
    label->cost = cost;
    label->parent = parent;
    const OpenNode open = {
        heuristic.priority ? heuristic.priority(label, node) : cost + label->estimate, node};
    THR_ASSERT(place < search->open_count && search->open_count <= search->capacity);
    THR_ASSERT(!was_open ||
               (search->heap[place].node == node && open.priority <= search->heap[place].priority));
    heap_sift_up(search, place, open);
    return PATH_TAKEN;
}

static inline bool search_has_settled(const GraphSearch *search, uint32_t node) {
    THR_ASSERT(node < search->capacity);
    return search->labels[node].round == search->round &&
           search->labels[node].place == SEARCH_SETTLED;
}

// Settles the open node of least priority. False if there is none, or its priority is over `limit`.
static inline bool search_settle(GraphSearch *search, uint64_t limit, uint32_t *node) {
    if (search->open_count == 0 || search->heap[0].priority > limit) {
        return false;
    }
    *node = search->heap[0].node;
    THR_ASSERT(search->labels[*node].place == 0);
    heap_remove_root(search);
    search->labels[*node].place = SEARCH_SETTLED;
    return true;
}

#endif
