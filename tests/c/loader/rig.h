/* A load task pool and a manager over files in memory, with reads that a test can hold up. */
#ifndef RIG_H
#define RIG_H

#include <pthread.h>

#include "files.h"
#include "loads.h"
#include "support.h"

enum { MAX_TASKS = 4096 };

/* What the hooks have heard of one task. */
typedef struct Record {
    FetchTaskHandle handle;
    size_t starts, successes, failures, finishes;
    size_t loaded, total;
    GfOutcome outcome;
    GfError error;
    GfAny asset;
} Record;

typedef struct Rig {
    World world;
    FetchTasks tasks;
    Record records[MAX_TASKS];
    size_t record_count;
    void (*in_hook)(const char *event, FetchTask *task);
    bool updating;
    pthread_t main_thread;

    GfiMutex mutex; /* For the rest, and the world's files. */
    GfiCondition changed;
    TestHeap heap;
    const char *held_path; /* The next worker to open it waits until rig_let_go. */
    bool holding;
    size_t opened_by_main;
} Rig;

extern Rig rig;

void rig_begin(GfTasksConfig config);

/* Destroys the task pool and the manager, and asserts that nothing is left or was heard twice. */
void rig_end(void);

GfAllocator rig_allocator(void);
GfContentConfig rig_content_config(void);

/* The record's handle is zero if the task could not be added. */
Record *rig_load(const char *name, int32_t priority);

/* Returns whether any task is left. */
bool rig_tick(void);
void rig_run(void);
void rig_run_until_finished(const Record *record);

void rig_hold(const char *path);
void rig_run_until_held(void);
void rig_let_go(void);

/* Waits, without a tick, until this many files have been read. */
void rig_await_reads(size_t count);

#endif
