/* What only the soa layout has: rows and columns. */
#include "rig.h"

static void columns_are_dense_and_aligned(void **state) {
    (void)state;
    for (size_t count = 1; count <= 100; count++) {
        assert_true(CAN_SPAWN(bullet) && CAN_SPAWN(wide));
        BulletColumns columns = bullet_columns(&pools.bullet);
        uintptr_t addresses = (uintptr_t)columns.id | (uintptr_t)columns.timer |
                              (uintptr_t)columns.damage | (uintptr_t)columns.name;
        assert_true(columns.count == count && addresses % 64 == 0);
        assert_int_equal((uintptr_t)wide_columns(&pools.wide).bytes % 256, 0);
    }
}

static void a_release_moves_the_last_row_into_the_gap(void **state) {
    (void)state;
    BulletHandle bullets[5];
    spawn_bullets(bullets, 5);
    BulletColumns columns = bullet_columns(&pools.bullet); /* Releases leave it valid. */
    memcpy(columns.name[4], "the last", sizeof "the last");
    assert_int_equal(bullet_release_at(&pools.bullet, 1), GF_OK);
    assert_string_equal(columns.name[1], "the last");
    assert_int_equal(bullet_index(&pools.bullet, bullets[4]), 1);
    assert_int_equal(bullet_index(&pools.bullet, bullets[1]), SIZE_MAX);
    RELEASE(bullet, bullets[0]);
    RELEASE(bullet, bullets[2]);
    assert_true(bullet_columns(&pools.bullet).count == 2 && columns.id[0] == 3);
    assert_int_equal(bullet_handle_bits(bullet_handle_at(&pools.bullet, 1)),
                     bullet_handle_bits(bullets[4]));
}

static void a_row_past_the_last_is_refused(void **state) {
    (void)state;
    assert_true(CAN_SPAWN(bullet));
    assert_int_equal(bullet_release_at(&pools.bullet, 1), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "row 1");
    assert_int_equal(bullet_release_at(&pools.bullet, SIZE_MAX), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "Bullet");
    assert_int_equal(bullet_handle_bits(bullet_handle_at(&pools.bullet, 1)), 0);
    assert_int_equal(STATS(bullet).live, 1);
}

static void a_batch_adds_last_rows_up_to_the_limit(void **state) {
    (void)state;
    BulletHandle first = SPAWN(bullet);
    FIELD(bullet, first, damage) = 1;
    assert_int_equal(bullet_acquire_many(&pools.bullet, NULL, 50), 50);
    BulletColumns columns = bullet_columns(&pools.bullet);
    for (size_t row = 0; row <= 50; row++) {
        assert_int_equal(columns.damage[row], row ? 10 : 1);
        assert_string_equal(columns.name[row], "slug");
    }
    MineHandle mines[20];
    assert_int_equal(mine_acquire_many(&pools.mine, mines, 20), 11);
    for (size_t row = 0; row < 11; row++) {
        assert_int_equal(mine_index(&pools.mine, mines[row]), row);
    }
}

static void a_row_can_start_as_a_copy(void **state) {
    (void)state;
    BulletHandle copy = bullet_acquire_copy(&pools.bullet, &(Bullet){.id = 3, .name = "copy"});
    assert_true(FIELD(bullet, copy, id) == 3 && FIELD(bullet, copy, damage) == 0);
    assert_string_equal(FIELD(bullet, copy, name), "copy");
    assert_int_equal(shell_acquire_many(&pools.shell, NULL, 4), 4);
    assert_int_equal(shell_handle_bits(shell_acquire_copy(&pools.shell, &(Shell){9})), 0);
    assert_int_equal(shell_columns(&pools.shell).id[3], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(columns_are_dense_and_aligned),
        RIG_TEST(a_release_moves_the_last_row_into_the_gap),
        RIG_TEST(a_row_past_the_last_is_refused),
        RIG_TEST(a_batch_adds_last_rows_up_to_the_limit),
        RIG_TEST(a_row_can_start_as_a_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
