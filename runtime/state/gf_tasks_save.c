#include "gf_tasks_save.h"

#include "gf_slab_state.h"
#include "gf_tasks_view.h"

/* The rows of a saved task pool are its tasks in order: the working, the waiting, the delayed. */
enum { GFI_TASK_KEYS = 12 };

static void gfi_list_agents(const GfiRows *rows, GfiRowCursor *cursor, size_t count, char **out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = gfi_agent_at(rows->source, cursor->done + i);
    }
}

static GfiRows gfi_agent_rows(const GfiTasks *tasks, const GfiTasksDetails *details) {
    return (GfiRows){.count = tasks->agent_count,
                     .list = gfi_list_agents,
                     .source = tasks,
                     .offset = details->state_offset};
}

static GfiRows gfi_task_rows(const GfiTasks *tasks, const GfiTasksDetails *details,
                             const uint8_t *slots) {
    GfiRows rows = gfi_slab_rows(&tasks->slab, slots, gfi_slab_live(&tasks->slab));
    rows.offset = details->data_offset;
    return rows;
}

/* ---- Saving ---- */

/* Writes the keys that have a value for each task, or for each of some, and fills in `slots`. */
static void gfi_put_tasks(const GfiTasks *tasks, const GfiDelays *delays, GfiCborWriter *out,
                          uint8_t *slots) {
    size_t count = gfi_slab_live(&tasks->slab), first_delayed = count - tasks->delayed_count;
    size_t working = first_delayed - tasks->queued_count;
    uint8_t *priorities = gfi_put_numbers(out, "priorities", GFI_NUMBER_I32, count);
    uint8_t *tags = gfi_put_numbers(out, "tags", GFI_NUMBER_U64, count);
    uint8_t *done = gfi_put_numbers(out, "done", GFI_NUMBER_U8, count);
    uint8_t *failed = gfi_put_numbers(out, "failed", GFI_NUMBER_U8, count);
    uint8_t *agents = gfi_put_numbers(out, "working", GFI_NUMBER_U32, working);
    uint8_t *ticks = gfi_put_numbers(out, "delays", GFI_NUMBER_U64, tasks->delayed_count);
    if (!out->data) {
        return;
    }
    GfiTaskTour tour;
    gfi_tour_begin(&tour, tasks, delays);
    for (size_t row = 0; row < count; row++) {
        GfiTaskHead head = gfi_task_head(gfi_tour_next(&tour));
        gfi_set_u32_at(slots, row, head.core.slot);
        gfi_set_u32_at(priorities, row, (uint32_t)head.priority);
        gfi_set_u64_at(tags, row, head.tag);
        done[row] = head.done;
        failed[row] = head.failed;
        if (row < working) {
            gfi_set_u32_at(agents, row, (uint32_t)gfi_agent_index(tasks->workers[head.core.place]));
        } else if (row >= first_delayed) {
            gfi_set_u64_at(ticks, row - first_delayed, tour.ticks);
        }
    }
}

bool gfi_tasks_save(const void *core, const GfiMember *member, GfiEncoder *encoder) {
    const GfiTasks *tasks = core;
    const GfiTasksDetails *details = member->details;
    const GfiDelays *delays = gfi_delays_of(tasks, details);
    GfiCborWriter *out = &encoder->out;
    gfi_put_map(out, member->name, GFI_SLOT_KEYS + GFI_TASK_KEYS + (details->state_shape != NULL));
    gfi_put_word(out, "type", "tasks");
    GfiSlotArrays slots = gfi_slab_put_slots(&tasks->slab, out, tasks->slab.free_count);
    gfi_slab_list_free(&tasks->slab, slots.free);
    gfi_put_tasks(tasks, delays, out, slots.live);
    gfi_put_uint(out, "clock", delays ? delays->fraction : 0);
    gfi_put_bool(out, "paused", tasks->paused);
    gfi_put_uint(out, "first_agents", tasks->type->agents);
    uint8_t *free_agents = gfi_put_numbers(out, "free_agents", GFI_NUMBER_U32, tasks->free_count);
    for (size_t i = 0; free_agents && i < tasks->free_count; i++) {
        gfi_set_u32_at(free_agents, i, (uint32_t)gfi_agent_index(tasks->free_agents[i]));
    }
    GfiRows rows = gfi_task_rows(tasks, details, slots.live);
    GfiRows agents = gfi_agent_rows(tasks, details);
    return gfi_encode_table(encoder, "objects", member->shape, &rows) &&
           (!details->state_shape ||
            gfi_encode_table(encoder, "agents", details->state_shape, &agents));
}

/* ---- Loading ---- */

typedef struct GfiSavedTasks {
    GfiSavedSlots slots;
    const uint8_t *priorities, *tags, *done, *failed;
    GfiSavedNumbers working, delays, free_agents;
    uint64_t clock, first_agents;
    bool paused;
} GfiSavedTasks;

static bool gfi_decode_tasks(GfiDecoder *decoder, const GfiCbor *map, GfiSavedTasks *saved) {
    if (!gfi_decode_slots(decoder, map, GFI_MAX_OBJECTS, NULL, &saved->slots)) {
        return false;
    }
    size_t count = saved->slots.counts.live;
    saved->priorities = gfi_decode_exactly(decoder, map, "priorities", GFI_NUMBER_I32, count);
    saved->tags = gfi_decode_exactly(decoder, map, "tags", GFI_NUMBER_U64, count);
    saved->done = gfi_decode_exactly(decoder, map, "done", GFI_NUMBER_U8, count);
    saved->failed = gfi_decode_exactly(decoder, map, "failed", GFI_NUMBER_U8, count);
    return saved->priorities && saved->tags && saved->done && saved->failed &&
           gfi_decode_numbers(decoder, map, "working", GFI_NUMBER_U32, &saved->working) &&
           gfi_decode_numbers(decoder, map, "delays", GFI_NUMBER_U64, &saved->delays) &&
           gfi_decode_uint(decoder, map, "clock", UINT32_MAX, &saved->clock) &&
           gfi_decode_bool(decoder, map, "paused", &saved->paused) &&
           gfi_decode_uint(decoder, map, "first_agents", GFI_MAX_OBJECTS, &saved->first_agents) &&
           gfi_decode_numbers(decoder, map, "free_agents", GFI_NUMBER_U32, &saved->free_agents) &&
           (saved->working.count + saved->delays.count <= count ||
            gfi_decode_corrupt(decoder, "more tasks work or are delayed than exist"));
}

static bool gfi_has_agent_states(const GfiTasksDetails *details, const GfiCbor *map) {
    return details->state_shape && map && gfi_cbor_find(map, "agents");
}

bool gfi_tasks_check_types(const GfiMember *member, GfiDecoder *decoder, const GfiCbor *saved) {
    const GfiTasksDetails *details = member->details;
    return gfi_check_object_types(member, decoder, saved) &&
           (!gfi_has_agent_states(details, saved) ||
            gfi_decode_table(decoder, saved, "agents", details->state_shape, NULL));
}

/* Makes an agent that is neither free nor working yet, and so has no index. */
static bool gfi_load_blank_agent(GfiTasks *tasks, const GfiTasksDetails *details) {
    GfResult result;
    char *agent = gfi_tasks_new_agent(tasks, &result);
    if (agent) {
        memset(agent, 0, tasks->type->agent.stride);
        memcpy(agent, &(GfiAgentHead){.index = SIZE_MAX}, sizeof(GfiAgentHead));
        if (details->state_shape) {
            details->state_shape->set_defaults(agent + details->state_offset);
        }
    }
    return agent != NULL;
}

/* Gives an agent its index and its task, if any. NULL if there is no such blank agent. */
static void *gfi_load_agent(GfiTasks *tasks, size_t index, GfiTask *task, void *context) {
    char *agent = index < tasks->agent_count ? gfi_agent_at(tasks, index) : NULL;
    if (!agent || gfi_agent_index(agent) != SIZE_MAX) {
        return NULL;
    }
    memcpy(agent, &(GfiAgentHead){index, task, context}, sizeof(GfiAgentHead));
    return agent;
}

static GfiTask *gfi_load_task_head(GfiTasks *tasks, const GfiSavedTasks *saved, size_t row) {
    uint32_t slot = gfi_u32_at(saved->slots.live, row);
    uint32_t priority = gfi_u32_at(saved->priorities, row);
    GfiTaskHead head = {.core.slot = slot,
                        .handle = {slot, tasks->slab.generations[slot]},
                        .tag = gfi_u64_at(saved->tags, row),
                        .done = saved->done[row],
                        .failed = saved->failed[row]};
    memcpy(&head.priority, &priority, sizeof priority);
    GfiTask *task = gfi_slab_object(&tasks->slab, slot, tasks->type->task.stride);
    memcpy(task, &head, GFI_TASK_HEAD_BYTES);
    return task;
}

/* Puts each task with its agent or in its queue. Returns what is wrong with the save, or NULL. */
static const char *gfi_place_tasks(GfiTasks *tasks, GfiDelays *delays, const GfiSavedTasks *saved,
                                   void *context) {
    size_t count = saved->slots.counts.live, first_delayed = count - saved->delays.count;
    for (size_t row = 0; row < count; row++) {
        if (saved->done[row] > 1 || saved->failed[row] > 1) {
            return "a task's done or failed is no bool";
        }
        GfiTask *task = gfi_load_task_head(tasks, saved, row);
        if (row < saved->working.count) {
            void *agent =
                gfi_load_agent(tasks, gfi_u32_at(saved->working.data, row), task, context);
            if (!agent) {
                return "a task's agent is shared, or does not exist";
            }
            gfi_tasks_employ(tasks, task, agent);
        } else if (row < first_delayed) {
            GfiTaskHead head = gfi_task_head(task);
            gfi_tasks_enqueue(tasks, task, head.handle, head.priority);
        } else {
            uint64_t ticks = gfi_u64_at(saved->delays.data, row - first_delayed);
            if (ticks > GFI_DELAYS_LONGEST) {
                return "a task's delay is too long";
            }
            gfi_delays_enqueue(delays, tasks, task, ticks);
        }
    }
    for (size_t i = 0; i < saved->free_agents.count; i++) {
        void *agent = gfi_load_agent(tasks, gfi_u32_at(saved->free_agents.data, i), NULL, context);
        if (!agent) {
            return "a free agent is repeated, is working, or does not exist";
        }
        gfi_tasks_free_agent(tasks, agent);
    }
    return NULL;
}

static bool gfi_reserve_for_saved(GfiTasks *tasks, const GfiTasksDetails *details,
                                  const GfiSavedTasks *saved) {
    GfiDelays *delays = gfi_delays_of(tasks, details);
    bool has_room =
        gfi_queue_reserve(&tasks->queue, &tasks->slab.host, saved->slots.counts.live) &&
        (!delays || gfi_queue_reserve(&delays->queue, &tasks->slab.host, saved->delays.count));
    while (has_room && tasks->agent_count < saved->working.count + saved->free_agents.count) {
        has_room = gfi_load_blank_agent(tasks, details);
    }
    return has_room;
}

static bool gfi_load_saved_tasks(GfiTasks *tasks, const GfiMember *member, GfiDecoder *decoder,
                                 const GfiCbor *map, GfiSavedTasks *saved, void *context) {
    const GfiTasksDetails *details = member->details;
    GfiDelays *delays = gfi_delays_of(tasks, details);
    if (!gfi_decode_tasks(decoder, map, saved)) {
        return false;
    }
    if (saved->delays.count && !delays) {
        return gfi_trail_fail(&decoder->trail, GF_ERR_WRONG_TYPE,
                              "the save has delayed tasks, and the schema has no `delays = true`");
    }
    if (!gfi_slab_load_slots(&tasks->slab, decoder, &saved->slots)) {
        return false;
    }
    if (!gfi_reserve_for_saved(tasks, details, saved)) {
        return gfi_decode_no_memory(decoder);
    }
    const char *damage = gfi_place_tasks(tasks, delays, saved, context);
    if (damage) {
        return gfi_decode_corrupt(decoder, damage);
    }
    tasks->paused = saved->paused;
    if (delays) {
        delays->fraction = (uint32_t)saved->clock;
    }
    GfiRows rows = gfi_task_rows(tasks, details, saved->slots.live);
    GfiRows agents = gfi_agent_rows(tasks, details);
    return gfi_decode_table(decoder, map, "objects", member->shape, &rows) &&
           (!gfi_has_agent_states(details, map) ||
            gfi_decode_table(decoder, map, "agents", details->state_shape, &agents));
}

bool gfi_tasks_load(void *aside, const void *core, const GfiMember *member, GfiDecoder *decoder,
                    const GfiCbor *saved) {
    const GfiTasks *running = core;
    GfiTasks *tasks = aside;
    GfiDelays *delays = gfi_delays_of(tasks, member->details);
    void *context = running->slab.host.context;
    GfTasksConfig config = {.allocator = decoder->host->allocator,
                            .report = running->slab.host.report,
                            .context = context,
                            .capacity = member->capacity,
                            .handle_seed = member->handle_seed};
    size_t first_agents;
    if (gfi_tasks_init(tasks, running->type, &config, &first_agents) != GF_OK ||
        (delays && gfi_delays_init(delays, tasks) != GF_OK)) {
        return gfi_decode_no_memory(decoder);
    }
    GfiSavedTasks read = {0};
    if (saved && !gfi_load_saved_tasks(tasks, member, decoder, saved, &read, context)) {
        return false;
    }
    /* A schema that now starts with more agents gives them to its old saves too. */
    const GfiTasksDetails *details = member->details;
    size_t most = details->max_agents ? details->max_agents : SIZE_MAX;
    for (uint64_t made = read.first_agents; made < first_agents && tasks->agent_count < most;
         made++) {
        if (!gfi_load_blank_agent(tasks, details)) {
            return gfi_decode_no_memory(decoder);
        }
        gfi_tasks_free_agent(tasks, gfi_load_agent(tasks, tasks->agent_count - 1, NULL, context));
    }
    return true;
}
