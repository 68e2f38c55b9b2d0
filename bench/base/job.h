// The processes that carry out one command: this one alone, or the ranks of throng-mpi.
//
// Every rank runs the whole command, and so they must all take the same decisions. Rank 0 leads: it
// alone prints and writes. A call that takes `ranks` is collective over the first so many, and the
// others do not make it.
#ifndef THRONG_BASE_JOB_H
#define THRONG_BASE_JOB_H

#include "throng/ranks.h"

enum {
    JOB_HOST_SIZE = 128
};

// What a message-passing library does for a job.
typedef struct Messenger {
    const char *library; // its name and version
    int rank, ranks;
    ThrongTransport (*transport)(int ranks); // collective, from 2 on
    // Sleeps until every rank has come here or has failed. In the second case it does not return.
    void (*check_in)(void);
    // Ends every rank with the status. One of those that call it has its line said.
    void (*end)(int status, void (*say)(const char *line), const char *line);
} Messenger;

// Before anything else, on every rank. It keeps the pointer.
void job_begin(const Messenger *messenger);

// NULL outside throng-mpi.
const Messenger *job_messenger(void);

int job_rank(void);
int job_ranks(void);

static inline bool job_leads(void) {
    return job_rank() == 0;
}

// These five are not collective.
const char *job_host_of(int rank);
bool job_is_here(int rank); // on this rank's host
int job_hosts(int ranks);
int job_ranks_here(int ranks);
bool job_is_first_here(void);

// Zeroed for one rank.
ThrongTransport job_transport(int ranks);

// Each rank's bytes, in the ranks' order, for the caller to free.
void *job_gather(int ranks, const void *own, size_t size);

// Replaces each value by its sum over the ranks.
void job_add_up(int ranks, double *values, size_t count);
double job_sum(int ranks, double own);

void job_meet(int ranks);

// Collective over the job, and a place to wait without using a CPU. Where some rank has failed
// instead of coming, the job ends in good order.
void job_check_in(void);

// The same, and then overwrites the bytes with the leader's.
void job_follow(void *bytes, size_t size);

// The leader's answer, likewise.
static inline bool job_decides(bool answer) {
    job_follow(&answer, sizeof answer);
    return answer;
}

#endif
