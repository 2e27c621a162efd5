/* Internal: tasks that join their pool's queue when their time comes.
 *
 * Time is counted in whole ticks of 2^-32 s, so that no error builds up over a long game and every
 * platform agrees on when a task is due. */
#ifndef GF_DELAYS_H
#define GF_DELAYS_H

#include "gf_tasks.h"

GFI_BEGIN_C

/* 2^30 s, which is 34 years. Any longer time counts as this. */
#define GFI_DELAYS_LONGEST (UINT64_C(1) << 62)

typedef struct GfiDelays {
    GfiQueue queue; /* Its keys are the times at which the tasks are due. */
    uint64_t now;
    uint64_t next_due; /* No task is due before this. */
    uint32_t fraction; /* Of a tick, left over from very short steps. */
} GfiDelays;

/* `tasks` is set up already. After a failure, the delays are as after destroy. */
GfResult gfi_delays_init(GfiDelays *delays, const GfiTasks *tasks);
void gfi_delays_destroy(GfiDelays *delays, const GfiTasks *tasks);

/* Makes a delayed task whose other members the caller sets. NULL if it cannot. */
GfiTask *gfi_delays_add(GfiDelays *delays, GfiTasks *tasks, float seconds, GfiHandle *handle);

/* Delays a task that is in no queue by so many ticks. The delays' queue must have room. */
void gfi_delays_enqueue(GfiDelays *delays, GfiTasks *tasks, GfiTask *task, uint64_t ticks);

/* Starts an update. A negative or NaN `dt` does not count. */
void gfi_delays_advance(GfiDelays *delays, float dt);

/* Moves the tasks that are due to the pool's queue: by time, and ties in order of arrival. */
void gfi_delays_queue_due(GfiDelays *delays, GfiTasks *tasks);

GFI_END_C

#endif
