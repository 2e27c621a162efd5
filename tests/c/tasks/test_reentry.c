/* Calls on a task pool from its own hooks, one rule at a time. */
#include "rig.h"

/* Jobs 1 to 3 work, on agents 2 to 0. */
static void start_three(void) {
    add_agents(3);
    for (int i = 0; i < 3; i++) {
        add_job(0, 0, "R");
    }
    tick();
    assert_log("start 2 1 R;start 1 2 R;start 0 3 R;");
}

static void remove_first_twice(void) {
    assert_true(remove_job(1));
    assert_false(remove_job(1));
    assert_int_equal(job_task_status(job(1)), GF_TASK_DOING);
    note("removed");
}

static void remove_second(void) {
    assert_true(remove_job(2));
}

static void remove_all(void) {
    note("removed %zu", job_tasks_remove_all(&rig.tasks));
}

static void add_low_and_high(void) {
    add_job(-9, 0, "R");
    add_job(9, 0, "R");
}

static void a_task_that_removes_itself_costs_no_other_its_tick(void **state) {
    (void)state;
    start_three();
    when("update 2 1", remove_first_twice);
    tick();
    assert_log("update 2 1;removed;reset 2 1;clear 1;update 1 2;update 0 3;");
    assert_int_equal(rig.outcomes[1], GF_OUTCOME_CANCELLED);
}

static void another_task_is_removed_at_once(void **state) {
    (void)state;
    start_three();
    when("update 2 1", remove_second);
    tick();
    assert_log("update 2 1;reset 1 2;clear 2;update 0 3;");
}

static void removing_all_from_an_update_ends_its_task_last(void **state) {
    (void)state;
    start_three();
    when("update 1 2", remove_all);
    tick();
    assert_log("update 2 1;update 1 2;reset 2 1;clear 1;reset 0 3;clear 3;removed 3;"
               "reset 1 2;clear 2;");
}

static void a_task_may_remove_itself_in_its_start(void **state) {
    static const struct {
        const char *start, *log;
        GfOutcome outcome;
    } cases[] = {
        {"start 0 1 R", "start 0 1 R;removed;reset 0 1;clear 1;", GF_OUTCOME_CANCELLED},
        {"start 0 1 W", "start 0 1 W;removed;reset 0 1;clear 1;", GF_OUTCOME_CANCELLED},
        {"start 0 1 D", "start 0 1 D;removed;reset 0 1;clear 1;", GF_OUTCOME_DONE},
        {"start 0 1 E", "start 0 1 E;removed;reset 0 1;clear 1;", GF_OUTCOME_FAILED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_agents(1);
        add_job(0, 0, strrchr(cases[i].start, ' ') + 1);
        when(cases[i].start, remove_first_twice);
        tick();
        assert_log(cases[i].log);
        assert_int_equal(rig.outcomes[1], cases[i].outcome);
        rig_tear_down(state);
        rig_set_up(state);
    }
}

static void a_start_may_remove_the_next_in_line(void **state) {
    (void)state;
    add_agents(2);
    add_job(0, 0, "R");
    add_job(0, 0, "R");
    add_job(0, 0, "R");
    when("start 1 1 R", remove_second);
    tick();
    assert_log("start 1 1 R;clear 2;start 0 3 R;");
}

static void a_task_added_in_the_running_pass_starts_in_that_tick(void **state) {
    (void)state;
    start_three();
    add_agents(1);
    when("update 0 3", add_low_and_high);
    tick();
    assert_log("update 2 1;update 1 2;update 0 3;start 3 5 R;");
}

static void a_task_added_in_the_starting_pass_waits_for_the_next(void **state) {
    (void)state;
    add_agents(3);
    add_job(0, 0, "D");
    add_job(0, 0, "R");
    when("start 2 1 D", add_low_and_high);
    tick();
    assert_log("start 2 1 D;reset 2 1;clear 1;start 2 2 R;");
    tick();
    assert_log("update 2 2;start 1 4 R;start 0 3 R;");
}

static void check_all_are_stale_and_add(void) {
    assert_true(!job(1) && !job(2) && !job(3));
    assert_false(remove_job(3));
    add_low_and_high();
}

static void a_bulk_removal_spares_what_its_hooks_add(void **state) {
    (void)state;
    start_three();
    when("reset 2 1", check_all_are_stale_and_add);
    assert_int_equal(job_tasks_remove_tag(&rig.tasks, 0), 3);
    assert_true(job(4) && job(5));
}

static void pause_the_pool(void) {
    job_tasks_set_paused(&rig.tasks, true);
}

static void a_pause_lets_the_tick_finish(void **state) {
    (void)state;
    start_three();
    when("update 2 1", pause_the_pool);
    tick();
    tick();
    assert_true(job_tasks_paused(&rig.tasks));
    assert_log("update 2 1;update 1 2;update 0 3;");
}

static void try_what_is_busy(void) {
    assert_int_equal(job_tasks_update(&rig.tasks, 0, 0), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "update");
    assert_int_equal(job_tasks_shutdown(&rig.tasks), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "shut down");
    job_tasks_destroy(&rig.tasks);
    assert_reported(GF_ERR_BUSY, "destroy");
}

static void no_hook_may_update_shut_down_or_destroy(void **state) {
    static const char *const hooks[] = {"init 0",    "start 0 1 R", "update 0 1",
                                        "reset 0 1", "clear 1",     "shutdown 0"};
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        when(hooks[i], try_what_is_busy);
        add_agents(1);
        add_job(0, 0, "R");
        tick();
        tick();
        assert_true(remove_job(1));
        assert_int_equal(job_tasks_shutdown(&rig.tasks), GF_OK);
        assert_log("start 0 1 R;update 0 1;reset 0 1;clear 1;shutdown 0;");
        rig_tear_down(state);
        rig_set_up(state);
    }
}

static void try_to_add(void) {
    assert_null(job_tasks_add(&rig.tasks, 0, 0));
    assert_reported(GF_ERR_BUSY, "shutdown");
    assert_int_equal(job_tasks_add_agent(&rig.tasks), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "shutdown");
}

static void adding_during_shutdown_fails(void **state) {
    (void)state;
    start_three();
    when("clear 2", try_to_add);
    assert_int_equal(job_tasks_shutdown(&rig.tasks), GF_OK);
    add_agents(1);
    when("shutdown 0", try_to_add);
    assert_int_equal(job_tasks_shutdown(&rig.tasks), GF_OK);
    assert_int_equal(job_tasks_counts(&rig.tasks).agents, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_task_that_removes_itself_costs_no_other_its_tick),
        RIG_TEST(another_task_is_removed_at_once),
        RIG_TEST(removing_all_from_an_update_ends_its_task_last),
        RIG_TEST(a_task_may_remove_itself_in_its_start),
        RIG_TEST(a_start_may_remove_the_next_in_line),
        RIG_TEST(a_task_added_in_the_running_pass_starts_in_that_tick),
        RIG_TEST(a_task_added_in_the_starting_pass_waits_for_the_next),
        RIG_TEST(a_bulk_removal_spares_what_its_hooks_add),
        RIG_TEST(a_pause_lets_the_tick_finish),
        RIG_TEST(no_hook_may_update_shut_down_or_destroy),
        RIG_TEST(adding_during_shutdown_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
