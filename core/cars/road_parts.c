// The strongly connected parts of the lanes, by Tarjan's search with a stack of its own.
#include "cars/roads.h"

#define UNSEEN UINT32_MAX

// A part with less room than the largest over this is a car park or a scrap, and is dropped.
enum {
    SMALLEST_SHARE = 10
};

typedef struct Mark {
    uint32_t order, low;
    uint32_t part;   // the first lane found of it; UNSEEN while that is open
    uint32_t caller; // in the search
    uint32_t below;  // on the stack of open lanes
    uint32_t turns_done;
    uint64_t room; // at a part's first lane; 0 for a part with no loop
} Mark;

typedef struct PartSearch {
    const Roads *roads;
    Mark *marks;
    uint32_t found, top;
} PartSearch;

static void open_lane(PartSearch *search, uint32_t lane, uint32_t caller) {
    search->marks[lane] = (Mark){search->found, search->found, UNSEEN, caller, search->top};
    search->found++;
    search->top = lane;
}

static void close_part(PartSearch *search, uint32_t first) {
    for (uint32_t lane = UNSEEN; lane != first; search->top = search->marks[lane].below) {
        lane = search->top;
        search->marks[lane].part = first;
    }
}

static void search_from(PartSearch *search, uint32_t lane) {
    Mark *marks = search->marks;
    open_lane(search, lane, UNSEEN);
    while (lane != UNSEEN) {
        const Lane *here = &search->roads->lanes[lane];
        Mark *mark = &marks[lane];
        if (mark->turns_done == here->turn_count) {
            if (mark->low == mark->order) {
                close_part(search, lane);
            }
            lane = mark->caller;
            continue;
        }
        const uint32_t next = search->roads->turns[here->first_turn + mark->turns_done].to;
        if (marks[next].order == UNSEEN) {
            open_lane(search, next, lane);
            lane = next;
        } else {
            mark->low =
                marks[next].part == UNSEEN ? thr_min_u32(mark->low, marks[next].low) : mark->low;
            mark->turns_done++;
        }
    }
}

static void keep_turns_within(const Roads *roads, const Mark *marks, uint32_t index) {
    Lane *lane = &roads->lanes[index];
    uint16_t kept = 0;
    for (uint32_t i = 0; i < lane->turn_count; i++) {
        const Turn turn = roads->turns[lane->first_turn + i];
        if (marks[turn.to].part == marks[index].part) {
            roads->turns[lane->first_turn + kept++] = turn;
        }
    }
    lane->turn_count = kept;
}

static ThrongRoadSummary drop_small_parts(const Roads *roads, const Mark *marks, uint64_t largest) {
    ThrongRoadSummary summary = {0};
    for (uint32_t junction = 0; junction < roads->junction_count; junction++) {
        const size_t lanes_before = summary.lanes;
        for (uint32_t i = roads->first_lane[junction]; i < roads->first_lane[junction + 1]; i++) {
            Lane *lane = &roads->lanes[i];
            const uint64_t room = marks[marks[i].part].room;
            if (room > 0 && room * SMALLEST_SHARE >= largest) {
                summary.lanes++;
                summary.lane_length += lane->length;
                summary.room += lane->capacity;
            } else {
                summary.dropped_lanes++;
                summary.dropped_length += lane->length;
                lane->capacity = 0;
            }
        }
        summary.junctions += summary.lanes > lanes_before;
    }
    return summary;
}

bool thr_roads_prune(Roads *roads, const ThrongAllocator *allocator, ThrongRoadSummary *summary,
                     ThrongError *error) {
    Block block = {0};
    if (!thr_block_allocate(&block, allocator, roads->lane_count * sizeof(Mark), "the roads",
                            error)) {
        return false;
    }
    PartSearch search = {roads, memset(block.data, 0xFF, block.size), 0, UNSEEN};
    uint64_t largest = 0;
    for (uint32_t lane = 0; lane < roads->lane_count; lane++) {
        if (search.marks[lane].order == UNSEEN) {
            search_from(&search, lane);
        }
        keep_turns_within(roads, search.marks, lane);
        uint64_t *room = &search.marks[search.marks[lane].part].room;
        *room += roads->lanes[lane].turn_count > 0 ? roads->lanes[lane].capacity : 0;
        largest = *room > largest ? *room : largest;
    }
    *summary = drop_small_parts(roads, search.marks, largest);
    roads->room = summary->room;
    thr_block_release(&block);
    return true;
}
