/* gf_tasks.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_tasks.h"

uint64_t gf_tag(const char *name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
    for (; name && *name; name++) {
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001B3);
    }
    return hash ? hash : 1;
}

/* The three arrays are one block, sized with the agents so that update never fails. */
static bool gfi_tasks_reserve_agents(GfiTasks *tasks, size_t agents) {
    if (agents <= tasks->agent_room) {
        return true;
    }
    const GfiHost *host = &tasks->slab.host;
    size_t room = agents > 2 * tasks->agent_room ? agents : 2 * tasks->agent_room;
    GfiTask **working = gfi_alloc_array(host, room, GFI_BYTES_PER_AGENT, _Alignof(void *));
    if (!working) {
        return false;
    }
    void **workers = (void *)(working + GFI_WORK_PER_AGENT * room);
    void **free_agents = workers + GFI_WORK_PER_AGENT * room;
    if (tasks->working) {
        memcpy(working, tasks->working, tasks->working_count * sizeof(GfiTask *));
        memcpy(workers, tasks->workers, tasks->working_count * sizeof *workers);
        memcpy(free_agents, tasks->free_agents, tasks->free_count * sizeof *free_agents);
        gfi_free(host, tasks->working, tasks->agent_room * GFI_BYTES_PER_AGENT);
    }
    tasks->working = working;
    tasks->workers = workers;
    tasks->free_agents = free_agents;
    tasks->agent_room = room;
    return true;
}

GfResult gfi_tasks_init(GfiTasks *tasks, const GfiTasksType *type, const GfTasksConfig *config,
                        size_t *first_agents) {
    GfTasksConfig given = config ? *config : (GfTasksConfig){0};
    GfPoolConfig pool = {given.allocator, given.report, given.context, given.capacity,
                         given.handle_seed};
    size_t agents = given.agents ? given.agents : type->agents;
    *tasks = (GfiTasks){.first_gap = SIZE_MAX, .type = type};
    *first_agents = 0;
    GfResult result = gfi_stable_init(&tasks->slab, &type->task, &pool);
    if (result == GF_OK) {
        pool.capacity = agents ? agents : 1;
        result = agents > GFI_MAX_OBJECTS ? GF_ERR_LIMIT
                                          : gfi_stable_init(&tasks->agents, &type->agent, &pool);
    }
    if (result == GF_OK &&
        (!gfi_tasks_reserve_agents(tasks, pool.capacity) ||
         !gfi_queue_reserve(&tasks->queue, &tasks->slab.host, tasks->slab.capacity))) {
        result = GF_ERR_OUT_OF_MEMORY;
    }
    if (result != GF_OK) {
        gfi_tasks_destroy(tasks);
        return result;
    }
    *first_agents = agents;
    return GF_OK;
}

void gfi_tasks_free_books(GfiTasks *tasks) {
    gfi_free(&tasks->slab.host, tasks->working, tasks->agent_room * GFI_BYTES_PER_AGENT);
    gfi_queue_destroy(&tasks->queue, &tasks->slab.host);
}

void gfi_tasks_destroy(GfiTasks *tasks) {
    GfiHost host = tasks->slab.host;
    gfi_tasks_free_books(tasks);
    gfi_slab_destroy(&tasks->slab);
    gfi_slab_destroy(&tasks->agents);
    *tasks = (GfiTasks){.slab.host = host};
}

static GfResult gfi_tasks_check_open(const GfiTasks *tasks) {
    if (tasks->slab.frozen) {
        return gfi_slab_check_idle(&tasks->slab, "add to the task pool");
    }
    if (tasks->closing) {
        return gfi_report(&tasks->slab.host, GF_ERR_BUSY,
                          "cannot add to the %s pool in a shutdown or a clear",
                          tasks->type->task.name);
    }
    return tasks->type ? GF_OK : gfi_pool_refuse_unready(&tasks->slab.host);
}

void *gfi_tasks_new_agent(GfiTasks *tasks, GfResult *result) {
    *result = gfi_tasks_check_open(tasks);
    if (*result != GF_OK) {
        return NULL;
    }
    bool has_room = gfi_tasks_reserve_agents(tasks, tasks->agent_count + 1);
    void *agent = has_room ? gfi_stable_take(&tasks->agents).object : NULL;
    if (!agent) {
        *result = tasks->agent_count == GFI_MAX_OBJECTS ? GF_ERR_LIMIT : GF_ERR_OUT_OF_MEMORY;
        return NULL;
    }
    tasks->agent_count++;
    return agent;
}

bool gfi_tasks_prepare(GfiTasks *tasks) {
    GfiSlab *slab = &tasks->slab;
    size_t queued = tasks->queued_count + tasks->delayed_count;
    if (gfi_tasks_check_open(tasks) != GF_OK ||
        !gfi_queue_reserve(&tasks->queue, &slab->host, queued + 1)) {
        return false;
    }
    if (gfi_tasks_are_scattered(tasks) && !slab->hook_depth) {
        /* Tasks end out of order, which shuffles the free slots. An empty pool starts afresh, so
         * that the next long queue lies in memory in order of arrival. */
        gfi_slab_end_clear(slab);
    }
    return true;
}

static void gfi_close_gaps(GfiTasks *tasks) {
    size_t count = tasks->first_gap;
    if (count >= tasks->working_count) {
        return;
    }
    for (size_t place = count; place < tasks->working_count; place++) {
        GfiTask *task = tasks->working[place];
        if (task) {
            task->place = (uint32_t)count;
            tasks->working[count] = task;
            tasks->workers[count++] = tasks->workers[place];
        }
    }
    tasks->working_count = count;
    tasks->first_gap = SIZE_MAX;
}

void gfi_tasks_begin_starting(GfiTasks *tasks) {
    gfi_close_gaps(tasks);
    tasks->current = NULL;
    tasks->put_back = false;
    gfi_queue_begin_pass(&tasks->queue, tasks->slab.generations, tasks->queued_count);
}

void gfi_tasks_resume(GfiTasks *tasks, void *agent) {
    gfi_queue_pop(&tasks->queue);
    tasks->queued_count--;
    if (tasks->working_count == GFI_WORK_PER_AGENT * tasks->agent_room) {
        gfi_close_gaps(tasks);
    }
    gfi_tasks_employ(tasks, tasks->starting, agent);
    tasks->current = tasks->starting = NULL;
}

/* A queue needs no word of it: an entry is stale once its slot has another generation. */
GFI_INLINE void gfi_take_out(GfiTasks *tasks, GfiTask *task) {
    if (task->place == GFI_TASK_WAITING) {
        tasks->queued_count--;
    } else if (task->place == GFI_TASK_DELAYED) {
        tasks->delayed_count--;
    } else {
        tasks->working[task->place] = NULL;
        tasks->first_gap = task->place < tasks->first_gap ? task->place : tasks->first_gap;
    }
    gfi_slab_expire(&tasks->slab, &tasks->slab.generations[task->slot], task);
}

void gfi_tasks_take(GfiTasks *tasks, GfiTask *task) {
    gfi_take_out(tasks, task);
    tasks->current = tasks->removed = NULL;
}

/* `link` is where the list of the removal ends. Returns where it ends afterwards. */
GFI_INLINE uint32_t *gfi_add_to_removal(GfiTasks *tasks, GfiTask *task, GfiRemoval *removal,
                                        uint32_t *link) {
    if (task == tasks->removed) {
        return link;
    }
    removal->count++;
    if (task == tasks->current) {
        tasks->removed = task;
        tasks->current = NULL;
        return link;
    }
    gfi_take_out(tasks, task);
    if (task->place < GFI_TASK_STARTING) {
        task->place = (uint32_t)gfi_slab_find(&tasks->agents, tasks->workers[task->place]);
    }
    *link = task->slot;
    task->slot = GFI_NO_SLOT;
    return &task->slot;
}

static bool gfi_tasks_may_change(const GfiTasks *tasks, const char *action) {
    return !tasks->slab.frozen || gfi_slab_check_idle(&tasks->slab, action) == GF_OK;
}

void gfi_tasks_set_paused(GfiTasks *tasks, bool paused) {
    if (gfi_tasks_may_change(tasks, "pause or resume the tasks")) {
        tasks->paused = paused;
    }
}

GfiRemoval gfi_tasks_remove(GfiTasks *tasks, GfiTask *task) {
    GfiRemoval removal = {GFI_NO_SLOT, 0};
    if (gfi_tasks_may_change(tasks, "remove a task")) {
        gfi_add_to_removal(tasks, task, &removal, &removal.first);
    }
    return removal;
}

GfiTask *gfi_tasks_walk(const GfiTasks *tasks, const GfiQueue *queue, GfiQueueWalk *walk) {
    const GfiQueueEntry *entry = gfi_queue_peek(queue, walk, tasks->slab.generations);
    if (!entry) {
        return NULL;
    }
    walk->at++;
    return gfi_slab_object(&tasks->slab, entry->slot, tasks->type->task.stride);
}

static bool gfi_tasks_matches(const GfiTasks *tasks, const GfiTask *task, const uint64_t *tag) {
    return task &&
           (!tag || memcmp((const char *)task + tasks->type->tag_offset, tag, sizeof *tag) == 0);
}

static uint32_t *gfi_remove_queued(GfiTasks *tasks, const GfiQueue *queue, const uint64_t *tag,
                                   GfiRemoval *removal, uint32_t *link) {
    GfiQueueWalk walk;
    gfi_queue_begin_walk(queue, &walk);
    for (GfiTask *task; (task = gfi_tasks_walk(tasks, queue, &walk)) != NULL;) {
        if (gfi_tasks_matches(tasks, task, tag)) {
            link = gfi_add_to_removal(tasks, task, removal, link);
        }
    }
    return link;
}

GfiRemoval gfi_tasks_remove_tagged(GfiTasks *tasks, GfiQueue *delayed, const uint64_t *tag) {
    GfiRemoval removal = {GFI_NO_SLOT, 0};
    if (!gfi_tasks_may_change(tasks, "remove a task")) {
        return removal;
    }
    uint32_t *link = gfi_remove_queued(tasks, &tasks->queue, tag, &removal, &removal.first);
    for (size_t place = 0; place < tasks->working_count; place++) {
        if (gfi_tasks_matches(tasks, tasks->working[place], tag)) {
            link = gfi_add_to_removal(tasks, tasks->working[place], &removal, link);
        }
    }
    if (delayed) {
        gfi_remove_queued(tasks, delayed, tag, &removal, link);
    }
    if (delayed && !tag) {
        gfi_queue_clear(delayed); /* No hook runs during a pass over it. */
    }
    return removal;
}

GfResult gfi_tasks_begin_shutdown(GfiTasks *tasks) {
    GfResult result = gfi_slab_check_idle(&tasks->slab, "shut down or destroy the task pool");
    if (result == GF_OK) {
        tasks->closing = true;
        gfi_slab_enter_hook(&tasks->slab);
    }
    return result;
}

void *gfi_tasks_drop_agent(GfiTasks *tasks) {
    if (!tasks->free_count) {
        return NULL;
    }
    tasks->agent_count--;
    return tasks->free_agents[--tasks->free_count];
}

void gfi_tasks_end_shutdown(GfiTasks *tasks) {
    gfi_close_gaps(tasks);
    gfi_slab_end_clear(&tasks->agents);
    tasks->agent_count = tasks->free_count = 0;
    tasks->closing = false;
    gfi_slab_leave_hook(&tasks->slab);
}

/* All pointers to structs have one representation, so `out` can be an array of any task type. */
static size_t gfi_add_to_list(const GfiTask *task, void *out, size_t max, size_t count) {
    if (count < max) {
        memcpy((char *)out + count * sizeof task, &task, sizeof task);
    }
    return count + 1;
}

static size_t gfi_list_queued(const GfiTasks *tasks, const GfiQueue *queue, const uint64_t *tag,
                              void *out, size_t max, size_t count) {
    GfiQueueWalk walk;
    gfi_queue_begin_walk(queue, &walk);
    for (GfiTask *task; (task = gfi_tasks_walk(tasks, queue, &walk)) != NULL;) {
        if (task != tasks->starting && gfi_tasks_matches(tasks, task, tag)) {
            count = gfi_add_to_list(task, out, max, count);
        }
    }
    return count;
}

size_t gfi_tasks_list(const GfiTasks *tasks, const GfiQueue *delayed, const uint64_t *tag,
                      void *out, size_t max) {
    size_t count = 0;
    for (size_t place = 0; place < tasks->working_count; place++) {
        if (gfi_tasks_matches(tasks, tasks->working[place], tag)) {
            count = gfi_add_to_list(tasks->working[place], out, max, count);
        }
    }
    if (gfi_tasks_matches(tasks, tasks->starting, tag)) {
        count = gfi_add_to_list(tasks->starting, out, max, count);
    }
    count = gfi_list_queued(tasks, &tasks->queue, tag, out, max, count);
    return delayed ? gfi_list_queued(tasks, delayed, tag, out, max, count) : count;
}

GfTaskCounts gfi_tasks_counts(const GfiTasks *tasks) {
    return (GfTaskCounts){
        .agents = tasks->agent_count,
        .free_agents = tasks->free_count,
        .working_agents = tasks->agent_count - tasks->free_count,
        .waiting_tasks = tasks->queued_count - (tasks->starting != NULL),
        .delayed_tasks = tasks->delayed_count,
    };
}
