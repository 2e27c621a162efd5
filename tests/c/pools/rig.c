#include "rig.h"

TestHeap heap;
GamePools pools;
ShipHooks hooks;

GfPoolConfig config_with(size_t capacity) {
    return (GfPoolConfig){test_allocator(&heap), test_report, &hooks, .capacity = capacity};
}

int rig_set_up(void **state) {
    (void)state;
    heap = (TestHeap){0};
    hooks = (ShipHooks){0};
    test_reports.count = 0;
    GfPoolConfig config = config_with(FIRST_CAPACITY);
    return (int)game_pools_init(&pools, &config);
}

int rig_tear_down(void **state) {
    (void)state;
    game_pools_destroy(&pools);
    assert_int_equal(heap.blocks, 0);
    assert_int_equal(hooks.acquires, hooks.releases);
    assert_int_equal(test_reports.count, 0);
    return 0;
}

void spawn_bullets(BulletHandle *out, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        out[i] = SPAWN(bullet);
        assert_true(IS_LIVE(bullet, out[i]));
        FIELD(bullet, out[i], id) = i;
    }
}

#ifndef LAYOUT_SOA
void ship_on_acquire(Ship *ship, void *context) {
    assert_ptr_equal(context, &hooks);
    assert_int_equal(ship->hull, 100);
    hooks.acquires++;
    if (hooks.on_acquire) {
        hooks.on_acquire(ship);
    }
}

void ship_on_release(Ship *ship, void *context) {
    assert_ptr_equal(context, &hooks);
    assert_int_equal(ship->hull, 100); /* So this is its first release. */
    ship->hull = 0;
    hooks.releases++;
    if (hooks.on_release) {
        hooks.on_release(ship);
    }
}

void turret_on_acquire(Turret *turret, void *context) {
    (void)turret, (void)context;
}

void turret_on_release(Turret *turret, void *context) {
    (void)context;
    ship_release_handle(&pools.ship, turret->ship);
}
#endif
