/* The rules of init, clear, snapshot and restore, one at a time. */
#include "rig.h"

static WorldSnapshot snapshot;

static int tear_down(void **state) {
    world_snapshot_destroy(&snapshot);
    return rig_tear_down(state);
}

static Enemy *get_enemy(void) {
    Enemy *enemy = enemy_cache_get(&world.enemies, "grunt");
    assert_non_null(enemy);
    return enemy;
}

static void init_gives_defaults_capacities_and_seeds(void **state) {
    (void)state;
    assert_string_equal(world.level, "first");
    assert_int_equal(shot_pool_stats(&world.our_shots).capacity, 70);
    assert_int_equal(shot_pool_stats(&world.their_shots).capacity, 8);
    ShotHandle ours = shot_handle(&world.our_shots, shot_acquire(&world.our_shots));
    shot_acquire(&world.their_shots);
    assert_null(shot_resolve(&world.their_shots, ours));
}

static void a_failed_init_leaves_nothing(void **state) {
    (void)state;
    for (size_t failing = 1;; failing++) {
        TestHeap heap = {.refuse_at = failing};
        World other;
        GfResult result = world_init(&other, &(GfStateConfig){.allocator = test_allocator(&heap)});
        assert_int_equal(result, heap.requests < failing ? GF_OK : GF_ERR_OUT_OF_MEMORY);
        assert_true(result == GF_OK || heap.blocks == 0);
        world_destroy(&other);
        assert_int_equal(heap.blocks, 0);
        if (result == GF_OK) {
            break;
        }
    }
    static World zeroed;
    world_destroy(&zeroed);
}

static void try_to_add(Hook hook) {
    (void)hook;
    assert_null(ship_acquire(&world.ships));
    assert_null(enemy_cache_get(&world.enemies, "boss"));
    assert_int_equal(mote_handle_bits(mote_acquire(&world.motes)), 0);
    assert_int_equal(world_clear(&world), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "cannot clear World");
}

static void clear_ends_all_and_keeps_the_rest(void **state) {
    (void)state;
    ship_acquire(&world.ships)->target = enemy_cache_handle(&world.enemies, get_enemy());
    ship_release_later(&world.ships, ship_acquire(&world.ships));
    MoteHandle mote = mote_acquire(&world.motes);
    buff_tasks_add(&world.buffs, 0, 0);
    world.tick = 5;
    rig.log[0] = '\0';
    rig.in_hook = try_to_add;
    assert_ok(world_clear(&world));
    rig.in_hook = NULL;
    assert_hooks("rrpf");
    assert_int_equal(world.tick, 5);
    assert_int_equal(mote_index(&world.motes, mote), SIZE_MAX);
    assert_int_equal(enemy_cache_stats(&world.enemies, "grunt").idle, 1);
    assert_int_equal(buff_tasks_counts(&world.buffs).free_agents, 2);
    assert_non_null(ship_acquire(&world.ships));
}

static void a_restore_brings_back_addresses_and_unsaved_fields(void **state) {
    (void)state;
    Ship *ship = ship_acquire(&world.ships);
    ShipHandle handle = ship_handle(&world.ships, ship);
    Spark *spark = spark_acquire(&world.sparks);
    ship->scratch = 77;
    spark->source = world.cursor = ship;
    assert_ok(world_snapshot(&world, &snapshot));
    ShipHandle later = ship_handle(&world.ships, ship_acquire(&world.ships));
    assert_ok(world_clear(&world));
    world.cursor = NULL;
    rig.log[0] = '\0';
    assert_ok(world_restore(&world, &snapshot));
    assert_hooks("");
    assert_ptr_equal(ship_resolve(&world.ships, handle), ship);
    assert_true(ship->scratch == 77 && spark->source == ship && world.cursor == ship);
    assert_null(ship_resolve(&world.ships, later));
    Ship *again = ship_acquire(&world.ships);
    assert_ptr_equal(ship_resolve(&world.ships, later), again);
}

static void neither_call_allocates_once_warm(void **state) {
    (void)state;
    play(&world, 200);
    assert_ok(world_snapshot(&world, &snapshot));
    for (int round = 0; round < 30; round++) {
        play(&world, 3);
        rig.heap.refuse_all = true;
        assert_ok(round % 2 ? world_snapshot(&world, &snapshot) : world_restore(&world, &snapshot));
        rig.heap.refuse_all = false;
    }
}

static void memory_follows_use_and_not_capacity(void **state) {
    (void)state;
    assert_ok(ship_pool_reserve(&world.ships, 100000));
    ship_acquire(&world.ships);
    size_t before = rig.heap.bytes;
    assert_ok(world_snapshot(&world, &snapshot));
    assert_in_range(rig.heap.bytes - before, 1, 100000);
}

static void a_snapshot_without_memory_keeps_the_old_one(void **state) {
    (void)state;
    assert_ok(world_snapshot(&world, &snapshot));
    uint64_t sum = world_checksum(&world);
    assert_int_equal(mote_acquire_many(&world.motes, NULL, 20000), 20000);
    rig.heap.refuse_all = true;
    assert_int_equal(world_snapshot(&world, &snapshot), GF_ERR_OUT_OF_MEMORY);
    assert_ok(world_restore(&world, &snapshot));
    assert_int_equal(world_checksum(&world), sum);
}

static void assert_restore_refused(GfResult code, const char *text) {
    uint64_t sum = world_checksum(&world);
    assert_int_equal(world_restore(&world, &snapshot), code);
    assert_reported(code, text);
    assert_int_equal(world_checksum(&world), sum);
    assert_ok(world_snapshot(&world, &snapshot));
    world.tick++;
}

static void foreign_snapshots_are_refused(void **state) {
    (void)state;
    assert_restore_refused(GF_ERR_FOREIGN, "empty");
    World other;
    open_world(&other, 0);
    assert_ok(world_snapshot(&other, &snapshot));
    world_destroy(&other);
    assert_restore_refused(GF_ERR_FOREIGN, "another");
    world_destroy(&world);
    assert_int_equal(world_restore(&world, &snapshot), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "destroyed");
    open_world(&world, 0);
    assert_restore_refused(GF_ERR_FOREIGN, "before init");
}

static void stale_snapshots_are_refused(void **state) {
    (void)state;
    assert_ok(world_snapshot(&world, &snapshot));
    assert_ok(ship_pool_trim(&world.ships));
    assert_restore_refused(GF_ERR_STALE, "ships");
    assert_ok(mote_pool_trim(&world.motes));
    assert_restore_refused(GF_ERR_STALE, "motes");
    assert_ok(coin_cache_add(&world.coins, "silver", &(CoinCacheDesc){.scene = 1}));
    assert_restore_refused(GF_ERR_STALE, "coins");
    assert_ok(coin_cache_end_scene(&world.coins, 1));
    assert_restore_refused(GF_ERR_STALE, "coins");
    assert_ok(enemy_cache_remove(&world.enemies, "boss"));
    assert_restore_refused(GF_ERR_STALE, "enemies");
    GfSave save = {0};
    assert_ok(world_save(&world, &save, NULL));
    assert_ok(world_load(&world, save.data, save.size, NULL));
    gf_save_destroy(&save);
    assert_restore_refused(GF_ERR_STALE, "a load");
}

static void assert_all_busy(const char *cause) {
    GfSave save = {0};
    GfError error;
    assert_int_equal(world_snapshot(&world, &snapshot), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, cause);
    assert_int_equal(world_restore(&world, &snapshot), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, cause);
    assert_int_equal(world_save(&world, &save, &error), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, error.message);
    assert_int_equal(world_load(&world, "", 0, NULL), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, cause);
}

static void try_everything(Hook hook) {
    (void)hook;
    assert_all_busy("a hook of");
    assert_int_equal(world_flush(&world), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "cannot flush World");
    world_destroy(&world);
    assert_reported(GF_ERR_BUSY, "cannot destroy World");
}

static void hooks_and_deferred_releases_make_it_busy(void **state) {
    (void)state;
    assert_ok(world_snapshot(&world, &snapshot));
    rig.in_hook = try_everything;
    Ship *ship = ship_acquire(&world.ships);
    enemy_cache_put(&world.enemies, get_enemy());
    buff_tasks_add(&world.buffs, 0, 0)->data.left = 0;
    buff_tasks_update(&world.buffs, 1, 1);
    assert_ok(ship_release_later(&world.ships, ship));
    assert_all_busy("ships has deferred releases");
    assert_ok(world_flush(&world));
    assert_ok(world_restore(&world, &snapshot));
    assert_hooks("acgpsfrd");
}

static void a_restore_ends_running_loops(void **state) {
    (void)state;
    Ship *ships[3];
    ship_acquire_many(&world.ships, ships, 3);
    assert_ok(world_snapshot(&world, &snapshot));
    int visits = 0;
    SHIP_EACH(ship, &world.ships) {
        visits++;
        assert_ok(world_restore(&world, &snapshot));
    }
    assert_int_equal(visits, 1);
}

static void caches_destroy_create_and_keep(void **state) {
    (void)state;
    Enemy *staying = get_enemy(), *going = get_enemy();
    going->health = 3;
    assert_ok(world_snapshot(&world, &snapshot));
    *staying->body = 50;
    staying->health = 0;
    enemy_cache_put(&world.enemies, going);
    assert_ok(enemy_cache_trim(&world.enemies, NULL, 0));
    assert_ptr_equal(get_enemy(), going); /* Another object, in the same slot. */
    get_enemy();
    rig.log[0] = '\0';
    assert_ok(world_restore(&world, &snapshot));
    assert_hooks("ddc");
    assert_true(*staying->body == 50 && staying->health == 11);
    assert_true(*going->body == 5 && going->health == 3);
    assert_ok(world_restore(&world, &snapshot));
    assert_hooks("");
}

static void try_to_change(Hook hook) {
    (void)hook;
    Ship *ship = ship_resolve(&world.ships, world.player);
    assert_int_equal(ship_release(&world.ships, ship), GF_ERR_BUSY);
    assert_int_equal(ship_release_later(&world.ships, ship), GF_ERR_BUSY);
    assert_int_equal(mote_release_at(&world.motes, 0), GF_ERR_BUSY);
    assert_int_equal(coin_cache_add(&world.coins, "silver", NULL), GF_ERR_BUSY);
    assert_null(shot_acquire(&world.our_shots));
    assert_null(coin_cache_get(&world.coins, "gold"));
    assert_null(buff_tasks_add(&world.buffs, 0, 0));
    assert_true(test_reports.count == 7 && test_reports.code == GF_ERR_BUSY);
    test_reports.count = 0;
}

static void hooks_of_a_restore_cannot_change_the_world(void **state) {
    (void)state;
    world.player = ship_handle(&world.ships, ship_acquire(&world.ships));
    mote_acquire(&world.motes);
    Enemy *enemy = get_enemy();
    uint64_t sum = world_checksum(&world);
    assert_ok(world_snapshot(&world, &snapshot));
    enemy_cache_put(&world.enemies, enemy);
    assert_ok(enemy_cache_trim(&world.enemies, NULL, 0));
    get_enemy();
    rig.log[0] = '\0';
    rig.in_hook = try_to_change;
    assert_ok(world_restore(&world, &snapshot));
    assert_hooks("dc");
    assert_int_equal(world_checksum(&world), sum);
}

static void a_failed_create_leaves_its_object_out(void **state) {
    (void)state;
    Enemy *live = get_enemy(), *idle = get_enemy();
    EnemyHandle handle = enemy_cache_handle(&world.enemies, live);
    enemy_cache_put(&world.enemies, idle);
    assert_ok(world_snapshot(&world, &snapshot));
    for (uint32_t failing = 1; failing <= 2; failing++) {
        assert_ok(world_clear(&world));
        assert_ok(enemy_cache_trim(&world.enemies, NULL, 0));
        rig.failing_body = rig.created + failing;
        assert_int_equal(world_restore(&world, &snapshot), GF_ERR_HOOK);
        GfCacheStats stats = enemy_cache_stats(&world.enemies, "grunt");
        assert_true(stats.live == failing - 1 && stats.idle == 2 - failing && rig.bodies == 1);
        assert_ptr_equal(enemy_cache_resolve(&world.enemies, handle), failing == 1 ? NULL : live);
        play(&world, 20);
    }
    assert_ok(world_restore(&world, &snapshot));
    assert_int_equal(rig.bodies, 2);
}

#define SNAPSHOT_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        SNAPSHOT_TEST(init_gives_defaults_capacities_and_seeds),
        SNAPSHOT_TEST(a_failed_init_leaves_nothing),
        SNAPSHOT_TEST(clear_ends_all_and_keeps_the_rest),
        SNAPSHOT_TEST(a_restore_brings_back_addresses_and_unsaved_fields),
        SNAPSHOT_TEST(neither_call_allocates_once_warm),
        SNAPSHOT_TEST(memory_follows_use_and_not_capacity),
        SNAPSHOT_TEST(a_snapshot_without_memory_keeps_the_old_one),
        SNAPSHOT_TEST(foreign_snapshots_are_refused),
        SNAPSHOT_TEST(stale_snapshots_are_refused),
        SNAPSHOT_TEST(hooks_and_deferred_releases_make_it_busy),
        SNAPSHOT_TEST(a_restore_ends_running_loops),
        SNAPSHOT_TEST(caches_destroy_create_and_keep),
        SNAPSHOT_TEST(hooks_of_a_restore_cannot_change_the_world),
        SNAPSHOT_TEST(a_failed_create_leaves_its_object_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
