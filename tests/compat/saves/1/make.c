/* It wrote empty.sav and world.sav. Its argument is the content root. */
#include "shared.h"

/* Each member gets five objects, and loses the second and then the fourth. */
static void add_objects(World *world, GfContent *content) {
    assert(enemy_cache_add(&world->enemies, "gone", NULL) == GF_OK);
    assert(enemy_cache_add(&world->enemies, "boss", NULL) == GF_OK);
    assert(enemy_cache_add(&world->enemies, "gr\xFCn", &(EnemyCacheDesc){.expire_seconds = 2}) ==
           GF_OK);
    assert(enemy_cache_remove(&world->enemies, "gone") == GF_OK);
    for (int i = 0; i < 5; i++) {
        Ship *ship = ship_acquire(&world->ships);
        *ship = (Ship){.base = {"ship 0"}, .mood = i ? MOOD_GLAD : MOOD_ANGRY};
        ship->base.name[5] = (char)('0' + i);
        ship->body = (Body){{(float)i, 0.5f}, -i, ship};
        ship->grid[1][0] = (int16_t)(1000 * i);
        world->ship_handles[i] = ship_handle(&world->ships, ship);
        Shot *shot = shot_acquire(&world->shots);
        shot->number = i;
        world->shot_handles[i] = shot_handle(&world->shots, shot);
        world->mote_handles[i] = mote_acquire_copy(&world->motes, &(Mote){i, {7, (uint8_t)i}});
        Enemy *enemy = enemy_cache_get(&world->enemies, i ? "gr\xFCn" : "boss");
        enemy->number = i;
        world->enemy_handles[i] = enemy_cache_handle(&world->enemies, enemy);
    }
    for (int i = 1; i < 5; i += 2) {
        ship_release_handle(&world->ships, world->ship_handles[i]);
        shot_release_handle(&world->shots, world->shot_handles[i]);
        mote_release_handle(&world->motes, world->mote_handles[i]);
        enemy_cache_put(&world->enemies,
                        enemy_cache_resolve(&world->enemies, world->enemy_handles[i]));
        enemy_cache_update(&world->enemies, 0.75f);
    }
    Ship *last = ship_resolve(&world->ships, world->ship_handles[4]);
    last->icon = gf_texture2d_load(content, "art/dots");
    last->spare.has_value = true;
    last->spare.value = (Named){"spare"};
    world->cleared_handle = shot_handle(&world->cleared, shot_acquire(&world->cleared));
    shot_pool_clear(&world->cleared);
    shot_acquire(&world->sparks);
}

/* Task 1 is gone, 2 and 3 work, 4 and 5 wait, and 6 and 7 are delayed. */
static void add_tasks(World *world) {
    for (int number = 1; number <= 7; number++) {
        uint64_t tag = UINT64_MAX - (uint64_t)number;
        BuffTask *task = number < 6
                             ? buff_tasks_add(&world->buffs, number == 5 ? 1 : -1, tag)
                             : buff_tasks_add_delayed(&world->buffs, 8.0f - (float)number, 0, tag);
        task->data.number = number;
        world->buff_handles[number - 1] = task->handle;
        if (number == 3) {
            buff_tasks_update(&world->buffs, 0.5f, 0.5f);
        }
    }
    buff_tasks_remove(&world->buffs, world->buff_handles[0]);
    BuffTask *failing = buff_tasks_resolve(&world->buffs, world->buff_handles[2]);
    failing->done = failing->failed = true;
    buff_tasks_set_paused(&world->buffs, true);
}

int main(int count, char **arguments) {
    World world;
    GfContent content;
    open_world(&world, &content, arguments[count - 1]);
    assert(world_save_file(&world, "empty.sav", NULL) == GF_OK);
    world.numbers = numbers;
    world.math = math;
    world.lines = lines_load(&content, "lines");
    add_objects(&world, &content);
    add_tasks(&world);
    assert(world_save_file(&world, "world.sav", NULL) == GF_OK);
    world_destroy(&world);
    gf_content_destroy(&content);
    return 0;
}
