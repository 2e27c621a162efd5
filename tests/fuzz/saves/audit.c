/* What must hold in any state, whatever the save that it came from. */
#include <stdlib.h>
#include <string.h>

#include "game.h"

static void audit_value(const GfTypeInfo *type, const void *value) {
    if (type->kind == GF_KIND_BOOL || type->kind == GF_KIND_OPTIONAL) {
        REQUIRE(*(const uint8_t *)value <= 1);
    } else if (type->kind == GF_KIND_FIXED_STRING) {
        REQUIRE(memchr(value, 0, type->size));
    }
    for (size_t number = 0; number < type->field_count; number++) {
        const GfFieldInfo *field = &type->fields[number];
        for (size_t i = 0; i < field->count; i++) {
            audit_value(field->type, gf_field_at(field, value, i));
        }
    }
    void *items;
    for (size_t i = gf_value_items(type, value, &items); i-- > 0;) {
        audit_value(type->element, (char *)items + i * type->element->size);
    }
}

static void audit_pools(const World *world) {
    size_t ships = 0, shots = 0;
    SHIP_EACH(ship, &world->ships) {
        REQUIRE(ship_resolve(&world->ships, ship_handle(&world->ships, ship)) == ship);
        audit_value(&ship_type_info, ship);
        ships++;
    }
    SHOT_EACH(shot, &world->shots) {
        REQUIRE(shot_resolve(&world->shots, shot_handle(&world->shots, shot)) == shot);
        const Ship *owner = ship_resolve(&world->ships, shot->owner);
        REQUIRE(!owner || ship_resolve(&world->ships, ship_handle(&world->ships, owner)) == owner);
        shots++;
    }
    REQUIRE(ship_pool_stats(&world->ships).live == ships);
    REQUIRE(shot_pool_stats(&world->shots).live == shots);
    MoteColumns motes = mote_columns(&world->motes);
    for (size_t row = 0; row < motes.count; row++) {
        REQUIRE(mote_index(&world->motes, mote_handle_at(&world->motes, row)) == row);
        audit_value(gf_type_field(&mote_type_info, "item")->type, &motes.item[row]);
    }
}

static void audit_caches(const World *world) {
    size_t enemies = 0;
    ENEMY_EACH(enemy, &world->enemies) {
        EnemyHandle handle = enemy_cache_handle(&world->enemies, enemy);
        REQUIRE(enemy_cache_resolve(&world->enemies, handle) == enemy);
        REQUIRE(*enemy->body == 1);
        REQUIRE(!enemy->label || strcmp(enemy->label->data, "hey") == 0);
        audit_value(&enemy_type_info, enemy);
        enemies++;
    }
    GfCacheStats all = enemy_cache_stats(&world->enemies, NULL);
    GfCacheStats bats = enemy_cache_stats(&world->enemies, "bat");
    GfCacheStats rats = enemy_cache_stats(&world->enemies, "rat");
    REQUIRE(all.live == enemies && bats.live + rats.live == enemies);
    REQUIRE(bats.idle + rats.idle == all.idle);
}

static void audit_tasks(const BuffTasks *buffs) {
    GfTaskCounts counts = buff_tasks_counts(buffs);
    size_t count = counts.working_agents + counts.waiting_tasks + counts.delayed_tasks;
    BuffTask **tasks = (BuffTask **)calloc(count + 1, sizeof *tasks);
    REQUIRE(tasks && buff_tasks_list(buffs, tasks, count) == count);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(buff_tasks_resolve(buffs, tasks[i]->handle) == tasks[i]);
        REQUIRE((buff_task_status(tasks[i]) == GF_TASK_TODO) == (i >= counts.working_agents));
    }
    free((void *)tasks);
}

void world_audit(const World *world) {
    audit_value(&notes_type_info, &world->notes);
    REQUIRE(!world->notes.count || *world->notes.count == 7);
    audit_pools(world);
    audit_caches(world);
    audit_tasks(&world->buffs);
}
