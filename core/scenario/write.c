// Dumps and trajectories, streamed in batches.
#include "scenario/number.h"

#include "world/world.h"

#include <string.h>

enum {
    BATCH = 256,
    LINE_ROOM = 16 * NUMBER_ROOM,
};

typedef struct Row {
    size_t id;
    uint64_t frame;
    ThrongPoint origin;
    const ThrongWalker *walker;
} Row;

typedef char *RowWriter(char *out, const Row *row);

static bool write_rows(ThrongWorld *world, uint64_t frame, RowWriter *put_row, FILE *stream,
                       ThrongError *error) {
    const size_t total = throng_world_agent_count(world);
    for (size_t first = 0; first < total && !ferror(stream); first += BATCH) {
        ThrongWalker walkers[BATCH];
        size_t count = total - first < BATCH ? total - first : BATCH;
        if (!throng_world_read_walkers(world, first, count, walkers, error)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            char line[LINE_ROOM];
            char *end = put_row(
                line, &(Row){first + i, frame, throng_world_def(world)->origin, &walkers[i]});
            *end++ = '\n';
            (void)fwrite(line, 1, (size_t)(end - line), stream);
        }
    }
    return true;
}

static char *put_cell(char *out, char separator, double origin, double value) {
    *out++ = separator;
    return thr_put_number(out, origin, (float)(value - origin));
}

static char *put_state(char *out, const Row *row) {
    const ThrongWalker *walker = row->walker;
    out = thr_put_count(out, row->id);
    out = put_cell(out, ',', row->origin.x, walker->x);
    out = put_cell(out, ',', row->origin.y, walker->y);
    out = put_cell(out, ',', 0, walker->vx);
    out = put_cell(out, ',', 0, walker->vy);
    out = put_cell(out, ',', row->origin.x, walker->goal_x);
    out = put_cell(out, ',', row->origin.y, walker->goal_y);
    out = put_cell(out, ',', 0, walker->radius);
    out = put_cell(out, ',', 0, walker->speed);
    out = put_cell(out, ',', 0, walker->max_speed);
    return put_cell(out, ',', 0, walker->sidestep);
}

static char *put_state_and_pref(char *out, const Row *row) {
    out = put_state(out, row);
    if (!row->walker->has_pref) {
        return stpcpy(out, ",,");
    }
    return put_cell(put_cell(out, ',', 0, row->walker->pref_vx), ',', 0, row->walker->pref_vy);
}

bool throng_write_dump(ThrongWorld *world, FILE *stream, ThrongError *error) {
    // Columns that would be empty throughout are left out.
    const bool any_pref = world->crowd.store.columns[WALKER_PREF_X] != NULL;
    (void)fprintf(stream, "id,x,y,vx,vy,goal_x,goal_y,radius,speed,max_speed,sidestep_angle%s\n",
                  any_pref ? ",pref_vx,pref_vy" : "");
    return write_rows(world, 0, any_pref ? put_state_and_pref : put_state, stream, error);
}

void throng_write_trajectory_header(FILE *stream, float dt) {
    char rate[NUMBER_ROOM + 1];
    *thr_put_number(rate, 0, 1 / dt) = '\0';
    (void)fprintf(stream, "# framerate: %s fps\n# id frame x/m y/m z/m\n", rate);
}

static char *put_position(char *out, const Row *row) {
    out = thr_put_count(out, row->id);
    *out++ = ' ';
    out = thr_put_count(out, row->frame);
    out = put_cell(out, ' ', row->origin.x, row->walker->x);
    out = put_cell(out, ' ', row->origin.y, row->walker->y);
    return stpcpy(out, " 0");
}

bool throng_write_trajectory_frame(ThrongWorld *world, uint64_t frame, FILE *stream,
                                   ThrongError *error) {
    return write_rows(world, frame, put_position, stream, error);
}
