#include "rig.h"

#include <stdio.h>

Rig rig;

GfTasksConfig rig_config(void) {
    return (GfTasksConfig){test_allocator(&rig.heap), test_report, &rig, .capacity = 2};
}

int rig_set_up(void **state) {
    (void)state;
    memset(&rig, 0, sizeof rig);
    test_reports.count = 0;
    GfTasksConfig config = rig_config();
    return (int)job_tasks_init(&rig.tasks, &config);
}

int rig_tear_down(void **state) {
    (void)state;
    assert_null(rig.trigger);
    job_tasks_destroy(&rig.tasks);
    assert_int_equal(rig.heap.blocks, 0);
    assert_int_equal(test_reports.count, 0);
    return 0;
}

void note(const char *format, ...) {
    if (rig.quiet) {
        return;
    }
    char entry[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry, sizeof entry, format, arguments);
    va_end(arguments);
    size_t used = strlen(rig.log);
    assert_true(used + strlen(entry) + 1 < sizeof rig.log);
    snprintf(rig.log + used, sizeof rig.log - used, "%s;", entry);
    if (rig.trigger && strcmp(entry, rig.trigger) == 0) {
        rig.trigger = NULL;
        rig.action();
    }
}

void when(const char *entry, void (*action)(void)) {
    assert_null(rig.trigger);
    rig.trigger = entry;
    rig.action = action;
}

void add_agents(size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(job_tasks_add_agent(&rig.tasks), GF_OK);
    }
    rig.log[0] = '\0';
}

JobTask *add_job(int32_t priority, uint64_t tag, const char *starts) {
    JobTask *task = job_tasks_add(&rig.tasks, priority, tag);
    assert_non_null(task);
    assert_true(++rig.job_count < MAX_JOBS && strlen(starts) < sizeof task->data.starts);
    task->data.number = rig.job_count;
    snprintf(task->data.starts, sizeof task->data.starts, "%s", starts);
    rig.handles[rig.job_count] = task->handle;
    return task;
}

JobTask *job(int32_t number) {
    return job_tasks_resolve(&rig.tasks, rig.handles[number]);
}

bool remove_job(int32_t number) {
    return job_tasks_remove(&rig.tasks, rig.handles[number]);
}

void tick(void) {
    assert_int_equal(job_tasks_update(&rig.tasks, 0.5f, 1.0f), GF_OK);
}

void job_agent_init(JobAgent *agent) {
    assert_ptr_equal(agent->context, &rig);
    assert_null(agent->task);
    assert_int_equal(agent->state.coffee, 3);
    assert_int_equal(agent->state.jobs_seen, 0);
    note("init %zu", agent->index);
}

GfStart job_agent_start(JobAgent *agent, JobTask *task) {
    static const char letters[] = "DRWE";
    static const GfStart results[] = {GF_START_DONE, GF_START_RESUME, GF_START_WAIT,
                                      GF_START_ERROR};
    Job *script = &task->data;
    assert_ptr_equal(agent->task, task);
    char letter = script->starts[script->starts_seen];
    script->starts_seen += script->starts[script->starts_seen + 1] != '\0';
    task->done |= letter == 'R' && script->updates == 0;
    agent->state.jobs_seen++;
    task->user = agent;
    note("start %zu %d %c", agent->index, (int)script->number, letter);
    return results[strchr(letters, letter) - letters];
}

void job_agent_update(JobAgent *agent, JobTask *task, float dt, float real_dt) {
    assert_ptr_equal(agent->task, task);
    assert_true(dt == 0.5f && real_dt == 1.0f);
    task->done |= ++task->data.updates_seen == task->data.updates;
    note("update %zu %d", agent->index, (int)task->data.number);
}

void job_agent_reset(JobAgent *agent, JobTask *task) {
    assert_ptr_equal(agent->task, task);
    note("reset %zu %d", agent->index, (int)task->data.number);
}

void job_agent_shutdown(JobAgent *agent) {
    assert_null(agent->task);
    note("shutdown %zu", agent->index);
}

void job_task_on_finish(JobTask *task, GfOutcome outcome, void *context) {
    assert_ptr_equal(context, &rig);
    assert_null(job_tasks_resolve(&rig.tasks, task->handle));
    rig.outcomes[task->data.number % MAX_JOBS] = outcome;
    rig.finished++;
    note("clear %d", (int)task->data.number);
}

GfStart chore_agent_start(ChoreAgent *agent, ChoreTask *task) {
    (void)agent;
    assert_int_equal((uintptr_t)&task->data % 128, 0);
    return GF_START_RESUME;
}

void chore_agent_update(ChoreAgent *agent, ChoreTask *task, float dt, float real_dt) {
    (void)agent, (void)dt, (void)real_dt;
    task->done = true;
}

GfStart swarm_agent_start(SwarmAgent *agent, SwarmTask *task) {
    task->user = agent;
    return GF_START_RESUME;
}

void swarm_agent_update(SwarmAgent *agent, SwarmTask *task, float dt, float real_dt) {
    assert_ptr_equal(task->user, agent); /* Agents stay in place as more are added. */
    task->data.seconds += dt;
    task->data.real_seconds += real_dt;
}
