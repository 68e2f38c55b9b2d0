// What a world asks of each model that it holds.
#ifndef THRONG_WORLD_MODEL_H
#define THRONG_WORLD_MODEL_H

#include "base/random.h"
#include "throng/world.h"

// Memory that a snapshot keeps.
typedef struct StateArray {
    void *data;
    uint32_t count;
    size_t element_size;
} StateArray;

enum {
    WORLD_MOST_MODELS = 4, // the three with agents, and the city that joins them
    WORLD_MOST_ARRAYS = 128
};

typedef struct StateList {
    StateArray arrays[WORLD_MOST_ARRAYS];
    int count;
    uint64_t shape; // a hash that is the same for worlds that can take each other's state
} StateList;

// Only a world that gives the same value here can take the state.
static inline void state_list_require(StateList *list, uint64_t value) {
    list->shape = thr_hash_more(list->shape, value);
}

// An array whose size follows the world's Extent, and so need not match.
static inline void state_list_add_varying(StateList *list, void *data, uint32_t count,
                                          size_t element_size) {
    state_list_require(list, 0);
    list->arrays[list->count++] = (StateArray){data, count, element_size};
}

static inline void state_list_add(StateList *list, void *data, uint32_t count,
                                  size_t element_size) {
    state_list_require(list, (uint64_t)element_size << 32 | count);
    list->arrays[list->count++] = (StateArray){data, count, element_size};
}

typedef struct Model {
    unsigned phases; // a THRONG_PHASE_BIT for each that its step has
    ThrongKind kind; // of its agents
    size_t (*agent_count)(const ThrongWorld *world);
    // Called before every step, so it is quick when nothing has changed.
    bool (*prepare)(ThrongWorld *world, float dt, ThrongError *error);
    // For a model with agents. It adds its parallel time to the world's phases, and sets its
    // threads.
    void (*step)(ThrongWorld *world, float dt);
    // The sum of a hash of each agent in the worker's share.
    uint64_t (*checksum_share)(const ThrongWorld *world, int worker);
    void (*list_state)(ThrongWorld *world, StateList *list);
    // After its state was overwritten: it drops what it derived from that, and zeroes its totals.
    void (*restored)(ThrongWorld *world);
    // Writes at most a third of THRONG_MOST_FIGURES, and returns how many.
    size_t (*figures)(const ThrongWorld *world, ThrongFigure *figures);
    bool (*read_positions)(ThrongWorld *world, size_t first, size_t count, ThrongPoint *positions,
                           ThrongError *error);
    void (*destroy)(ThrongWorld *world); // may be NULL
} Model;

extern const Model thr_crowd_model, thr_cars_model, thr_ghosts_model;

// One field's part in an agent's hash. A float's two zeros are one value, since text does not
// always keep them apart.
static inline uint64_t thr_hash_field(uint64_t hash, int column, uint32_t word) {
    return thr_hash_more(hash, (uint64_t)column << 32 | (word == 0x80000000U ? 0 : word));
}

#endif
