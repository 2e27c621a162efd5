/* Random calls from outside and from inside every hook, against a model that predicts each hook. */
#include <stdlib.h>

#include "errands.h"
#include "support.h"

enum { MAX_ERRANDS = 200, MAX_AGENTS = 3, MOST_ADDED_AGENTS = 7, MAX_DEPTH = 4 };

/* In the order of a list. An ending task is stale, and still owes hooks. */
typedef enum Stage { WORKING, STARTING, WAITING, DELAYED, ENDING, FINISHED } Stage;

typedef struct Entry {
    Stage stage;
    ErrandTaskHandle handle;
    int32_t priority;
    uint64_t tag;
    uint32_t started; /* Orders the working. */
    uint32_t queued;  /* Orders the waiting. */
    uint32_t due;     /* In quarters of a second. */
    bool done, failed;
    bool has_agent;
    bool doomed;    /* Removed while its own hook runs. */
    bool is_due;    /* This tick still owes it an update, or its end. */
    bool may_start; /* This tick has yet to offer it. */
    GfOutcome outcome;
} Entry;

static struct Model {
    ErrandTasks tasks;
    Entry entries[MAX_ERRANDS];
    size_t count;
    Entry *current; /* Its start or update hook is running. */
    uint32_t starts, arrivals, now;
    size_t agents, busy_agents;
    int depth;
    bool ticking, in_starting_pass, stopped, closing;
    uint64_t seed;
} model;

static uint32_t roll(uint32_t bound) {
    return test_random(&model.seed, bound);
}

static int by_turn(const void *left, const void *right) {
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;
    if (a->stage != b->stage) {
        return (int)a->stage - (int)b->stage;
    }
    if (a->stage == WORKING) {
        return (int)a->started - (int)b->started;
    }
    if (a->stage == DELAYED) {
        return a->due != b->due ? (int)a->due - (int)b->due : (int)(a - b);
    }
    return a->priority != b->priority ? b->priority - a->priority : (int)a->queued - (int)b->queued;
}

static size_t list_model(Entry **out) {
    size_t count = 0;
    for (size_t i = 0; i < model.count; i++) {
        if (model.entries[i].stage < ENDING) {
            out[count++] = &model.entries[i];
        }
    }
    qsort(out, count, sizeof *out, by_turn);
    return count;
}

/* The first task that this tick still owes something in the pass for that stage. */
static Entry *next_in_line(Stage stage) {
    Entry *listed[MAX_ERRANDS];
    for (size_t i = 0, count = list_model(listed); i < count; i++) {
        if (listed[i]->stage == stage &&
            (stage == WORKING ? listed[i]->is_due : listed[i]->may_start)) {
            return listed[i];
        }
    }
    return NULL;
}

static void check(void) {
    Entry *expected[MAX_ERRANDS];
    ErrandTask *listed[MAX_ERRANDS];
    size_t count = list_model(expected), waiting = 0, delayed = 0;
    assert_int_equal(errand_tasks_list(&model.tasks, listed, MAX_ERRANDS), count);
    for (size_t i = 0; i < count; i++) {
        GfTaskStatus working = expected[i]->done ? GF_TASK_DONE : GF_TASK_DOING;
        assert_ptr_equal(&model.entries[listed[i]->data.number], expected[i]);
        assert_int_equal(errand_task_status(listed[i]),
                         expected[i]->stage >= WAITING ? GF_TASK_TODO : working);
        delayed += expected[i]->stage == DELAYED;
        waiting += expected[i]->stage == WAITING;
    }
    GfTaskCounts counts = errand_tasks_counts(&model.tasks);
    assert_int_equal(counts.waiting_tasks, waiting);
    assert_int_equal(counts.delayed_tasks, delayed);
    assert_int_equal(counts.agents, model.agents);
    assert_int_equal(counts.working_agents, model.busy_agents);
    assert_int_equal(counts.free_agents, model.agents - model.busy_agents);
}

static void begin_ending(Entry *entry) {
    GfOutcome if_done = entry->failed ? GF_OUTCOME_FAILED : GF_OUTCOME_DONE;
    entry->outcome = entry->has_agent && entry->done ? if_done : GF_OUTCOME_CANCELLED;
    entry->stage = ENDING;
}

/* Returns whether a removal counts it. */
static bool expect_removal(Entry *entry) {
    if (entry->stage >= ENDING || entry->doomed) {
        return false;
    }
    entry->doomed = true;
    if (entry != model.current) {
        begin_ending(entry);
    }
    return true;
}

static size_t expect_removal_of(const uint64_t *tag) {
    size_t count = 0;
    for (size_t i = 0; i < model.count; i++) {
        count += (!tag || model.entries[i].tag == *tag) && expect_removal(&model.entries[i]);
    }
    return count;
}

static void add(void) {
    Entry entry = {WAITING, .priority = (int32_t)roll(4) - 1, .may_start = !model.in_starting_pass};
    entry.tag = roll(4);
    entry.queued = model.arrivals++;
    ErrandTask *task;
    if (roll(3) == 0) {
        uint32_t quarters = roll(6);
        entry.stage = DELAYED;
        entry.due = model.now + quarters;
        task =
            errand_tasks_add_delayed(&model.tasks, (float)quarters / 4, entry.priority, entry.tag);
    } else {
        task = errand_tasks_add(&model.tasks, entry.priority, entry.tag);
    }
    if (model.closing) {
        assert_null(task);
        assert_reported(GF_ERR_BUSY, "shutdown");
        return;
    }
    task->data.number = (uint32_t)model.count;
    entry.handle = task->handle;
    model.entries[model.count++] = entry;
}

static void mark_done(Entry *entry) {
    ErrandTask *task = errand_tasks_resolve(&model.tasks, entry->handle);
    assert_int_equal(task != NULL, entry->stage < ENDING);
    if (task) {
        task->done = entry->done = true;
        task->failed = entry->failed = roll(2);
    }
}

static void make_a_random_call(void) {
    uint32_t choice = roll(100);
    uint32_t recent = model.count < 16 ? (uint32_t)model.count : 16;
    Entry *target = recent ? &model.entries[model.count - 1 - roll(recent)] : NULL;
    target = model.current && roll(4) == 0 ? model.current : target;
    uint64_t tag = roll(4);
    if (choice < 55 && model.count < MAX_ERRANDS) {
        add();
    } else if (choice < 73 && target) {
        mark_done(target);
    } else if (choice < 92 && target) {
        bool expected = expect_removal(target);
        assert_int_equal(errand_tasks_remove(&model.tasks, target->handle), expected);
    } else if (choice < 96) {
        size_t expected = expect_removal_of(&tag);
        assert_int_equal(errand_tasks_remove_tag(&model.tasks, tag), expected);
    } else if (choice < 97) {
        size_t expected = expect_removal_of(NULL);
        assert_int_equal(errand_tasks_remove_all(&model.tasks), expected);
    } else if (!model.closing && model.agents < MOST_ADDED_AGENTS) {
        model.depth++;
        assert_int_equal(errand_tasks_add_agent(&model.tasks), GF_OK);
        model.depth--;
    }
    check();
}

static void meddle(void) {
    check();
    model.depth++;
    while (model.depth <= MAX_DEPTH && roll(3) == 0) {
        make_a_random_call();
    }
    model.depth--;
}

static void expect_starting_pass(void) {
    assert_true(model.ticking && !model.stopped && !next_in_line(WORKING));
    Entry *listed[MAX_ERRANDS];
    for (size_t i = 0, count = list_model(listed); !model.in_starting_pass && i < count; i++) {
        if (listed[i]->stage == DELAYED && listed[i]->due <= model.now) {
            listed[i]->stage = WAITING;
            listed[i]->queued = model.arrivals++;
        }
    }
    model.in_starting_pass = true;
}

static void expect_turn(Entry *entry) {
    assert_true(model.ticking && !model.in_starting_pass && model.depth == 0);
    assert_ptr_equal(entry, next_in_line(WORKING));
    entry->is_due = false;
}

static void leave_own_hook(Entry *entry, Stage next) {
    model.current = NULL;
    entry->stage = next;
    if (entry->doomed) {
        begin_ending(entry);
    }
}

void errand_agent_init(ErrandAgent *agent) {
    if (model.depth == 0) {
        expect_starting_pass();
        assert_true(model.agents < MAX_AGENTS && model.busy_agents == model.agents);
        assert_non_null(next_in_line(WAITING));
    }
    assert_int_equal(agent->index, model.agents++);
    model.busy_agents++; /* It is not free until this hook returns. */
    meddle();
    model.busy_agents--;
}

GfStart errand_agent_start(ErrandAgent *agent, ErrandTask *task) {
    static const GfStart results[] = {GF_START_RESUME, GF_START_RESUME, GF_START_RESUME,
                                      GF_START_WAIT,   GF_START_DONE,   GF_START_ERROR,
                                      GF_START_STOP};
    Entry *entry = model.current = &model.entries[task->data.number];
    expect_starting_pass();
    assert_ptr_equal(entry, next_in_line(WAITING));
    assert_ptr_equal(agent->task, task);
    entry->stage = STARTING;
    entry->may_start = false;
    entry->has_agent = true;
    entry->started = model.starts++;
    model.busy_agents++;
    meddle();
    GfStart result = results[roll(COUNT_OF(results))];
    if (result == GF_START_DONE || result == GF_START_ERROR) {
        entry->doomed = entry->done = true;
        entry->failed |= result == GF_START_ERROR;
    }
    model.stopped = result == GF_START_STOP;
    if (result != GF_START_WAIT && result != GF_START_STOP) {
        leave_own_hook(entry, WORKING);
    }
    return result;
}

void errand_agent_update(ErrandAgent *agent, ErrandTask *task, float dt, float real_dt) {
    (void)dt, (void)real_dt;
    Entry *entry = model.current = &model.entries[task->data.number];
    expect_turn(entry);
    assert_true(agent->task == task && !entry->done);
    meddle();
    leave_own_hook(entry, WORKING);
}

void errand_agent_reset(ErrandAgent *agent, ErrandTask *task) {
    Entry *entry = &model.entries[task->data.number];
    assert_true(agent->task == task && entry->has_agent);
    if (entry->stage == WORKING) {
        expect_turn(entry);
        assert_true(entry->done);
        begin_ending(entry);
    }
    meddle();
    entry->has_agent = false;
    model.busy_agents--;
    if (entry->stage == STARTING) {
        leave_own_hook(entry, WAITING);
    }
}

void errand_task_on_finish(ErrandTask *task, GfOutcome outcome, void *context) {
    (void)context;
    Entry *entry = &model.entries[task->data.number];
    assert_true(entry->stage == ENDING && !entry->has_agent);
    assert_int_equal(outcome, entry->outcome);
    entry->stage = FINISHED;
    meddle();
    assert_ptr_equal(&model.entries[task->data.number], entry); /* Its slot was not reused. */
}

void errand_agent_shutdown(ErrandAgent *agent) {
    assert_true(model.closing && !agent->task);
    model.agents--;
    meddle();
}

static void tick(void) {
    for (size_t i = 0; i < model.count; i++) {
        model.entries[i].is_due = model.entries[i].stage == WORKING;
        model.entries[i].may_start = true;
    }
    uint32_t quarters = roll(3);
    model.now += quarters;
    model.ticking = true;
    assert_int_equal(errand_tasks_update(&model.tasks, (float)quarters / 4, 0), GF_OK);
    if (!model.stopped) {
        expect_starting_pass();
        assert_true(!next_in_line(WAITING) ||
                    (model.busy_agents == model.agents && model.agents >= MAX_AGENTS));
    }
    model.ticking = model.in_starting_pass = model.stopped = false;
}

static void shut_down(void) {
    model.closing = true;
    expect_removal_of(NULL);
    assert_int_equal(errand_tasks_shutdown(&model.tasks), GF_OK);
    model.closing = false;
    assert_int_equal(model.agents, 0);
}

static void random_calls_from_every_hook_match_the_model(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        TestHeap heap = {0};
        GfTasksConfig config = {test_allocator(&heap), test_report,
                                .capacity = (size_t)(1 + seed % 20)};
        model = (struct Model){.seed = seed};
        assert_int_equal(errand_tasks_init(&model.tasks, &config), GF_OK);
        while (model.count < MAX_ERRANDS) {
            uint32_t choice = roll(200);
            (choice == 0 ? shut_down : choice < 50 ? tick : make_a_random_call)();
            check();
            for (size_t i = 0; i < model.count; i++) {
                assert_true(model.entries[i].stage != ENDING);
            }
        }
        shut_down();
        for (size_t i = 0; i < model.count; i++) {
            assert_int_equal(model.entries[i].stage, FINISHED);
        }
        errand_tasks_destroy(&model.tasks);
        assert_true(heap.blocks == 0 && test_reports.count == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_from_every_hook_match_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
