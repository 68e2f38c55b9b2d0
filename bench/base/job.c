#include "base/job.h"

#include "base/exit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Member {
    char host[JOB_HOST_SIZE];
    int first_of_host; // the lowest rank there
} Member;

static const Messenger *active;
static Member alone, *members = &alone;

const Messenger *job_messenger(void) {
    return active;
}

int job_rank(void) {
    return active ? active->rank : 0;
}

int job_ranks(void) {
    return active ? active->ranks : 1;
}

void job_begin(const Messenger *messenger) {
    active = messenger;
    Member own = {0};
    (void)gethostname(own.host, sizeof own.host - 1);
    members = job_gather(job_ranks(), &own, sizeof own);
    while (strcmp(members[own.first_of_host].host, own.host) != 0) {
        own.first_of_host++;
    }
    free(members);
    members = job_gather(job_ranks(), &own, sizeof own);
}

const char *job_host_of(int rank) {
    return members[rank].host;
}

bool job_is_here(int rank) {
    return members[rank].first_of_host == members[job_rank()].first_of_host;
}

int job_hosts(int ranks) {
    int hosts = 0;
    for (int rank = 0; rank < ranks; rank++) {
        hosts += members[rank].first_of_host == rank;
    }
    return hosts;
}

int job_ranks_here(int ranks) {
    int here = 0;
    for (int rank = 0; rank < ranks; rank++) {
        here += job_is_here(rank);
    }
    return here;
}

bool job_is_first_here(void) {
    return members[job_rank()].first_of_host == job_rank();
}

ThrongTransport job_transport(int ranks) {
    return ranks > 1 ? active->transport(ranks) : (ThrongTransport){0};
}

static void gather(int ranks, const void *own, size_t size, void *all, const size_t *sizes) {
    const ThrongTransport transport = active->transport(ranks);
    if (!transport.gather(transport.user, own, size, all, sizes)) {
        fail(EXIT_FAULT, "the ranks cannot reach each other");
    }
}

void *job_gather(int ranks, const void *own, size_t size) {
    if (ranks <= 1) {
        return memcpy(allocate_or_fail(1, size), own, size);
    }
    void *all = allocate_or_fail((size_t)ranks, size);
    gather(ranks, own, size, all, NULL);
    return all;
}

void job_add_up(int ranks, double *values, size_t count) {
    if (ranks > 1) {
        double *all = job_gather(ranks, values, count * sizeof *values);
        memset(values, 0, count * sizeof *values);
        for (size_t i = 0; i < count * (size_t)ranks; i++) {
            values[i % count] += all[i];
        }
        free(all);
    }
}

double job_sum(int ranks, double own) {
    job_add_up(ranks, &own, 1);
    return own;
}

void job_meet(int ranks) {
    (void)job_sum(ranks, 0);
}

void job_check_in(void) {
    if (job_ranks() > 1) {
        active->check_in();
    }
}

void job_follow(void *bytes, size_t size) {
    if (job_ranks() == 1) {
        return;
    }
    job_check_in();
    size_t *sizes = allocate_or_fail((size_t)job_ranks(), sizeof *sizes);
    void *leaders = allocate_or_fail(1, size);
    sizes[0] = size;
    gather(job_ranks(), bytes, sizes[job_rank()], leaders, sizes);
    memcpy(bytes, leaders, size);
    free(leaders);
    free(sizes);
}
