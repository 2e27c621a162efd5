/* When delayed tasks come due, and what GF_START_STOP holds back. Also built with -ffast-math. */
#include <string.h>

#include "alarms.h"
#include "support.h"

enum { MANY = 5000 };

static struct Fixture {
    AlarmTasks tasks;
    TestHeap heap;
    uint32_t rung[MANY];
    size_t rung_count;
    size_t offers;
    size_t budget; /* Starts left before the agent says stop. */
} the;

GfStart alarm_agent_start(AlarmAgent *agent, AlarmTask *task) {
    (void)agent;
    the.offers++;
    if (the.budget == 0) {
        return GF_START_STOP;
    }
    the.budget--;
    the.rung[the.rung_count++ % MANY] = task->data.number;
    return GF_START_DONE;
}

void alarm_agent_update(AlarmAgent *agent, AlarmTask *task, float dt, float real_dt) {
    (void)agent, (void)task, (void)dt, (void)real_dt;
    fail();
}

static GfResult init_with(size_t capacity, uint32_t handle_seed) {
    GfTasksConfig config = {test_allocator(&the.heap), test_report, .capacity = capacity,
                            .handle_seed = handle_seed};
    return alarm_tasks_init(&the.tasks, &config);
}

static int set_up(void **state) {
    (void)state;
    memset(&the, 0, sizeof the);
    the.budget = SIZE_MAX;
    return (int)init_with(2, 0);
}

static int tear_down(void **state) {
    (void)state;
    alarm_tasks_destroy(&the.tasks);
    return the.heap.blocks || test_reports.count;
}

/* Out of the compiler's sight, which under -ffast-math may assume that there are none. */
static float from_bits(uint32_t bits) {
    volatile uint32_t hidden = bits;
    uint32_t copy = hidden;
    float value;
    memcpy(&value, &copy, sizeof value);
    return value;
}

#define NOT_A_NUMBER from_bits(0x7FC00000)
#define FOR_EVER from_bits(0x7F800000)

static AlarmTaskHandle set_alarm(float seconds, uint32_t number) {
    AlarmTask *task = alarm_tasks_add_delayed(&the.tasks, seconds, 0, 0);
    assert_non_null(task);
    task->data.number = number;
    return task->handle;
}

static void tick(float dt) {
    assert_int_equal(alarm_tasks_update(&the.tasks, dt, 1), GF_OK);
}

static size_t ticks_until_it_rings(float seconds, float dt) {
    AlarmTaskHandle handle = set_alarm(seconds, 0);
    size_t ticks = 0;
    for (; alarm_tasks_resolve(&the.tasks, handle); ticks++) {
        tick(dt);
    }
    return ticks;
}

static void a_second_is_as_many_ticks_as_the_rate_says(void **state) {
    (void)state;
    for (size_t rate = 1; rate <= 240; rate++) {
        assert_int_equal(ticks_until_it_rings(1, 1.0f / (float)rate), rate);
    }
    assert_int_equal(ticks_until_it_rings(1, 1.0f / 30000), 30000);
    assert_int_equal(ticks_until_it_rings(0.1f, 1.0f / 60), 6);
    assert_int_equal(ticks_until_it_rings(1.00001f, 1.0f / 50), 51);
    assert_int_equal(ticks_until_it_rings(3600, 1.0f / 60), 216000);
}

static void a_long_game_keeps_time_as_well(void **state) {
    (void)state;
    for (int age = 0; age < 40; age++) {
        AlarmTaskHandle far = set_alarm(1e9f, 1);
        tick(4e8f);
        tick(4e8f);
        assert_int_equal(ticks_until_it_rings(1, 1.0f / 50), 50);
        assert_non_null(alarm_tasks_resolve(&the.tasks, far));
        tick(2e8f);
        assert_null(alarm_tasks_resolve(&the.tasks, far));
    }
}

static void only_time_that_passes_counts(void **state) {
    (void)state;
    set_alarm(1, 1);
    alarm_tasks_set_paused(&the.tasks, true);
    tick(5);
    alarm_tasks_set_paused(&the.tasks, false);
    tick(NOT_A_NUMBER);
    tick(-5);
    tick(0.75f);
    assert_int_equal(the.rung_count, 0);
    tick(0.25f);
    assert_int_equal(the.rung_count, 1);
}

static void odd_delays_have_a_meaning_or_are_refused(void **state) {
    (void)state;
    assert_int_equal(ticks_until_it_rings(0, 0), 1);
    assert_int_equal(ticks_until_it_rings(-3, 0), 1);
    assert_int_equal(ticks_until_it_rings(1e9f, FOR_EVER), 1);
    assert_int_equal(ticks_until_it_rings(FOR_EVER, 1e8f), 11);
    assert_null(alarm_tasks_add_delayed(&the.tasks, NOT_A_NUMBER, 0, 0));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "NaN");
    alarm_tasks_destroy(&the.tasks);
    assert_null(alarm_tasks_add_delayed(&the.tasks, 1, 0, 0));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "");
}

static void many_ring_by_time_and_then_by_arrival(void **state) {
    (void)state;
    static uint32_t due[MANY];
    uint64_t seed = 7;
    for (uint32_t now = 0, number = 0; the.rung_count < MANY; now++) {
        for (int i = 0; i < 50 && number < MANY; i++, number++) {
            uint32_t wait = 1 + test_random(&seed, 90);
            due[number] = now + wait;
            set_alarm((float)wait / 8, number);
        }
        size_t first = the.rung_count;
        tick(1.0f / 8);
        for (size_t i = first; i < the.rung_count; i++) {
            assert_int_equal(due[the.rung[i]], now + 1);
            assert_true(i == first || the.rung[i - 1] < the.rung[i]);
        }
    }
}

static void running_out_of_memory_loses_no_task(void **state) {
    (void)state;
    alarm_tasks_destroy(&the.tasks);
    do {
        assert_int_equal(the.heap.blocks, 0);
        the.heap = (TestHeap){.refuse_at = the.heap.refuse_at + 1};
    } while (init_with(1, 0) == GF_ERR_OUT_OF_MEMORY);
    size_t added = 0;
    for (size_t attempt = 0; attempt < 2000; attempt++) {
        the.heap.refuse_at = the.heap.requests + 1 + attempt % 5;
        added += alarm_tasks_add_delayed(&the.tasks, 1, 0, 0) != NULL;
        assert_int_equal(alarm_tasks_counts(&the.tasks).delayed_tasks, added);
    }
    assert_in_range(added, 1900, 1999);
    the.heap.refuse_all = true;
    tick(1);
    assert_int_equal(the.rung_count, added);
}

static void stop_offers_one_task_more_than_the_budget(void **state) {
    (void)state;
    for (uint32_t number = 0; number < MANY; number++) {
        alarm_tasks_add(&the.tasks, 0, 0)->data.number = number;
    }
    for (size_t ticks = 1; ticks < MANY / 10; ticks++) {
        the.budget = 10;
        tick(0);
        assert_int_equal(the.offers, 11 * ticks);
        assert_int_equal(the.rung[10 * ticks - 1], 10 * ticks - 1);
    }
}

/* Sums up the handles and the order of starts of a random game. */
static uint64_t play(size_t capacity, uint32_t handle_seed) {
    AlarmTaskHandle recent[16] = {0};
    uint64_t seed = 3, hash = 0;
    alarm_tasks_destroy(&the.tasks);
    assert_int_equal(init_with(capacity, handle_seed), GF_OK);
    for (uint32_t step = 0; step < 6000; step++) {
        uint32_t choice = test_random(&seed, 100), pick = test_random(&seed, 16);
        if (choice < 70) {
            AlarmTask *task = choice < 30
                                  ? alarm_tasks_add_delayed(&the.tasks, (float)pick / 8, 0, 0)
                                  : alarm_tasks_add(&the.tasks, (int32_t)pick % 3, 0);
            task->data.number = step;
            recent[pick] = task->handle;
            hash = hash * 31 + alarm_task_handle_bits(task->handle);
        } else if (choice < 80) {
            hash += alarm_tasks_remove(&the.tasks, recent[pick]);
        } else {
            the.rung_count = 0;
            the.budget = step % 1000 > 950 ? MANY : pick / 4;
            tick(step % 1000 > 950 ? 4 : 0.125f);
            for (size_t i = 0; i < the.rung_count; i++) {
                hash = hash * 31 + the.rung[i];
            }
        }
    }
    return hash;
}

static void handles_and_order_are_the_same_everywhere(void **state) {
    (void)state;
    const size_t capacities[] = {1, 63, 100, 0, 10000};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        assert_int_equal(play(capacities[i], 0), UINT64_C(0xC5041401EB478293));
    }
    assert_int_not_equal(play(0, 1), play(0, 0));
}

#define ALARM_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        ALARM_TEST(a_second_is_as_many_ticks_as_the_rate_says),
        ALARM_TEST(a_long_game_keeps_time_as_well),
        ALARM_TEST(only_time_that_passes_counts),
        ALARM_TEST(odd_delays_have_a_meaning_or_are_refused),
        ALARM_TEST(many_ring_by_time_and_then_by_arrival),
        ALARM_TEST(running_out_of_memory_loses_no_task),
        ALARM_TEST(stop_offers_one_task_more_than_the_budget),
        ALARM_TEST(handles_and_order_are_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
