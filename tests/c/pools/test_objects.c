/* The layouts whose objects have addresses: pointers, their misuse, and EACH. */
#include "rig.h"

enum { MANY = 300 };

static Bullet *bullets[MANY + 1]; /* Ends in NULL. */

static void acquire_numbered(void) {
    assert_int_equal(bullet_acquire_many(&pools.bullet, bullets, MANY), MANY);
    for (uint32_t i = 0; i < MANY; i++) {
        assert_int_equal(bullets[i]->damage, 10);
        bullets[i]->id = i;
    }
}

static void release(Bullet *bullet) {
    assert_int_equal(bullet_release(&pools.bullet, bullet), GF_OK);
}

static void assert_refused(void *pointer, GfResult code) {
    GfPoolStats before = STATS(bullet);
    assert_int_equal(bullet_release(&pools.bullet, pointer), code);
    assert_reported(code, "Bullet");
    assert_int_equal(STATS(bullet).released, before.released);
    assert_int_equal(bullet_handle_bits(bullet_handle(&pools.bullet, pointer)), 0);
    if (pointer) {
        assert_reported(code, "handle");
    }
}

static void objects_never_move(void **state) {
    (void)state;
    acquire_numbered();
    assert_int_equal(bullet_pool_reserve(&pools.bullet, 5000), GF_OK);
    assert_int_equal(bullet_pool_trim(&pools.bullet), GF_OK);
    for (size_t i = 0; i < MANY; i++) {
        BulletHandle handle = bullet_handle(&pools.bullet, bullets[i]);
        assert_ptr_equal(bullet_resolve(&pools.bullet, handle), bullets[i]);
        assert_int_equal(bullets[i]->id, i);
    }
}

static void a_double_release_is_refused(void **state) {
    (void)state;
    acquire_numbered();
    for (size_t i = 0; i < MANY; i += 23) {
        release(bullets[i]);
        assert_refused(bullets[i], GF_ERR_DOUBLE_RELEASE);
        Bullet *first = bullet_acquire(&pools.bullet);
        assert_ptr_not_equal(first, bullet_acquire(&pools.bullet));
    }
    assert_int_equal(bullet_pool_clear(&pools.bullet), GF_OK);
    assert_refused(bullets[1], GF_ERR_DOUBLE_RELEASE);
    assert_refused(bullets[MANY - 1], GF_ERR_DOUBLE_RELEASE);
}

static void a_foreign_pointer_is_refused(void **state) {
    (void)state;
    BulletPool other;
    Bullet on_stack = {0};
    acquire_numbered();
    assert_int_equal(bullet_pool_init(&other, NULL), GF_OK);
    assert_refused(bullets[MANY], GF_ERR_FOREIGN);
    assert_refused(&on_stack, GF_ERR_FOREIGN);
    assert_refused(bullet_acquire(&other), GF_ERR_FOREIGN);
    assert_refused(bullets[FIRST_CAPACITY - 1] + 1, GF_ERR_FOREIGN);
    for (size_t offset = _Alignof(Bullet); offset < sizeof(Bullet); offset += _Alignof(Bullet)) {
        assert_refused((char *)bullets[0] + offset, GF_ERR_FOREIGN);
        assert_refused((char *)bullets[MANY - 1] + offset, GF_ERR_FOREIGN);
    }
    Three *three = three_acquire(&pools.three);
    assert_int_equal(three_release(&pools.three, (void *)&three->bytes[1]), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "Three");
    bullet_pool_destroy(&other);
    bullet_pool_destroy(&pools.bullet);
    assert_int_equal(bullet_release(&pools.bullet, bullets[0]), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "release");
}

static void the_layout_decides_which_slot_is_reused(void **state) {
    (void)state;
    static const size_t released[] = {70, 2, 299, 0, 71};
#ifdef LAYOUT_COMPACT
    static const size_t reused[] = {0, 2, 70, 71, 299};
#else
    static const size_t reused[] = {71, 0, 299, 2, 70};
#endif
    acquire_numbered();
    for (size_t i = 0; i < COUNT_OF(released); i++) {
        release(bullets[released[i]]);
    }
    for (size_t i = 0; i < COUNT_OF(reused); i++) {
        assert_ptr_equal(bullet_acquire(&pools.bullet), bullets[reused[i]]);
    }
}

static void holes_far_apart_are_found_and_skipped(void **state) {
    (void)state;
    enum { LARGE = 20000, GAP = 4999 };
    static Bullet *all[LARGE];
    bullet_pool_destroy(&pools.bullet);
    GfPoolConfig config = config_with(LARGE);
    assert_int_equal(bullet_pool_init(&pools.bullet, &config), GF_OK);
    assert_int_equal(bullet_acquire_many(&pools.bullet, all, LARGE), LARGE);
    for (size_t i = LARGE / GAP + 1; i-- > 0;) {
        release(all[i * GAP]);
    }
    size_t visits = 0;
    BULLET_EACH(bullet, &pools.bullet) {
        visits += (bullet - all[0]) % GAP != 0 ? 1 : LARGE;
    }
    assert_int_equal(visits, LARGE - 5);
    for (size_t i = 0; i < LARGE; i += GAP) {
        assert_ptr_equal(bullet_acquire(&pools.bullet), all[i]);
    }
}

static void a_batch_stops_at_the_limit(void **state) {
    (void)state;
    Mine *mines[20];
    assert_int_equal(mine_acquire_many(&pools.mine, NULL, 0), 0);
    assert_int_equal(mine_acquire_many(&pools.mine, mines, 20), 11);
    for (size_t i = 0; i < 11; i++) {
        assert_int_equal(mine_release(&pools.mine, mines[i]), GF_OK);
    }
}

static void objects_are_aligned_and_zeroed_whole(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        assert_int_equal((uintptr_t)wide_acquire(&pools.wide) % 256, 0);
        Spot *spot = spot_acquire(&pools.spot);
        assert_true(spot->unlisted[0] == 0 && spot->unlisted[1] == 0);
        spot->unlisted[1] = 1;
        assert_int_equal(spot_release(&pools.spot, spot), GF_OK);
    }
}

static void each_steps_over_small_types(void **state) {
    (void)state;
    unsigned sum = 0;
    for (uint8_t i = 1; i <= 200; i++) {
        three_acquire(&pools.three)->bytes[2] = i;
        assert_non_null(empty_acquire(&pools.empty));
    }
    THREE_EACH(three, &pools.three) {
        sum += three->bytes[2];
    }
    EMPTY_EACH(empty, &pools.empty) {
        assert_int_equal(empty_release(&pools.empty, empty), GF_OK);
    }
    assert_true(sum == 200 * 201 / 2 && STATS(empty).live == 0);
}

static void each_breaks_continues_and_nests(void **state) {
    (void)state;
    BULLET_EACH(bullet, &pools.bullet) {
        fail();
    }
    acquire_numbered();
    size_t pairs = 0;
    BULLET_EACH(outer, &pools.bullet) {
        if (outer->id % 2) {
            continue;
        }
        size_t steps = 0;
        BULLET_EACH(inner, &pools.bullet) {
            pairs++;
            if (++steps == 70) {
                break;
            }
        }
    }
    assert_int_equal(pairs, MANY / 2 * 70);
}

static void each_skips_what_is_released_on_the_way(void **state) {
    (void)state;
    acquire_numbered();
    size_t visits = 0;
    BULLET_EACH(bullet, &pools.bullet) {
        visits++;
        release(bullets[bullet->id ^ 1]);
        release(bullet);
    }
    assert_true(visits == MANY / 2 && STATS(bullet).live == 0);
}

static void each_ends_though_every_step_acquires(void **state) {
    (void)state;
    acquire_numbered();
    size_t old_visits = 0;
    BULLET_EACH(bullet, &pools.bullet) {
        old_visits += bullet->id < MANY;
        bullet_acquire(&pools.bullet)->id = MANY;
        assert_true(STATS(bullet).live < (size_t)10 * MANY);
    }
    assert_int_equal(old_visits, MANY);
}

static void each_ends_at_a_clear_and_trim(void **state) {
    (void)state;
    acquire_numbered();
    size_t visits = 0;
    BULLET_EACH(bullet, &pools.bullet) {
        if (++visits == 200) {
            assert_int_equal(bullet_pool_clear(&pools.bullet), GF_OK);
            assert_int_equal(bullet_pool_trim(&pools.bullet), GF_OK);
        }
    }
    assert_int_equal(visits, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(objects_never_move),
        RIG_TEST(a_double_release_is_refused),
        RIG_TEST(a_foreign_pointer_is_refused),
        RIG_TEST(the_layout_decides_which_slot_is_reused),
        RIG_TEST(holes_far_apart_are_found_and_skipped),
        RIG_TEST(a_batch_stops_at_the_limit),
        RIG_TEST(objects_are_aligned_and_zeroed_whole),
        RIG_TEST(each_steps_over_small_types),
        RIG_TEST(each_breaks_continues_and_nests),
        RIG_TEST(each_skips_what_is_released_on_the_way),
        RIG_TEST(each_ends_though_every_step_acquires),
        RIG_TEST(each_ends_at_a_clear_and_trim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
