/* What a cache does when its hooks leave it alone. */
#include <math.h>
#include <stdio.h>

#include "rig.h"
#include "wind.h"

static const EnemyCacheDesc plain = {0};

static void hooks_run_in_order_over_two_lives(void **state) {
    (void)state;
    add("orc", plain);
    put(get("orc"));
    assert_hooks("C1 G1 P1 ");
    get("orc");
    enemy_cache_destroy(&cache);
    assert_hooks("G1 P1 D1 ");
}

static void every_get_resets_to_a_copy_of_the_prefab(void **state) {
    (void)state;
    Enemy prefab = {.health = 7};
    char name[] = "orc";
    add(name, (EnemyCacheDesc){.prefab = &prefab, .parent = &prefab});
    assert_int_equal(enemy_cache_add(&cache, "", NULL), GF_OK);
    prefab.health = 0;
    name[0] = 'x';
    for (int life = 0; life < 2; life++) {
        Enemy *orc = get("orc"), *nameless = get("");
        assert_true(orc->health == 7 && !orc->partner && orc->number == 1 &&
                    orc->parent == &prefab);
        assert_true(nameless->health == 100 && nameless->number == 2 && !nameless->parent);
        orc->health = nameless->health = -1;
        orc->partner = nameless;
        put(orc);
        put(nameless);
    }
}

static void a_put_into_a_full_pool_runs_put_then_destroy(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.max_idle = 1});
    Enemy *first = get("orc"), *second = get("orc");
    put(first);
    put(second);
    assert_hooks("C1 G1 C2 G2 P1 P2 D2 ");
}

static void prewarming_only_creates_and_stops_at_max_idle(void **state) {
    (void)state;
    add("schema", (EnemyCacheDesc){.prewarm = SIZE_MAX});
    assert_hooks("C1 C2 C3 ");
    enemy_cache_destroy(&cache);
    GfCacheConfig config = rig_config();
    config.max_idle = 20;
    assert_int_equal(enemy_cache_init(&cache, &config), GF_OK);
    add("config", (EnemyCacheDesc){.prewarm = 99});
    add("own", (EnemyCacheDesc){.prewarm = 50, .max_idle = SIZE_MAX});
    assert_int_equal(enemy_cache_stats(&cache, "config").idle, 20);
    assert_int_equal(enemy_cache_stats(&cache, "own").idle, 50);
}

static void a_failed_create_gets_no_destroy(void **state) {
    (void)state;
    add("orc", plain);
    rig.failing_number = 1;
    assert_null(enemy_cache_get(&cache, "orc"));
    assert_int_equal(enemy_cache_stats(&cache, "orc").created, 0);
    rig.failing_number = 4;
    assert_int_equal(enemy_cache_add(&cache, "imp", &(EnemyCacheDesc){.prewarm = 3}), GF_ERR_HOOK);
    assert_hooks("C1 C2 C3 C4 D2 D3 ");
    assert_false(enemy_cache_contains(&cache, "imp"));
}

static void idle_objects_expire_oldest_first(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.expire_seconds = 2});
    Enemy *first = get("orc"), *second = get("orc");
    get("orc");
    add("lasting", (EnemyCacheDesc){.prewarm = 1});
    put(first);
    enemy_cache_update(&cache, 1);
    put(second);
    enemy_cache_update(&cache, 0.75f);
    assert_hooks("C1 G1 C2 G2 C3 G3 C4 P1 P2 ");
    enemy_cache_update(&cache, 0.25f);
    assert_hooks("D1 ");
    enemy_cache_update(&cache, 1e30f);
    assert_hooks("D2 ");
}

static void trim_destroys_the_oldest_idle_objects(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.prewarm = 3});
    add("imp", (EnemyCacheDesc){.prewarm = 2, .expire_seconds = 2});
    Enemy *live = get("orc");
    assert_hooks("C1 C2 C3 C4 C5 G3 ");
    assert_int_equal(enemy_cache_trim(&cache, "orc", 2), GF_OK);
    assert_hooks("");
    assert_int_equal(enemy_cache_trim(&cache, NULL, 1), GF_OK);
    assert_hooks("D1 D4 ");
    assert_int_equal(enemy_cache_trim(&cache, "orc", 0), GF_OK);
    enemy_cache_update(&cache, 2);
    put(live);
    assert_hooks("D2 D5 P3 ");
    assert_int_equal(enemy_cache_trim(&cache, "bat", 0), GF_ERR_NOT_FOUND);
    assert_reported(GF_ERR_NOT_FOUND, "bat");
}

static void a_short_list_still_gives_the_total(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.prewarm = 3});
    Enemy *last = get("orc"), *first = get("orc"), *listed[2] = {NULL, NULL};
    assert_int_equal(enemy_cache_list_live(&cache, NULL, 0), 2);
    assert_int_equal(enemy_cache_list_live(&cache, listed, 1), 2);
    assert_true(listed[0] == first && !listed[1]);
    ENEMY_EACH_AFTER(enemy, last, &cache) {
        fail_msg("enemy %u is after the last", (unsigned)enemy->number);
    }
}

static void get_orcs(int count) {
    add("orc", plain);
    while (count--) {
        get("orc");
    }
}

static void a_loop_ends_when_its_body_destroys_the_cache(void **state) {
    (void)state;
    for (int refill = 0; refill < 2; refill++) {
        size_t visits = 0;
        GfCacheConfig config = rig_config();
        get_orcs(10);
        ENEMY_EACH(enemy, &cache) {
            visits++;
            enemy_cache_destroy(&cache);
            assert_int_equal(enemy_cache_init(&cache, &config), GF_OK);
            if (refill) {
                get_orcs(10);
            }
        }
        assert_int_equal(visits, 1);
    }
}

static void a_scene_ends_whole_and_starts_fresh(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.scene = 1, .prewarm = 2});
    add("imp", (EnemyCacheDesc){.scene = 2});
    add("hero", plain);
    Enemy *orc = get("orc"), *imp = get("imp"), *hero = get("hero");
    EnemyHandle handle = enemy_cache_handle(&cache, orc);
    EnemyCacheId id = enemy_cache_find(&cache, "orc");
    assert_hooks("C1 C2 G2 C3 G3 C4 G4 ");
    assert_int_equal(enemy_cache_end_scene(&cache, 1), GF_OK);
    assert_int_equal(enemy_cache_end_scene(&cache, 1), GF_OK);
    assert_hooks("P2 D2 D1 ");
    assert_int_equal(enemy_cache_put(&cache, orc), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Enemy");

    add("orc", (EnemyCacheDesc){.scene = 1});
    get("orc");
    get("orc");
    assert_null(enemy_cache_resolve(&cache, handle));
    assert_null(enemy_cache_get_by_id(&cache, id));
    assert_reported(GF_ERR_NOT_FOUND, "id");
    put(imp);
    put(hero);
    assert_hooks("C5 G5 C6 G6 P3 P4 ");
}

static void a_handle_goes_stale_at_put(void **state) {
    (void)state;
    add("orc", plain);
    Enemy *orc = enemy_cache_get_by_id(&cache, enemy_cache_find(&cache, "orc"));
    EnemyHandle handle = enemy_cache_handle(&cache, orc);
    assert_ptr_equal(enemy_cache_resolve(&cache, handle), orc);
    put(orc);
    assert_null(enemy_cache_resolve(&cache, handle));
    assert_ptr_equal(get("orc"), orc);
    assert_null(enemy_cache_resolve(&cache, handle));

    wind_to_last_life(&cache, enemy_handle_bits(handle));
    put(orc);
    assert_ptr_not_equal(get("orc"), orc);
    assert_hooks("C1 G1 P1 G1 P1 D1 C2 G2 ");
    assert_null(enemy_cache_resolve(&cache, enemy_cache_handle(&cache, NULL)));
}

static void unknown_and_duplicate_names_are_reported(void **state) {
    (void)state;
    add("orc", plain);
    assert_int_equal(enemy_cache_add(&cache, "orc", &(EnemyCacheDesc){.prewarm = 1}),
                     GF_ERR_EXISTS);
    assert_reported(GF_ERR_EXISTS, "'orc'");
    assert_null(enemy_cache_get(&cache, "Orc %s"));
    assert_reported(GF_ERR_NOT_FOUND, "'Orc %s'");
    assert_null(enemy_cache_get(&cache, NULL));
    assert_reported(GF_ERR_NOT_FOUND, "Enemy");
    assert_int_equal(enemy_cache_remove(&cache, "or"), GF_ERR_NOT_FOUND);
    assert_reported(GF_ERR_NOT_FOUND, "'or'");
    assert_null(enemy_cache_get_by_id(&cache, enemy_cache_find(&cache, "Orc")));
    assert_reported(GF_ERR_NOT_FOUND, "id");
    assert_false(enemy_cache_contains(&cache, "Orc") || enemy_cache_contains(&cache, NULL));
    assert_int_equal(enemy_cache_stats(&cache, "Orc").bytes, 0);
    assert_hooks("");
}

static void senseless_arguments_are_reported(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.prewarm = 1, .expire_seconds = 1});
    assert_int_equal(enemy_cache_end_scene(&cache, 0), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "scene 0");
    assert_int_equal(enemy_cache_add(&cache, NULL, NULL), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "name");
    assert_int_equal(enemy_cache_add(&cache, "imp", &(EnemyCacheDesc){.expire_seconds = NAN}),
                     GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "expire_seconds");
    const float bad_times[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad_times); i++) {
        enemy_cache_update(&cache, bad_times[i]);
        assert_reported(GF_ERR_INVALID_ARGUMENT, "seconds");
    }
    assert_hooks("C1 ");
    enemy_cache_update(&cache, 1);
    assert_hooks("D1 ");
}

static void a_double_or_foreign_put_runs_no_hook(void **state) {
    (void)state;
    add("orc", plain);
    Enemy *live = get("orc"), *idle = get("orc"), copy = *live;
    put(idle);
    assert_int_equal(enemy_cache_put(&cache, idle), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Enemy");
    void *foreign[] = {live->partner /* NULL */, &copy, &live->partner};
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        assert_int_equal(enemy_cache_put(&cache, foreign[i]), GF_ERR_FOREIGN);
        assert_reported(GF_ERR_FOREIGN, "Enemy");
    }
    get("orc");
    get("orc");
    assert_hooks("C1 G1 C2 G2 P2 G2 C3 G3 ");
}

static void each_visits_live_objects_and_survives_a_removal(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.prewarm = 3});
    add("imp", plain);
    get("orc");
    get("imp");
    get("imp");
    size_t visits = 0;
    ENEMY_EACH(enemy, &cache) {
        visits++;
        if (enemy->number > 3) {
            assert_int_equal(enemy_cache_remove(&cache, "imp"), GF_OK);
        }
    }
    assert_int_equal(visits, 2);
}

static void a_thousand_pools_are_listed_with_their_counts(void **state) {
    (void)state;
    static GfNamedCacheStats rows[1000];
    char name[32];
    for (size_t i = 0; i < 1000; i++) {
        snprintf(name, sizeof name, "\xE6\x95\x8C %zu", i);
        add(name, (EnemyCacheDesc){.prewarm = i % 4});
    }
    assert_int_equal(enemy_cache_list(&cache, rows, 999), 1000);
    assert_null(rows[999].name);
    for (size_t i = 0; i < 999; i++) {
        snprintf(name, sizeof name, "\xE6\x95\x8C %zu", i);
        assert_string_equal(rows[i].name, name);
        assert_true(rows[i].stats.idle == i % 4 && rows[i].stats.bytes > i % 4 * sizeof(Enemy));
        assert_int_equal(enemy_cache_remove(&cache, rows[i].name), GF_OK);
    }
    assert_int_equal(enemy_cache_list(&cache, NULL, 0), 1);
}

static void a_warm_cache_does_not_allocate(void **state) {
    (void)state;
    Enemy *orcs[50];
    add("orc", (EnemyCacheDesc){.prewarm = 50, .max_idle = 50, .expire_seconds = 1});
    size_t requests = rig.heap.requests;
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < 50; i++) {
            orcs[i] = get("orc");
        }
        for (size_t i = 0; i < 50; i++) {
            put(orcs[i]);
        }
        enemy_cache_update(&cache, (float)round);
    }
    assert_int_equal(rig.heap.requests, requests);
}

static void any_allocation_may_fail(void **state) {
    rig_tear_down(state);
    GfCacheConfig config = rig_config();
    for (size_t refuse_at = 1, failures = 1; failures; refuse_at++) {
        rig = (Rig){.heap.refuse_at = refuse_at};
        for (failures = 0; enemy_cache_init(&cache, &config) != GF_OK; failures++) {
            enemy_cache_destroy(&cache);
        }
        for (char name[] = "a"; name[0] < 'u'; name[0]++) {
            EnemyCacheDesc desc = {.prewarm = 8, .max_idle = 20};
            for (GfResult result; (result = enemy_cache_add(&cache, name, &desc)); failures++) {
                assert_int_equal(result, GF_ERR_OUT_OF_MEMORY);
            }
            while (enemy_cache_stats(&cache, name).live < 10) {
                failures += !enemy_cache_get(&cache, name);
            }
        }
        assert_int_equal(failures, rig.heap.requests >= refuse_at);
        assert_true(rig.existing == 200 && enemy_cache_stats(&cache, NULL).live == 200);
        rig_tear_down(state);
    }
}

static void a_zeroed_or_destroyed_cache_refuses_work(void **state) {
    (void)state;
    enemy_cache_destroy(&(EnemyCache){0});
    add("orc", plain);
    Enemy *orc = get("orc");
    enemy_cache_destroy(&cache);
    assert_int_equal(enemy_cache_add(&cache, "orc", NULL), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "after destroy");
    assert_null(enemy_cache_get(&cache, "orc"));
    assert_reported(GF_ERR_NOT_FOUND, "'orc'");
    assert_int_equal(enemy_cache_put(&cache, orc), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "put");
    assert_int_equal(enemy_cache_end_scene(&cache, 1), GF_OK);
    assert_int_equal(enemy_cache_stats(&cache, NULL).bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(hooks_run_in_order_over_two_lives),
        RIG_TEST(every_get_resets_to_a_copy_of_the_prefab),
        RIG_TEST(a_put_into_a_full_pool_runs_put_then_destroy),
        RIG_TEST(prewarming_only_creates_and_stops_at_max_idle),
        RIG_TEST(a_failed_create_gets_no_destroy),
        RIG_TEST(idle_objects_expire_oldest_first),
        RIG_TEST(trim_destroys_the_oldest_idle_objects),
        RIG_TEST(a_short_list_still_gives_the_total),
        RIG_TEST(a_loop_ends_when_its_body_destroys_the_cache),
        RIG_TEST(a_scene_ends_whole_and_starts_fresh),
        RIG_TEST(a_handle_goes_stale_at_put),
        RIG_TEST(unknown_and_duplicate_names_are_reported),
        RIG_TEST(senseless_arguments_are_reported),
        RIG_TEST(a_double_or_foreign_put_runs_no_hook),
        RIG_TEST(each_visits_live_objects_and_survives_a_removal),
        RIG_TEST(a_thousand_pools_are_listed_with_their_counts),
        RIG_TEST(a_warm_cache_does_not_allocate),
        RIG_TEST(any_allocation_may_fail),
        RIG_TEST(a_zeroed_or_destroyed_cache_refuses_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
