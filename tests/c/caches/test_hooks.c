/* Calls on a cache from its own hooks, one rule at a time. */
#include "rig.h"

static void put_partner(Hook hook, Enemy *enemy) {
    if (hook == PUT) {
        enemy_cache_put(&cache, enemy->partner);
    }
}

static Enemy *get_partners(const char *first_name, const char *second_name) {
    Enemy *first = get(first_name);
    first->partner = get(second_name);
    first->partner->partner = first;
    rig.log[0] = '\0';
    return first;
}

static void a_hook_may_put_siblings_and_only_a_removal_forgives_repeats(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.scene = 1});
    add("hero", (EnemyCacheDesc){0});
    rig.in_hook = put_partner;
    put(get_partners("orc", "orc"));
    assert_hooks("P1 P2 ");
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Enemy");
    get_partners("orc", "orc");
    get_partners("orc", "hero");
    assert_int_equal(enemy_cache_end_scene(&cache, 1), GF_OK);
    assert_hooks("P1 P2 D2 D1 P3 P4 D3 ");
}

static void get_another_in_put(Hook hook, Enemy *enemy) {
    if (hook == PUT) {
        rig.in_hook = NULL;
        assert_ptr_not_equal(get("orc"), enemy);
    }
}

static void an_object_is_reusable_only_after_its_put_hook(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){0});
    rig.in_hook = get_another_in_put;
    put(get("orc"));
    get("orc");
    assert_hooks("C1 G1 P1 C2 G2 G1 ");
}

static void put_back_in_get(Hook hook, Enemy *enemy) {
    if (hook == GET) {
        rig.in_hook = NULL;
        put(enemy);
        assert_ptr_equal(get("orc"), enemy); /* The same object, in another life. */
    }
}

static void a_get_whose_hook_puts_the_object_gives_null(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){0});
    rig.in_hook = put_back_in_get;
    assert_null(enemy_cache_get(&cache, "orc"));
    assert_hooks("C1 G1 P1 G1 ");
}

static void try_what_is_busy(Hook hook, Enemy *enemy) {
    (void)hook, (void)enemy;
    assert_int_equal(enemy_cache_remove(&cache, "orc"), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "remove");
    assert_int_equal(enemy_cache_end_scene(&cache, 1), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "scene");
    enemy_cache_update(&cache, 1);
    assert_reported(GF_ERR_BUSY, "update");
    assert_int_equal(enemy_cache_trim(&cache, NULL, 0), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "trim");
    enemy_cache_destroy(&cache);
    assert_reported(GF_ERR_BUSY, "destroy");
}

static void no_hook_may_remove_update_or_destroy(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.scene = 1});
    rig.in_hook = try_what_is_busy;
    put(get("orc"));
    get("orc");
    assert_int_equal(enemy_cache_remove(&cache, "orc"), GF_OK);
    assert_hooks("C1 G1 P1 G1 P1 D1 ");
}

static void try_to_get_and_add(Hook hook, Enemy *enemy) {
    (void)hook, (void)enemy;
    assert_null(enemy_cache_get(&cache, "orc"));
    assert_reported(GF_ERR_NOT_FOUND, "'orc'");
    assert_int_equal(enemy_cache_add(&cache, "imp", NULL), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "destroyed");
}

static void nothing_is_got_or_added_during_destroy(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.prewarm = 2});
    get("orc");
    rig.in_hook = try_to_get_and_add;
    enemy_cache_destroy(&cache);
    assert_hooks("C1 C2 G2 P2 D2 D1 ");
}

static void add_the_same_name(Hook hook, Enemy *enemy) {
    (void)hook, (void)enemy;
    rig.in_hook = NULL;
    add("orc", (EnemyCacheDesc){.scene = 1});
    get("orc");
}

static void the_end_of_a_scene_spares_pools_that_its_hooks_add(void **state) {
    (void)state;
    add("orc", (EnemyCacheDesc){.scene = 1});
    get("orc");
    rig.in_hook = add_the_same_name;
    assert_int_equal(enemy_cache_end_scene(&cache, 1), GF_OK);
    assert_hooks("C1 G1 P1 C2 G2 D1 ");
    assert_int_equal(enemy_cache_stats(&cache, "orc").live, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_hook_may_put_siblings_and_only_a_removal_forgives_repeats),
        RIG_TEST(an_object_is_reusable_only_after_its_put_hook),
        RIG_TEST(a_get_whose_hook_puts_the_object_gives_null),
        RIG_TEST(no_hook_may_remove_update_or_destroy),
        RIG_TEST(nothing_is_got_or_added_during_destroy),
        RIG_TEST(the_end_of_a_scene_spares_pools_that_its_hooks_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
