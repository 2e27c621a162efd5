/* Frozen: states, with snapshots, checksums and saves. */
#include <assert.h>

#include "state.h"

GfStart ar_buff_agent_start(ArBuffAgent *agent, ArBuffTask *task) {
    (void)task;
    agent->state.served++;
    return GF_START_RESUME;
}

void ar_buff_agent_update(ArBuffAgent *agent, ArBuffTask *task, float dt, float real_dt) {
    task->done = agent->state.served > 1 && dt == real_dt;
}

bool ar_world_on_check(const ArWorld *loaded, uint32_t saved_version, void *context) {
    if (loaded->tick > 1) {
        return ar_world_refuse(loaded, "tick %u is too late", (unsigned)loaded->tick);
    }
    return context && saved_version == 2 && ar_ship_resolve(&loaded->ships, loaded->player);
}

void ar_world_on_load(ArWorld *world, uint32_t saved_version, void *context) {
    *(uint32_t *)context += saved_version * world->tick;
}

int main(void) {
    uint32_t loads = 0;
    GfStateConfig config = {
        .allocator = gf_default_allocator(),
        .report = NULL,
        .context = &loads,
        .content = NULL,
        .max_load_memory = 1 << 20,
    };
    ArWorld world, fields;
    assert(ar_world_init(&world, &config) == GF_OK);
    assert(ar_enemy_cache_add(&world.enemies, "grunt", NULL) == GF_OK);
    ArShip *ship = ar_ship_acquire(&world.ships);
    ship->mood = ship->mood == AR_MOOD_CALM ? AR_MOOD_FURIOUS : AR_MOOD_CALM;
    world.player = ar_ship_handle(&world.ships, ship);
    ar_enemy_cache_get(&world.enemies, "grunt")->health = 5;
    ar_buff_tasks_add(&world.buffs, 0, 0)->data.ship = world.player;
    ar_buff_tasks_add(&world.buffs, 0, 0);
    ar_buff_tasks_add_delayed(&world.buffs, 3, 0, 0);
    ar_buff_tasks_update(&world.buffs, 1, 1);
    uint64_t sum = ar_world_checksum(&world);

    ArWorldSnapshot snapshot = {0};
    assert(ar_world_snapshot(&world, &snapshot) == GF_OK);
    assert(ar_ship_release_later(&world.ships, ship) == GF_OK && ar_world_flush(&world) == GF_OK);
    assert(ar_world_checksum(&world) != sum);
    assert(ar_world_restore(&world, &snapshot) == GF_OK && ar_world_checksum(&world) == sum);
    ar_world_snapshot_destroy(&snapshot);

    GfSave save = {0};
    GfError error;
    assert(ar_world_save(&world, &save, &error) == GF_OK);
    assert(ar_world_save_file(&world, "state.sav", &error) == GF_OK);
    assert(ar_world_clear(&world) == GF_OK && !ar_ship_resolve(&world.ships, world.player));
    assert(ar_world_peek(&fields, save.data, save.size, &error) == GF_OK && fields.tick == 1);
    assert(ar_world_peek_file(&fields, "state.sav", NULL) == GF_OK);
    assert(ar_world_load(&world, save.data, save.size - 1, &error) == GF_ERR_CORRUPT);
    assert(ar_world_load(&world, save.data, save.size, &error) == GF_OK);
    assert(ar_world_load_file(&world, "state.sav", NULL) == GF_OK);
    assert(loads == 4 && ar_world_checksum(&world) == sum);
    gf_save_destroy(&save);
    ar_world_destroy(&world);
    return 0;
}
