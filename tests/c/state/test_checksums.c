/* What a checksum notices and ignores, and that every platform agrees on it and on a save. */
#include "rig.h"

static uint64_t hash_of_bytes(const GfSave *save) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < save->size; i++) {
        hash = (hash ^ save->data[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* As each platform writes these very bytes and loads them, each loads the others' saves. */
static void every_platform_gives_these_numbers(void **state) {
    (void)state;
    GfSave save = {0};
    World loaded;
    play(&world, 210);
    assert_ok(world_save(&world, &save, NULL));
    assert_int_equal(save.size, 21765);
    assert_int_equal(hash_of_bytes(&save), UINT64_C(0x42d038aa11b0836c));
    assert_int_equal(world_checksum(&world), UINT64_C(0xaaab01f0413ba2c));
    open_world(&loaded, 0);
    assert_ok(world_load(&loaded, save.data, save.size, NULL));
    play(&world, 20);
    play(&loaded, 20);
    assert_same_worlds(&world, &loaded);
    world_destroy(&loaded);
    gf_save_destroy(&save);
}

static void assert_each_bit_counts(void *field, size_t size) {
    uint64_t sum = world_checksum(&world);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        ((uint8_t *)field)[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_not_equal(world_checksum(&world), sum);
        ((uint8_t *)field)[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

#define ASSERT_COUNTS(field) assert_each_bit_counts(&(field), sizeof(field))

static void each_saved_bit_counts(void **state) {
    (void)state;
    Ship *ship = ship_acquire(&world.ships);
    Shot *shot = shot_acquire(&world.our_shots);
    Enemy *enemy = enemy_cache_get(&world.enemies, "boss");
    BuffTask *buff = buff_tasks_add(&world.buffs, 0, 0);
    mote_acquire(&world.motes);
    MoteColumns motes = mote_columns(&world.motes);
    ASSERT_COUNTS(world.tick);
    ASSERT_COUNTS(world.player);
    ASSERT_COUNTS(world.scores);
    ASSERT_COUNTS(world.speed);
    ASSERT_COUNTS(world.began.kind);
    ASSERT_COUNTS(world.price.high);
    ASSERT_COUNTS(ship->position);
    ASSERT_COUNTS(ship->mood);
    ASSERT_COUNTS(ship->cargo[1].kind);
    ASSERT_COUNTS(ship->spare.value.kind);
    ASSERT_COUNTS(shot->position);
    ASSERT_COUNTS(shot->life);
    ASSERT_COUNTS(enemy->health);
    ASSERT_COUNTS(buff->data);
    ASSERT_COUNTS(motes.ticks[0]);
    ASSERT_COUNTS(motes.trail[0]);
    assert_each_bit_counts(enemy->name, sizeof "boss");
}

static void handles_and_places_count(void **state) {
    (void)state;
    uint64_t sums[6];
    Shot *first = shot_acquire(&world.our_shots), *second = shot_acquire(&world.our_shots);
    sums[0] = world_checksum(&world);
    first->life = 1;
    sums[1] = world_checksum(&world);
    first->life = second->life;
    second->life = 1;
    sums[2] = world_checksum(&world);
    shot_release(&world.our_shots, second);
    sums[3] = world_checksum(&world);
    assert_ptr_equal(shot_acquire(&world.our_shots), second);
    sums[4] = world_checksum(&world);
    shot_acquire(&world.their_shots);
    sums[5] = world_checksum(&world);
    for (size_t a = 0; a < COUNT_OF(sums); a++) {
        for (size_t b = 0; b < a; b++) {
            assert_int_not_equal(sums[a], sums[b]);
        }
    }
}

static void what_is_not_saved_does_not_count(void **state) {
    (void)state;
    Shot *shot = shot_acquire(&world.our_shots);
    Ship *ship = ship_acquire(&world.ships);
    mote_acquire(&world.motes);
    uint64_t sum = world_checksum(&world);
    GfSave before = {0}, after = {0};
    assert_ok(world_save(&world, &before, NULL));
    ship->scratch++;
    mote_columns(&world.motes).glow[0]++;
    world.cursor = ship;
    world.level[10] = ship->cargo[0].label[4] = 'x';
    ((uint8_t *)shot)[sizeof *shot - 1] = 0xAA; /* Padding. */
    spark_acquire(&world.sparks);
    assert_ok(ship_pool_reserve(&world.ships, 1000));
    assert_ok(world_save(&world, &after, NULL));
    assert_memory_equal(before.data, after.data, before.size);
    ship_release_later(&world.ships, ship_acquire(&world.ships));
    shot_release(&world.our_shots, shot_acquire(&world.our_shots));
    enemy_cache_put(&world.enemies, enemy_cache_get(&world.enemies, "boss"));
    assert_int_equal(world_checksum(&world), sum);
    gf_save_destroy(&before);
    gf_save_destroy(&after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_platform_gives_these_numbers),
        RIG_TEST(each_saved_bit_counts),
        RIG_TEST(handles_and_places_count),
        RIG_TEST(what_is_not_saved_does_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
