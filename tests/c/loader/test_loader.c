/* The load agent. What does not depend on workers is tested both with and without them. */
#include <math.h>

#include "rig.h"

static GfTasksConfig mode;
static World *const world = &rig.world;
static GfContent *const content = &rig.world.content;

static int begin(void **state) {
    (void)state;
    rig_begin(mode);
    return 0;
}

static int end(void **state) {
    (void)state;
    rig_end();
    return 0;
}

static const char *numbered(size_t number) {
    static char names[2][24];
    snprintf(names[number % 2], sizeof *names, "n%zu", number);
    return names[number % 2];
}

/* n0 refers to n1, and so on. */
static void add_chain(size_t length) {
    for (size_t i = 0; i < length; i++) {
        node_file(world, numbered(i), numbered(i), i + 1 < length ? numbered(i + 1) : NULL);
    }
}

static void add_level(const char *name, const char *sky, const char *extra) {
    put(new_file(world, name, "Sample.LevelReader", 0), "v ss i", 1, sky, extra, 0);
}

static void assert_failed(const Record *record, GfResult code, const char *text) {
    assert_int_equal(record->failures, 1);
    assert_int_equal(record->error.code, code);
    assert_contains(record->error.message, text);
}

static void dependencies_load_first_and_only_the_root_is_pinned(void **state) {
    (void)state;
    add_chain(3);
    Record *record = rig_load("n0", 0);
    rig_run();
    assert_string_equal(world->log, "+n2 +n1 +n0 ");
    assert_ptr_equal(node_from_any(record->asset), node_load(content, "n0"));
    assert_string_equal(node_from_any(record->asset)->link->link->name.data, "n2");
    assert_true(record->loaded == 3 && record->total == 3 && world->opened == 3);
    assert_int_equal(rig.opened_by_main, mode.no_threads ? 3 : 0);
    gf_content_unload(content, "n0");
    assert_int_equal(world->live, 0);
}

static void requests_for_one_asset_share_the_work(void **state) {
    (void)state;
    texture_file(world, "sky", 4);
    add_level("a", "sky", "sky");
    add_level("b", "sky", "a");
    const char *names[] = {"b", "./b", "a", "sky", "x/../sky", "a"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        rig_load(names[i], 0);
    }
    rig_run();
    assert_int_equal(world->opened, 3);
    assert_string_equal(world->log, "+4 ");
    assert_ptr_equal(level_from_any(rig.records[1].asset)->sky,
                     gf_texture2d_from_any(rig.records[4].asset));
}

static void managers_do_not_share(void **state) {
    (void)state;
    GfContent other;
    GfContentConfig config = rig_content_config();
    assert_int_equal(game_content_init(&other, &config), GF_OK);
    add_chain(1);
    Record *first = rig_load("n0", 0), second = {0};
    FetchTask *task = fetch_tasks_load(&rig.tasks, &other, "n0", 0, 0);
    task->user = &second;
    second.handle = task->handle;
    rig_run();
    assert_ptr_equal(node_from_any(first->asset), node_load(content, "n0"));
    assert_ptr_equal(node_from_any(second.asset), node_load(&other, "n0"));
    gf_content_destroy(&other);
}

static void a_failed_dependency_fails_its_parents_and_is_named(void **state) {
    (void)state;
    node_file(world, "a", "a", "b");
    node_file(world, "b", "b", "gone");
    Record *record = rig_load("a", 0);
    rig_run();
    assert_failed(record, GF_ERR_NOT_FOUND, "Node.link: needs 'gone': there is no file");
    node_file(world, "gone", "back", NULL);
    record = rig_load("a", 0);
    rig_run();
    assert_int_equal(record->successes, 1);
}

static void a_failed_parent_gives_its_dependencies_back(void **state) {
    (void)state;
    add_chain(2);
    world->refuse = "n0";
    Record *record = rig_load("n0", 0);
    rig_run();
    assert_failed(record, GF_ERR_HOOK, "'n0'");
    assert_string_equal(world->log, "+n1 +n0 -n1 ");
}

static void bad_files_and_names_fail_with_their_cause(void **state) {
    (void)state;
    raw_file(world, "junk", "this is no asset", 16);
    set_size(texture_file(world, "cut", 8), 80);
    Record *junk = rig_load("junk", 0), *cut = rig_load("cut", 0), *gone = rig_load("gone", 0);
    Record *outside = rig_load("../a", 0), *empty = rig_load("", 0);
    rig_run();
    assert_failed(junk, GF_ERR_CORRUPT, "does not start with XNB");
    assert_failed(cut, GF_ERR_CORRUPT, "'cut'");
    assert_failed(gone, GF_ERR_NOT_FOUND, "gone.xnb");
    assert_failed(outside, GF_ERR_BAD_NAME, "../a");
    assert_failed(empty, GF_ERR_BAD_NAME, "no asset name");
}

static void a_wrong_type_fails_only_the_referrer(void **state) {
    (void)state;
    node_file(world, "a", "a", "sky");
    texture_file(world, "sky", 4);
    fetch_tasks_set_budget(&rig.tasks, 0);
    Record *referrer = rig_load("a", 0), *texture = rig_load("sky", 0);
    rig_run();
    assert_failed(referrer, GF_ERR_WRONG_TYPE, "'sky'");
    assert_int_equal(texture->successes, 1);
}

static void cycles_fail(void **state) {
    (void)state;
    node_file(world, "self", "self", "self");
    node_file(world, "a", "a", "b");
    node_file(world, "b", "b", "c");
    node_file(world, "c", "c", "a");
    Record *self = rig_load("self", 0), *a = rig_load("a", 0), *c = rig_load("c", 0);
    rig_run();
    assert_failed(self, GF_ERR_CYCLE, "'self'");
    assert_failed(a, GF_ERR_CYCLE, "cycle");
    assert_failed(c, GF_ERR_CYCLE, "cycle");
}

static void chains_are_as_deep_as_direct_loads_allow(void **state) {
    (void)state;
    add_chain(33);
    Record *deep = rig_load("n0", 0);
    rig_run();
    assert_failed(deep, GF_ERR_LIMIT, "'n32': files refer to files deeper than max_file_depth");
    rig_load("n0", 0);
    Record *allowed = rig_load("n1", 0);
    rig_run();
    assert_int_equal(allowed->successes, 1);
}

static void with_no_budget_an_update_takes_one_asset(void **state) {
    (void)state;
    add_chain(8);
    assert_int_equal(fetch_tasks_set_budget(&rig.tasks, 0), GF_OK);
    for (size_t i = 0; i < 8; i++) {
        rig_load(numbered(i), 0);
    }
    for (size_t live = 0, finished = 0; finished < 8;) {
        rig_tick();
        assert_in_range(world->live, live, live + 1);
        assert_in_range(fetch_tasks_progress(&rig.tasks).finished, finished, finished + 1);
        live = world->live;
        finished = fetch_tasks_progress(&rig.tasks).finished;
    }
}

static void with_time_an_update_takes_more_assets_than_there_are_agents(void **state) {
    (void)state;
    for (size_t i = 0; i < 40; i++) {
        texture_file(world, numbered(i), 1);
        rig_load(numbered(i), 0);
    }
    fetch_tasks_set_budget(&rig.tasks, INFINITY);
    if (mode.no_threads) {
        assert_false(rig_tick());
    } else {
        rig_tick();
        rig_await_reads(40);
        rig_tick();
        /* The last read of each worker may not have been handed over yet. */
        assert_in_range(fetch_tasks_progress(&rig.tasks).finished, 38, 40);
    }
}

static void priority_decides_the_order(void **state) {
    (void)state;
    fetch_tasks_shutdown(&rig.tasks);
    fetch_tasks_add_agent(&rig.tasks);
    int32_t priorities[] = {0, 5, -1, 5, 9};
    for (size_t i = 0; i < COUNT_OF(priorities); i++) {
        node_file(world, numbered(i), numbered(i), NULL);
        rig_load(numbered(i), priorities[i]);
    }
    rig_run();
    assert_string_equal(world->log, "+n4 +n1 +n3 +n0 +n2 ");
}

static void progress_counts_one_batch(void **state) {
    (void)state;
    add_chain(1);
    assert_true(fetch_tasks_progress(&rig.tasks).fraction == 1);
    rig_load("n0", 0);
    rig_load("gone", 0);
    fetch_tasks_remove(&rig.tasks, rig_load("n0", 0)->handle);
    GfLoadProgress progress = fetch_tasks_progress(&rig.tasks);
    assert_true(progress.total == 2 && progress.finished == 0 && progress.fraction == 0);
    rig_run();
    progress = fetch_tasks_progress(&rig.tasks);
    assert_true(progress.finished == 2 && progress.failed == 1 && progress.fraction == 1);
    rig_load("n0", 0);
    progress = fetch_tasks_progress(&rig.tasks);
    assert_true(progress.total == 1 && progress.finished == 0 && progress.failed == 0);
}

static void the_fraction_counts_dependencies_and_never_goes_back(void **state) {
    (void)state;
    add_chain(4);
    texture_file(world, "sky", 1);
    add_level("a", "sky", "n0");
    fetch_tasks_set_budget(&rig.tasks, 0);
    rig_load("a", 0);
    float last = 0;
    size_t steps = 0;
    while (rig_tick()) {
        float fraction = fetch_tasks_progress(&rig.tasks).fraction;
        assert_true(fraction >= last && fraction < 1);
        if (fraction > last && ++steps == 3) {
            rig_load("sky", 0);
            assert_true(fetch_tasks_progress(&rig.tasks).fraction == fraction);
        }
        last = fraction;
    }
    assert_true(steps >= 3 && last > 0.6f && fetch_tasks_progress(&rig.tasks).fraction == 1);
    rig_load("a", 0);
    assert_true(fetch_tasks_progress(&rig.tasks).fraction == 0);
}

static void cancel_everything(World *unused, const char *event) {
    (void)unused, (void)event;
    fetch_tasks_remove_all(&rig.tasks);
}

static void a_content_hook_may_cancel_the_load(void **state) {
    (void)state;
    add_chain(1);
    world->in_hook = cancel_everything;
    Record *record = rig_load("n0", 0);
    rig_run();
    assert_int_equal(record->outcome, GF_OUTCOME_CANCELLED);
    assert_string_equal(world->log, "+n0 -n0 ");
}

static void misuse_is_reported(void **state) {
    (void)state;
    assert_null(fetch_tasks_load(&rig.tasks, NULL, "a", 0, 0));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "content manager");
    assert_int_equal(fetch_tasks_set_budget(&rig.tasks, NAN), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "budget");
    FetchTasks refused;
    GfTasksConfig config = {.workers = 65, .report = test_report};
    assert_int_equal(fetch_tasks_init(&refused, &config), GF_ERR_LIMIT);
    assert_reported(GF_ERR_LIMIT, "config.workers");
    assert_null(fetch_tasks_load(&refused, content, "a", 0, 0));
    test_reports.count = 0;
    fetch_tasks_destroy(&refused);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    for (size_t request = 1, refused = 1; refused; request++) {
        rig_begin(mode);
        add_chain(3);
        size_t refuse_at = rig.heap.refuse_at = rig.heap.requests + request;
        for (size_t i = 0; i < 5; i++) {
            rig_load(numbered(i % 3), 0);
        }
        rig_run();
        for (size_t i = 0; i < 5; i++) {
            GfResult code = rig.records[i].error.code;
            assert_true(code == GF_OK || code == GF_ERR_OUT_OF_MEMORY);
        }
        rig_end();
        refused = rig.heap.requests >= refuse_at;
    }
}

static uint64_t seed;

static void meddle(void) {
    const char *name = numbered(test_random(&seed, 12));
    uint32_t choice = test_random(&seed, 16);
    if (choice < 3 && rig.record_count < 300) {
        rig_load(name, (int32_t)choice);
    } else if (choice < 5) {
        size_t back = test_random(&seed, 8) % rig.record_count;
        fetch_tasks_remove(&rig.tasks, rig.records[rig.record_count - 1 - back].handle);
    } else if (choice < 9) {
        gf_content_unload(content, name);
    } else if (choice == 9 && !content->store_.visit && !content->store_.unloading) {
        node_load(content, name);
    }
}

static void meddle_in_task_hook(const char *event, FetchTask *task) {
    (void)event, (void)task;
    meddle();
}

static void meddle_in_content_hook(World *unused, const char *event) {
    (void)unused, (void)event;
    meddle();
}

/* n0 to n9 load, and n10 and n11 do not exist. */
static void random_calls_from_every_hook(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 40; round++) {
        seed = round;
        rig_begin(mode);
        add_chain(10);
        fetch_tasks_set_budget(&rig.tasks, round % 2 ? 0 : INFINITY);
        rig.in_hook = meddle_in_task_hook;
        world->in_hook = meddle_in_content_hook;
        for (size_t i = 0; i < 100; i++) {
            rig_load(numbered(test_random(&seed, 12)), 0);
            meddle();
            rig_tick();
        }
        rig.in_hook = NULL;
        world->in_hook = NULL;
        for (size_t i = 0; i < rig.record_count; i++) {
            if (rig.records[i].failures) {
                assert_failed(&rig.records[i], GF_ERR_NOT_FOUND, "there is no file n1");
            }
        }
        rig_end();
    }
}

/* ---- With a worker held up. ---- */

static void a_cancelled_load_does_not_delay_the_same_name(void **state) {
    (void)state;
    add_chain(2);
    rig_hold("n1.xnb");
    Record *first = rig_load("n0", 0);
    rig_run_until_held();
    assert_true(first->loaded == 0 && first->total == 2);
    fetch_tasks_remove(&rig.tasks, first->handle);
    Record *second = rig_load("n0", 0);
    rig_run();
    assert_int_equal(second->successes, 1);
    assert_int_equal(fetch_tasks_progress(&rig.tasks).abandoned, 1);
    rig_let_go();
    while (fetch_tasks_progress(&rig.tasks).abandoned) {
        rig_tick();
    }
    assert_string_equal(world->log, "+n1 +n0 ");
}

static void cancelling_one_sharer_spares_the_other(void **state) {
    (void)state;
    add_chain(1);
    rig_hold("n0.xnb");
    Record *first = rig_load("n0", 0), *second = rig_load("n0", 0);
    rig_run_until_held();
    fetch_tasks_remove(&rig.tasks, first->handle);
    rig_let_go();
    rig_run();
    assert_true(second->successes == 1 && world->opened == 1);
}

static void a_direct_load_overtakes_a_slow_read(void **state) {
    (void)state;
    add_chain(1);
    rig_hold("n0.xnb");
    Record *record = rig_load("n0", 0);
    rig_run_until_held();
    Node *node = node_load(content, "n0");
    rig_run();
    assert_ptr_equal(node_from_any(record->asset), node);
    rig_let_go();
}

static void a_slow_file_holds_up_no_other(void **state) {
    (void)state;
    add_chain(2);
    texture_file(world, "slow", 1);
    rig_hold("slow.xnb");
    rig_load("slow", 0);
    rig_run_until_held();
    rig_run_until_finished(rig_load("n0", 0));
    rig_let_go();
}

static void the_manager_may_go_while_a_cancelled_read_goes_on(void **state) {
    (void)state;
    texture_file(world, "sky", 4);
    add_level("a", "sky", "slow");
    texture_file(world, "slow", 1);
    rig_hold("slow.xnb");
    rig_load("a", 0);
    rig_run_until_held();
    while (world->live == 0) {
        rig_tick();
    }
    fetch_tasks_shutdown(&rig.tasks);
    assert_string_equal(world->log, "+4 -4 ");
    gf_content_destroy(content);
    memset(content, 0, sizeof *content);
    rig_let_go();
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest either[] = {
        TEST(dependencies_load_first_and_only_the_root_is_pinned),
        TEST(requests_for_one_asset_share_the_work),
        TEST(managers_do_not_share),
        TEST(a_failed_dependency_fails_its_parents_and_is_named),
        TEST(a_failed_parent_gives_its_dependencies_back),
        TEST(bad_files_and_names_fail_with_their_cause),
        TEST(a_wrong_type_fails_only_the_referrer),
        TEST(cycles_fail),
        TEST(chains_are_as_deep_as_direct_loads_allow),
        TEST(with_no_budget_an_update_takes_one_asset),
        TEST(with_time_an_update_takes_more_assets_than_there_are_agents),
        TEST(priority_decides_the_order),
        TEST(progress_counts_one_batch),
        TEST(the_fraction_counts_dependencies_and_never_goes_back),
        TEST(a_content_hook_may_cancel_the_load),
        TEST(misuse_is_reported),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(random_calls_from_every_hook),
    };
    const struct CMUnitTest held[] = {
        TEST(a_cancelled_load_does_not_delay_the_same_name),
        TEST(cancelling_one_sharer_spares_the_other),
        TEST(a_direct_load_overtakes_a_slow_read),
        TEST(a_slow_file_holds_up_no_other),
        TEST(the_manager_may_go_while_a_cancelled_read_goes_on),
    };
    int failed = cmocka_run_group_tests(either, NULL, NULL);
    failed += cmocka_run_group_tests(held, NULL, NULL);
    mode.no_threads = true;
    return failed + cmocka_run_group_tests(either, NULL, NULL);
}
