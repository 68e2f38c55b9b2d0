// A host's own scheduler.
#ifndef THRONG_TESTS_SCHEDULER_H
#define THRONG_TESTS_SCHEDULER_H

#include "throng/world.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MOST_TASKS = 8
};

typedef struct Job {
    ThrongTask *task;
    void *context;
    int worker;
} Job;

static inline void *run_job(void *argument) {
    const Job *job = argument;
    job->task(job->context, job->worker);
    return NULL;
}

// A thread for each task, started from the last. `user` is an int that counts the calls.
static inline void thread_for_each(void *user, ThrongTask *task, void *context, int count) {
    pthread_t threads[MOST_TASKS];
    Job jobs[MOST_TASKS];
    ++*(int *)user;
    for (int worker = count - 1; worker >= 0; worker--) {
        jobs[worker] = (Job){task, context, worker};
        if (pthread_create(&threads[worker], NULL, run_job, &jobs[worker]) != 0) {
            abort();
        }
    }
    for (int worker = 0; worker < count; worker++) {
        (void)pthread_join(threads[worker], NULL);
    }
}

#endif
