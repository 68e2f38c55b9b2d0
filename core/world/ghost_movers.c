// Movers into a world's rows, and out again.
#include "base/error.h"
#include "ghosts/haunt.h"
#include "world/world.h"

#include <stdlib.h>

// A mover of the batch in hand, checked.
typedef struct Member {
    uint32_t pack, index, role, lair, maze;
    Mover mover;
} Member;

static bool check_open(const Mazes *mazes, const ThrongMover *given, double x, double y,
                       ThrongError *error) {
    if (!(x >= 0 && y >= 0 && x < mazes->width && y < mazes->height)) {
        return THR_REFUSE(error, "(%g, %g) is off the maze; x runs from 0 to %u and y from 0 to %u",
                          given->x, given->y, mazes->width - 1, mazes->height - 1);
    }
    const uint32_t place = place_of(mazes, (uint32_t)x, (uint32_t)y);
    return mazes->lair_of[given->maze * mazes->area + place] != NO_LAIR ||
           THR_REFUSE(error,
                      "(%g, %g) is inside a wall; move it to an open tile (y counts up from the "
                      "bottom)",
                      given->x, given->y);
}

// Finds the centre ahead of a mover, and how it gets there.
static bool find_course(const Mazes *mazes, const ThrongMover *given, Mover *mover,
                        ThrongError *error) {
    const double x = floor(given->x + 0.5), y = floor(given->y + 0.5);
    if (!check_open(mazes, given, x, y, error)) {
        return false;
    }
    const uint32_t way = way_of_heading(mazes, given->heading);
    const int32_t dx = (int32_t)mazes->dx[way], dy = (int32_t)mazes->dy[way];
    const int32_t off_x = (int32_t)round((given->x - x) * FINE_TILE);
    const int32_t off_y = (int32_t)round((given->y - y) * FINE_TILE);
    const int32_t past_centre = off_x * dx + off_y * dy;
    const uint32_t place = place_of(mazes, (uint32_t)x, (uint32_t)y);
    const uint32_t tile = mazes->tiles[given->maze * mazes->area + place];
    const uint32_t side = past_centre > 0 ? way : way ^ WAY_BACK;
    if ((dx ? off_y : off_x) != 0 || (past_centre != 0 && !(tile >> side & 1))) {
        return THR_REFUSE(error,
                          "(%g, %g) is not on a tile's centre, nor between two open ones along its "
                          "heading; centres have whole coordinates",
                          given->x, given->y);
    }
    const uint32_t turn = past_centre ? way | (turn_of(tile, side) & WAY_WARPS) : way;
    const uint32_t state = given->role == THRONG_RUNNER ? STATE_RUNNING : given->state;
    mover->ahead = past_centre > 0 ? place + mazes->steps[turn] : place;
    mover->motion = motion_of((uint32_t)-past_centre & MOTION_GAP, turn, state);
    return true;
}

static bool check_mover(const Haunt *haunt, const ThrongMover *given, Member *member,
                        ThrongError *error) {
    const Mazes *mazes = &haunt->mazes;
    const bool ghost = given->role != THRONG_RUNNER;
    const RangeCheck checks[] = {
        {"maze", given->maze, 0, mazes->count - 1},
        {"role", given->role, 0, THRONG_ROLE_COUNT - 1},
        {"heading", given->heading, 0, THRONG_HEADING_COUNT - 1},
        {"state", ghost ? given->state : 0, 0, THRONG_GHOST_STATE_COUNT - 1},
        {"timer", given->timer, 0, HAUNT_MOST_SECONDS},
    };
    Mover *mover = &member->mover;
    if (!thr_check_ranges(checks, THR_COUNT(checks), error) ||
        !find_course(mazes, given, mover, error)) {
        return false;
    }
    mover->timer = ticks_of(given->timer);
    if (ghost && (mover->timer == 0 || state_is_homing(given->state))) {
        enter_state(haunt, mover, given->role, given->state);
    }
    if (ghost && mover->timer == 0 && given->state != THRONG_GHOST_CHASE) {
        enter_state(haunt, mover, given->role, haunt->rules.next_state[given->state]);
    }
    member->lair =
        mazes->first_lair[given->maze] + mazes->lair_of[given->maze * mazes->area + mover->ahead];
    return true;
}

static int compare_members(const void *a, const void *b) {
    const Member *members[2] = {a, b};
    uint64_t keys[2];
    for (int i = 0; i < 2; i++) {
        keys[i] = (uint64_t)members[i]->pack << 32 |
                  (members[i]->role == THRONG_RUNNER ? 0 : 1U << 31) | members[i]->index;
    }
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

// By pack, each with its runner first.
static bool list_members(const Haunt *haunt, const ThrongMover *movers, Member *members,
                         uint32_t count, ThrongError *error) {
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        members[i] = (Member){movers[i].pack, i, movers[i].role, .maze = movers[i].maze};
        if (!check_mover(haunt, &movers[i], &members[i], error)) {
            return thr_fail_item(error, i);
        }
        sorted = sorted && (i == 0 || compare_members(&members[i - 1], &members[i]) < 0);
    }
    if (!sorted) {
        qsort(members, count, sizeof(Member), compare_members);
    }
    return true;
}

static uint32_t pack_size(const Member *pack, const Member *end) {
    const Member *member = pack;
    while (member < end && member->pack == pack->pack) {
        member++;
    }
    return (uint32_t)(member - pack);
}

static bool refuse_pack(const Member *member, const char *fault, ThrongError *error) {
    thr_set_error(error, THRONG_BAD_INPUT, "pack %u has %s", member->pack, fault);
    return thr_fail_item(error, member->index);
}

static bool check_pack(const Member *pack, uint32_t size, ThrongError *error) {
    if (pack->role != THRONG_RUNNER) {
        return refuse_pack(pack, "no runner; add one for its ghosts to hunt", error);
    }
    const Member *first_of[ROLES] = {0};
    for (const Member *member = pack + 1; member < pack + size; member++) {
        if (member->role == THRONG_RUNNER) {
            return refuse_pack(member, "a second runner; give each runner a pack of its own",
                               error);
        }
        if (member->maze != pack->maze) {
            return refuse_pack(member, "members in different mazes; keep them in one", error);
        }
        first_of[member->role] = first_of[member->role] ? first_of[member->role] : member;
    }
    return !first_of[THRONG_INKY] || first_of[THRONG_BLINKY] ||
           refuse_pack(first_of[THRONG_INKY], "an inky and no blinky for it to aim by; add one",
                       error);
}

// The rows of the runner's lair. Each ghost that is sealed off from it gets one more.
static uint32_t rows_with_runner(const Member *pack, uint32_t size, uint32_t *sealed_off) {
    uint32_t of_role[ROLES] = {0}, rows = 0;
    *sealed_off = 0;
    for (const Member *member = pack; member < pack + size; member++) {
        if (member->lair == pack->lair) {
            rows = thr_max_u32(rows, ++of_role[member->role]);
        } else {
            ++*sealed_off;
        }
    }
    return rows;
}

static void seat_pack(Haunt *haunt, const Member *pack, uint32_t size) {
    uint32_t sealed_off = 0, of_role[ROLES] = {0};
    const uint32_t first = haunt->rows;
    const RowNote note = {pack->pack, 0, first, pack->mover.ahead, pack->mover.motion};
    for (uint32_t rows = rows_with_runner(pack, size, &sealed_off); rows > 0; rows--) {
        (void)thr_haunt_add_row(haunt, pack->lair, note);
    }
    for (const Member *member = pack; member < pack + size; member++) {
        const uint32_t row = member->lair == pack->lair
                                 ? first + of_role[member->role]++
                                 : thr_haunt_add_row(haunt, member->lair, note);
        put_mover(haunt, row, member->role, member->mover);
        haunt->seats[haunt->movers + member->index] = row * ROLES + member->role;
    }
    haunt->notes[first].rows = haunt->rows - first;
    haunt->longest_pack = thr_max_u32(haunt->longest_pack, haunt->rows - first);
    haunt->packs++;
}

static bool seat_members(Haunt *haunt, const Member *members, uint32_t count, ThrongError *error) {
    size_t rows = haunt->rows;
    for (uint32_t first = 0, size = 0; first < count; first += size) {
        size = pack_size(members + first, members + count);
        if (!check_pack(members + first, size, error)) {
            return false;
        }
        uint32_t sealed_off = 0;
        rows += rows_with_runner(members + first, size, &sealed_off);
        rows += sealed_off;
    }
    if (!thr_haunt_reserve(haunt, (size_t)haunt->movers + count, rows, error)) {
        return false;
    }
    for (uint32_t first = 0, size = 0; first < count; first += size) {
        size = pack_size(members + first, members + count);
        seat_pack(haunt, members + first, size);
    }
    haunt->movers += count;
    return true;
}

bool throng_world_add_movers(ThrongWorld *world, const ThrongMover *movers, size_t count,
                             ThrongError *error) {
    if (!world->ghosts) {
        return THR_REFUSE(error, "movers need mazes; set them first");
    }
    const RangeCheck check = {"the number of movers", (double)count, 0, THRONG_MAX_AGENTS};
    Block members = {0};
    const bool added = thr_check_ranges(&check, 1, error) &&
                       thr_block_allocate(&members, &world->def.allocator, count * sizeof(Member),
                                          "the packs", error) &&
                       list_members(world->ghosts, movers, members.data, (uint32_t)count, error) &&
                       seat_members(world->ghosts, members.data, (uint32_t)count, error);
    thr_block_release(&members);
    return added;
}

static ThrongMover read_seat(const Haunt *haunt, uint32_t row, uint32_t role) {
    const Mazes *mazes = &haunt->mazes;
    const Mover mover = mover_at(haunt, row, role);
    const Spot spot = mover_spot(haunt, mover);
    const Lair *lair = lair_at(haunt, row);
    const uint32_t state = mover_state(mover);
    uint32_t target = 0;
    const bool has_target = role != THRONG_RUNNER && thr_ghost_target(haunt, row, role, &target);
    const Tile aim = tile_of(mazes, has_target ? target : 0);
    return (ThrongMover){
        .x = (double)spot.x / FINE_TILE,
        .y = (double)spot.y / FINE_TILE,
        .maze = lair->base / mazes->area,
        .pack = haunt->notes[row].pack,
        .role = (ThrongRole)role,
        .heading = (ThrongHeading)way_of_heading(mazes, mover_turn(mover) & WAY_MASK),
        .state = role == THRONG_RUNNER ? THRONG_GHOST_WAIT : (ThrongGhostState)state,
        .timer = state_is_homing(state) ? 0 : (float)((double)mover.timer / TICKS_PER_SECOND),
        .speed = lair->tiles > 1 ? thr_haunt_speed(&haunt->def, state) : 0,
        .has_target = has_target,
        .target_x = aim.x,
        .target_y = aim.y};
}

bool throng_world_read_movers(const ThrongWorld *world, size_t first, size_t count,
                              ThrongMover *movers, ThrongError *error) {
    const size_t total = world->ghosts ? world->ghosts->movers : 0;
    if (first > total || count > total - first) {
        return THR_REFUSE(error, "cannot read %zu movers from id %zu: the world has %zu", count,
                          first, total);
    }
    for (size_t i = 0; world->ghosts && i < count; i++) {
        const uint32_t seat = world->ghosts->seats[first + i];
        movers[i] = read_seat(world->ghosts, seat / ROLES, seat % ROLES);
    }
    return true;
}
