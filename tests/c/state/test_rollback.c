/* A game that keeps going back, or keeps being saved and loaded, ends as one that never did. */
#include "rig.h"

enum { FRAMES = 300, HISTORY = 9 };

static void rolling_back_every_frame_changes_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        World plain, rolled;
        WorldSnapshot history[HISTORY] = {0};
        open_world(&plain, 0);
        open_world(&rolled, 0);
        uint64_t chance = plain.seed = rolled.seed = seed;
        for (uint32_t frame = 1; frame <= FRAMES; frame++) {
            play_frame(&plain);
            assert_ok(world_snapshot(&rolled, &history[rolled.tick % HISTORY]));
            rolled.seed ^= frame; /* A wrong guess at the other player's input. */
            play(&rolled, 1 + test_random(&chance, 3));
            uint32_t back = 1 + test_random(&chance, frame < 8 ? frame : 8);
            assert_ok(world_restore(&rolled, &history[(frame - back) % HISTORY]));
            while (rolled.tick < frame) {
                assert_ok(world_snapshot(&rolled, &history[rolled.tick % HISTORY]));
                play_frame(&rolled);
            }
            assert_int_equal(world_checksum(&rolled), world_checksum(&plain));
        }
        assert_same_worlds(&plain, &rolled);
        assert_int_equal(spark_pool_stats(&rolled.sparks).live,
                         spark_pool_stats(&plain.sparks).live);
        assert_true(ship_pool_stats(&plain.ships).capacity > 64);
        for (size_t i = 0; i < HISTORY; i++) {
            world_snapshot_destroy(&history[i]);
        }
        world_destroy(&plain);
        world_destroy(&rolled);
    }
}

static void snapshots_are_restored_in_any_order(void **state) {
    (void)state;
    enum { KEPT = 12, APART = 25 };
    WorldSnapshot kept[KEPT] = {0};
    uint64_t sums[KEPT + 1], chance = 9;
    for (size_t i = 0; i < KEPT; i++) {
        assert_ok(world_snapshot(&world, &kept[i]));
        sums[i] = world_checksum(&world);
        play(&world, APART);
    }
    sums[KEPT] = world_checksum(&world);
    for (int round = 0; round < 60; round++) {
        uint32_t chosen = test_random(&chance, KEPT);
        assert_ok(world_restore(&world, &kept[chosen]));
        assert_int_equal(world_checksum(&world), sums[chosen]);
        GfCacheStats enemies = enemy_cache_stats(&world.enemies, NULL);
        GfCacheStats coins = coin_cache_stats(&world.coins, "gold");
        assert_int_equal(enemies.live + enemies.idle, rig.bodies);
        assert_int_equal(enemies.created - enemies.destroyed, rig.bodies);
        assert_int_equal(coins.created - coins.destroyed, coins.live + coins.idle);
        if (round % 2) {
            play(&world, APART);
            assert_int_equal(world_checksum(&world), sums[chosen + 1]);
        }
    }
    for (size_t i = 0; i < KEPT; i++) {
        world_snapshot_destroy(&kept[i]);
    }
}

static void loading_every_frame_changes_nothing(void **state) {
    (void)state;
    World turns[2];
    GfSave save = {0};
    open_world(&turns[0], 0);
    open_world(&turns[1], 0);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        World *from = &turns[frame % 2], *to = &turns[1 - frame % 2];
        play_frame(&world);
        play_frame(from);
        assert_ok(world_save(from, &save, NULL));
        assert_ok(world_load(to, save.data, save.size, NULL));
        assert_same_worlds(&world, to);
    }
    gf_save_destroy(&save);
    world_destroy(&turns[0]);
    world_destroy(&turns[1]);
}

/* Trim leaves holes among a pool's blocks, which later play fills. */
static void a_snapshot_from_after_a_trim_is_restored(void **state) {
    (void)state;
    Ship *ships[400];
    Shot *shots[400];
    assert_int_equal(ship_acquire_many(&world.ships, ships, 400), 400);
    assert_int_equal(shot_acquire_many(&world.their_shots, shots, 400), 400);
    for (size_t i = 1; i < 399; i++) {
        ship_release(&world.ships, ships[i]);
        shot_release(&world.their_shots, shots[i]);
    }
    assert_ok(ship_pool_trim(&world.ships));
    assert_ok(shot_pool_trim(&world.their_shots));
    WorldSnapshot trimmed = {0};
    World loaded;
    GfSave save = {0};
    open_world(&loaded, 0);
    assert_ok(world_snapshot(&world, &trimmed));
    assert_ok(world_save(&world, &save, NULL));
    assert_ok(world_load(&loaded, save.data, save.size, NULL));
    assert_ok(world_restore(&world, &trimmed));
    play(&world, 120);
    assert_ok(world_restore(&world, &trimmed));
    play(&world, 120);
    play(&loaded, 120);
    assert_same_worlds(&world, &loaded);
    world_snapshot_destroy(&trimmed);
    gf_save_destroy(&save);
    world_destroy(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(rolling_back_every_frame_changes_nothing),
        RIG_TEST(snapshots_are_restored_in_any_order),
        RIG_TEST(loading_every_frame_changes_nothing),
        RIG_TEST(a_snapshot_from_after_a_trim_is_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
