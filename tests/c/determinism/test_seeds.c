/* handle_seed: pools of different types, or with different seeds, do not share handles. */
#include <stdlib.h>

#include "replay.h"
#include "support.h"

enum { KINDS = 5, SEEDS = 64 };

/* Fills in the bits of the first handle of each pool, and of the cache. */
static void first_handles(uint32_t seed, uint64_t *bits) {
    ReplayPools pools;
    CachedCache cache;
    assert_int_equal(replay_pools_init(&pools, &(GfPoolConfig){.capacity = 1, .handle_seed = seed}),
                     GF_OK);
    assert_int_equal(cached_cache_init(&cache, &(GfCacheConfig){.handle_seed = seed}), GF_OK);
    assert_int_equal(cached_cache_add(&cache, "bat", NULL), GF_OK);
    bits[0] = stable_handle_bits(stable_handle(&pools.stable, stable_acquire(&pools.stable)));
    bits[1] = compact_handle_bits(compact_handle(&pools.compact, compact_acquire(&pools.compact)));
    bits[2] = large_handle_bits(large_handle(&pools.large, large_acquire(&pools.large)));
    bits[3] = row_handle_bits(row_acquire(&pools.row));
    bits[4] = cached_handle_bits(cached_cache_handle(&cache, cached_cache_get(&cache, "bat")));
    cached_cache_destroy(&cache);
    replay_pools_destroy(&pools);
}

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void first_generations_are_apart_and_below_2_to_the_30(void **state) {
    (void)state;
    uint64_t bits[SEEDS * KINDS];
    for (size_t seed = 0; seed < SEEDS; seed++) {
        first_handles((uint32_t)seed - SEEDS / 2, &bits[seed * KINDS]);
    }
    qsort(bits, COUNT_OF(bits), sizeof *bits, ascending);
    assert_true(bits[0] >> 32 > 1 && bits[COUNT_OF(bits) - 1] >> 32 < UINT32_C(1) << 30);
    for (size_t i = 1; i < COUNT_OF(bits); i++) {
        assert_true((bits[i] - bits[i - 1]) >> 32 >
                    100); /* So reuse does not bring them together. */
    }
}

static void a_handle_of_another_pool_does_not_resolve(void **state) {
    (void)state;
    StablePool ours, theirs;
    assert_int_equal(stable_pool_init(&ours, &(GfPoolConfig){.report = test_report}), GF_OK);
    assert_int_equal(stable_pool_init(&theirs, &(GfPoolConfig){.handle_seed = 1}), GF_OK);
    for (int i = 0; i < 1000; i++) {
        StableHandle our = stable_handle(&ours, stable_acquire(&ours));
        StableHandle their = stable_handle(&theirs, stable_acquire(&theirs));
        assert_null(stable_resolve(&ours, their));
        assert_null(stable_resolve(&theirs, our));
        assert_int_equal(stable_release_handle(&ours, their), GF_ERR_STALE);
        assert_reported(GF_ERR_STALE, "Stable");
    }
    stable_pool_destroy(&ours);
    stable_pool_destroy(&theirs);
}

static void trim_works_with_any_seed(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        CompactPool pool;
        Compact *all[100];
        GfPoolConfig config = {.capacity = 2, .handle_seed = seed};
        assert_int_equal(compact_pool_init(&pool, &config), GF_OK);
        assert_int_equal(compact_acquire_many(&pool, all, COUNT_OF(all)), COUNT_OF(all));
        assert_int_equal(compact_pool_clear(&pool), GF_OK);
        assert_int_equal(compact_pool_trim(&pool), GF_OK);
        assert_int_equal(compact_pool_stats(&pool).capacity, 2);
        compact_pool_destroy(&pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_generations_are_apart_and_below_2_to_the_30),
        cmocka_unit_test(a_handle_of_another_pool_does_not_resolve),
        cmocka_unit_test(trim_works_with_any_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
