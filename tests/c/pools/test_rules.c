/* The rules that hold for every layout, stated with handles. */
#include "rig.h"

static void a_reused_object_is_back_at_its_defaults(void **state) {
    (void)state;
    for (int life = 0; life < 3; life++) {
        BulletHandle bullet = SPAWN(bullet);
        assert_true(FIELD(bullet, bullet, id) == 0 && FIELD(bullet, bullet, timer) == 0);
        assert_int_equal(FIELD(bullet, bullet, damage), 10);
        assert_memory_equal(FIELD(bullet, bullet, name), "slug\0\0\0\0\0\0\0", 12);
        FIELD(bullet, bullet, id) = 1;
        FIELD(bullet, bullet, timer) = 2;
        FIELD(bullet, bullet, damage) = 3;
        FIELD(bullet, bullet, name)[0] = FIELD(bullet, bullet, name)[11] = 'x';
        assert_int_equal(life ? bullet_pool_clear(&pools.bullet)
                              : bullet_release_handle(&pools.bullet, bullet),
                         GF_OK);
    }
}

static void a_handle_is_eight_bytes_and_survives_as_a_number(void **state) {
    (void)state;
    BulletHandle none = {0}, bullet = SPAWN(bullet);
    assert_int_equal(sizeof bullet, 8);
    assert_int_equal(bullet_handle_bits(none), 0);
    assert_false(IS_LIVE(bullet, none));
    assert_true(IS_LIVE(bullet, bullet_handle_from_bits(bullet_handle_bits(bullet))));
}

static void a_stale_handle_leaves_the_next_owner_alone(void **state) {
    (void)state;
    BulletHandle old = SPAWN(bullet);
    RELEASE(bullet, old);
    BulletHandle next = SPAWN(bullet);
    assert_int_equal(bullet_release_handle(&pools.bullet, old), GF_ERR_STALE);
    assert_reported(GF_ERR_STALE, "Bullet");
    assert_int_equal(bullet_release_handle(&pools.bullet, (BulletHandle){0}), GF_ERR_STALE);
    assert_reported(GF_ERR_STALE, "Bullet");
    assert_true(IS_LIVE(bullet, next) && !IS_LIVE(bullet, old));
    assert_int_equal(STATS(bullet).released, 1);
}

static void no_made_up_handle_reaches_a_free_slot(void **state) {
    (void)state;
    BulletHandle bullets[20];
    spawn_bullets(bullets, COUNT_OF(bullets));
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        RELEASE(bullet, bullets[i]);
    }
    for (uint32_t bits = 0; bits < 1 << 14; bits++) {
        uint32_t index = (bits & 31) << 27 | (((bits >> 5 & 31) - 1) & 0x7FFFFFF);
        uint32_t generation = (bits >> 10) - 2;
        assert_false(IS_LIVE(bullet, bullet_handle_from_bits((uint64_t)generation << 32 | index)));
    }
}

static void statistics_count_releases_and_clears(void **state) {
    (void)state;
    BulletHandle bullets[9];
    spawn_bullets(bullets, 9);
    RELEASE(bullet, bullets[0]);
    RELEASE(bullet, bullets[8]);
    spawn_bullets(bullets, 1);
    GfPoolStats stats = STATS(bullet);
    assert_true(stats.live == 8 && stats.peak == 9 && stats.acquired == 10 && stats.released == 2);
    assert_int_equal(bullet_pool_clear(&pools.bullet), GF_OK);
    GfPoolStats cleared = STATS(bullet);
    assert_true(cleared.live == 0 && cleared.peak == 9 && cleared.released == 10);
    assert_true(cleared.spare == stats.capacity && cleared.bytes == stats.bytes);
}

static void capacity_comes_from_the_config_or_the_schema_within_the_limit(void **state) {
    (void)state;
    static const size_t asked[] = {0, 7, SIZE_MAX}, given[] = {2, 7, 11};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        MinePool mines;
        GfPoolConfig config = config_with(asked[i]);
        assert_int_equal(mine_pool_init(&mines, &config), GF_OK);
        assert_int_equal(mine_pool_stats(&mines).capacity, given[i]);
        mine_pool_destroy(&mines);
    }
    BulletPool bullets;
    assert_int_equal(bullet_pool_init(&bullets, NULL), GF_OK);
    assert_int_equal(bullet_pool_stats(&bullets).spare, 256);
    bullet_pool_destroy(&bullets);
}

static void bookkeeping_stays_within_the_stated_bytes(void **state) {
    (void)state;
#if defined(LAYOUT_SOA)
    const double most = 16.5;
#elif defined(LAYOUT_COMPACT)
    const double most = 4.5;
#else
    const double most = 8.5;
#endif
    assert_int_equal(bullet_pool_reserve(&pools.bullet, 20000), GF_OK);
    GfPoolStats stats = STATS(bullet);
    assert_true((double)stats.bytes / (double)stats.capacity <= sizeof(Bullet) + most);
}

static void a_pool_grows_to_exactly_its_limit(void **state) {
    (void)state;
    assert_int_equal(mine_pool_reserve(&pools.mine, 12), GF_ERR_LIMIT);
    assert_int_equal(bullet_pool_reserve(&pools.bullet, ((size_t)1 << 27) + 1), GF_ERR_LIMIT);
    MineHandle first = SPAWN(mine);
    assert_int_equal(mine_pool_reserve(&pools.mine, SIZE_MAX), GF_ERR_LIMIT);
    while (CAN_SPAWN(mine)) {
    }
    assert_true(STATS(mine).live == 11 && STATS(mine).capacity == 11);
    assert_int_equal(STATS(mine).refused, 1); /* A reserve is no acquire. */
    RELEASE(mine, first);
    assert_true(CAN_SPAWN(mine));
}

static void a_pool_made_at_its_limit_never_allocates(void **state) {
    (void)state;
    size_t requests = heap.requests;
    for (int round = 0; round < 3; round++) {
        while (CAN_SPAWN(shell)) {
        }
        assert_int_equal(STATS(shell).live, 4);
        assert_int_equal(shell_pool_clear(&pools.shell), GF_OK);
        assert_int_equal(shell_pool_trim(&pools.shell), GF_OK);
    }
    assert_int_equal(heap.requests, requests);
}

static void trim_gives_growth_back_and_revives_no_handle(void **state) {
    (void)state;
    enum { MANY = 1000 };
    static BulletHandle old[MANY], next[MANY];
    spawn_bullets(old, MANY);
    size_t grown = STATS(bullet).bytes;
    for (size_t i = 1; i < MANY; i++) {
        RELEASE(bullet, old[i]);
    }
    assert_int_equal(bullet_pool_trim(&pools.bullet), GF_OK);
    assert_int_equal(STATS(bullet).capacity, FIRST_CAPACITY);
    assert_true(STATS(bullet).bytes < grown / 2);
    spawn_bullets(next, MANY);
    for (size_t i = 0; i < MANY; i++) {
        assert_int_equal(IS_LIVE(bullet, old[i]), i == 0);
    }
}

/* In first and grown slots; ended by a release or a clear; with and without a trim. */
static void no_old_handle_resolves_after_a_generation_runs_out(void **state) {
    for (unsigned variant = 0; variant < 8; variant++) {
        BulletHandle old[13], next[40];
        spawn_bullets(old, 12);
        old[12] = WIND(bullet, old[variant & 1 ? 11 : 0]);
        assert_true(IS_LIVE(bullet, old[12]));
        if (variant & 2) {
            RELEASE(bullet, old[12]);
        }
        for (int round = 0; round < 3; round++) {
            assert_int_equal(bullet_pool_clear(&pools.bullet), GF_OK);
            assert_int_equal(variant & 4 ? bullet_pool_trim(&pools.bullet) : GF_OK, GF_OK);
            spawn_bullets(next, COUNT_OF(next));
            for (size_t i = 0; i < COUNT_OF(old); i++) {
                assert_false(IS_LIVE(bullet, old[i]));
            }
            assert_false(IS_LIVE(bullet, (BulletHandle){0}));
        }
        rig_tear_down(state);
        rig_set_up(state);
    }
}

static void a_retired_slot_counts_against_the_limit(void **state) {
    (void)state;
    for (size_t usable = 4; usable > 0; usable--) {
        assert_int_equal(STATS(shell).capacity, usable);
        RELEASE(shell, WIND(shell, SPAWN(shell)));
        while (CAN_SPAWN(shell)) {
        }
        assert_true(STATS(shell).live == usable - 1 && STATS(shell).spare == 0);
        assert_int_equal(shell_pool_clear(&pools.shell), GF_OK);
    }
}

/* Fills each object with its own byte, and releases every other one to disturb the neighbours. */
#define CHECK_NEIGHBOURS(type, Type, last_default)                                        \
    do {                                                                                  \
        Type##Handle handles[150];                                                        \
        size_t size = sizeof(((Type *)NULL)->bytes);                                      \
        for (size_t step = 1; step <= 2; step++) {                                        \
            for (size_t i = 0; i < COUNT_OF(handles); i += step) {                        \
                handles[i] = SPAWN(type);                                                 \
                assert_int_equal(FIELD(type, handles[i], bytes)[size - 1], last_default); \
                for (size_t at = 0; at < size; at++) {                                    \
                    FIELD(type, handles[i], bytes)[at] = (uint8_t)i;                      \
                }                                                                         \
            }                                                                             \
            for (size_t i = 0; i < COUNT_OF(handles); i++) {                              \
                assert_int_equal(FIELD(type, handles[i], bytes)[0], i);                   \
                assert_int_equal(FIELD(type, handles[i], bytes)[size - 1], i);            \
                if (i % 2 == 0) {                                                         \
                    RELEASE(type, handles[i]);                                            \
                }                                                                         \
            }                                                                             \
        }                                                                                 \
    } while (0)

static void types_of_any_size_keep_their_bytes(void **state) {
    (void)state;
    CHECK_NEIGHBOURS(one, One, 0);
    CHECK_NEIGHBOURS(three, Three, 0);
    CHECK_NEIGHBOURS(twelve, Twelve, 0);
    CHECK_NEIGHBOURS(wide, Wide, 0);
    CHECK_NEIGHBOURS(spot, Spot, 7);
    EmptyHandle first = SPAWN(empty), second = SPAWN(empty);
    RELEASE(empty, first);
    assert_true(!IS_LIVE(empty, first) && IS_LIVE(empty, second));
}

static void init_of_all_pools_may_fail_at_any_allocation(void **state) {
    size_t requests = heap.requests;
    rig_tear_down(state);
    GfPoolConfig config = config_with(FIRST_CAPACITY);
    for (size_t refuse_at = 1; refuse_at <= requests; refuse_at++) {
        heap = (TestHeap){.refuse_at = refuse_at};
        memset(&pools, 0xA5, sizeof pools);
        assert_int_equal(game_pools_init(&pools, &config), GF_ERR_OUT_OF_MEMORY);
        assert_int_equal(heap.blocks, 0);
        game_pools_destroy(&pools);
    }
}

static void growth_may_fail_at_any_allocation(void **state) {
    bool refused = true;
    for (size_t nth = 1; refused; nth++) {
        heap.refuse_at = heap.requests + nth;
        BulletHandle bullets[100];
        size_t failures = 0;
        for (uint32_t count = 0; count < COUNT_OF(bullets);) {
            bullets[count] = SPAWN(bullet);
            if (IS_LIVE(bullet, bullets[count])) {
                FIELD(bullet, bullets[count], id) = count;
                count++;
            } else {
                assert_true(++failures == 1 && STATS(bullet).capacity == count);
            }
        }
        failures += bullet_pool_reserve(&pools.bullet, 500) == GF_ERR_OUT_OF_MEMORY;
        refused = heap.requests >= heap.refuse_at;
        assert_int_equal(failures, refused);
        for (size_t i = 0; i < COUNT_OF(bullets); i++) {
            assert_int_equal(FIELD(bullet, bullets[i], id), i);
        }
        rig_tear_down(state);
        rig_set_up(state);
    }
}

static void a_zeroed_or_destroyed_pool_refuses_work(void **state) {
    (void)state;
    BulletHandle bullet = SPAWN(bullet);
    bullet_pool_destroy(&pools.bullet);
    assert_false(CAN_SPAWN(bullet));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "after destroy");
    assert_int_equal(bullet_pool_reserve(&pools.bullet, 1), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "after destroy");
    assert_int_equal(bullet_release_handle(&pools.bullet, bullet), GF_ERR_STALE);
    assert_reported(GF_ERR_STALE, "stale");
    assert_int_equal(bullet_pool_trim(&pools.bullet), GF_OK);
    assert_int_equal(STATS(bullet).bytes, 0);
    memset(&pools.bullet, 0, sizeof pools.bullet);
    assert_false(CAN_SPAWN(bullet) || IS_LIVE(bullet, bullet));
    assert_int_equal(bullet_pool_trim(&pools.bullet), GF_OK);
}

static void all_pools_work_as_one_object(void **state) {
    (void)state;
    assert_int_equal(game_pools_release(&pools, game_pools_acquire(&pools, Bullet)), GF_OK);
    assert_int_equal(game_pools_release(&pools, SPAWN(bullet)), GF_OK);
    MineHandle mine = SPAWN(mine);
    assert_true(CAN_SPAWN(ship));
    GfNamedPoolStats rows[GAME_POOL_COUNT] = {{0}};
    assert_int_equal(game_pools_stats(&pools, rows, 2), 11);
    assert_string_equal(rows[0].name, "Bullet");
    assert_string_equal(rows[1].name, "Ship");
    assert_true(rows[0].stats.released == 2 && rows[1].stats.live == 1 && !rows[2].name);
    assert_int_equal(game_pools_clear(&pools), GF_OK);
    assert_false(IS_LIVE(mine, mine));
    size_t bytes = 0;
    for (size_t i = game_pools_stats(&pools, rows, GAME_POOL_COUNT); i-- > 0;) {
        assert_int_equal(rows[i].stats.live, 0);
        bytes += rows[i].stats.bytes;
    }
    assert_int_equal(bytes, heap.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_reused_object_is_back_at_its_defaults),
        RIG_TEST(a_handle_is_eight_bytes_and_survives_as_a_number),
        RIG_TEST(a_stale_handle_leaves_the_next_owner_alone),
        RIG_TEST(no_made_up_handle_reaches_a_free_slot),
        RIG_TEST(statistics_count_releases_and_clears),
        RIG_TEST(capacity_comes_from_the_config_or_the_schema_within_the_limit),
        RIG_TEST(bookkeeping_stays_within_the_stated_bytes),
        RIG_TEST(a_pool_grows_to_exactly_its_limit),
        RIG_TEST(a_pool_made_at_its_limit_never_allocates),
        RIG_TEST(trim_gives_growth_back_and_revives_no_handle),
        RIG_TEST(no_old_handle_resolves_after_a_generation_runs_out),
        RIG_TEST(a_retired_slot_counts_against_the_limit),
        RIG_TEST(types_of_any_size_keep_their_bytes),
        RIG_TEST(init_of_all_pools_may_fail_at_any_allocation),
        RIG_TEST(growth_may_fail_at_any_allocation),
        RIG_TEST(a_zeroed_or_destroyed_pool_refuses_work),
        RIG_TEST(all_pools_work_as_one_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
