#include "rig.h"

#include <sched.h>

Rig rig;

static bool on_main_thread(void) {
    return pthread_equal(pthread_self(), rig.main_thread);
}

static void *locked_alloc(void *user, size_t size, size_t align) {
    gfi_mutex_lock(&rig.mutex);
    void *block = test_allocator(user).alloc(user, size, align);
    gfi_mutex_unlock(&rig.mutex);
    return block;
}

static void locked_free(void *user, void *block, size_t size) {
    gfi_mutex_lock(&rig.mutex);
    test_allocator(user).free(user, block, size);
    gfi_mutex_unlock(&rig.mutex);
}

GfAllocator rig_allocator(void) {
    return (GfAllocator){locked_alloc, locked_free, &rig.heap};
}

static GfResult locked_open(void *user, const char *path, void **file, uint64_t *size) {
    gfi_mutex_lock(&rig.mutex);
    rig.opened_by_main += on_main_thread();
    if (rig.held_path && strcmp(path, rig.held_path) == 0) {
        rig.held_path = NULL;
        rig.holding = true;
        while (rig.holding) {
            gfi_condition_wait(&rig.changed, &rig.mutex);
        }
    }
    GfResult result = world_config(user).files.open(user, path, file, size);
    gfi_mutex_unlock(&rig.mutex);
    return result;
}

static void locked_close(void *user, void *file) {
    gfi_mutex_lock(&rig.mutex);
    world_config(user).files.close(user, file);
    gfi_condition_wake_all(&rig.changed);
    gfi_mutex_unlock(&rig.mutex);
}

GfContentConfig rig_content_config(void) {
    GfContentConfig config = world_config(&rig.world);
    config.files.open = locked_open;
    config.files.close = locked_close;
    config.allocator = rig_allocator();
    config.report = test_report;
    return config;
}

void rig_begin(GfTasksConfig config) {
    memset(&rig, 0, sizeof rig);
    rig.main_thread = pthread_self();
    assert_true(gfi_mutex_init(&rig.mutex) && gfi_condition_init(&rig.changed));
    GfContentConfig content = rig_content_config();
    assert_int_equal(game_content_init(&rig.world.content, &content), GF_OK);
    config.allocator = content.allocator;
    config.report = test_report;
    assert_int_equal(fetch_tasks_init(&rig.tasks, &config), GF_OK);
}

void rig_end(void) {
    fetch_tasks_destroy(&rig.tasks);
    gf_content_destroy(&rig.world.content);
    for (const Record *record = rig.records; record < rig.records + rig.record_count; record++) {
        assert_int_equal(record->finishes, fetch_task_handle_bits(record->handle) != 0);
        assert_int_equal(record->successes, record->finishes && record->outcome == GF_OUTCOME_DONE);
        assert_int_equal(record->failures, record->outcome == GF_OUTCOME_FAILED);
        assert_in_range(record->starts, record->successes + record->failures, 1);
    }
    assert_int_equal(rig.heap.blocks, 0);
    assert_int_equal(rig.world.live, 0);
    assert_int_equal(rig.world.opened, rig.world.closed);
    assert_int_equal(test_reports.count, 0);
    world_free_files(&rig.world);
    gfi_condition_destroy(&rig.changed);
    gfi_mutex_destroy(&rig.mutex);
}

Record *rig_load(const char *name, int32_t priority) {
    assert_true(rig.record_count < MAX_TASKS);
    Record *record = &rig.records[rig.record_count++];
    FetchTask *task = fetch_tasks_load(&rig.tasks, &rig.world.content, name, priority, 0);
    if (task) {
        task->user = record;
        record->handle = task->handle;
    }
    return record;
}

bool rig_tick(void) {
    rig.updating = true;
    assert_int_equal(fetch_tasks_update(&rig.tasks, 0, 0), GF_OK);
    rig.updating = false;
    sched_yield();
    return fetch_tasks_list(&rig.tasks, NULL, 0) > 0;
}

void rig_run(void) {
    while (rig_tick()) {
    }
}

void rig_run_until_finished(const Record *record) {
    while (!record->finishes) {
        rig_tick();
    }
}

void rig_hold(const char *path) {
    gfi_mutex_lock(&rig.mutex);
    rig.held_path = path;
    gfi_mutex_unlock(&rig.mutex);
}

void rig_run_until_held(void) {
    for (bool holding = false; !holding;) {
        rig_tick();
        gfi_mutex_lock(&rig.mutex);
        holding = rig.holding;
        gfi_mutex_unlock(&rig.mutex);
    }
}

void rig_let_go(void) {
    gfi_mutex_lock(&rig.mutex);
    rig.holding = false;
    gfi_condition_wake_all(&rig.changed);
    gfi_mutex_unlock(&rig.mutex);
}

void rig_await_reads(size_t count) {
    gfi_mutex_lock(&rig.mutex);
    while (rig.world.closed < count) {
        gfi_condition_wait(&rig.changed, &rig.mutex);
    }
    gfi_mutex_unlock(&rig.mutex);
}

static Record *hear(const char *event, FetchTask *task) {
    Record *record = task->user;
    assert_true(rig.updating && on_main_thread() && !record->finishes);
    assert_ptr_equal(fetch_tasks_resolve(&rig.tasks, record->handle), task);
    record->loaded = task->data.loaded;
    record->total = task->data.total;
    record->error = task->data.error;
    record->asset = task->data.asset;
    if (rig.in_hook) {
        rig.in_hook(event, task);
    }
    return record;
}

void fetch_on_start(FetchTask *task, void *context) {
    (void)context;
    hear("start", task)->starts++;
}

void fetch_on_progress(FetchTask *task, void *context) {
    (void)context;
    assert_true(task->data.loaded < task->data.total);
    hear("progress", task);
}

void fetch_on_success(FetchTask *task, void *context) {
    (void)context;
    assert_int_not_equal(gf_any_kind(task->data.asset), GF_ANY_NULL);
    hear("success", task)->successes++;
}

void fetch_on_failure(FetchTask *task, void *context) {
    (void)context;
    assert_int_not_equal(task->data.error.code, GF_OK);
    hear("failure", task)->failures++;
}

void fetch_task_on_finish(FetchTask *task, GfOutcome outcome, void *context) {
    Record *record = task->user;
    (void)context;
    record->finishes++;
    record->outcome = outcome;
    if (rig.in_hook) {
        rig.in_hook("finish", task);
    }
}
