/* Frozen: pair loops, lists, deferred releases, handle seeds, and trimming a cache. */
#include <assert.h>

#include "pools.h"

static void use_pools(void) {
    ArPoolsPools pools;
    ArRock *rocks[4];
    int pairs = 0;
    GfResult result = ar_pools_pools_init(&pools, &(GfPoolConfig){.handle_seed = 7});
    assert(result == GF_OK);
    size_t made = ar_rock_acquire_many(&pools.rock, rocks, 4);
    assert(made == 3 && ar_rock_pool_stats(&pools.rock).refused == 1);

    /* Replays and saves rely on the same handles in every release. */
    assert(ar_rock_handle_bits(ar_rock_handle(&pools.rock, rocks[2])) ==
           UINT64_C(0x2C8D767F00000002));

    AR_ROCK_EACH(a, &pools.rock) {
        AR_ROCK_EACH_AFTER(b, a, &pools.rock) {
            pairs++;
        }
    }
    assert(pairs == 3);

    rocks[0]->size = 5;
    result = ar_rock_release_later(&pools.rock, rocks[0]);
    assert(result == GF_OK && rocks[0]->size == 5);
    result = ar_rock_pool_flush(&pools.rock);
    assert(result == GF_OK);
    ar_rock_release_later(&pools.rock, rocks[1]);
    result = ar_pools_pools_flush(&pools);
    assert(result == GF_OK && ar_rock_pool_stats(&pools.rock).spare == 2);
    size_t live = ar_rock_pool_list(&pools.rock, rocks, 2);
    assert(live == 1 && rocks[0] == rocks[2]);
    ar_pools_pools_destroy(&pools);
}

static void use_cache(void) {
    ArEnemyCache cache;
    ArEnemy *enemies[2];
    int later = 0;
    GfResult result = ar_enemy_cache_init(&cache, &(GfCacheConfig){.handle_seed = 7});
    assert(result == GF_OK);
    ar_enemy_cache_add(&cache, "bat", &(ArEnemyCacheDesc){.prewarm = 6});
    ar_enemy_cache_get(&cache, "bat");
    ar_enemy_cache_get(&cache, "bat");
    size_t live = ar_enemy_cache_list_live(&cache, enemies, 2);
    assert(live == 2);
    AR_ENEMY_EACH_AFTER(enemy, enemies[0], &cache) {
        assert(enemy == enemies[1]);
        later++;
    }
    assert(later == 1);
    result = ar_enemy_cache_trim(&cache, "bat", 3);
    assert(result == GF_OK && ar_enemy_cache_stats(&cache, "bat").idle == 3);
    result = ar_enemy_cache_trim(&cache, NULL, 0);
    assert(result == GF_OK && ar_enemy_cache_stats(&cache, NULL).idle == 0);
    ar_enemy_cache_destroy(&cache);
}

int main(void) {
    use_pools();
    use_cache();
    return 0;
}
