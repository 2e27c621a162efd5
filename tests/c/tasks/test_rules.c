/* What a task pool does when its hooks leave it alone. The traces cover the order of calls. */
#include "rig.h"

static void a_task_is_as_new_even_in_a_used_slot(void **state) {
    (void)state;
    JobTask *used = add_job(1, 2, "E");
    used->data.updates = 9;
    used->user = &rig;
    used->done = used->failed = true;
    assert_true(remove_job(1));
    JobTask *task = job_tasks_add(&rig.tasks, -5, UINT64_MAX);
    assert_ptr_equal(task, used);
    assert_true(task->priority == -5 && task->tag == UINT64_MAX && !task->user);
    assert_true(!task->done && !task->failed && task->data.updates == -1 && !task->data.number);
    assert_string_equal(task->data.starts, "R");
    assert_ptr_equal(job_tasks_resolve(&rig.tasks, task->handle), task);
    assert_null(job(1));
    assert_false(remove_job(1));
    assert_false(job_tasks_remove(&rig.tasks, (JobTaskHandle){0}));
}

static void each_way_to_end_has_its_outcome(void **state) {
    (void)state;
    static const struct {
        const char *starts;
        bool done, failed, removed;
        GfOutcome outcome;
    } cases[] = {
        {"D", false, false, false, GF_OUTCOME_DONE},
        {"E", false, false, false, GF_OUTCOME_FAILED},
        {"R", true, false, false, GF_OUTCOME_DONE},
        {"R", true, true, false, GF_OUTCOME_FAILED},
        {"R", false, false, true, GF_OUTCOME_CANCELLED},
        {"R", false, true, true, GF_OUTCOME_CANCELLED},
        {"R", true, false, true, GF_OUTCOME_DONE},
        {"R", true, true, true, GF_OUTCOME_FAILED},
        {"W", true, false, true, GF_OUTCOME_CANCELLED},
    };
    add_agents(1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int32_t number = add_job(0, 0, cases[i].starts)->data.number;
        tick();
        if (job(number)) {
            job(number)->done = cases[i].done;
            job(number)->failed = cases[i].failed;
        }
        assert_true(!cases[i].removed || remove_job(number));
        tick();
        assert_int_equal(rig.finished, i + 1);
        assert_int_equal(rig.outcomes[number], cases[i].outcome);
    }
}

static void cancelling_a_task_that_never_started_finishes_it_once(void **state) {
    (void)state;
    add_job(0, 0, "R");
    assert_true(remove_job(1));
    assert_false(remove_job(1));
    job_tasks_destroy(&rig.tasks);
    assert_log("clear 1;");
    assert_int_equal(rig.outcomes[1], GF_OUTCOME_CANCELLED);
}

static void destroy_cancels_tasks_and_then_shuts_agents_down(void **state) {
    (void)state;
    add_agents(1);
    add_job(0, 0, "R");
    add_job(0, 0, "R");
    tick();
    job_tasks_destroy(&rig.tasks);
    assert_log("start 0 1 R;clear 2;reset 0 1;clear 1;shutdown 0;");
    assert_int_equal(rig.outcomes[1], GF_OUTCOME_CANCELLED);
}

static void a_pool_works_again_after_shutdown(void **state) {
    (void)state;
    add_agents(5);
    add_job(0, 0, "R");
    tick();
    assert_int_equal(job_tasks_shutdown(&rig.tasks), GF_OK);
    add_agents(1);
    add_job(0, 0, "R");
    tick();
    assert_log("start 0 2 R;");
    assert_null(job(1));
}

static void an_agent_keeps_its_state_between_tasks(void **state) {
    (void)state;
    add_agents(1);
    add_job(0, 0, "D");
    add_job(0, 0, "D");
    JobTask *last = add_job(0, 0, "R");
    tick();
    const JobAgent *agent = last->user;
    assert_int_equal(agent->state.jobs_seen, 3);
    assert_true(remove_job(3));
    assert_null(agent->task);
}

static void a_list_stops_at_max_and_returns_the_total(void **state) {
    (void)state;
    uint64_t fire = gf_tag("fire");
    add_job(0, fire, "R");
    add_job(1, 0, "R");
    add_job(2, fire, "R");
    JobTask *listed[2] = {NULL, NULL};
    assert_int_equal(job_tasks_list(&rig.tasks, NULL, 0), 3);
    assert_int_equal(job_tasks_list_tag(&rig.tasks, fire, listed, 1), 2);
    assert_true(listed[0] == job(3) && !listed[1]);
    assert_int_equal(job_tasks_list_tag(&rig.tasks, 0, listed, 2), 1);
    assert_ptr_equal(listed[0], job(2));
    assert_int_equal(job_tasks_remove_tag(&rig.tasks, fire ^ UINT64_C(1) << 63), 0);
}

static void tags_are_fixed_and_never_zero(void **state) {
    (void)state;
    assert_int_equal(gf_tag("a"), UINT64_C(0xAF63DC4C8601EC8C));
    assert_int_not_equal(gf_tag("a"), gf_tag("A"));
    assert_int_not_equal(gf_tag(""), 0);
    assert_int_not_equal(gf_tag(NULL), 0);
}

static void the_config_overrides_the_number_of_agents(void **state) {
    (void)state;
    job_tasks_destroy(&rig.tasks);
    GfTasksConfig config = rig_config();
    config.agents = SIZE_MAX;
    assert_int_equal(job_tasks_init(&rig.tasks, &config), GF_ERR_LIMIT);
    config.agents = 2;
    assert_int_equal(job_tasks_init(&rig.tasks, &config), GF_OK);
    assert_log("init 0;init 1;");
}

static void max_agents_caps_automatic_growth_only(void **state) {
    (void)state;
    ChoreTasks chores;
    assert_int_equal(chore_tasks_init(&chores, NULL), GF_OK);
    assert_int_equal(chore_tasks_update(&chores, 0, 0), GF_OK);
    assert_int_equal(chore_tasks_counts(&chores).agents, 1);
    for (int i = 0; i < 5; i++) {
        assert_non_null(chore_tasks_add(&chores, 0, 0));
    }
    assert_int_equal(chore_tasks_update(&chores, 0, 0), GF_OK);
    assert_int_equal(chore_tasks_counts(&chores).working_agents, 3);
    assert_int_equal(chore_tasks_add_agent(&chores), GF_OK);
    assert_int_equal(chore_tasks_update(&chores, 0, 0), GF_OK);
    assert_int_equal(chore_tasks_counts(&chores).working_agents, 4);
    assert_int_equal(chore_tasks_counts(&chores).waiting_tasks, 1);
    chore_tasks_destroy(&chores);
}

/* Returns whether the heap refused a request. Each call that fails must work when it is repeated.
 */
static bool run_swarm(size_t refuse_at) {
    enum { SWARM = 100 };
    TestHeap heap = {.refuse_at = refuse_at};
    GfTasksConfig config = {test_allocator(&heap), test_report, .capacity = 1};
    SwarmTasks swarm;
    SwarmTask *added[SWARM];
    size_t failures = 0;
    for (GfResult result; (result = swarm_tasks_init(&swarm, &config)) != GF_OK; failures++) {
        assert_true(result == GF_ERR_OUT_OF_MEMORY && heap.blocks == 0);
        swarm_tasks_destroy(&swarm);
    }
    for (int32_t i = 0; i < SWARM; i++) {
        for (; !(added[i] = swarm_tasks_add(&swarm, i, 0)); failures++) {
            assert_int_equal(swarm_tasks_list(&swarm, NULL, 0), i);
        }
    }
    for (GfResult result; (result = swarm_tasks_update(&swarm, 0, 0)) != GF_OK; failures++) {
        GfTaskCounts counts = swarm_tasks_counts(&swarm);
        assert_int_equal(result, GF_ERR_OUT_OF_MEMORY);
        assert_int_equal(counts.agents + counts.waiting_tasks, SWARM);
    }
    assert_int_equal(swarm_tasks_counts(&swarm).agents, SWARM);
    assert_int_equal(swarm_tasks_update(&swarm, 1, 2), GF_OK);
    for (size_t i = 0; i < SWARM; i++) {
        assert_true(added[i]->data.seconds == 1 && added[i]->data.real_seconds == 2);
    }
    swarm_tasks_destroy(&swarm);
    assert_int_equal(heap.blocks, 0);
    assert_int_equal(failures, heap.requests >= refuse_at);
    return failures > 0;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    size_t refuse_at = 1;
    while (run_swarm(refuse_at)) {
        refuse_at++;
    }
    assert_true(refuse_at > 10);
}

static void init_makes_room_for_its_capacity(void **state) {
    (void)state;
    add_agents(1);
    rig.heap.refuse_all = true;
    add_job(1, 0, "D");
    add_job(2, 0, "D");
    tick();
    assert_int_equal(rig.finished, 2);
}

static void a_warm_pool_does_not_allocate(void **state) {
    (void)state;
    rig.quiet = true;
    add_agents(7);
    for (int round = 0; round < 3; round++) {
        for (int32_t i = 0; i < 3000; i++) {
            JobTask *task = job_tasks_add(&rig.tasks, i * 7919 % 1500, (uint64_t)i % 3);
            assert_non_null(task);
            task->data.updates = i % 3;
        }
        job_tasks_remove_tag(&rig.tasks, 2);
        while (job_tasks_list(&rig.tasks, NULL, 0)) {
            tick();
        }
        rig.heap.refuse_all = true;
        rig.heap.requests *= round > 0;
    }
    assert_int_equal(rig.heap.requests, 0);
    assert_int_equal(rig.finished, 9000);
}

static void a_zeroed_or_destroyed_pool_refuses_work(void **state) {
    (void)state;
    JobTasks zeroed = {0};
    assert_int_equal(job_tasks_update(&zeroed, 0, 0), GF_OK);
    job_tasks_destroy(&zeroed);
    add_job(0, 0, "R");
    job_tasks_destroy(&rig.tasks);
    assert_null(job_tasks_add(&rig.tasks, 0, 0));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "after destroy");
    assert_int_equal(job_tasks_add_agent(&rig.tasks), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "after destroy");
    assert_false(remove_job(1));
    assert_int_equal(job_tasks_remove_tag(&rig.tasks, 0), 0);
    tick();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_task_is_as_new_even_in_a_used_slot),
        RIG_TEST(each_way_to_end_has_its_outcome),
        RIG_TEST(cancelling_a_task_that_never_started_finishes_it_once),
        RIG_TEST(destroy_cancels_tasks_and_then_shuts_agents_down),
        RIG_TEST(a_pool_works_again_after_shutdown),
        RIG_TEST(an_agent_keeps_its_state_between_tasks),
        RIG_TEST(a_list_stops_at_max_and_returns_the_total),
        RIG_TEST(tags_are_fixed_and_never_zero),
        RIG_TEST(the_config_overrides_the_number_of_agents),
        RIG_TEST(max_agents_caps_automatic_growth_only),
        RIG_TEST(any_allocation_may_fail),
        RIG_TEST(init_makes_room_for_its_capacity),
        RIG_TEST(a_warm_pool_does_not_allocate),
        RIG_TEST(a_zeroed_or_destroyed_pool_refuses_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
