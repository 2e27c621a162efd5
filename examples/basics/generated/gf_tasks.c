/* gf_tasks.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#include "gf_tasks.h"

/* Twice the agents, so that closing the gaps in `working` is rare even in the worst case. */
enum { GFI_WORK_PER_AGENT = 2 };

/* More distinct priorities than this, waiting at once, allocate the first time. */
enum { GFI_FIRST_PRIORITIES = 256 };

#define GFI_BYTES_PER_AGENT (GFI_WORK_PER_AGENT * sizeof(GfiWork) + sizeof(void *))

uint64_t gf_tag(const char *name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
    for (; name && *name; name++) {
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001B3);
    }
    return hash ? hash : 1;
}

/* `working` and `free_agents` are one block, sized with the agents so that update never fails. */
static bool gfi_make_agent_room(GfiTasks *tasks, size_t room) {
    const GfiHost *host = &tasks->slab.host;
    GfiWork *working = gfi_alloc_array(host, room, GFI_BYTES_PER_AGENT, _Alignof(GfiWork));
    if (!working) {
        return false;
    }
    void **free_agents = (void *)(working + GFI_WORK_PER_AGENT * room);
    if (tasks->working) {
        memcpy(working, tasks->working, tasks->working_count * sizeof *working);
        memcpy(free_agents, tasks->free_agents, tasks->free_count * sizeof *free_agents);
        gfi_free(host, tasks->working, tasks->agent_room * GFI_BYTES_PER_AGENT);
    }
    tasks->working = working;
    tasks->free_agents = free_agents;
    tasks->agent_room = room;
    return true;
}

GfResult gfi_tasks_init(GfiTasks *tasks, const GfiTasksType *type, const GfTasksConfig *config,
                        size_t *first_agents) {
    GfTasksConfig given = config ? *config : (GfTasksConfig){0};
    GfPoolConfig pool = {given.allocator, given.report, given.context, given.capacity};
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
        (!gfi_make_agent_room(tasks, pool.capacity) ||
         !gfi_queue_init(&tasks->queue, &tasks->slab.host, GFI_FIRST_PRIORITIES))) {
        result = GF_ERR_OUT_OF_MEMORY;
    }
    if (result != GF_OK) {
        gfi_tasks_destroy(tasks);
        return result;
    }
    *first_agents = agents;
    return GF_OK;
}

void gfi_tasks_destroy(GfiTasks *tasks) {
    GfiHost host = tasks->slab.host;
    gfi_free(&host, tasks->working, tasks->agent_room * GFI_BYTES_PER_AGENT);
    gfi_queue_destroy(&tasks->queue, &host);
    gfi_slab_destroy(&tasks->slab);
    gfi_slab_destroy(&tasks->agents);
    *tasks = (GfiTasks){.slab.host = host};
}

static GfResult gfi_check_open(const GfiTasks *tasks) {
    if (tasks->closing) {
        return gfi_report(&tasks->slab.host, GF_ERR_BUSY, "cannot add to the %s pool in shutdown",
                          tasks->type->task.name);
    }
    return tasks->type ? GF_OK : gfi_pool_refuse_unready(&tasks->slab.host);
}

void *gfi_tasks_new_agent(GfiTasks *tasks, GfResult *result) {
    *result = gfi_check_open(tasks);
    if (*result != GF_OK) {
        return NULL;
    }
    bool has_room =
        tasks->agent_count < tasks->agent_room || gfi_make_agent_room(tasks, 2 * tasks->agent_room);
    void *agent = has_room ? gfi_stable_take(&tasks->agents).object : NULL;
    if (!agent) {
        *result = tasks->agent_count == GFI_MAX_OBJECTS ? GF_ERR_LIMIT : GF_ERR_OUT_OF_MEMORY;
        return NULL;
    }
    tasks->agent_count++;
    return agent;
}

GfiTask *gfi_tasks_add(GfiTasks *tasks, int32_t priority, GfiHandle *handle) {
    if (GFI_UNLIKELY(tasks->closing || !tasks->type)) {
        gfi_check_open(tasks);
        return NULL;
    }
    GfiSlab *slab = &tasks->slab;
    if (GFI_UNLIKELY(slab->acquired == slab->released) && slab->more && !slab->hook_depth) {
        /* Tasks end out of order, which scatters the free list. An empty pool starts afresh, so
         * that the next long queue lies in memory in order of arrival. */
        gfi_slab_begin_clear(slab);
        gfi_slab_end_clear(slab);
    }
    GfiSlot slot = gfi_stable_take(slab);
    GfiTask *task = slot.object;
    if (GFI_UNLIKELY(!task)) {
        return NULL;
    }
    if (GFI_UNLIKELY(!gfi_queue_add(&tasks->queue, &slab->host, &task->item, priority))) {
        gfi_stable_recycle(slab, slot.index, tasks->type->task.stride);
        return NULL;
    }
    uint32_t *generation = gfi_slab_generation(slab, slot.index);
    gfi_slab_issue(slab, generation, task);
    task->place = GFI_TASK_WAITING | tasks->pass;
    task->slot = (uint32_t)slot.index;
    tasks->waiting_count++;
    *handle = (GfiHandle){(uint32_t)slot.index, *generation};
    return task;
}

static void gfi_close_gaps(GfiTasks *tasks) {
    size_t count = tasks->first_gap;
    if (count >= tasks->working_count) {
        return;
    }
    for (size_t place = count; place < tasks->working_count; place++) {
        GfiWork work = tasks->working[place];
        if (work.task) {
            work.task->place = (uint32_t)count;
            tasks->working[count++] = work;
        }
    }
    tasks->working_count = count;
    tasks->first_gap = SIZE_MAX;
}

void gfi_tasks_begin_starting(GfiTasks *tasks) {
    gfi_close_gaps(tasks);
    tasks->current = NULL;
    tasks->next_offer = gfi_tasks_first_queued(tasks);
    tasks->pass++;
}

GFI_INLINE void gfi_leave_queue(GfiTasks *tasks, GfiTask *task) {
    if (tasks->next_offer == task) {
        tasks->next_offer = gfi_tasks_next_queued(tasks, task);
    }
    gfi_queue_remove(&tasks->queue, &task->item);
}

void gfi_tasks_resume(GfiTasks *tasks) {
    GfiWork work = tasks->starting;
    gfi_leave_queue(tasks, work.task);
    if (tasks->working_count == GFI_WORK_PER_AGENT * tasks->agent_room) {
        gfi_close_gaps(tasks);
    }
    work.task->place = (uint32_t)tasks->working_count;
    tasks->working[tasks->working_count++] = work;
    tasks->current = tasks->starting.task = NULL;
}

void gfi_tasks_put_back(GfiTasks *tasks) {
    tasks->starting.task->place = GFI_TASK_WAITING | tasks->pass;
    tasks->waiting_count++;
    tasks->current = tasks->starting.task = NULL;
}

/* Returns the task's agent, if it was working. */
GFI_INLINE void *gfi_take_out(GfiTasks *tasks, GfiTask *task) {
    void *agent = NULL;
    if (task->place >= GFI_TASK_STARTING) {
        tasks->waiting_count -= task->place >= GFI_TASK_WAITING;
        gfi_leave_queue(tasks, task);
    } else {
        agent = tasks->working[task->place].agent;
        tasks->working[task->place].task = NULL;
        tasks->first_gap = task->place < tasks->first_gap ? task->place : tasks->first_gap;
    }
    gfi_slab_expire(&tasks->slab, gfi_slab_generation(&tasks->slab, task->slot), task);
    return agent;
}

void gfi_tasks_take(GfiTasks *tasks, GfiTask *task) {
    gfi_take_out(tasks, task);
    tasks->current = tasks->removed = tasks->starting.task = NULL;
}

/* Out of the queue, a task's links are free to hold the next of the removal, and its agent. */
static void gfi_add_to_removal(GfiTasks *tasks, GfiTask *task, GfiRemoval *removal,
                               GfiTask **last) {
    if (task == tasks->removed) {
        return;
    }
    removal->count++;
    if (task == tasks->current) {
        tasks->removed = task;
        tasks->current = NULL;
        return;
    }
    task->item.agent = gfi_take_out(tasks, task);
    task->item.next = NULL;
    if (*last) {
        (*last)->item.next = &task->item;
    } else {
        removal->first = task;
    }
    *last = task;
}

GfiRemoval gfi_tasks_remove(GfiTasks *tasks, GfiTask *task) {
    GfiRemoval removal = {NULL, 0};
    GfiTask *last = NULL;
    gfi_add_to_removal(tasks, task, &removal, &last);
    return removal;
}

static bool gfi_tasks_matches(const GfiTasks *tasks, const GfiTask *task, const uint64_t *tag) {
    return task &&
           (!tag || memcmp((const char *)task + tasks->type->tag_offset, tag, sizeof *tag) == 0);
}

GfiRemoval gfi_tasks_remove_tagged(GfiTasks *tasks, const uint64_t *tag) {
    GfiRemoval removal = {NULL, 0};
    GfiTask *last = NULL;
    for (GfiTask *task = gfi_tasks_first_queued(tasks), *next; task; task = next) {
        next = gfi_tasks_next_queued(tasks, task);
        if (gfi_tasks_matches(tasks, task, tag)) {
            gfi_add_to_removal(tasks, task, &removal, &last);
        }
    }
    for (size_t place = 0; place < tasks->working_count; place++) {
        if (gfi_tasks_matches(tasks, tasks->working[place].task, tag)) {
            gfi_add_to_removal(tasks, tasks->working[place].task, &removal, &last);
        }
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

size_t gfi_tasks_list(const GfiTasks *tasks, const uint64_t *tag, void *out, size_t max) {
    size_t count = 0;
    for (size_t place = 0; place < tasks->working_count; place++) {
        if (gfi_tasks_matches(tasks, tasks->working[place].task, tag)) {
            count = gfi_add_to_list(tasks->working[place].task, out, max, count);
        }
    }
    if (gfi_tasks_matches(tasks, tasks->starting.task, tag)) {
        count = gfi_add_to_list(tasks->starting.task, out, max, count);
    }
    for (GfiTask *task = gfi_tasks_first_queued(tasks); task;
         task = gfi_tasks_next_queued(tasks, task)) {
        if (task->place >= GFI_TASK_WAITING && gfi_tasks_matches(tasks, task, tag)) {
            count = gfi_add_to_list(task, out, max, count);
        }
    }
    return count;
}

GfTaskCounts gfi_tasks_counts(const GfiTasks *tasks) {
    return (GfTaskCounts){
        .agents = tasks->agent_count,
        .free_agents = tasks->free_count,
        .working_agents = tasks->agent_count - tasks->free_count,
        .waiting_tasks = tasks->waiting_count,
    };
}
