/* Task pools: their public values, and the bookkeeping that generated code calls between hooks. */
#ifndef GF_TASKS_H
#define GF_TASKS_H

#include "gf_queue.h"
#include "gf_stable.h"

GFI_BEGIN_C

/** What an agent's start hook says about the task that it was offered. */
typedef enum GfStart {
    GF_START_DONE,   /**< Finished already. */
    GF_START_RESUME, /**< The agent keeps it, and gets updates from the next tick. */
    GF_START_WAIT,   /**< Not yet: it keeps its place, and later tasks are tried. */
    GF_START_ERROR   /**< It failed. */
} GfStart;

typedef enum GfOutcome { GF_OUTCOME_DONE, GF_OUTCOME_FAILED, GF_OUTCOME_CANCELLED } GfOutcome;

typedef enum GfTaskStatus {
    GF_TASK_TODO,  /**< Waiting, even if marked done. */
    GF_TASK_DOING, /**< With an agent. */
    GF_TASK_DONE   /**< With an agent and marked done: the next update finishes it. */
} GfTaskStatus;

typedef struct GfTaskCounts {
    size_t agents;
    size_t free_agents;
    size_t working_agents;
    size_t waiting_tasks;
} GfTaskCounts;

/** Zeroed, it gives the defaults. Init copies it. */
typedef struct GfTasksConfig {
    GfAllocator allocator;
    GfReportFn report;
    void *context;   /**< Passed to hooks, as `agent->context` too, and to `report`. */
    size_t capacity; /**< Room for this many tasks at init; it grows. 0: 256. */
    size_t agents;   /**< Agents made at init. 0: the schema's. */

    /* For the network agents. */
    float timeout_seconds;    /**< Of silence in a download, or for a whole request. 0: 30. */
    size_t max_response_size; /**< Of a request's response body. 0: 16 MiB. */
    const char *ca_file;      /**< A PEM file of authorities to trust. NULL: the system's. */

    /* For the load agent. */
    size_t workers;  /**< Threads that read and decompress, up to 64. 0: 2. */
    bool no_threads; /**< Update does the reading too, as it does where there are no threads. */
} GfTasksConfig;

/** Returns a tag for a name, never 0. The same text gives the same tag everywhere, always. */
uint64_t gf_tag(const char *name);

/* ---- Internal from here on. ---- */

/* A working task's place is its position among the working. A waiting task's has the top bit set,
 * above the number of the last starting pass that it was added in or offered by. */
#define GFI_TASK_WAITING (UINT32_C(1) << 31)
/* Still in the queue, but offered to an agent. */
#define GFI_TASK_STARTING (GFI_TASK_WAITING - 1)

/* The first member of every task. */
typedef struct GfiTask {
    GfiQueueItem item;
    uint32_t place;
    uint32_t slot;
} GfiTask;

typedef struct GfiWork {
    GfiTask *task; /* NULL where a task has left. */
    void *agent;
} GfiWork;

/* What the schema says about a task pool. */
typedef struct GfiTasksType {
    GfiPoolType task;
    GfiPoolType agent;
    size_t tag_offset;
    size_t agents;
} GfiTasksType;

typedef struct GfiTasks {
    GfiWork *working; /* In order of starting. */
    size_t working_count;
    size_t first_gap; /* In `working`; SIZE_MAX if there is none. */
    /* The task whose start or update hook is running. Removing it moves it to `removed`, and the
     * caller of the hook finishes it. */
    GfiTask *current;
    GfiTask *removed;
    GfiWork starting;
    GfiTask *next_offer;
    void **free_agents; /* A stack. */
    size_t free_count;
    size_t agent_count;
    size_t agent_room;
    size_t waiting_count;
    uint32_t pass; /* Counts starting passes. */
    bool paused;
    bool closing;
    GfiQueue queue;
    GfiSlab slab; /* The tasks. It also holds the host and the depth of hooks. */
    GfiSlab agents;
    const GfiTasksType *type;
} GfiTasks;

/* Also makes room for the first agents, and says how many to add. */
GfResult gfi_tasks_init(GfiTasks *tasks, const GfiTasksType *type, const GfTasksConfig *config,
                        size_t *first_agents);

/* There must be no tasks left. */
void gfi_tasks_destroy(GfiTasks *tasks);

/* Makes an agent, which is not free until gfi_tasks_free_agent. NULL unless `result` is GF_OK. */
void *gfi_tasks_new_agent(GfiTasks *tasks, GfResult *result);

GFI_INLINE void gfi_tasks_free_agent(GfiTasks *tasks, void *agent) {
    tasks->free_agents[tasks->free_count++] = agent;
}

/* Queues a task whose other members the caller sets. NULL if it cannot. */
GfiTask *gfi_tasks_add(GfiTasks *tasks, int32_t priority, GfiHandle *handle);

/* These two walk the waiting tasks, and the one that is starting, in order. */
GFI_INLINE GfiTask *gfi_tasks_first_queued(const GfiTasks *tasks) {
    return (GfiTask *)(void *)gfi_queue_first(&tasks->queue);
}

GFI_INLINE GfiTask *gfi_tasks_next_queued(const GfiTasks *tasks, const GfiTask *task) {
    return (GfiTask *)(void *)gfi_queue_next(&tasks->queue, &task->item);
}

/* ---- The starting pass ---- */

void gfi_tasks_begin_starting(GfiTasks *tasks);

/* Whether a task that waited when the pass began is still to be offered. */
GFI_INLINE bool gfi_tasks_have_offer(GfiTasks *tasks) {
    while (tasks->next_offer &&
           GFI_UNLIKELY(tasks->next_offer->place == (GFI_TASK_WAITING | tasks->pass))) {
        tasks->next_offer = gfi_tasks_next_queued(tasks, tasks->next_offer);
    }
    return tasks->next_offer != NULL;
}

/* Pairs that task with a free agent. Follow with resume, put_back or take. */
GFI_INLINE GfiWork gfi_tasks_offer(GfiTasks *tasks) {
    GfiWork work = {tasks->next_offer, tasks->free_agents[--tasks->free_count]};
    tasks->next_offer = gfi_tasks_next_queued(tasks, work.task);
    tasks->waiting_count--;
    tasks->current = work.task;
    tasks->starting = work;
    work.task->place = GFI_TASK_STARTING;
    return work;
}

void gfi_tasks_resume(GfiTasks *tasks);
void gfi_tasks_put_back(GfiTasks *tasks);

/* ---- Ending tasks ---- */

/* Takes out a task that update is dealing with, and makes it stale. */
void gfi_tasks_take(GfiTasks *tasks, GfiTask *task);

GFI_INLINE GfOutcome gfi_task_outcome(bool done, bool failed) {
    if (!done) {
        return GF_OUTCOME_CANCELLED;
    }
    return failed ? GF_OUTCOME_FAILED : GF_OUTCOME_DONE;
}

/* Tasks that are out and stale, and still owe their hooks. */
typedef struct GfiRemoval {
    GfiTask *first;
    size_t count; /* Includes the current task, which is not in the list. */
} GfiRemoval;

GfiRemoval gfi_tasks_remove(GfiTasks *tasks, GfiTask *task);

/* Removes the tasks with this tag, or all if it is NULL: those that wait, then those that work. All
 * are out before any hook runs, so a hook's own removals and additions cannot disturb the rest. */
GfiRemoval gfi_tasks_remove_tagged(GfiTasks *tasks, const uint64_t *tag);

/* Returns the next task of a removal with its agent, if it had one. No task: the end. */
GFI_INLINE GfiWork gfi_removal_next(GfiRemoval *removal) {
    GfiWork work = {removal->first, NULL};
    if (work.task) {
        work.agent = work.task->item.agent;
        removal->first = (GfiTask *)(void *)work.task->item.next;
    }
    return work;
}

/* Between begin and end, the caller removes all tasks, and may drop agents one by one. */
GfResult gfi_tasks_begin_shutdown(GfiTasks *tasks);
void *gfi_tasks_drop_agent(GfiTasks *tasks);
void gfi_tasks_end_shutdown(GfiTasks *tasks);

/* ---- Queries ---- */

/* Lists the tasks with this tag, or all if it is NULL, into an array of task pointers. */
size_t gfi_tasks_list(const GfiTasks *tasks, const uint64_t *tag, void *out, size_t max);

GfTaskCounts gfi_tasks_counts(const GfiTasks *tasks);

GFI_INLINE GfTaskStatus gfi_task_status(const GfiTask *task, bool done) {
    if (task->place >= GFI_TASK_WAITING) {
        return GF_TASK_TODO;
    }
    return done ? GF_TASK_DONE : GF_TASK_DOING;
}

GFI_END_C

#endif
