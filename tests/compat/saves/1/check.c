/* Loads the saves in the working directory. Its argument is the content root. */
#include "shared.h"

#define SAME(a, b, first, last)     \
    (memcmp(&(a).first, &(b).first, \
            (size_t)((const char *)(&(b).last + 1) - (const char *)&(b).first)) == 0)

static void check_plain_fields(const World *world) {
    assert(world->numbers.a == numbers.a && SAME(world->numbers, numbers, b, e));
    assert(SAME(world->numbers, numbers, f, i) && SAME(world->numbers, numbers, j, flag));
    assert(SAME(world->math, math, vec2, sphere) && world->math.timespan.ticks == -44);
    assert(SAME(world->math.datetime, math.datetime, ticks, kind));
    assert(SAME(world->math.decimal, math.decimal, low, negative));
    assert(world->starts == 3 && world->started[2] == 300);
}

static void check_objects(const World *world, const GfContent *content) {
    for (int i = 0; i < 5; i++) {
        const Ship *ship = ship_resolve(&world->ships, world->ship_handles[i]);
        const Shot *shot = shot_resolve(&world->shots, world->shot_handles[i]);
        size_t row = mote_index(&world->motes, world->mote_handles[i]);
        const Enemy *enemy = enemy_cache_resolve(&world->enemies, world->enemy_handles[i]);
        if (i % 2) {
            assert(!ship && !shot && row == SIZE_MAX && !enemy);
            continue;
        }
        assert(strncmp(ship->base.name, "ship ", 5) == 0 && ship->base.name[5] == '0' + i);
        assert(ship->mood == (i ? MOOD_GLAD : MOOD_ANGRY) && ship->grid[1][0] == 1000 * i);
        assert(ship->body.speed.x == (float)i && ship->body.speed.y == 0.5f);
        assert(ship->body.mass == -i && !ship->body.shape && ship->scratch == 9);
        assert(ship->spare.has_value == (i == 4) && (ship->icon != NULL) == (i == 4));
        assert(i < 4 || strcmp(ship->spare.value.name, "spare") == 0);
        assert(i < 4 || strcmp(gf_content_name(content, ship->icon), "art/dots") == 0);
        assert(shot->number == i && enemy->number == i);
        MoteColumns motes = mote_columns(&world->motes);
        assert(row == (i == 4 ? 1 : (size_t)i) && motes.number[row] == i &&
               motes.trail[row][1] == i);
    }
    assert(strcmp(gf_content_name(content, world->lines), "lines") == 0);
    assert(shot_pool_stats(&world->sparks).live == 0);
}

/* The handle of a slot's next life. */
static uint64_t next_life(uint64_t bits) {
    return bits + (UINT64_C(2) << 32);
}

static void check_free_slots(World *world) {
    ShipHandle ship = ship_handle(&world->ships, ship_acquire(&world->ships));
    assert(ship_handle_bits(ship) == next_life(ship_handle_bits(world->ship_handles[3])));
    ShotHandle shot = shot_handle(&world->shots, shot_acquire(&world->shots));
    assert(shot_handle_bits(shot) == next_life(shot_handle_bits(world->shot_handles[1])));
    shot = shot_handle(&world->cleared, shot_acquire(&world->cleared));
    assert(shot_handle_bits(shot) == next_life(shot_handle_bits(world->cleared_handle)));
    MoteHandle mote = mote_acquire(&world->motes);
    assert(mote_handle_bits(mote) == next_life(mote_handle_bits(world->mote_handles[3])));

    assert(enemy_cache_stats(&world->enemies, "boss").live == 1);
    assert(enemy_cache_stats(&world->enemies, "gr\xFCn").idle == 2);
    enemy_cache_update(&world->enemies, 0.5f);
    assert(enemy_cache_stats(&world->enemies, "gr\xFCn").idle == 1);
    EnemyHandle enemy =
        enemy_cache_handle(&world->enemies, enemy_cache_get(&world->enemies, "gr\xFCn"));
    assert(enemy_handle_bits(enemy) == next_life(enemy_handle_bits(world->enemy_handles[3])));
}

static void check_tasks(World *world) {
    BuffTasks *buffs = &world->buffs;
    assert(!buff_tasks_resolve(buffs, world->buff_handles[0]) && buff_tasks_paused(buffs));
    for (int number = 2; number <= 7; number++) {
        const BuffTask *task = buff_tasks_resolve(buffs, world->buff_handles[number - 1]);
        assert(task->data.number == number && task->tag == UINT64_MAX - (uint64_t)number);
        assert(task->done == (number == 3) && task->failed == task->done);
    }
    assert(buff_tasks_counts(buffs).delayed_tasks == 2);
    buff_tasks_set_paused(buffs, false);
    buff_tasks_update(buffs, 0.5f, 0.5f);
    assert(world->starts == 5 && world->started[3] == 503 && world->started[4] == 401);
    buff_tasks_remove(buffs, world->buff_handles[1]);
    buff_tasks_update(buffs, 0.25f, 0.25f);
    assert(world->starts == 5);
    buff_tasks_update(buffs, 0.25f, 0.25f);
    assert(world->starts == 6 && world->started[5] == 702);
}

int main(int count, char **arguments) {
    World world, fields;
    GfContent content;
    open_world(&world, &content, arguments[count - 1]);
    assert(enemy_cache_add(&world.enemies, "gr\xFCn", &(EnemyCacheDesc){.expire_seconds = 2}) ==
           GF_OK);
    assert(enemy_cache_add(&world.enemies, "boss", NULL) == GF_OK);
    assert(world_peek_file(&fields, "world.sav", NULL) == GF_OK);
    check_plain_fields(&fields);
    assert(world_load_file(&world, "world.sav", NULL) == GF_OK);
    check_plain_fields(&world);
    check_objects(&world, &content);
    check_free_slots(&world);
    check_tasks(&world);

    assert(world_load_file(&world, "empty.sav", NULL) == GF_OK);
    assert(!world.lines && world.numbers.a == 0 && ship_pool_stats(&world.ships).live == 0);
    assert(buff_tasks_counts(&world.buffs).free_agents == 3);
    world_destroy(&world);
    gf_content_destroy(&content);
    return 0;
}
