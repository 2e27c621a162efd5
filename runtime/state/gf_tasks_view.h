/* Internal: how a state sees the generated structs of a task pool, whatever their types. */
#ifndef GF_TASKS_VIEW_H
#define GF_TASKS_VIEW_H

#include "gf_delays.h"
#include "gf_shape.h"

GFI_BEGIN_C

/* The `details` of a member that is a task pool. */
typedef struct GfiTasksDetails {
    size_t data_offset;          /* Within a task. */
    size_t delays_offset;        /* Within the task pool; 0 if it has no delays. */
    size_t max_agents;           /* 0 if agents do not grow. */
    size_t state_offset;         /* Within an agent. */
    const GfiShape *state_shape; /* NULL if agents have no state, or the member is not saved. */
} GfiTasksDetails;

/* The members that every generated task starts with. Its data may lie in the padding after them. */
typedef struct GfiTaskHead {
    GfiTask core;
    GfiHandle handle;
    uint64_t tag;
    void *user;
    int32_t priority;
    bool done;
    bool failed;
} GfiTaskHead;

#define GFI_TASK_HEAD_BYTES (offsetof(GfiTaskHead, failed) + sizeof(bool))

/* The same for an agent. Its index is also its slot. */
typedef struct GfiAgentHead {
    size_t index;
    GfiTask *task;
    void *context;
} GfiAgentHead;

GFI_INLINE GfiTaskHead gfi_task_head(const GfiTask *task) {
    GfiTaskHead head;
    memcpy(&head, task, GFI_TASK_HEAD_BYTES);
    return head;
}

GFI_INLINE size_t gfi_agent_index(const void *agent) {
    GfiAgentHead head;
    memcpy(&head, agent, sizeof head);
    return head.index;
}

GFI_INLINE char *gfi_agent_at(const GfiTasks *tasks, size_t index) {
    return (char *)gfi_slab_object(&tasks->agents, index, tasks->type->agent.stride);
}

/* NULL if the task pool has none. They are as constant as `tasks` is. */
GFI_INLINE GfiDelays *gfi_delays_of(const GfiTasks *tasks, const GfiTasksDetails *details) {
    void *delays = (char *)tasks + details->delays_offset;
    return details->delays_offset ? (GfiDelays *)delays : NULL;
}

/* A walk over every task in order: the working, the waiting, and then the delayed. */
typedef struct GfiTaskTour {
    const GfiTasks *tasks;
    const GfiDelays *delays;
    const GfiQueue *queue; /* NULL at the end. */
    size_t place;
    GfiQueueWalk walk;
    uint64_t ticks; /* How long the latest task has yet to wait, if it is delayed. */
} GfiTaskTour;

void gfi_tour_begin(GfiTaskTour *tour, const GfiTasks *tasks, const GfiDelays *delays);

/* NULL at the end. */
const GfiTask *gfi_tour_next(GfiTaskTour *tour);

GFI_END_C

#endif
