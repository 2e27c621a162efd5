#include "gf_tasks_member.h"

#include "gf_slab_state.h"
#include "gf_tasks_save.h"

static GfiMemberStatus gfi_tasks_member_status(const void *core) {
    const GfiTasks *tasks = core;
    return gfi_slab_status(&tasks->slab);
}

static void gfi_tasks_freeze(void *core, bool frozen) {
    GfiTasks *tasks = core;
    tasks->closing = frozen;
    gfi_slab_freeze(&tasks->slab, frozen);
}

static void gfi_tasks_begin_clear(void *core) {
    GfiTasks *tasks = core;
    tasks->closing = true;
    gfi_slab_enter_hook(&tasks->slab);
}

static void gfi_tasks_end_clear(void *core) {
    GfiTasks *tasks = core;
    tasks->closing = false;
    gfi_slab_leave_hook(&tasks->slab);
}

static void gfi_tasks_reseed(void *core, uint32_t handle_seed) {
    GfiTasks *tasks = core;
    gfi_queue_clear(&tasks->queue); /* A stale entry's generation could come round again. */
    gfi_slab_end_clear(&tasks->slab);
    gfi_slab_member_reseed(&tasks->slab, handle_seed);
}

/* ---- Snapshots. A task pool never gives memory back, so a restore needs none. ---- */

static uint64_t gfi_tasks_epoch(const void *core) {
    const GfiTasks *tasks = core;
    return tasks->slab.epoch;
}

typedef struct GfiTasksMarks {
    size_t working_count, first_gap, free_count, agent_count, queued_count, delayed_count;
    bool paused;
} GfiTasksMarks;

typedef struct GfiQueueMarks {
    size_t count, sorted, run_count;
    GfiQueueRun runs[GFI_QUEUE_RUNS];
} GfiQueueMarks;

typedef struct GfiDelaysMarks {
    uint64_t now, next_due;
    uint32_t fraction;
} GfiDelaysMarks;

static void gfi_queue_snapshot(const GfiQueue *queue, GfiTape *tape) {
    GfiQueueMarks marks = {queue->count, queue->sorted, queue->run_count, {{0, 0}}};
    memcpy(marks.runs, queue->runs, sizeof marks.runs);
    gfi_tape_write(tape, &marks, sizeof marks);
    gfi_tape_write(tape, queue->entries, queue->count * sizeof *queue->entries);
}

static void gfi_queue_restore(GfiQueue *queue, GfiTape *tape) {
    const GfiQueueMarks *marks = gfi_tape_next(tape, sizeof *marks);
    queue->count = marks->count;
    queue->sorted = marks->sorted;
    queue->run_count = marks->run_count;
    memcpy(queue->runs, marks->runs, sizeof queue->runs);
    gfi_tape_read(tape, queue->entries, queue->count * sizeof *queue->entries);
}

/* How many bytes of agents a block of their slab holds. */
static size_t gfi_agent_bytes(const GfiTasks *tasks, GfiBlock block) {
    size_t left = tasks->agent_count > block.first ? tasks->agent_count - block.first : 0;
    return (left < block.count ? left : block.count) * tasks->type->agent.stride;
}

static void gfi_tasks_snapshot(const void *core, const GfiMember *member, GfiTape *tape) {
    const GfiTasks *tasks = core;
    const GfiDelays *delays = gfi_delays_of(tasks, member->details);
    GfiTasksMarks marks = {tasks->working_count, tasks->first_gap,    tasks->free_count,
                           tasks->agent_count,   tasks->queued_count, tasks->delayed_count,
                           tasks->paused};
    gfi_tape_write(tape, &marks, sizeof marks);
    gfi_tape_write(tape, tasks->working, tasks->working_count * sizeof(GfiTask *));
    gfi_tape_write(tape, tasks->workers, tasks->working_count * sizeof(void *));
    gfi_tape_write(tape, tasks->free_agents, tasks->free_count * sizeof(void *));
    for (size_t number = 0; number < tasks->agents.block_count; number++) {
        GfiBlock block = gfi_slab_block(&tasks->agents, number);
        gfi_tape_write(tape, block.objects, gfi_agent_bytes(tasks, block));
    }
    gfi_slab_snapshot(&tasks->slab, tape);
    gfi_queue_snapshot(&tasks->queue, tape);
    if (delays) {
        GfiDelaysMarks clock = {delays->now, delays->next_due, delays->fraction};
        gfi_tape_write(tape, &clock, sizeof clock);
        gfi_queue_snapshot(&delays->queue, tape);
    }
}

/* It counts a second queue, as long as the first, for any delayed tasks. */
static size_t gfi_tasks_snapshot_bound(const void *core) {
    enum { PIECES = 9 + GFI_MAX_BLOCKS };
    const GfiTasks *tasks = core;
    size_t entries = GFI_QUEUE_ROOM_PER_TASK * tasks->queue.capacity;
    size_t queue = sizeof(GfiQueueMarks) + entries * sizeof(GfiQueueEntry);
    size_t agents = tasks->agent_room * (GFI_BYTES_PER_AGENT + tasks->type->agent.stride);
    return gfi_slab_snapshot_bound(&tasks->slab) + 2 * queue + agents + sizeof(GfiTasksMarks) +
           sizeof(GfiDelaysMarks) + (size_t)PIECES * GFI_TAPE_ALIGN;
}

static void gfi_tasks_restore_agents(GfiTasks *tasks, size_t count, GfiTape *tape) {
    if (count != tasks->agent_count) {
        gfi_slab_end_clear(&tasks->agents);
        for (tasks->agent_count = 0; tasks->agent_count < count; tasks->agent_count++) {
            gfi_stable_take(&tasks->agents);
        }
    }
    for (size_t number = 0; number < tasks->agents.block_count; number++) {
        GfiBlock block = gfi_slab_block(&tasks->agents, number);
        gfi_tape_read(tape, block.objects, gfi_agent_bytes(tasks, block));
    }
}

static void gfi_tasks_restore(void *core, const GfiMember *member, GfiTape tape) {
    GfiTasks *tasks = core;
    GfiDelays *delays = gfi_delays_of(tasks, member->details);
    const GfiTasksMarks *marks = gfi_tape_next(&tape, sizeof *marks);
    tasks->working_count = marks->working_count;
    tasks->first_gap = marks->first_gap;
    tasks->free_count = marks->free_count;
    tasks->queued_count = marks->queued_count;
    tasks->delayed_count = marks->delayed_count;
    tasks->paused = marks->paused;
    gfi_tape_read(&tape, tasks->working, tasks->working_count * sizeof(GfiTask *));
    gfi_tape_read(&tape, tasks->workers, tasks->working_count * sizeof(void *));
    gfi_tape_read(&tape, tasks->free_agents, tasks->free_count * sizeof(void *));
    gfi_tasks_restore_agents(tasks, marks->agent_count, &tape);
    gfi_slab_restore(&tasks->slab, &tape);
    gfi_queue_restore(&tasks->queue, &tape);
    if (delays) {
        const GfiDelaysMarks *clock = gfi_tape_next(&tape, sizeof *clock);
        delays->now = clock->now;
        delays->next_due = clock->next_due;
        delays->fraction = clock->fraction;
        gfi_queue_restore(&delays->queue, &tape);
    }
}

/* ---- Checksums ---- */

static uint64_t gfi_hash_task(const GfiTaskTour *tour, const GfiTask *task, uint64_t data) {
    GfiTaskHead head = gfi_task_head(task);
    bool is_working = task->place < GFI_TASK_STARTING;
    uint64_t place = is_working ? gfi_agent_index(tour->tasks->workers[task->place]) : task->place;
    uint64_t flags = (uint64_t)head.done << 1 | head.failed;
    uint64_t own = gfi_hash_pair(0, head.tag, place << 32 | (uint32_t)head.priority) +
                   gfi_hash_pair(1, tour->ticks, flags);
    return gfi_hash_object(gfi_hash_next(own, data), head.handle.index, head.handle.generation);
}

static uint64_t gfi_tasks_checksum(const void *core, const GfiMember *member) {
    const GfiTasks *tasks = core;
    const GfiTasksDetails *details = member->details;
    const GfiDelays *delays = gfi_delays_of(tasks, details);
    uint64_t hash = gfi_hash_pair(0, tasks->agent_count, tasks->paused);
    hash = gfi_hash_next(hash, delays ? delays->fraction : 0);
    GfiTaskTour tour;
    gfi_tour_begin(&tour, tasks, delays);
    for (const GfiTask *task; (task = gfi_tour_next(&tour)) != NULL;) {
        uint64_t data = gfi_hash_value((const char *)task + details->data_offset, member->shape);
        hash = gfi_hash_next(hash, gfi_hash_task(&tour, task, data));
    }
    for (size_t i = 0; i < tasks->free_count; i++) {
        hash = gfi_hash_next(hash, gfi_agent_index(tasks->free_agents[i]));
    }
    for (size_t i = 0; details->state_shape && i < tasks->agent_count; i++) {
        const char *state = gfi_agent_at(tasks, i) + details->state_offset;
        hash = gfi_hash_next(hash, gfi_hash_value(state, details->state_shape));
    }
    return hash;
}

/* ---- The end of a load ---- */

static void gfi_tasks_discard(void *aside, const GfiMember *member) {
    GfiDelays *delays = gfi_delays_of(aside, member->details);
    if (delays) {
        gfi_delays_destroy(delays, aside);
    }
    gfi_tasks_destroy(aside);
}

static void gfi_tasks_adopt(void *core, void *aside, const GfiMember *member) {
    GfiTasks *tasks = core, *loaded = aside;
    GfiDelays *delays = gfi_delays_of(tasks, member->details);
    if (delays) {
        gfi_delays_destroy(delays, tasks);
        *delays = *gfi_delays_of(loaded, member->details);
    }
    gfi_tasks_free_books(tasks);
    gfi_slab_adopt(&tasks->slab, &loaded->slab);
    gfi_slab_adopt(&tasks->agents, &loaded->agents);
    loaded->slab = tasks->slab;
    loaded->agents = tasks->agents;
    *tasks = *loaded;
}

const GfiMemberKind gfi_tasks_member = {
    .type = "tasks",
    .status = gfi_tasks_member_status,
    .freeze = gfi_tasks_freeze,
    .begin_clear = gfi_tasks_begin_clear,
    .end_clear = gfi_tasks_end_clear,
    .reseed = gfi_tasks_reseed,
    .epoch = gfi_tasks_epoch,
    .snapshot = gfi_tasks_snapshot,
    .snapshot_bound = gfi_tasks_snapshot_bound,
    .restore = gfi_tasks_restore,
    .checksum = gfi_tasks_checksum,
    .save = gfi_tasks_save,
    .check_types = gfi_tasks_check_types,
    .load = gfi_tasks_load,
    .discard = gfi_tasks_discard,
    .adopt = gfi_tasks_adopt,
};
