/* A damaged save or a lack of memory leaves the running game as it was. */
#include <stdlib.h>

#include "rig.h"

static GfSave save;

static int set_up(void **state) {
    rig_set_up(state);
    play(&world, 6);
    assert_ok(world_save(&world, &save, NULL));
    play(&world, 2);
    return 0;
}

static int tear_down(void **state) {
    gf_save_destroy(&save);
    return rig_tear_down(state);
}

/* Loads from a block of exactly this size, so that a sanitizer sees any read past it. */
static GfResult try_load(size_t size) {
    uint64_t sum = world_checksum(&world);
    size_t bytes = rig.heap.bytes;
    uint32_t bodies = rig.bodies;
    GfError error;
    void *copy = malloc(size + !size);
    assert_non_null(copy);
    GfResult result = world_load(&world, memcpy(copy, save.data, size), size, &error);
    free(copy);
    assert_int_equal(error.code, result);
    if (result != GF_OK) {
        assert_contains(error.message, "cannot load World");
        assert_int_equal(world_checksum(&world), sum);
        assert_true(rig.heap.bytes == bytes && rig.bodies == bodies);
    }
    return result;
}

static void every_cut_is_refused(void **state) {
    (void)state;
    for (size_t size = 0; size < save.size; size++) {
        assert_int_equal(try_load(size), GF_ERR_CORRUPT);
    }
    assert_int_equal(world_load(&world, NULL, 0, NULL), GF_ERR_CORRUPT);
}

static void every_changed_byte_is_refused(void **state) {
    (void)state;
    uint64_t chance = 3;
    for (size_t at = 0; at < save.size; at++) {
        uint8_t change = (uint8_t)(1 + test_random(&chance, 255));
        save.data[at] ^= change;
        assert_int_equal(try_load(save.size), GF_ERR_CORRUPT);
        save.data[at] ^= change;
    }
    assert_ok(try_load(save.size));
}

static void repair_crc(void) {
    static uint32_t table[256];
    for (uint32_t byte = 0; !table[255]; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++) {
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320 : 0);
        }
    }
    uint32_t crc = UINT32_MAX;
    for (size_t at = 0; at < save.size - 4; at++) {
        crc = crc >> 8 ^ table[(crc ^ save.data[at]) & 255];
    }
    for (size_t i = 1; i <= 4; i++, crc >>= 8) {
        save.data[save.size - i] = (uint8_t)~crc;
    }
}

static void whatever_loads_is_safe_to_play(void **state) {
    (void)state;
    uint64_t chance = 4;
    size_t loaded = 0;
    GfSave again = {0};
    for (size_t at = 0; at < save.size - 4; at++) {
        uint8_t old = save.data[at];
        save.data[at] = (uint8_t)(old + (at % 2 ? 1 + test_random(&chance, 2) : UINT8_MAX));
        repair_crc();
        if (try_load(save.size) == GF_OK) {
            loaded++;
            world.tick = 20;
            SHIP_EACH(ship, &world.ships) {
                assert_ptr_equal(ship_resolve(&world.ships, ship_handle(&world.ships, ship)), ship);
            }
            play(&world, 2);
            assert_ok(world_save(&world, &again, NULL));
            assert_ok(world_load(&world, again.data, again.size, NULL));
        }
        save.data[at] = old;
    }
    gf_save_destroy(&again);
    assert_in_range(loaded, save.size / 4, save.size * 3 / 4);
}

static void each_failed_allocation_is_refused(void **state) {
    (void)state;
    play(&world, 200);
    assert_ok(world_save(&world, &save, NULL));
    WorldSnapshot snapshot = {0};
    assert_ok(world_snapshot(&world, &snapshot));
    for (size_t failing = 1;; failing++) {
        assert_ok(world_restore(&world, &snapshot));
        rig.heap.refuse_at = rig.heap.requests + failing;
        GfResult result = try_load(save.size);
        if (rig.heap.requests < rig.heap.refuse_at) {
            assert_true(result == GF_OK && failing > 20);
            break;
        }
        assert_int_equal(result, GF_ERR_OUT_OF_MEMORY);
    }
    world_snapshot_destroy(&snapshot);
}

static void a_load_keeps_within_its_memory(void **state) {
    (void)state;
    GfResult result = GF_ERR_LIMIT;
    for (size_t most = 1000; result != GF_OK; most += 1000) {
        world_destroy(&world);
        open_world(&world, most);
        size_t before = rig.heap.peak_bytes = rig.heap.bytes;
        result = try_load(save.size);
        assert_true(result == GF_ERR_LIMIT || (result == GF_OK && most > 10000));
        assert_in_range(rig.heap.peak_bytes - before, 0, most);
    }
}

#define BAD_SAVE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        BAD_SAVE_TEST(every_cut_is_refused),
        BAD_SAVE_TEST(every_changed_byte_is_refused),
        BAD_SAVE_TEST(whatever_loads_is_safe_to_play),
        BAD_SAVE_TEST(each_failed_allocation_is_refused),
        BAD_SAVE_TEST(a_load_keeps_within_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
