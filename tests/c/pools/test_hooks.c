/* Acquire and release hooks, and what they may call. The rig checks that each runs once a life. */
#include "rig.h"

static ShipHandle watched;

static void acquire_ships(size_t count) {
    while (count--) {
        assert_true(CAN_SPAWN(ship));
    }
}

static void a_second_release_is_refused_before_any_hook(void **state) {
    (void)state;
    Ship *ship = ship_acquire(&pools.ship);
    assert_int_equal(ship_release(&pools.ship, ship), GF_OK);
    assert_int_equal(ship_release(&pools.ship, ship), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Ship");
    assert_int_equal(ship_release(&pools.ship, NULL), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "Ship");
    assert_int_equal(hooks.releases, 1);
    Ship *first = ship_acquire(&pools.ship);
    assert_ptr_not_equal(first, ship_acquire(&pools.ship));
}

static void clear_and_destroy_run_the_hook_once_for_each(void **state) {
    (void)state;
    static const size_t counts[] = {1, 2, 7, 1000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        size_t before = hooks.releases;
        acquire_ships(counts[i]);
        assert_int_equal(ship_pool_clear(&pools.ship), GF_OK);
        assert_int_equal(hooks.releases - before, counts[i]);
        assert_int_equal(STATS(ship).released, hooks.releases);
    }
    acquire_ships(5);
    ship_pool_destroy(&pools.ship);
    assert_int_equal(hooks.releases, 1015);
}

static void check_stale_but_not_reusable(Ship *ship) {
    assert_false(IS_LIVE(ship, watched));
    assert_int_equal(ship_release(&pools.ship, ship), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Ship");
    acquire_ships(20);
    SHIP_EACH(other, &pools.ship) {
        assert_ptr_not_equal(other, ship);
    }
    assert_int_equal(ship->id, 77);
}

static void an_object_is_stale_in_its_hook_and_reusable_after(void **state) {
    (void)state;
    Ship *ship = ship_acquire(&pools.ship);
    ship->id = 77;
    watched = ship_handle(&pools.ship, ship);
    hooks.on_release = check_stale_but_not_reusable;
    RELEASE(ship, watched);
    hooks.on_release = NULL;
    assert_ptr_equal(ship_acquire(&pools.ship), ship);
    assert_int_equal(STATS(ship).peak, 21);
}

static void release_escort(Ship *ship) {
    GfResult expected = IS_LIVE(ship, ship->escort) ? GF_OK : GF_ERR_STALE;
    assert_int_equal(ship_release_handle(&pools.ship, ship->escort), expected);
}

static void make_a_ring_of_escorts(void) {
    Ship *ships[100];
    assert_int_equal(ship_acquire_many(&pools.ship, ships, 100), 100);
    for (size_t i = 0; i < 100; i++) {
        ships[i]->escort = ship_handle(&pools.ship, ships[(i + 37) % 100]);
    }
    watched = ships[0]->escort;
    hooks.on_release = release_escort;
}

static void a_hook_may_release_siblings_and_only_a_clear_forgives_repeats(void **state) {
    (void)state;
    make_a_ring_of_escorts();
    RELEASE(ship, watched);
    assert_reported(GF_ERR_STALE, "Ship");
    make_a_ring_of_escorts();
    assert_int_equal(ship_pool_clear(&pools.ship), GF_OK);
    assert_true(hooks.releases == 200 && STATS(ship).live == 0 && test_reports.count == 0);
}

static void fail_to_acquire(Ship *ship) {
    (void)ship;
    assert_null(ship_acquire(&pools.ship));
}

static void acquire_fails_during_a_clear(void **state) {
    (void)state;
    watched = SPAWN(ship);
    acquire_ships(9);
    RELEASE(ship, watched);
    hooks.on_release = fail_to_acquire;
    assert_int_equal(ship_pool_clear(&pools.ship), GF_OK);
    assert_int_equal(hooks.releases, 10);
    acquire_ships(1);
}

static void try_what_is_busy(Ship *ship) {
    (void)ship;
    assert_int_equal(ship_pool_clear(&pools.ship), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "clear");
    assert_int_equal(ship_pool_trim(&pools.ship), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "trim");
    ship_pool_destroy(&pools.ship);
    assert_reported(GF_ERR_BUSY, "destroy");
    assert_int_equal(game_pools_clear(&pools), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "clear");
    game_pools_destroy(&pools);
    assert_reported(GF_ERR_BUSY, "clear");
}

static void no_hook_may_clear_trim_or_destroy(void **state) {
    (void)state;
    BulletHandle bystander = SPAWN(bullet);
    hooks.on_acquire = hooks.on_release = try_what_is_busy;
    acquire_ships(2);
    RELEASE(ship, SPAWN(ship));
    assert_true(STATS(ship).live == 2 && IS_LIVE(bullet, bystander));
}

static void release_itself(Ship *ship) {
    hooks.on_acquire = NULL;
    assert_int_equal(ship_release(&pools.ship, ship), GF_OK);
    assert_ptr_equal(ship_acquire(&pools.ship), ship); /* The same slot, in another life. */
}

static void an_acquire_whose_hook_releases_the_object_gives_null(void **state) {
    (void)state;
    hooks.on_acquire = release_itself;
    assert_null(ship_acquire(&pools.ship));
    assert_int_equal(STATS(ship).live, 1);
}

static void a_slot_retires_after_its_last_hook(void **state) {
    (void)state;
    ShipHandle released = WIND(ship, SPAWN(ship)), cleared = WIND(ship, SPAWN(ship));
    RELEASE(ship, released);
    assert_int_equal(ship_pool_clear(&pools.ship), GF_OK);
    assert_int_equal(STATS(ship).capacity, FIRST_CAPACITY - 2);
    acquire_ships(10);
    assert_true(!IS_LIVE(ship, released) && !IS_LIVE(ship, cleared) && hooks.releases == 2);
}

static void release_bullet(Ship *ship) {
    (void)ship;
    BULLET_EACH(bullet, &pools.bullet) {
        assert_int_equal(bullet->damage, 10);
        assert_int_equal(bullet_release(&pools.bullet, bullet), GF_OK);
        hooks.on_release = NULL;
    }
    assert_false(CAN_SPAWN(bullet));
    assert_int_equal(bullet_pool_trim(&pools.bullet), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "trim");
}

static void clearing_all_pools_runs_hooks_while_plain_objects_are_live(void **state) {
    (void)state;
    assert_true(CAN_SPAWN(bullet) && CAN_SPAWN(ship));
    hooks.on_release = release_bullet;
    assert_int_equal(game_pools_clear(&pools), GF_OK);
    assert_null(hooks.on_release);
    BulletHandle bullets[10];
    spawn_bullets(bullets, 10);
    for (size_t i = 0; i < 10; i++) {
        assert_int_equal(FIELD(bullet, bullets[i], id), i);
    }
}

static void release_turret_and_fail_to_acquire(Ship *ship) {
    turret_release_handle(&pools.turret, ship->turret);
    assert_false(CAN_SPAWN(bullet) || CAN_SPAWN(turret));
}

static void clearing_all_pools_is_one_clear(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        Ship *ship = ship_acquire(&pools.ship);
        Turret *turret = turret_acquire(&pools.turret);
        turret->ship = ship_handle(&pools.ship, ship);
        ship->turret = turret_handle(&pools.turret, i % 2 ? turret : NULL);
    }
    hooks.on_release = release_turret_and_fail_to_acquire;
    assert_int_equal(game_pools_clear(&pools), GF_OK);
    assert_true(STATS(turret).live == 0 && test_reports.count == 0);
}

static ShipHandle fleet[200];
static uint64_t seed = 1;

/* Makes or ends the ship at a random place in the fleet. */
static void toggle_one(void) {
    ShipHandle *place = &fleet[test_random(&seed, COUNT_OF(fleet))];
    if (IS_LIVE(ship, *place)) {
        RELEASE(ship, *place);
    } else {
        *place = SPAWN(ship);
    }
}

static void meddle(Ship *ship) {
    (void)ship;
    while (test_random(&seed, 3) == 0) {
        toggle_one();
    }
}

static void random_calls_from_hooks_keep_the_counts_right(void **state) {
    (void)state;
    hooks.on_acquire = hooks.on_release = meddle;
    for (int step = 0; step < 10000; step++) {
        toggle_one();
        if (test_random(&seed, 100) == 0) {
            assert_int_equal((step % 4 ? ship_pool_trim : ship_pool_clear)(&pools.ship), GF_OK);
        }
        size_t live = 0;
        SHIP_EACH(ship, &pools.ship) {
            live += ship->hull == 100;
        }
        GfPoolStats stats = STATS(ship);
        assert_true(stats.acquired == hooks.acquires && stats.released == hooks.releases);
        assert_true(stats.live == live && stats.peak >= live);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_second_release_is_refused_before_any_hook),
        RIG_TEST(clear_and_destroy_run_the_hook_once_for_each),
        RIG_TEST(an_object_is_stale_in_its_hook_and_reusable_after),
        RIG_TEST(a_hook_may_release_siblings_and_only_a_clear_forgives_repeats),
        RIG_TEST(acquire_fails_during_a_clear),
        RIG_TEST(no_hook_may_clear_trim_or_destroy),
        RIG_TEST(an_acquire_whose_hook_releases_the_object_gives_null),
        RIG_TEST(a_slot_retires_after_its_last_hook),
        RIG_TEST(clearing_all_pools_runs_hooks_while_plain_objects_are_live),
        RIG_TEST(random_calls_from_hooks_keep_the_counts_right),
        RIG_TEST(clearing_all_pools_is_one_clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
