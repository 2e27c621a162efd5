/* The rules of save, load and peek, one at a time. */
#include "folders.h"
#include "rig.h"

static GfSave save;
static GfError error;

static int tear_down(void **state) {
    gf_save_destroy(&save);
    return rig_tear_down(state);
}

static void save_world(void) {
    assert_ok(world_save(&world, &save, &error));
    rig.log[0] = '\0';
}

static GfResult load(World *into) {
    GfResult result = world_load(into, save.data, save.size, &error);
    assert_int_equal(error.code, result);
    return result;
}

static void handles_are_as_they_were(void **state) {
    (void)state;
    ShipHandle handles[102];
    for (int i = 0; i < 102; i++) {
        Ship *ship = ship_acquire(&world.ships);
        ship->hull = i;
        ship->scratch = 0;
        handles[i] = ship_handle(&world.ships, ship);
        if (i % 3 == 0) {
            ship_release(&world.ships, ship);
        }
    }
    save_world();
    world_destroy(&world);
    open_world(&world, 0);
    assert_ok(load(&world));
    assert_string_equal(error.message, "");
    ship_acquire(&world.ships);
    for (int i = 0; i < 102; i++) {
        const Ship *ship = ship_resolve(&world.ships, handles[i]);
        assert_true(i % 3 == 0 ? !ship : ship && ship->hull == i && ship->scratch == 9);
    }
}

static void what_is_not_saved_starts_anew(void **state) {
    (void)state;
    SparkHandle spark = spark_handle(&world.sparks, spark_acquire(&world.sparks));
    mote_acquire(&world.motes);
    mote_columns(&world.motes).glow[0] = 1;
    world.cursor = &world;
    save_world();
    World other;
    open_world(&other, 0);
    World *worlds[] = {&world, &other};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_ok(load(worlds[i]));
        assert_null(worlds[i]->cursor);
        assert_int_equal(mote_columns(&worlds[i]->motes).glow[0], 11);
        assert_int_equal(spark_pool_stats(&worlds[i]->sparks).live, 0);
        spark_acquire(&worlds[i]->sparks);
        assert_null(spark_resolve(&worlds[i]->sparks, spark));
    }
    world_destroy(&other);
}

static void see_the_right_world(Hook hook) {
    assert_int_equal(world.tick, hook == LOAD ? 1 : 2);
    if (hook == CHECK) {
        assert_int_equal(rig.checked->tick, 1);
        assert_int_equal(ship_resolve(&rig.checked->ships, rig.checked->player)->hull, 42);
        assert_int_equal(mote_columns(&rig.checked->motes).ticks[0], -3);
        assert_int_equal(enemy_cache_stats(&rig.checked->enemies, "boss").live, 1);
    }
    if (hook == CHECK || hook == CREATE) {
        assert_null(shot_acquire(&world.our_shots));
        assert_reported(GF_ERR_BUSY, "acquire");
    }
    if (hook == LOAD) {
        assert_non_null(shot_acquire(&world.our_shots));
    }
}

static void a_load_runs_its_hooks_in_order(void **state) {
    (void)state;
    Ship *ship = ship_acquire(&world.ships);
    ship->hull = 42;
    world.player = ship_handle(&world.ships, ship);
    mote_acquire(&world.motes);
    enemy_cache_get(&world.enemies, "boss");
    buff_tasks_add(&world.buffs, 0, 0);
    buff_tasks_update(&world.buffs, 1, 1);
    world.tick = 1;
    save_world();
    world.tick = 2;
    rig.in_hook = see_the_right_world;
#ifdef UNCHECKED
    assert_ok(load(&world));
    assert_hooks("crpfd!");
    assert_ptr_equal(ship_resolve(&world.ships, world.player), ship); /* It needed no new block. */
#else
    rig.refuses_load = true;
    assert_int_equal(load(&world), GF_ERR_HOOK);
    assert_hooks("c?d");
    assert_string_equal(error.message, "cannot load World: tick 1 is too early");
    assert_false(world_refuse(&world, "late"));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "only the check hook");
    assert_ptr_equal(ship_resolve(&world.ships, world.player), ship);
    rig.refuses_load = false;
    assert_ok(load(&world));
    assert_hooks("c?rpfd!");
#endif
    assert_int_equal(rig.saved_version, 2);
}

static void a_failed_create_fails_the_load(void **state) {
    (void)state;
    enemy_cache_get(&world.enemies, "grunt");
    enemy_cache_get(&world.enemies, "boss");
    save_world();
    rig.failing_body = rig.created + 2;
    assert_int_equal(load(&world), GF_ERR_HOOK);
    assert_contains(error.message, "World.enemies: the create hook failed for an object of 'boss'");
    assert_hooks("ccd");
}

static void named_pools_are_added_in_any_order(void **state) {
    (void)state;
    assert_ok(enemy_cache_add(&world.enemies, "gone", NULL));
    assert_ok(enemy_cache_add(&world.enemies, "caf\xE9", NULL));
    assert_ok(enemy_cache_remove(&world.enemies, "gone"));
    play(&world, 60);
    save_world();
    World other;
    open_world(&other, 0);
    assert_ok(enemy_cache_remove(&other.enemies, "grunt"));
    assert_ok(enemy_cache_add(&other.enemies, "caf\xE9", &(EnemyCacheDesc){.prewarm = 3}));
    assert_int_equal(load(&other), GF_ERR_NOT_FOUND);
    assert_contains(error.message, "'grunt' has live objects");
    assert_ok(enemy_cache_add(&other.enemies, "grunt", &(EnemyCacheDesc){.expire_seconds = 2}));
    EnemyCacheId grunt = enemy_cache_find(&other.enemies, "grunt");
    GfNamedCacheStats listed;
    enemy_cache_list(&other.enemies, &listed, 1);
    assert_ok(load(&other));
    assert_string_equal(listed.name, "caf\xE9");
    assert_non_null(enemy_cache_get_by_id(&other.enemies, grunt));
    assert_non_null(enemy_cache_get(&world.enemies, "grunt"));
    assert_ok(enemy_cache_add(&world.enemies, "late", NULL));
    assert_ok(enemy_cache_add(&other.enemies, "late", NULL));
    play(&world, 60);
    play(&other, 60);
    assert_same_worlds(&world, &other);
    world_destroy(&other);
}

static void idle_objects_give_way_to_the_running_pools(void **state) {
    (void)state;
    assert_ok(enemy_cache_add(&world.enemies, "old", &(EnemyCacheDesc){.prewarm = 2}));
    assert_ok(enemy_cache_add(&world.enemies, "small", &(EnemyCacheDesc){.prewarm = 4}));
    save_world();
    assert_ok(enemy_cache_remove(&world.enemies, "old"));
    assert_ok(enemy_cache_remove(&world.enemies, "small"));
    assert_ok(enemy_cache_add(&world.enemies, "new", &(EnemyCacheDesc){.prewarm = 2}));
    assert_ok(enemy_cache_add(&world.enemies, "small", &(EnemyCacheDesc){.max_idle = 1}));
    assert_ok(load(&world));
    assert_int_equal(enemy_cache_stats(&world.enemies, "small").idle, 1);
    assert_int_equal(rig.bodies, 1);
    assert_false(enemy_cache_contains(&world.enemies, "old"));
    assert_non_null(enemy_cache_get(&world.enemies, "new"));
    play(&world, 20);
}

/* Reaches into the pools, since it takes 2^31 acquires to wear a slot out. */
static void retired_slots_stay_retired(void **state) {
    (void)state;
    Ship *ship = ship_acquire(&world.ships);
    Shot *shot = shot_acquire(&world.our_shots);
    shot_acquire(&world.their_shots);
    mote_acquire(&world.motes);
    Enemy *enemy = enemy_cache_get(&world.enemies, "boss");
    world.ships.core_.generations[0] = world.our_shots.core_.generations[0] = UINT32_MAX;
    world.their_shots.core_.generations[0] = world.enemies.core_.slab.generations[0] = UINT32_MAX;
    world.motes.core_.slots[0].generation = world.motes.core_.rows[0].generation = UINT32_MAX;
    ship_release(&world.ships, ship);
    shot_release(&world.our_shots, shot);
    shot_pool_clear(&world.their_shots);
    mote_release_at(&world.motes, 0);
    enemy_cache_put(&world.enemies, enemy);
    save_world();
    World other;
    open_world(&other, 0);
    assert_ok(load(&other));
    assert_int_equal(shot_pool_stats(&other.their_shots).spare, 7);
    play(&world, 150);
    play(&other, 150);
    assert_same_worlds(&world, &other);
    world_destroy(&other);
}

static void a_load_keeps_each_pools_capacity(void **state) {
    (void)state;
    play(&world, 10);
    save_world();
    uint64_t sum = world_checksum(&world);
    for (size_t spare = 1; spare < 5000; spare *= 3) {
        assert_ok(ship_pool_reserve(&world.ships, spare));
        assert_ok(shot_pool_reserve(&world.our_shots, spare));
        assert_ok(mote_pool_reserve(&world.motes, spare));
        assert_ok(load(&world));
        assert_int_equal(world_checksum(&world), sum);
        assert_true(ship_pool_stats(&world.ships).spare >= spare);
        assert_true(shot_pool_stats(&world.our_shots).spare >= spare);
        assert_true(mote_pool_stats(&world.motes).spare >= spare);
    }
    assert_ok(mote_pool_trim(&world.motes));
    assert_true(mote_pool_stats(&world.motes).capacity < 100);
}

static void a_failed_save_keeps_the_old_one(void **state) {
    (void)state;
    save_world();
    size_t requests = rig.heap.requests;
    save_world();
    assert_int_equal(rig.heap.requests, requests);
    Ship *ship = ship_acquire(&world.ships);
    for (size_t i = 0; i < sizeof ship->cargo[1].label; i++) {
        ship->cargo[1].label[i] = 'x';
    }
    assert_int_equal(world_save(&world, &save, &error), GF_ERR_LIMIT);
    assert_contains(error.message, "cannot save World.ships.cargo.label: its text has no NUL");
    ship->cargo[1].label[5] = '\0';
    rig.heap.refuse_at = rig.heap.requests + 1;
    assert_int_equal(world_save(&world, &save, &error), GF_ERR_OUT_OF_MEMORY);
    assert_ok(load(&world));
    assert_int_equal(ship_pool_stats(&world.ships).live, 0);
}

static void a_peek_reads_only_plain_fields(void **state) {
    (void)state;
    play(&world, 30);
    save_world();
    World fields;
    memset(&fields, 0x5A, sizeof fields);
    assert_int_equal(world_peek(&fields, save.data, save.size - 1, NULL), GF_ERR_CORRUPT);
    assert_int_equal(fields.tick, 0x5A5A5A5A);
    assert_ok(world_peek(&fields, save.data, save.size, &error));
    assert_true(fields.tick == 30 && fields.trail == world.trail && !fields.cursor);
    assert_memory_equal(fields.scores, world.scores, sizeof world.scores);
    assert_string_equal(fields.level, "first");
    assert_hooks("");
}

static void files_are_replaced_whole(void **state) {
    (void)state;
    const char *path = "saves \xC3\xA9/quick.sav";
    World fields;
    test_remove(path);
    assert_int_equal(world_load_file(&world, path, &error), GF_ERR_NOT_FOUND);
    assert_contains(error.message, path);
    play(&world, 60);
    assert_ok(world_save_file(&world, path, &error));
    assert_ok(world_clear(&world));
    world.tick = 7;
    uint64_t sum = world_checksum(&world);
    assert_ok(world_save_file(&world, path, NULL));
    assert_false(test_remove("saves \xC3\xA9/quick.sav.saving"));

    play(&world, 5);
    assert_true(test_make_folder("saves \xC3\xA9/quick.sav.saving"));
    assert_int_equal(world_save_file(&world, path, &error), GF_ERR_IO);
    assert_true(test_remove("saves \xC3\xA9/quick.sav.saving"));
    assert_int_equal(world_save_file(&world, "saves \xC3\xA9", &error), GF_ERR_IO);
    assert_false(test_remove("saves \xC3\xA9.saving"));
    assert_int_equal(world_load_file(&world, "saves \xC3\xA9", &error), GF_ERR_IO);
    assert_int_equal(world_save_file(&world, "", &error), GF_ERR_INVALID_ARGUMENT);

    assert_ok(world_peek_file(&fields, path, &error));
    assert_int_equal(fields.tick, 7);
    assert_ok(world_load_file(&world, path, &error));
    assert_int_equal(world_checksum(&world), sum);
    assert_true(test_remove(path) && test_remove("saves \xC3\xA9"));
}

#define SAVE_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        SAVE_TEST(handles_are_as_they_were),
        SAVE_TEST(what_is_not_saved_starts_anew),
        SAVE_TEST(a_load_runs_its_hooks_in_order),
        SAVE_TEST(a_failed_create_fails_the_load),
        SAVE_TEST(named_pools_are_added_in_any_order),
        SAVE_TEST(idle_objects_give_way_to_the_running_pools),
        SAVE_TEST(retired_slots_stay_retired),
        SAVE_TEST(a_load_keeps_each_pools_capacity),
        SAVE_TEST(a_failed_save_keeps_the_old_one),
        SAVE_TEST(a_peek_reads_only_plain_fields),
        SAVE_TEST(files_are_replaced_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
