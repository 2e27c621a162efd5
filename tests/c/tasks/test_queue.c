/* The order of waiting tasks, against a sorted array. */
#include <stdlib.h>

#include "rig.h"

enum { MOST_WAITING = 40000 };

typedef struct Waiter {
    int32_t priority;
    int32_t arrival;
    JobTaskHandle handle;
} Waiter;

static Waiter waiters[MOST_WAITING];
static size_t waiter_count;
static int32_t arrivals;
static uint64_t seed;

static int by_turn(const void *left, const void *right) {
    const Waiter *a = left, *b = right;
    if (a->priority != b->priority) {
        return a->priority > b->priority ? -1 : 1;
    }
    return a->arrival - b->arrival;
}

static void check_order(void) {
    static JobTask *listed[MOST_WAITING];
    qsort(waiters, waiter_count, sizeof *waiters, by_turn);
    assert_int_equal(job_tasks_list(&rig.tasks, listed, MOST_WAITING), waiter_count);
    for (size_t i = 0; i < waiter_count; i++) {
        assert_int_equal(listed[i]->data.number, waiters[i].arrival);
    }
}

static void add_one(int32_t priority) {
    rig.heap.refuse_all = test_random(&seed, 4) == 0;
    JobTask *task = job_tasks_add(&rig.tasks, priority, 0);
    assert_true(task || rig.heap.refuse_all);
    if (task) {
        task->data.number = ++arrivals;
        waiters[waiter_count++] = (Waiter){priority, arrivals, task->handle};
    }
}

static void remove_at(size_t i) {
    assert_true(job_tasks_remove(&rig.tasks, waiters[i].handle));
    waiters[i] = waiters[--waiter_count];
}

/* Starts the first tasks in line, and ends them. */
static void serve(size_t count) {
    check_order();
    for (size_t i = 0; i < count; i++) {
        tick();
        JobTask *task = job_tasks_resolve(&rig.tasks, waiters[i].handle);
        assert_int_equal(job_task_status(task), GF_TASK_DOING);
        assert_true(job_tasks_remove(&rig.tasks, task->handle));
    }
    waiter_count -= count;
    memmove(waiters, waiters + count, waiter_count * sizeof *waiters);
}

/* Fills and drains the queue to ever different depths, from the front, the back and the middle. */
static void churn(int32_t (*next_priority)(void), size_t most) {
    rig.quiet = true;
    seed = most;
    add_agents(1);
    for (int round = 0; round < 8; round++) {
        size_t goal = round == 0 ? most : 1 + test_random(&seed, (uint32_t)most);
        while (waiter_count < goal) {
            add_one(next_priority());
            if (waiter_count && test_random(&seed, 5) == 0) {
                remove_at(test_random(&seed, (uint32_t)waiter_count));
            }
        }
        serve(waiter_count / 4);
        size_t band = test_random(&seed, (uint32_t)waiter_count);
        for (size_t i = band; i-- > band / 3;) {
            remove_at(i);
        }
        check_order();
        for (size_t keep = round % 2 ? waiter_count / 2 : 3; waiter_count > keep;) {
            remove_at(round % 4 < 2 ? waiter_count - 1
                                    : test_random(&seed, (uint32_t)waiter_count));
        }
    }
    serve(waiter_count);
    check_order();
}

static int32_t one_of_few(void) {
    static const int32_t few[] = {INT32_MIN, INT32_MIN + 1, -1, 0, 1, INT32_MAX - 1, INT32_MAX};
    return few[test_random(&seed, COUNT_OF(few))];
}

static int32_t one_of_hundreds(void) {
    return INT32_MAX - (int32_t)test_random(&seed, 700);
}

static int32_t any_at_all(void) {
    int64_t any = (int64_t)test_random(&seed, UINT32_MAX) + INT32_MIN;
    return test_random(&seed, 50) ? (int32_t)any : one_of_few();
}

static int32_t rising(void) {
    return arrivals;
}

static int32_t falling(void) {
    return -arrivals;
}

static void few_priorities(void **state) {
    (void)state;
    churn(one_of_few, 2000);
}

static void hundreds_of_priorities(void **state) {
    (void)state;
    churn(one_of_hundreds, 3000);
}

static void nearly_all_distinct(void **state) {
    (void)state;
    churn(any_at_all, MOST_WAITING);
}

static void always_a_new_highest(void **state) {
    (void)state;
    churn(rising, 20000);
}

static void always_a_new_lowest(void **state) {
    (void)state;
    churn(falling, 20000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(few_priorities),      RIG_TEST(hundreds_of_priorities),
        RIG_TEST(nearly_all_distinct), RIG_TEST(always_a_new_highest),
        RIG_TEST(always_a_new_lowest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
