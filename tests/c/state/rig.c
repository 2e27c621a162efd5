#include "rig.h"

#include <stdlib.h>

Rig rig;
World world;

void open_world(World *opened, size_t max_load_memory) {
    GfStateConfig config = {test_allocator(&rig.heap), test_report, opened, NULL, max_load_memory};
    assert_ok(world_init(opened, &config));
    Enemy boss = {.health = 500, .name = "boss"};
    assert_ok(enemy_cache_add(&opened->enemies, "grunt", &(EnemyCacheDesc){.expire_seconds = 2}));
    assert_ok(enemy_cache_add(&opened->enemies, "boss", &(EnemyCacheDesc){.prefab = &boss}));
    assert_ok(coin_cache_add(&opened->coins, "gold", &(CoinCacheDesc){.prewarm = 2}));
}

int rig_set_up(void **state) {
    (void)state;
    rig = (Rig){0};
    test_reports.count = 0;
    open_world(&world, 0);
    return 0;
}

int rig_tear_down(void **state) {
    (void)state;
    rig.in_hook = NULL;
    world_destroy(&world);
    assert_int_equal(rig.bodies, 0);
    assert_int_equal(test_reports.count, 0);
    assert_int_equal(rig.heap.blocks, 0);
    return 0;
}

void assert_same_worlds(const World *a, const World *b) {
    GfSave first = {0}, second = {0};
    assert_int_equal(world_checksum(a), world_checksum(b));
    assert_ok(world_save(a, &first, NULL));
    assert_ok(world_save(b, &second, NULL));
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    gf_save_destroy(&first);
    gf_save_destroy(&second);
}

static void run_hook(Hook hook) {
    size_t used = strlen(rig.log);
    if (used + 1 < sizeof rig.log) {
        rig.log[used] = (char)hook;
        rig.log[used + 1] = '\0';
    }
    if (rig.in_hook) {
        rig.in_hook(hook);
    }
}

void ship_on_acquire(Ship *ship, void *context) {
    ship->hull += (int32_t)(((World *)context)->tick % 7);
    run_hook(ACQUIRE);
}

/* A ship takes its target with it. */
void ship_on_release(Ship *ship, void *context) {
    World *game = context;
    Enemy *target = enemy_cache_resolve(&game->enemies, ship->target);
    game->scores[0] = (int16_t)((game->scores[0] + 1) % 1000);
    run_hook(RELEASE);
    if (target) {
        enemy_cache_put(&game->enemies, target);
    }
}

bool enemy_on_create(Enemy *enemy, void *parent, void *context) {
    (void)parent;
    (void)context;
    run_hook(CREATE);
    if (++rig.created == rig.failing_body) {
        return false;
    }
    enemy->body = malloc(sizeof *enemy->body);
    assert_non_null(enemy->body);
    *enemy->body = rig.created;
    rig.bodies++;
    return true;
}

void enemy_on_get(Enemy *enemy, void *context) {
    (void)context;
    enemy->health++;
    run_hook(GET);
}

void enemy_on_put(Enemy *enemy, void *context) {
    (void)context;
    assert_true(*enemy->body > 0);
    run_hook(PUT);
}

void enemy_on_destroy(Enemy *enemy, void *context) {
    (void)context;
    run_hook(DESTROY);
    free(enemy->body);
    rig.bodies--;
}

GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    agent->state.served++;
    run_hook(START);
    return task->data.left > 0 ? GF_START_RESUME : GF_START_DONE;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
    (void)dt;
    (void)real_dt;
    World *game = agent->context;
    Ship *ship = ship_resolve(&game->ships, task->data.ship);
    if (ship) {
        ship->hull = ship->hull / 2 + (int32_t)agent->index;
    }
    task->done = --task->data.left <= 0;
}

void buff_task_on_finish(BuffTask *task, GfOutcome outcome, void *context) {
    World *game = context;
    game->trail = game->trail * 31 + buff_task_handle_bits(task->handle) + (uint64_t)outcome;
    run_hook(FINISH);
}

#ifndef UNCHECKED
bool world_on_check(const World *loaded, uint32_t saved_version, void *context) {
    assert_ptr_not_equal(loaded, context);
    rig.saved_version = saved_version;
    rig.checked = loaded;
    run_hook(CHECK);
    return !rig.refuses_load ||
           world_refuse(loaded, "tick %u is too early", (unsigned)loaded->tick);
}
#endif

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): `world` is a global here. */
void world_on_load(World *loaded, uint32_t saved_version, void *context) {
    assert_ptr_equal(loaded, context);
    rig.saved_version = saved_version;
    run_hook(LOAD);
}
