/* Writes zoo.sav and world.sav into the working directory, which holds "a label.xnb". It prints
 * each sample as reflection shows it, and then the handles of the world. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static uint32_t roll(void) {
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 32);
}

static void fill(const GfTypeInfo *type, void *value) {
    unsigned char *bytes = value;
    if (type->kind == GF_KIND_BOOL || type->kind == GF_KIND_OPTIONAL) {
        *bytes = roll() & 1;
    } else if (type->kind == GF_KIND_FIXED_STRING) {
        for (size_t i = 0; i + 1 < type->size; i++) {
            bytes[i] = roll() % 8 ? roll() & 0x7F : 0;
        }
    } else if (type->kind == GF_KIND_ENUM) {
        require(gf_value_set_integer(type, value, roll() % 2 ? type->values[0].value : roll() % 2));
    } else if (type->kind != GF_KIND_STRUCT && type->kind != GF_KIND_ARRAY) {
        for (size_t i = 0; i < type->size; i++) {
            bytes[i] = (unsigned char)roll();
        }
    }
    for (size_t number = 0; number < type->field_count; number++) {
        for (size_t i = 0; i < type->fields[number].count; i++) {
            fill(type->fields[number].type, gf_field_at(&type->fields[number], value, i));
        }
    }
    void *items;
    for (size_t i = gf_value_items(type, value, &items); i-- > 0;) {
        fill(type->element, (char *)items + i * type->element->size);
    }
}

static void write_zoo(void) {
    Zoo zoo;
    require(zoo_init(&zoo, NULL) == GF_OK);
    for (int i = 0; i < 300; i++) {
        fill(&sample_type_info, sample_acquire(&zoo.samples));
    }
    SAMPLE_EACH(sample, &zoo.samples) {
        char text[8192];
        if (roll() % 4 == 0) {
            sample_release(&zoo.samples, sample);
        } else {
            require(sample_format(sample, text, sizeof text) < sizeof text);
            printf("[%" PRIu64 ", %s]\n", sample_handle_bits(sample_handle(&zoo.samples, sample)),
                   text);
        }
    }
    require(zoo_save_file(&zoo, "zoo.sav", NULL) == GF_OK);
    zoo_destroy(&zoo);
}

GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
    agent->state.jobs += task->data.power;
    return GF_START_RESUME;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
    (void)agent;
    (void)task;
    (void)dt;
    (void)real_dt;
}

static void set_plain_fields(World *world, GfContent *content) {
    static const uint32_t floats[] = {0x3DCCCCCD, 0x80000000, 0x7F800000, 0xFF800000,
                                      0x7FC00000, 0xFFC00000, 0x7F7FFFFF, 0x00000001};
    static const char texts[4][24] = {"\"}\\ %s {0}\n\x1b[2J", "Zo\xc3\xab \xe4\xb8\x96",
                                      "cut \xe4\xb8", "\xc2\x9b\xe2\x80\xae\xe2\x80\xa8\0after"};
    world->tick = 60;
    world->initial = 'A';
    memcpy(world->floats, floats, sizeof floats);
    memcpy(world->texts, texts, sizeof texts);
    world->labels[1] = label_load(content, "a label");
}

static void add_motes(World *world) {
    require(mote_acquire_many(&world->motes, NULL, 4) == 4);
    require(mote_pool_clear(&world->motes) == GF_OK);
    for (uint8_t i = 0; i < 3; i++) {
        world->player = mote_acquire_copy(&world->motes, &(Mote){i + 0.5F, {i, 9}});
    }
    require(mote_release_at(&world->motes, 0) == GF_OK);
    (void)mote_acquire(&world->sparks);
}

static EnemyHandle add_enemies(EnemyCache *enemies) {
    require(enemy_cache_add(enemies, "gone", NULL) == GF_OK);
    require(enemy_cache_add(enemies, "b\xe4t", &(EnemyCacheDesc){.expire_seconds = 9}) == GF_OK);
    require(enemy_cache_add(enemies, "100% \"rat\"", NULL) == GF_OK);
    require(enemy_cache_remove(enemies, "gone") == GF_OK);
    Enemy *bat = enemy_cache_get(enemies, "b\xe4t"),
          *rat = enemy_cache_get(enemies, "100% \"rat\"");
    enemy_cache_update(enemies, 0.5F);
    require(enemy_cache_put(enemies, bat) == GF_OK);
    enemy_cache_update(enemies, 1);
    return enemy_cache_handle(enemies, rat);
}

static void add_buffs(BuffTasks *buffs) {
    buff_tasks_add(buffs, -1, UINT64_MAX)->data.power = 1;
    BuffTask *first = buff_tasks_add(buffs, 5, 0);
    first->data.power = 2;
    buff_tasks_add_delayed(buffs, 2, 0, 0)->data.power = 3;
    require(buff_tasks_update(buffs, 0.25F, 0.25F) == GF_OK);
    require(buff_tasks_add_agent(buffs) == GF_OK);
    first->done = true;
    buff_tasks_set_paused(buffs, true);
}

static void write_world(void) {
    GfContent content;
    World world;
    require(game_content_init(&content, NULL) == GF_OK);
    require(world_init(&world, &(GfStateConfig){.content = &content}) == GF_OK);
    set_plain_fields(&world, &content);
    add_motes(&world);
    EnemyHandle rat = add_enemies(&world.enemies);
    add_buffs(&world.buffs);
    BuffTask *tasks[3];
    require(buff_tasks_list(&world.buffs, tasks, 3) == 3);
    printf("[%" PRIu64 ", %" PRIu64, mote_handle_bits(world.player), enemy_handle_bits(rat));
    for (int i = 0; i < 3; i++) {
        printf(", %" PRIu64, buff_task_handle_bits(tasks[i]->handle));
    }
    puts("]");
    require(world_save_file(&world, "world.sav", NULL) == GF_OK);
    world_destroy(&world);
    gf_content_destroy(&content);
}

int main(void) {
    write_zoo();
    write_world();
    return 0;
}
