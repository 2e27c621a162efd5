#include "gf_delays.h"

#include "gf_seconds.h"

/* A delay is cut short by one part in this many, because a float's steps, such as 50 of 1.0f / 50,
 * can add up to slightly less than they should. */
enum { GFI_DELAYS_TOLERANCE = 1000000 };

typedef struct GfiTicks {
    uint64_t whole;
    uint32_t fraction;
} GfiTicks;

static uint64_t gfi_delays_shift(uint64_t value, int left) {
    if (left <= -64 || left >= 64) {
        return 0;
    }
    return left < 0 ? value >> -left : value << left;
}

/* Works on the float's bits, so that no rounding mode or compiler flag has a say. */
static GfiTicks gfi_delays_ticks(float seconds) {
    enum { MANTISSA_BITS = 23, BIAS = 127, LONGEST_EXPONENT = 30 };
    if (!gfi_seconds_positive(seconds)) {
        return (GfiTicks){0, 0};
    }
    uint32_t bits = gfi_seconds_bits(seconds), one = UINT32_C(1) << MANTISSA_BITS;
    int exponent = (int)(bits >> MANTISSA_BITS) - BIAS;
    if (exponent >= LONGEST_EXPONENT) {
        return (GfiTicks){GFI_DELAYS_LONGEST, 0};
    }
    uint64_t mantissa = one | (bits & (one - 1));
    int left = exponent - MANTISSA_BITS + 32;
    return (GfiTicks){gfi_delays_shift(mantissa, left),
                      (uint32_t)gfi_delays_shift(mantissa, left + 32)};
}

GfResult gfi_delays_init(GfiDelays *delays, const GfiTasks *tasks) {
    *delays = (GfiDelays){0};
    bool has_room = gfi_queue_reserve(&delays->queue, &tasks->slab.host, tasks->slab.capacity);
    return has_room ? GF_OK : GF_ERR_OUT_OF_MEMORY;
}

void gfi_delays_destroy(GfiDelays *delays, const GfiTasks *tasks) {
    gfi_queue_destroy(&delays->queue, &tasks->slab.host);
    *delays = (GfiDelays){0};
}

void gfi_delays_enqueue(GfiDelays *delays, GfiTasks *tasks, GfiTask *task, uint64_t ticks) {
    const uint32_t *generations = tasks->slab.generations;
    GfiQueueEntry entry = {delays->now + ticks, task->slot, generations[task->slot]};
    task->place = GFI_TASK_DELAYED;
    tasks->delayed_count++;
    gfi_queue_add(&delays->queue, generations, entry);
    delays->next_due = entry.key < delays->next_due ? entry.key : delays->next_due;
}

GfiTask *gfi_delays_add(GfiDelays *delays, GfiTasks *tasks, float seconds, GfiHandle *handle) {
    const GfiHost *host = &tasks->slab.host;
    if (!tasks->type) {
        gfi_pool_refuse_unready(host);
        return NULL;
    }
    if (gfi_seconds_nan(seconds)) {
        gfi_report(host, GF_ERR_INVALID_ARGUMENT, "cannot delay a %s by NaN seconds",
                   tasks->type->task.name);
        return NULL;
    }
    if (!gfi_queue_reserve(&delays->queue, host, tasks->delayed_count + 1)) {
        return NULL;
    }
    GfiTask *task = gfi_tasks_new(tasks, tasks->type->task.stride, handle);
    if (task) {
        uint64_t ticks = gfi_delays_ticks(seconds).whole;
        ticks -= (ticks + GFI_DELAYS_TOLERANCE - 1) / GFI_DELAYS_TOLERANCE;
        gfi_delays_enqueue(delays, tasks, task, ticks);
    }
    return task;
}

void gfi_delays_advance(GfiDelays *delays, float dt) {
    GfiTicks step = gfi_delays_ticks(dt);
    delays->fraction += step.fraction;
    delays->now += step.whole + (delays->fraction < step.fraction);
}

/* Turns the clock back to 0, so that it never overflows. No task may be due. */
static void gfi_delays_rebase(GfiDelays *delays, const uint32_t *generations) {
    gfi_queue_compact(&delays->queue, generations);
    for (size_t i = 0; i < delays->queue.count; i++) {
        delays->queue.entries[i].key -= delays->now;
    }
    delays->now = delays->next_due = 0;
}

void gfi_delays_queue_due(GfiDelays *delays, GfiTasks *tasks) {
    if (delays->now < delays->next_due) {
        return;
    }
    GfiQueue *queue = &delays->queue;
    const uint32_t *generations = tasks->slab.generations;
    const GfiQueueEntry *entry;
    gfi_queue_begin_pass(queue, generations, tasks->delayed_count);
    while ((entry = gfi_queue_peek(queue, &queue->pass, generations)) != NULL &&
           entry->key <= delays->now) {
        GfiTask *task = gfi_slab_object(&tasks->slab, entry->slot, tasks->type->task.stride);
        int32_t priority;
        memcpy(&priority, (char *)task + tasks->type->priority_offset, sizeof priority);
        tasks->delayed_count--;
        gfi_tasks_enqueue(tasks, task, (GfiHandle){entry->slot, entry->generation}, priority);
        gfi_queue_pop(queue);
    }
    delays->next_due = entry && entry->key < GFI_DELAYS_LONGEST ? entry->key : GFI_DELAYS_LONGEST;
    gfi_queue_end_pass(queue, generations, false);
    if (delays->now >= GFI_DELAYS_LONGEST) {
        gfi_delays_rebase(delays, generations);
    }
}
