/* Fronts, on one thread so that every count is exact. */
#include "mail.h"
#include "support.h"
#include "wind.h"

static TestHeap heap;
static MailPools pools;
static ParcelLocal front;
static void (*in_release_hook)(Parcel *parcel);

void parcel_on_acquire(Parcel *parcel, void *context) {
    assert_ptr_equal(context, &pools);
    parcel->is_open = true;
}

void parcel_on_release(Parcel *parcel, void *context) {
    assert_true(context == &pools && parcel->is_open);
    parcel->is_open = false;
    if (in_release_hook) {
        in_release_hook(parcel);
    }
}

static int set_up(void **state) {
    (void)state;
    heap = (TestHeap){0};
    in_release_hook = NULL;
    GfPoolConfig config = {test_allocator(&heap), test_report, &pools, .capacity = 8};
    GfResult result = mail_pools_init(&pools, &config);
    parcel_local_init(&front, &pools.parcel);
    return (int)result;
}

static int tear_down(void **state) {
    (void)state;
    parcel_local_flush(&front);
    mail_pools_destroy(&pools);
    assert_true(heap.blocks == 0 && test_reports.count == 0);
    return 0;
}

static size_t acquire_all_directly(void) {
    size_t count = 0;
    while (parcel_acquire(&pools.parcel)) {
        count++;
    }
    return count;
}

static void a_flush_returns_every_slot_and_count(void **state) {
    (void)state;
    static Parcel *parcels[1000];
    for (size_t i = 0; i < 1000; i++) {
        parcels[i] = parcel_local_acquire(&front);
        assert_non_null(parcels[i]);
    }
    assert_null(parcel_local_acquire(&front));
    for (size_t i = 1; i < 1000; i++) {
        assert_int_equal(parcel_local_release(&front, parcels[i]), GF_OK);
    }
    size_t not_parked = acquire_all_directly();
    assert_in_range(not_parked, 999 - 256, 998);
    parcel_local_flush(&front);
    GfPoolStats stats = parcel_pool_stats(&pools.parcel);
    assert_true(stats.live == 1 + not_parked && stats.released == 999 && stats.peak == 1000);
    assert_int_equal(acquire_all_directly(), 999 - not_parked);
}

static void a_front_refuses_misuse(void **state) {
    (void)state;
    LetterLocal local;
    Letter on_stack = {0};
    letter_local_init(&local, &pools.letter);
    Letter *letter = letter_local_acquire(&local);
    LetterHandle handle = letter_handle(&pools.letter, letter);
    assert_int_equal(letter_local_release(&local, letter), GF_OK);
    assert_null(letter_resolve(&pools.letter, handle));
    assert_int_equal(letter_local_release(&local, letter), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Letter");
    assert_int_equal(letter_release(&pools.letter, letter), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Letter");
    assert_int_equal(letter_local_release(&local, &on_stack), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "Letter");
    letter_local_flush(&local);
}

static void assert_busy(Parcel *unused) {
    (void)unused;
    assert_int_equal(parcel_pool_clear(&pools.parcel), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "flushed");
    assert_int_equal(parcel_pool_trim(&pools.parcel), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "flushed");
    parcel_pool_destroy(&pools.parcel);
    assert_reported(GF_ERR_BUSY, "flushed");
}

static void flush_and_assert_busy(Parcel *parcel) {
    parcel_local_flush(&front);
    assert_busy(parcel);
}

static void an_unflushed_front_or_its_hook_keeps_clear_out(void **state) {
    (void)state;
    assert_int_equal(parcel_pool_clear(&pools.parcel), GF_OK); /* An unused front holds nothing. */
    Parcel *parcel = parcel_local_acquire(&front);
    assert_busy(NULL);
    parcel_local_flush(&front);
    parcel_local_flush(&front);
    assert_int_equal(parcel_pool_trim(&pools.parcel), GF_OK);
    in_release_hook = flush_and_assert_busy;
    assert_int_equal(parcel_local_release(&front, parcel), GF_OK);
    assert_busy(NULL);
}

static void a_loop_skips_what_a_front_releases(void **state) {
    (void)state;
    Parcel *parcels[6];
    assert_int_equal(parcel_acquire_many(&pools.parcel, parcels, 6), 6);
    size_t visits = 0;
    PARCEL_EACH(parcel, &pools.parcel) {
        assert_ptr_equal(parcel, parcels[2 * visits]);
        assert_int_equal(parcel_local_release(&front, parcels[2 * visits++ + 1]), GF_OK);
    }
    assert_int_equal(visits, 3);
}

static void release_the_rest_through_the_front(Parcel *parcel) {
    (void)parcel;
    assert_null(parcel_local_acquire(&front));
    PARCEL_EACH(other, &pools.parcel) {
        assert_int_equal(parcel_local_release(&front, other), GF_OK);
    }
}

static void a_hook_may_use_a_front_during_a_clear(void **state) {
    (void)state;
    Parcel *parcels[20];
    assert_int_equal(parcel_acquire_many(&pools.parcel, parcels, 20), 20);
    in_release_hook = release_the_rest_through_the_front;
    assert_int_equal(parcel_pool_clear(&pools.parcel), GF_OK);
    in_release_hook = NULL;
    assert_int_equal(parcel_pool_stats(&pools.parcel).released, 20);
    assert_int_equal(acquire_all_directly(), 1000);
}

static void a_front_retires_a_slot_after_its_last_life(void **state) {
    (void)state;
    Parcel *last = parcel_local_acquire(&front);
    wind_to_last_life(&pools.parcel, parcel_handle_bits(parcel_handle(&pools.parcel, last)));
    assert_int_equal(parcel_local_release(&front, last), GF_OK);
    assert_ptr_not_equal(parcel_local_acquire(&front), last);
    parcel_local_flush(&front);
    assert_int_equal(acquire_all_directly(), 998);
}

static void a_front_outlasts_a_lack_of_memory(void **state) {
    (void)state;
    heap.refuse_all = true;
    size_t count = 0;
    while (parcel_local_acquire(&front)) {
        count++;
    }
    assert_int_equal(count, 8);
    heap.refuse_all = false;
    assert_non_null(parcel_local_acquire(&front));
}

#define FRONT_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FRONT_TEST(a_flush_returns_every_slot_and_count),
        FRONT_TEST(a_front_refuses_misuse),
        FRONT_TEST(an_unflushed_front_or_its_hook_keeps_clear_out),
        FRONT_TEST(a_loop_skips_what_a_front_releases),
        FRONT_TEST(a_hook_may_use_a_front_during_a_clear),
        FRONT_TEST(a_front_retires_a_slot_after_its_last_life),
        FRONT_TEST(a_front_outlasts_a_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
