/* A task pool whose agents follow each job's script, and log their hooks as the traces do. */
#ifndef TASKS_RIG_H
#define TASKS_RIG_H

#include "jobs.h"
#include "support.h"

enum { MAX_JOBS = 128 };

typedef struct Rig {
    JobTasks tasks;
    TestHeap heap;
    bool quiet; /* Keeps no log. */
    char log[16384];
    int32_t job_count;
    JobTaskHandle handles[MAX_JOBS]; /* By number, from 1. */
    GfOutcome outcomes[MAX_JOBS];
    size_t finished;
    const char *trigger;
    void (*action)(void);
} Rig;

extern Rig rig;

GfTasksConfig rig_config(void);
int rig_set_up(void **state);
int rig_tear_down(void **state);

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)

/* Appends to the log, and ends the entry with a semicolon. */
void note(const char *format, ...) GFI_PRINTF(1, 2);

/* Compares the log, and empties it. */
#define assert_log(expected)                    \
    do {                                        \
        assert_string_equal(rig.log, expected); \
        rig.log[0] = '\0';                      \
    } while (0)

/* Runs `action` once, inside the hook that logs `entry`. */
void when(const char *entry, void (*action)(void));

/* Leaves the log empty. */
void add_agents(size_t count);
JobTask *add_job(int32_t priority, uint64_t tag, const char *starts);
JobTask *job(int32_t number);
bool remove_job(int32_t number);
void tick(void);

#endif
