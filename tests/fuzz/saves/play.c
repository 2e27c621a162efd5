/* The game's rules. They make no sense, but call much, and are sound for any values of the fields.
 */
#include <string.h>

#include "game.h"

static uint32_t roll(World *world, uint32_t bound) {
    world->seed = world->seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(world->seed >> 33) % bound;
}

/* The values are small, so that they fit whichever type the other schema has. */
static void fill(World *world, const GfTypeInfo *type, void *value) {
    if (type->kind == GF_KIND_F32) {
        *(float *)value = (float)roll(world, 100);
    } else if (type->kind == GF_KIND_F64) {
        *(double *)value = roll(world, 100);
    } else if (type->kind == GF_KIND_FIXED_STRING) {
        memcpy(value, roll(world, 2) ? "abc" : "d\0e", 4);
    } else if (type->kind == GF_KIND_OPTIONAL) {
        *(bool *)value = roll(world, 2);
    } else {
        (void)gf_value_set_integer(type, value, roll(world, 3));
    }
    for (const GfFieldInfo *field = type->fields; field && field < type->fields + type->field_count;
         field++) {
        for (size_t i = 0; i < field->count; i++) {
            fill(world, field->type, gf_field_at(field, value, i));
        }
    }
    void *items;
    for (size_t i = gf_value_items(type, value, &items); i-- > 0;) {
        fill(world, type->element, (char *)items + i * type->element->size);
    }
}

void ship_on_release(Ship *ship, void *context) {
    EnemyCache *enemies = &((Game *)context)->world.enemies;
    Enemy *target = enemy_cache_resolve(enemies, ship->target);
    if (target) {
        REQUIRE(enemy_cache_put(enemies, target) == GF_OK);
    }
}

GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    agent->state.jobs++;
    return roll(&((Game *)agent->context)->world, 4) ? GF_START_RESUME
           : task->data.left                         ? GF_START_WAIT
                                                     : GF_START_DONE;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
    (void)agent;
    (void)dt;
    (void)real_dt;
    task->done = task->data.left-- == 0;
}

void buff_task_on_finish(BuffTask *task, GfOutcome outcome, void *context) {
    (void)outcome;
    (void)buff_tasks_remove(&((Game *)context)->world.buffs, task->data.next);
}

GfStart chore_agent_start(ChoreAgent *agent, ChoreTask *task) {
    (void)agent;
    (void)task;
    return GF_START_RESUME;
}

void chore_agent_update(ChoreAgent *agent, ChoreTask *task, float dt, float real_dt) {
    (void)agent;
    (void)dt;
    (void)real_dt;
    task->done = task->failed = task->data.left-- == 0;
}

static void add_ship(Game *game) {
    World *world = &game->world;
    Ship *ship = ship_acquire(&world->ships);
    Enemy *enemy = enemy_cache_get(&world->enemies, roll(world, 2) ? "bat" : "rat");
    REQUIRE(ship && enemy);
    fill(world, &ship_type_info, ship);
    fill(world, &enemy_type_info, enemy);
    ship->target = enemy_cache_handle(&world->enemies, enemy);
    enemy->label = label_load(&game->content, roll(world, 2) ? "Left" : "Lower/one");
    REQUIRE(enemy->label);
    world->player = ship_handle(&world->ships, ship);
}

static void add_small_things(World *world) {
    Shot *shot = shot_acquire(&world->shots); /* It may be at its limit, as may the motes. */
    if (shot) {
        fill(world, &shot_type_info, shot);
        shot->owner = world->player;
    }
    Mote mote;
    mote_set_defaults(&mote);
    fill(world, &mote_type_info, &mote);
    (void)mote_acquire_copy(&world->motes, &mote);
    (void)mote_acquire(&world->dust);
    REQUIRE(spark_acquire(&world->sparks) && chore_tasks_add(&world->errands, 0, 0));
    Coin *coin = coin_cache_get(&world->coins, "\xff");
    REQUIRE(coin);
    fill(world, &coin_type_info, coin);
}

static void add_tasks(World *world) {
    int32_t priority = (int32_t)roll(world, 3);
    BuffTask *now = buff_tasks_add(&world->buffs, priority, roll(world, 4));
    BuffTask *later = buff_tasks_add_delayed(&world->buffs, (float)roll(world, 9) / 4, priority, 0);
    ChoreTask *chore = chore_tasks_add(&world->chores, priority, 0);
    REQUIRE(now && later && chore);
    fill(world, &buff_type_info, &now->data);
    later->data.next = now->handle;
    later->data.ship = world->player;
}

static void remove_some(World *world) {
    SHIP_EACH(ship, &world->ships) {
        if (!roll(world, 5)) {
            ShipHandle handle = ship_handle(&world->ships, ship);
            REQUIRE((roll(world, 2) ? ship_release : ship_release_later)(&world->ships, ship) ==
                    GF_OK);
            REQUIRE(!ship_resolve(&world->ships, handle));
        }
    }
    SHOT_EACH(shot, &world->shots) {
        if (!ship_resolve(&world->ships, shot->owner) || !roll(world, 6)) {
            REQUIRE(shot_release(&world->shots, shot) == GF_OK);
        }
    }
    for (size_t row = mote_columns(&world->motes).count; row-- > 0;) {
        REQUIRE(roll(world, 5) || mote_release_at(&world->motes, row) == GF_OK);
    }
    ENEMY_EACH(enemy, &world->enemies) {
        REQUIRE(roll(world, 8) || enemy_cache_put(&world->enemies, enemy) == GF_OK);
    }
    COIN_EACH(coin, &world->coins) {
        REQUIRE(roll(world, 3) || coin_cache_put(&world->coins, coin) == GF_OK);
    }
    (void)buff_tasks_remove_tag(&world->buffs, 1 + roll(world, 9));
}

void game_play(Game *game, unsigned ticks) {
    World *world = &game->world;
    while (ticks--) {
        if (!roll(world, 24)) {
            REQUIRE(world_clear(world) == GF_OK);
            fill(world, &notes_type_info, &world->notes);
            world->notes.count = count_load(&game->content, "Count");
            REQUIRE(world->notes.count);
        }
        for (uint32_t left = roll(world, 3); left; left--) {
            add_ship(game);
            add_small_things(world);
            add_tasks(world);
        }
        remove_some(world);
        enemy_cache_update(&world->enemies, 0.25F);
        REQUIRE(buff_tasks_update(&world->buffs, 0.25F, 0.25F) == GF_OK);
        REQUIRE(chore_tasks_update(&world->errands, 0.25F, 0.25F) == GF_OK);
        REQUIRE(chore_tasks_update(&world->chores, 0.25F, 0.25F) == GF_OK);
        buff_tasks_set_paused(&world->buffs, !roll(world, 8));
        REQUIRE(world_flush(world) == GF_OK);
    }
}

void game_rearrange(Game *game) {
    World *world = &game->world;
    REQUIRE(ship_pool_trim(&world->ships) == GF_OK && shot_pool_trim(&world->shots) == GF_OK);
    REQUIRE(mote_pool_trim(&world->motes) == GF_OK);
    REQUIRE(ship_pool_reserve(&world->ships, roll(world, 100)) == GF_OK);
    REQUIRE(enemy_cache_trim(&world->enemies, NULL, 1) == GF_OK);
    REQUIRE(enemy_cache_remove(&world->enemies, "bat") == GF_OK);
    REQUIRE(enemy_cache_add(&world->enemies, "bat", NULL) == GF_OK);
    REQUIRE(buff_tasks_add_agent(&world->buffs) == GF_OK);
}
