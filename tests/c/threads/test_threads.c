/* Several threads on one pool. Odd ones use a front. cmocka is not thread-safe, so they count their
 * faults for the main thread to assert. */
#include "gf_thread.h"
#include "mail.h"
#include "support.h"

enum { THREADS = 4, BATCH = 2000, ROUNDS = 20 };

typedef struct Worker {
    GfiThread thread;
    uint32_t number;
    LetterLocal letters;
    ParcelLocal parcels;
    size_t faults;
    size_t wins;
} Worker;

static MailPools pools;
static Worker workers[THREADS];
static Letter *letters[THREADS][BATCH];
static LetterHandle handles[THREADS][BATCH];
static uint32_t reports, open_parcels; /* Atomic. */

static struct {
    GfiMutex mutex;
    GfiCondition everyone_came;
    size_t arrivals;
} barrier;

static void wait_for_the_others(void) {
    gfi_mutex_lock(&barrier.mutex);
    size_t goal = (barrier.arrivals++ / THREADS + 1) * THREADS;
    gfi_condition_wake_all(&barrier.everyone_came);
    while (barrier.arrivals < goal) {
        gfi_condition_wait(&barrier.everyone_came, &barrier.mutex);
    }
    gfi_mutex_unlock(&barrier.mutex);
}

static void count_report(void *context, GfResult code, const char *message) {
    (void)context, (void)code, (void)message;
    gfi_atomic_add(&reports, 1);
}

void parcel_on_acquire(Parcel *parcel, void *context) {
    (void)context;
    parcel->is_open = true;
    gfi_atomic_add(&open_parcels, 1);
}

void parcel_on_release(Parcel *parcel, void *context) {
    (void)context;
    gfi_atomic_add(&open_parcels, -(int32_t)parcel->is_open);
}

static int set_up(void **state) {
    (void)state;
    reports = 0;
    GfPoolConfig config = {.report = count_report, .capacity = 1};
    assert_true(gfi_mutex_init(&barrier.mutex) && gfi_condition_init(&barrier.everyone_came));
    return (int)mail_pools_init(&pools, &config);
}

static int tear_down(void **state) {
    (void)state;
    assert_int_equal(mail_pools_clear(&pools), GF_OK);
    mail_pools_destroy(&pools);
    gfi_condition_destroy(&barrier.everyone_came);
    gfi_mutex_destroy(&barrier.mutex);
    assert_int_equal(open_parcels, 0);
    return 0;
}

/* Returns the wins of all workers. */
static size_t run_workers(void (*run)(void *worker)) {
    size_t faults = 0, wins = 0;
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.number = i};
        letter_local_init(&workers[i].letters, &pools.letter);
        parcel_local_init(&workers[i].parcels, &pools.parcel);
        assert_true(gfi_thread_start(&workers[i].thread, run, &workers[i]));
    }
    for (size_t i = 0; i < THREADS; i++) {
        gfi_thread_join(&workers[i].thread);
        letter_local_flush(&workers[i].letters);
        parcel_local_flush(&workers[i].parcels);
        faults += workers[i].faults;
        wins += workers[i].wins;
    }
    assert_int_equal(faults, 0);
    return wins;
}

static void write_letters(Worker *worker) {
    for (size_t i = 0; i < BATCH; i++) {
        Letter *letter = worker->number % 2 ? letter_local_acquire(&worker->letters)
                                            : letter_acquire(&pools.letter);
        worker->faults += letter->sender != 0 || letter->stamps != 2;
        *letter = (Letter){worker->number + 1, (uint32_t)i};
        letters[worker->number][i] = letter;
        handles[worker->number][i] = letter_handle(&pools.letter, letter);
    }
}

static GfResult release_letter(Worker *worker, size_t sender, size_t i) {
    if (worker->number % 2) {
        return letter_local_release(&worker->letters, letters[sender][i]);
    }
    return worker->number ? letter_release_handle(&pools.letter, handles[sender][i])
                          : letter_release(&pools.letter, letters[sender][i]);
}

static void read_letters(Worker *worker, size_t sender) {
    for (size_t i = 0; i < BATCH; i++) {
        const Letter *letter = letter_resolve(&pools.letter, handles[sender][i]);
        worker->faults += letter != letters[sender][i] || letter->sender != sender + 1 ||
                          letter->stamps != i || release_letter(worker, sender, i) != GF_OK ||
                          letter_resolve(&pools.letter, handles[sender][i]);
    }
}

static void assert_all_letters_are_back(size_t count) {
    GfPoolStats stats = letter_pool_stats(&pools.letter);
    assert_true(stats.acquired == count && stats.released == count && stats.live == 0);
    for (size_t i = 0; i < stats.capacity; i++) {
        assert_non_null(letter_acquire(&pools.letter));
    }
    assert_int_equal(letter_pool_stats(&pools.letter).capacity,
                     stats.capacity); /* None was lost. */
    size_t distinct = 0;
    LETTER_EACH(letter, &pools.letter) {
        distinct++;
    }
    assert_int_equal(distinct, stats.capacity);
}

static void use_own_letters(void *argument) {
    Worker *worker = argument;
    wait_for_the_others();
    for (size_t round = 0; round < ROUNDS; round++) {
        write_letters(worker);
        worker->faults += letter_pool_reserve(&pools.letter, round * BATCH) != GF_OK;
        GfPoolStats stats = letter_pool_stats(&pools.letter);
        worker->faults += stats.live > stats.capacity;
        read_letters(worker, worker->number);
    }
}

static void threads_grow_a_pool_while_they_use_it(void **state) {
    (void)state;
    run_workers(use_own_letters);
    assert_all_letters_are_back((size_t)THREADS * BATCH * ROUNDS);
    assert_int_equal(reports, 0);
}

static void pass_letters_on(void *argument) {
    Worker *worker = argument;
    for (size_t round = 0; round < ROUNDS; round++) {
        write_letters(worker);
        wait_for_the_others();
        read_letters(worker, (worker->number + 1 + round % (THREADS - 1)) % THREADS);
        wait_for_the_others();
    }
}

static void one_thread_releases_what_another_acquired(void **state) {
    (void)state;
    run_workers(pass_letters_on);
    assert_all_letters_are_back((size_t)THREADS * BATCH * ROUNDS);
    assert_true(letter_pool_stats(&pools.letter).capacity < (size_t)4 * THREADS * BATCH);
    assert_int_equal(reports, 0);
}

static void race_to_release(void *argument) {
    Worker *worker = argument;
    for (size_t round = 0; round < ROUNDS; round++) {
        if (worker->number == round % THREADS) {
            write_letters(worker);
        }
        wait_for_the_others();
        for (size_t i = 0; i < BATCH; i++) {
            GfResult result = release_letter(worker, round % THREADS, i);
            worker->wins += result == GF_OK;
            worker->faults += result && result != GF_ERR_DOUBLE_RELEASE && result != GF_ERR_STALE;
        }
        wait_for_the_others();
    }
}

static void of_racing_releases_exactly_one_wins(void **state) {
    (void)state;
    assert_int_equal(run_workers(race_to_release), BATCH * ROUNDS);
    assert_int_equal(reports, (THREADS - 1) * BATCH * ROUNDS);
    assert_all_letters_are_back((size_t)BATCH * ROUNDS);
}

static Parcel *acquire_parcel(Worker *worker) {
    return worker->number % 2 ? parcel_local_acquire(&worker->parcels)
                              : parcel_acquire(&pools.parcel);
}

static void compete_for_parcels(void *argument) {
    Worker *worker = argument;
    Parcel *held[1001];
    wait_for_the_others();
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t count = 0;
        while (count < COUNT_OF(held) && (held[count] = acquire_parcel(worker))) {
            held[count++]->sender = worker->number;
        }
        while (count--) {
            worker->faults += held[count]->sender != worker->number;
            worker->faults += (round % 2 ? parcel_local_release(&worker->parcels, held[count])
                                         : parcel_release(&pools.parcel, held[count])) != GF_OK;
        }
        parcel_local_flush(&worker->parcels);
    }
    wait_for_the_others();
    while (acquire_parcel(worker)) {
        worker->wins++;
    }
}

static void threads_with_hooks_share_exactly_the_limit(void **state) {
    (void)state;
    assert_int_equal(run_workers(compete_for_parcels), 1000);
    assert_true(open_parcels == 1000 && reports == 0);
}

#define THREAD_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        THREAD_TEST(threads_grow_a_pool_while_they_use_it),
        THREAD_TEST(one_thread_releases_what_another_acquired),
        THREAD_TEST(of_racing_releases_exactly_one_wins),
        THREAD_TEST(threads_with_hooks_share_exactly_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
