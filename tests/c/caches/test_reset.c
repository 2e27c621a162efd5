/* What a get resets and what it keeps, in types of every shape. */
#include "kept.h"
#include "support.h"

static Boss boss_of(int32_t value, const char text[8]) {
    Gun gun = {value, value};
    Body body = {value, value, value};
    Boss boss = {{value, value}, gun, {gun, gun}, {true, gun}, gun, .bodies = {body, body}};
    memcpy(boss.title, text, sizeof boss.title);
    memcpy(boss.label, text, sizeof boss.label);
    return boss;
}

bool boss_on_create(Boss *boss, void *parent, void *context) {
    (void)parent, (void)context;
    assert_string_equal(boss->label, "prefab!");
    *boss = boss_of(2, "created");
    return true;
}

static void keep_works_in_bases_members_arrays_and_optionals(void **state) {
    (void)state;
    BossCache cache;
    Boss prefab = boss_of(1, "prefab!");
    prefab.spare.has_value = false;
    assert_int_equal(boss_cache_init(&cache, NULL), GF_OK);
    assert_int_equal(boss_cache_add(&cache, "boss", &(BossCacheDesc){.prefab = &prefab}), GF_OK);
    for (int32_t kept = 2; kept <= 3; kept++) {
        Boss *boss = boss_cache_get(&cache, "boss");
        assert_true(boss->base.health == 1 && boss->base.sprite == kept);
        const Gun guns[] = {boss->gun, boss->guns[0], boss->guns[1], boss->spare.value};
        for (size_t i = 0; i < COUNT_OF(guns); i++) {
            assert_true(guns[i].ammo == 1 && guns[i].model == kept);
        }
        for (size_t i = 0; i < COUNT_OF(boss->bodies); i++) {
            assert_memory_equal(&boss->bodies[i], &((Body){1, kept, 1}), sizeof(Body));
        }
        assert_true(!boss->spare.has_value && boss->trophy.ammo == kept);
        assert_string_equal(boss->title, "prefab!");
        assert_string_equal(boss->label, kept == 2 ? "created" : "changed");
        *boss = boss_of(3, "changed");
        assert_int_equal(boss_cache_put(&cache, boss), GF_OK);
    }
    boss_cache_destroy(&cache);
}

static void the_unlisted_fields_of_a_header_type_are_reset(void **state) {
    (void)state;
    BodyCache cache;
    assert_int_equal(body_cache_init(&cache, NULL), GF_OK);
    assert_int_equal(body_cache_add(&cache, "body", NULL), GF_OK);
    Body *body = body_cache_get(&cache, "body");
    *body = (Body){9, 9, 9};
    assert_int_equal(body_cache_put(&cache, body), GF_OK);
    assert_memory_equal(body_cache_get(&cache, "body"), &((Body){0, 9, 2}), sizeof(Body));
    body_cache_destroy(&cache);
}

static void over_aligned_and_empty_types_are_cached(void **state) {
    (void)state;
    TestHeap heap = {0};
    GfCacheConfig config = {test_allocator(&heap), .capacity = 1};
    WideCache wides;
    EmptyCache empties;
    assert_int_equal(wide_cache_init(&wides, &config), GF_OK);
    assert_int_equal(empty_cache_init(&empties, &config), GF_OK);
    assert_int_equal(wide_cache_add(&wides, "wide", NULL), GF_OK);
    assert_int_equal(empty_cache_add(&empties, "empty", &(EmptyCacheDesc){.prewarm = 99}), GF_OK);
    assert_int_equal(empty_cache_stats(&empties, NULL).idle, 32);
    for (int i = 0; i < 10; i++) {
        const Wide *wide = wide_cache_get(&wides, "wide");
        assert_true((uintptr_t)wide % 256 == 0 && wide->value == 5);
        assert_int_equal(empty_cache_put(&empties, empty_cache_get(&empties, "empty")), GF_OK);
    }
    wide_cache_destroy(&wides);
    empty_cache_destroy(&empties);
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keep_works_in_bases_members_arrays_and_optionals),
        cmocka_unit_test(the_unlisted_fields_of_a_header_type_are_reset),
        cmocka_unit_test(over_aligned_and_empty_types_are_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
