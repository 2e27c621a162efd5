/* gf_tasks.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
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
    GF_START_ERROR,  /**< It failed. */
    GF_START_STOP    /**< Not yet: it keeps its place, and no other task is tried in this tick. */
} GfStart;

/** How a task ended, as its finish hook is told. */
typedef enum GfOutcome {
    GF_OUTCOME_DONE,     /**< It was started, and then marked done. */
    GF_OUTCOME_FAILED,   /**< The same, with `failed` set. */
    GF_OUTCOME_CANCELLED /**< It was removed first, or met a shutdown. */
} GfOutcome;

/** Where a task stands. */
typedef enum GfTaskStatus {
    GF_TASK_TODO,  /**< Waiting or delayed, even if marked done. */
    GF_TASK_DOING, /**< With an agent. */
    GF_TASK_DONE   /**< With an agent and marked done: the next update finishes it. */
} GfTaskStatus;

/** A copy of a task pool's counters. */
typedef struct GfTaskCounts {
    size_t agents;         /**< Free and working. */
    size_t free_agents;    /**< Agents with no task. */
    size_t working_agents; /**< Agents with a task. */
    size_t waiting_tasks;  /**< Tasks in the queue. */
    size_t delayed_tasks;  /**< Tasks whose time to join the queue has not come. */
} GfTaskCounts;

/** How to set a task pool up. Zeroed, it gives the defaults. Init copies it. */
typedef struct GfTasksConfig {
    GfAllocator
        allocator;     /**< Where the task pool gets its memory. Zeroed: the C library's heap. */
    GfReportFn report; /**< Hears of misuse. NULL: one line on stderr. */
    void *context;     /**< Passed to hooks, as `agent->context` too, and to `report`. */
    size_t capacity;   /**< Room for this many tasks at init; it grows. 0: 256. */
    size_t agents;     /**< Agents made at init. 0: the schema's. */

    /* For the network agents. */
    float timeout_seconds;    /**< Of silence in a download, or for a whole request. 0: 30. */
    size_t max_response_size; /**< Of a request's response body. 0: 16 MiB. */
    const char *ca_file;      /**< A PEM file of authorities to trust. NULL: the system's. */

    /* For the load agent. */
    size_t workers;  /**< Threads that read and decompress, up to 64. 0: 2. */
    bool no_threads; /**< Update does the reading too, as it does where there are no threads. */

    uint32_t handle_seed; /**< Task pools of one kind tell their handles apart if this differs. */
} GfTasksConfig;

/** Returns a tag for a name, never 0. The same text gives the same tag everywhere, always. */
uint64_t gf_tag(const char *name);

/* ---- Internal from here on. ---- */

/* A working task's place is its position among the working. Any other task's is one of these. */
#define GFI_TASK_STARTING (UINT32_MAX - 2) /* Still in the queue, but offered to an agent. */
#define GFI_TASK_WAITING (UINT32_MAX - 1)
#define GFI_TASK_DELAYED UINT32_MAX

/* Twice the agents, so that closing the gaps in `working` is rare even in the worst case. */
enum { GFI_WORK_PER_AGENT = 2 };

#define GFI_BYTES_PER_AGENT ((2 * GFI_WORK_PER_AGENT + 1) * sizeof(void *))

/* The first member of every task. */
typedef struct GfiTask {
    uint32_t place;
    uint32_t slot;
} GfiTask;

/* What the schema says about a task pool. */
typedef struct GfiTasksType {
    GfiPoolType task;
    GfiPoolType agent;
    size_t tag_offset;
    size_t priority_offset;
    size_t agents;
} GfiTasksType;

typedef struct GfiTasks {
    GfiTask **working; /* In order of starting. NULL where a task has left. */
    void **workers;    /* The agent of each. */
    size_t working_count;
    size_t first_gap; /* In `working`; SIZE_MAX if there is none. */
    /* The task whose start or update hook is running. Removing it moves it to `removed`, and the
     * caller of the hook finishes it. */
    GfiTask *current;
    GfiTask *removed;
    GfiTask *starting;
    void **free_agents; /* A stack. */
    size_t free_count;
    size_t agent_count;
    size_t agent_room;
    size_t queued_count; /* Waiting or starting. */
    size_t delayed_count;
    bool put_back; /* This starting pass has left a task in the queue. */
    bool paused;
    bool closing;
    GfiQueue queue; /* It has room for the delayed tasks too, so that update never fails. */
    GfiSlab slab;   /* The tasks. It also holds the host and the depth of hooks. */
    GfiSlab agents;
    const GfiTasksType *type;
} GfiTasks;

/* Also makes room for the first agents, and says how many to add. */
GfResult gfi_tasks_init(GfiTasks *tasks, const GfiTasksType *type, const GfTasksConfig *config,
                        size_t *first_agents);

/* It runs no hooks. */
void gfi_tasks_destroy(GfiTasks *tasks);

/* Frees all but the two slabs. */
void gfi_tasks_free_books(GfiTasks *tasks);

/* Makes an agent, which is not free until gfi_tasks_free_agent. NULL unless `result` is GF_OK. */
void *gfi_tasks_new_agent(GfiTasks *tasks, GfResult *result);

GFI_INLINE void gfi_tasks_free_agent(GfiTasks *tasks, void *agent) {
    tasks->free_agents[tasks->free_count++] = agent;
}

void gfi_tasks_set_paused(GfiTasks *tasks, bool paused);

/* ---- Adding ---- */

/* Up to this many slots are all in the processor's cache, in whatever order they are used. */
#define GFI_TASKS_FEW 64

/* The rare part of gfi_tasks_new. False if no task can be added. */
bool gfi_tasks_prepare(GfiTasks *tasks);

GFI_INLINE bool gfi_tasks_are_scattered(const GfiTasks *tasks) {
    return tasks->slab.free_count == tasks->slab.used && tasks->slab.used > GFI_TASKS_FEW;
}

/* Makes a task that is in no queue yet. NULL if it cannot. */
GFI_INLINE GfiTask *gfi_tasks_new(GfiTasks *tasks, size_t stride, GfiHandle *handle) {
    bool is_full = tasks->queued_count + tasks->delayed_count >= tasks->queue.capacity;
    if (GFI_UNLIKELY(is_full || tasks->closing || gfi_tasks_are_scattered(tasks)) &&
        !gfi_tasks_prepare(tasks)) {
        return NULL;
    }
    GfiSlot slot = gfi_stable_acquire_slot(&tasks->slab, stride);
    GfiTask *task = (GfiTask *)slot.object;
    if (GFI_LIKELY(task)) {
        handle->index = task->slot = (uint32_t)slot.index;
        handle->generation = tasks->slab.generations[slot.index];
    }
    return task;
}

GFI_INLINE void gfi_tasks_enqueue(GfiTasks *tasks, GfiTask *task, GfiHandle handle,
                                  int32_t priority) {
    GfiQueueEntry entry = {(uint64_t)((int64_t)INT32_MAX - priority), handle.index,
                           handle.generation};
    task->place = GFI_TASK_WAITING;
    tasks->queued_count++;
    gfi_queue_add(&tasks->queue, tasks->slab.generations, entry);
}

/* Queues a task whose other members the caller sets. NULL if it cannot. */
GFI_INLINE GfiTask *gfi_tasks_add(GfiTasks *tasks, int32_t priority, size_t stride,
                                  GfiHandle *handle) {
    GfiTask *task = gfi_tasks_new(tasks, stride, handle);
    if (GFI_LIKELY(task)) {
        gfi_tasks_enqueue(tasks, task, *handle, priority);
    }
    return task;
}

/* ---- The starting pass ---- */

/* How many entries ahead of the pass a task is fetched. Tasks lie in order of arrival, not of
 * priority, so the processor cannot guess. */
#define GFI_TASKS_LOOKAHEAD 8

void gfi_tasks_begin_starting(GfiTasks *tasks);

/* The next task that waited when the pass began and has not been offered, or NULL. */
GFI_INLINE GfiTask *gfi_tasks_next_offer(GfiTasks *tasks, size_t stride) {
    GfiQueue *queue = &tasks->queue;
    GfiQueueEntry *entry = gfi_queue_peek(queue, &queue->pass, tasks->slab.generations);
    if (!entry) {
        return NULL;
    }
    if (queue->pass.at + GFI_TASKS_LOOKAHEAD < queue->pass.end) {
        uint32_t ahead = entry[GFI_TASKS_LOOKAHEAD].slot;
        GFI_PREFETCH(&tasks->slab.generations[ahead]);
        GFI_PREFETCH(gfi_slab_object(&tasks->slab, ahead, stride));
    }
    return (GfiTask *)gfi_slab_object(&tasks->slab, entry->slot, stride);
}

/* Pairs that task with a free agent, which it returns. Follow with resume, put_back or drop. */
GFI_INLINE void *gfi_tasks_offer(GfiTasks *tasks, GfiTask *task) {
    tasks->current = tasks->starting = task;
    task->place = GFI_TASK_STARTING;
    return tasks->free_agents[--tasks->free_count];
}

/* Makes a task that is in no queue the last of the working. There must be room. */
GFI_INLINE void gfi_tasks_employ(GfiTasks *tasks, GfiTask *task, void *agent) {
    task->place = (uint32_t)tasks->working_count;
    tasks->working[tasks->working_count] = task;
    tasks->workers[tasks->working_count++] = agent;
}

void gfi_tasks_resume(GfiTasks *tasks, void *agent);

GFI_INLINE void gfi_tasks_put_back(GfiTasks *tasks) {
    tasks->starting->place = GFI_TASK_WAITING;
    tasks->queue.pass.at++;
    tasks->put_back = true;
    tasks->current = tasks->starting = NULL;
}

/* Takes the starting task out, and makes it stale. */
GFI_INLINE void gfi_tasks_drop_offer(GfiTasks *tasks, GfiTask *task) {
    tasks->queue.pass.at++;
    tasks->queued_count--;
    tasks->current = tasks->removed = tasks->starting = NULL;
    gfi_slab_expire(&tasks->slab, &tasks->slab.generations[task->slot], task);
}

GFI_INLINE void gfi_tasks_end_starting(GfiTasks *tasks) {
    gfi_queue_end_pass(&tasks->queue, tasks->slab.generations, tasks->put_back);
}

/* ---- Ending tasks ---- */

/* Takes out the working task that update is dealing with, and makes it stale. */
void gfi_tasks_take(GfiTasks *tasks, GfiTask *task);

GFI_INLINE GfOutcome gfi_task_outcome(bool done, bool failed) {
    if (!done) {
        return GF_OUTCOME_CANCELLED;
    }
    return failed ? GF_OUTCOME_FAILED : GF_OUTCOME_DONE;
}

/* Tasks that are out and stale, and still owe their hooks. Until its turn, each one's `slot` is
 * that of the next, and its `place`, if it was working, is its agent's slot. */
typedef struct GfiRemoval {
    uint32_t first; /* A slot, or GFI_NO_SLOT. */
    size_t count;   /* Includes the current task, which is not in the list. */
} GfiRemoval;

typedef struct GfiWork {
    GfiTask *task;
    void *agent;
} GfiWork;

GfiRemoval gfi_tasks_remove(GfiTasks *tasks, GfiTask *task);

/* Removes the tasks with this tag, or all if it is NULL: those that wait, then those that work,
 * then those in `delayed`, which may be NULL. All are out before any hook runs, so a hook's own
 * removals and additions cannot disturb the rest. */
GfiRemoval gfi_tasks_remove_tagged(GfiTasks *tasks, GfiQueue *delayed, const uint64_t *tag);

/* Returns the next task of a removal with its agent, if it had one. No task: the end. */
GFI_INLINE GfiWork gfi_removal_next(GfiTasks *tasks, GfiRemoval *removal) {
    GfiWork work = {NULL, NULL};
    uint32_t slot = removal->first;
    if (slot != GFI_NO_SLOT) {
        work.task = (GfiTask *)gfi_slab_object(&tasks->slab, slot, tasks->type->task.stride);
        removal->first = work.task->slot;
        work.task->slot = slot;
        if (work.task->place < GFI_TASK_STARTING) {
            work.agent =
                gfi_slab_object(&tasks->agents, work.task->place, tasks->type->agent.stride);
        }
    }
    return work;
}

/* Between begin and end, the caller removes all tasks, and may drop agents one by one. */
GfResult gfi_tasks_begin_shutdown(GfiTasks *tasks);
void *gfi_tasks_drop_agent(GfiTasks *tasks);
void gfi_tasks_end_shutdown(GfiTasks *tasks);

/* ---- Queries ---- */

/* The next task in a walk of the waiting or the delayed, or NULL. See gfi_queue_begin_walk. */
GfiTask *gfi_tasks_walk(const GfiTasks *tasks, const GfiQueue *queue, GfiQueueWalk *walk);

/* Lists the tasks with this tag, or all if it is NULL, into an array of task pointers. */
size_t gfi_tasks_list(const GfiTasks *tasks, const GfiQueue *delayed, const uint64_t *tag,
                      void *out, size_t max);

GfTaskCounts gfi_tasks_counts(const GfiTasks *tasks);

GFI_INLINE GfTaskStatus gfi_task_status(const GfiTask *task, bool done) {
    if (task->place >= GFI_TASK_WAITING) {
        return GF_TASK_TODO;
    }
    return done ? GF_TASK_DONE : GF_TASK_DOING;
}

GFI_END_C

#endif
