/* EACH_AFTER and lists, and what ends a loop, in the layouts whose objects have addresses. */
#include "rig.h"

enum { MANY = 150 };

static Bullet *listed[MANY + 1];

/* Leaves `listed` in the order of a loop, and gives each bullet its place there as its id. */
static size_t spawn_with_gaps(uint32_t one_gap_in) {
    assert_int_equal(bullet_acquire_many(&pools.bullet, listed, MANY), MANY);
    for (uint32_t i = 0; one_gap_in && i < MANY; i += one_gap_in) {
        assert_int_equal(bullet_release(&pools.bullet, listed[i]), GF_OK);
    }
    size_t count = bullet_pool_list(&pools.bullet, listed, MANY);
    for (uint32_t i = 0; i < count; i++) {
        listed[i]->id = i;
    }
    return count;
}

static void a_pair_loop_visits_each_pair_once(void **state) {
    (void)state;
    for (uint32_t one_gap_in = 0; one_gap_in < 4; one_gap_in++) {
        size_t count = spawn_with_gaps(one_gap_in), outer = 0;
        BULLET_EACH(a, &pools.bullet) {
            uint32_t expected = a->id + 1;
            assert_int_equal(a->id, outer++);
            BULLET_EACH_AFTER(b, a, &pools.bullet) {
                assert_int_equal(b->id, expected++);
            }
            assert_int_equal(expected, count);
        }
        assert_int_equal(outer, STATS(bullet).live);
        assert_int_equal(bullet_pool_clear(&pools.bullet), GF_OK);
    }
}

static void the_body_of_a_pair_loop_may_release_both(void **state) {
    (void)state;
    size_t pairs = 0;
    spawn_with_gaps(0);
    BULLET_EACH(a, &pools.bullet) {
        uint32_t partner = MANY - 1 - a->id;
        BULLET_EACH_AFTER(b, a, &pools.bullet) {
            if (b->id == partner) {
                assert_int_equal(bullet_release(&pools.bullet, a), GF_OK);
                assert_int_equal(bullet_release(&pools.bullet, b), GF_OK);
                pairs++;
            }
        }
    }
    assert_int_equal(pairs, MANY / 2);
    assert_int_equal(STATS(bullet).live, 0);
}

static void a_loop_after_a_foreign_pointer_is_empty_and_reported(void **state) {
    (void)state;
    spawn_with_gaps(0);
    Bullet outside = {0};
    const Bullet *foreign[] = {NULL, &outside, (const void *)&listed[3]->timer};
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        BULLET_EACH_AFTER(bullet, foreign[i], &pools.bullet) {
            fail_msg("bullet %u was visited", (unsigned)bullet->id);
        }
        assert_reported(GF_ERR_FOREIGN, "loop after");
    }
}

static void a_short_list_still_gives_the_total(void **state) {
    (void)state;
    assert_int_equal(bullet_pool_list(&pools.bullet, NULL, 0), 0);
    size_t count = spawn_with_gaps(3);
    Bullet *few[3] = {NULL, NULL, NULL};
    assert_int_equal(count, MANY - MANY / 3);
    assert_int_equal(bullet_pool_list(&pools.bullet, NULL, 0), count);
    assert_int_equal(bullet_pool_list(&pools.bullet, few, 2), count);
    assert_true(few[0] == listed[0] && few[1] == listed[1] && !few[2]);
}

typedef enum Ending { CLEAR_AND_REFILL, DESTROY, INIT_AGAIN, INIT_AND_REFILL, ENDING_COUNT } Ending;

static void end_the_level(Ending ending, const GfPoolConfig *config, uint32_t one_gap_in) {
    if (ending == CLEAR_AND_REFILL) {
        assert_int_equal(game_pools_clear(&pools), GF_OK);
    } else {
        game_pools_destroy(&pools);
    }
    if (ending >= INIT_AGAIN) {
        assert_int_equal(game_pools_init(&pools, config), GF_OK);
    }
    if (ending == CLEAR_AND_REFILL || ending == INIT_AND_REFILL) {
        spawn_with_gaps(one_gap_in);
    }
}

/* The refill repeats every call, so that no counter tells the new pool from the old. */
static void a_clear_or_a_destroy_ends_every_loop_around_it(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 4 * ENDING_COUNT; round++) {
        GfPoolConfig config = config_with(round % 2 ? MANY : FIRST_CAPACITY);
        uint32_t one_gap_in = round & 2;
        size_t outer = 0, inner = 0;
        end_the_level(INIT_AND_REFILL, &config, one_gap_in);
        BULLET_EACH(a, &pools.bullet) {
            outer++;
            BULLET_EACH_AFTER(b, a, &pools.bullet) {
                inner++;
                end_the_level((Ending)(round / 4), &config, one_gap_in);
            }
        }
        assert_true(outer == 1 && inner == 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_pair_loop_visits_each_pair_once),
        RIG_TEST(the_body_of_a_pair_loop_may_release_both),
        RIG_TEST(a_loop_after_a_foreign_pointer_is_empty_and_reported),
        RIG_TEST(a_short_list_still_gives_the_total),
        RIG_TEST(a_clear_or_a_destroy_ends_every_loop_around_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
