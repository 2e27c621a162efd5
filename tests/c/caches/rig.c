#include "rig.h"

#include <stdio.h>

Rig rig;
EnemyCache cache;

GfCacheConfig rig_config(void) {
    return (GfCacheConfig){test_allocator(&rig.heap), test_report, &rig, .capacity = 2};
}

int rig_set_up(void **state) {
    (void)state;
    rig = (Rig){0};
    test_reports.count = 0;
    GfCacheConfig config = rig_config();
    return (int)enemy_cache_init(&cache, &config);
}

int rig_tear_down(void **state) {
    (void)state;
    enemy_cache_destroy(&cache);
    assert_true(rig.existing == 0 && rig.lent == 0);
    assert_int_equal(test_reports.count, 0);
    assert_int_equal(rig.heap.blocks, 0);
    return 0;
}

void add(const char *name, EnemyCacheDesc desc) {
    assert_int_equal(enemy_cache_add(&cache, name, &desc), GF_OK);
}

Enemy *get(const char *name) {
    Enemy *enemy = enemy_cache_get(&cache, name);
    assert_non_null(enemy);
    return enemy;
}

void put(Enemy *enemy) {
    assert_int_equal(enemy_cache_put(&cache, enemy), GF_OK);
}

static void run_hook(Hook hook, Enemy *enemy, void *context) {
    assert_ptr_equal(context, &rig);
    size_t used = strlen(rig.log);
    snprintf(rig.log + used, sizeof rig.log - used, "%c%u ", (char)hook, (unsigned)enemy->number);
    if (rig.in_hook) {
        rig.in_hook(hook, enemy);
    }
}

bool enemy_on_create(Enemy *enemy, void *parent, void *context) {
    enemy->number = ++rig.numbered;
    enemy->parent = parent;
    bool succeeds = enemy->number != rig.failing_number;
    rig.existing += succeeds;
    run_hook(CREATE, enemy, context);
    return succeeds;
}

void enemy_on_get(Enemy *enemy, void *context) {
    rig.lent++;
    run_hook(GET, enemy, context);
}

void enemy_on_put(Enemy *enemy, void *context) {
    rig.lent--;
    run_hook(PUT, enemy, context);
}

void enemy_on_destroy(Enemy *enemy, void *context) {
    rig.existing--;
    run_hook(DESTROY, enemy, context);
}
