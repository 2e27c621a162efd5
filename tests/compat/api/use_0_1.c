/* Frozen: a game written for release 0.1, which uses each kind of generated name. Never edit it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "%s\n", condition);
        exit(1);
    }
}

/* Each hook adds a letter to the text that is its context. */
typedef struct Log {
    char text[32];
} Log;

static void note(void *context, char letter) {
    Log *log = context;
    log->text[strlen(log->text)] = letter;
}

static void check_types(void) {
    ArTeam team = AR_TEAM_PLAYER;
    CHECK(AR_TEAM_COUNT == 2);
    ArMask mask = AR_MASK_HIGH_BIT;
    CHECK(strcmp(ar_team_name(team), "Player") == 0 && sizeof team == 1 && AR_TEAM_ENEMY == 1);
    CHECK(mask == 0x80000000 && strcmp(ar_mask_name(AR_MASK_NONE), "None") == 0);

    ArWeapon weapon;
    ar_weapon_set_defaults(&weapon);
    ArItem *item = &weapon.base;
    ArStringList tags = item->tags;
    ArColorOptional tint = item->tint;
    CHECK(!tags.items && !tags.count && !tint.has_value && !tint.value.a && weapon.reach[1] == 0);
    ArTeamI32MapEntry price = {.key = AR_TEAM_ENEMY, .value = 5};
    item->prices = (ArTeamI32Map){.items = &price, .count = 1};
    CHECK(ar_team_i32_map_find(&item->prices, AR_TEAM_ENEMY) == &price);
}

void ar_bullet_on_acquire(ArBullet *bullet, void *context) {
    note(context, bullet->damage == 10 ? 'a' : '?');
}

void ar_bullet_on_release(ArBullet *bullet, void *context) {
    note(context, bullet->team == AR_TEAM_ENEMY ? 'r' : '?');
}

static void check_pool(void) {
    Log log = {0};
    ArBulletPool pool;
    CHECK(ar_bullet_pool_init(&pool, &(GfPoolConfig){.context = &log}) == GF_OK);
    ArBullet *bullet = ar_bullet_acquire(&pool);
    CHECK(bullet && bullet->position.north == 2 && (uintptr_t)bullet % 16 == 0);
    ArBulletHandle handle = ar_bullet_handle(&pool, bullet);
    handle = ar_bullet_handle_from_bits(ar_bullet_handle_bits(handle));
    CHECK(ar_bullet_resolve(&pool, handle) == bullet);
    CHECK(ar_bullet_release_handle(&pool, handle) == GF_OK && !ar_bullet_resolve(&pool, handle));

    ArBullet *many[2];
    CHECK(ar_bullet_pool_reserve(&pool, 9) == GF_ERR_LIMIT);
    CHECK(ar_bullet_acquire_many(&pool, many, 2) == 2);
    AR_BULLET_EACH(each, &pool) {
        CHECK(ar_bullet_release(&pool, each) == GF_OK);
    }
    CHECK(ar_bullet_pool_clear(&pool) == GF_OK && ar_bullet_pool_trim(&pool) == GF_OK);
    GfPoolStats stats = ar_bullet_pool_stats(&pool);
    CHECK(stats.live == 0 && stats.peak == 2 && stats.acquired == 3 && stats.released == 3);
    ar_bullet_pool_destroy(&pool);
    CHECK(strcmp(log.text, "araarr") == 0);
}

static void check_columns(ArSparkPool *pool) {
    ArSparkHandle first = ar_spark_acquire(pool);
    ArSparkHandle second = ar_spark_acquire_copy(pool, &(ArSpark){.heat = 2});
    ArSparkColumns columns = ar_spark_columns(pool);
    CHECK(columns.count == 2 && columns.heat[ar_spark_index(pool, first)] == 0.5);
    CHECK(ar_spark_release_at(pool, 0) == GF_OK && columns.heat[0] == 2);
    CHECK(ar_spark_handle_bits(ar_spark_handle_at(pool, 0)) == ar_spark_handle_bits(second));
}

void ar_message_on_acquire(ArMessage *message, void *context) {
    note(context, message->text[0]);
}

void ar_message_on_release(ArMessage *message, void *context) {
    note(context, message->text[1]);
}

static void check_all_pools(void) {
    Log log = {0};
    ArArenaPools pools;
    CHECK(ar_arena_pools_init(&pools, &(GfPoolConfig){.context = &log}) == GF_OK);
    ArDebris *debris = ar_arena_pools_acquire(&pools, ArDebris);
    CHECK(debris && ar_arena_pools_release(&pools, debris) == GF_OK);
    check_columns(&pools.spark);

    ArMessageLocal local;
    ar_message_local_init(&local, &pools.message);
    CHECK(ar_message_local_release(&local, ar_message_local_acquire(&local)) == GF_OK);
    ar_message_local_flush(&local);

    GfNamedPoolStats rows[AR_ARENA_POOL_COUNT];
    CHECK(ar_arena_pools_stats(&pools, rows, AR_ARENA_POOL_COUNT) == 4);
    CHECK(strcmp(rows[2].name, "Spark") == 0 && rows[2].stats.live == 1);
    CHECK(ar_arena_pools_clear(&pools) == GF_OK && strcmp(log.text, "he") == 0);
    ar_arena_pools_destroy(&pools);
}

bool ar_heavy_enemy_on_create(Brute *enemy, void *parent, void *context) {
    enemy->body = parent;
    note(context, 'c');
    return true;
}

void ar_heavy_enemy_on_get(Brute *enemy, void *context) {
    note(context, enemy->health == 7 ? 'g' : '?');
}

void ar_heavy_enemy_on_put(Brute *enemy, void *context) {
    enemy->health = 0;
    note(context, 'p');
}

void ar_heavy_enemy_on_destroy(Brute *enemy, void *context) {
    note(context, enemy->body == context ? 'd' : '?');
}

static void check_cache(void) {
    Log log = {0};
    ArHeavyEnemyCache cache;
    CHECK(ar_heavy_enemy_cache_init(&cache, &(GfCacheConfig){.context = &log}) == GF_OK);
    Brute prefab = {.health = 7};
    ArHeavyEnemyCacheDesc desc = {.prefab = &prefab,
                                  .parent = &log,
                                  .scene = 1,
                                  .max_idle = 1,
                                  .prewarm = 1,
                                  .expire_seconds = 5};
    CHECK(ar_heavy_enemy_cache_add(&cache, "ogre", &desc) == GF_OK);
    Brute *ogre = ar_heavy_enemy_cache_get(&cache, "ogre");
    ArHeavyEnemyHandle handle = ar_heavy_enemy_cache_handle(&cache, ogre);
    CHECK(ogre && ar_heavy_enemy_cache_resolve(&cache, handle) == ogre);
    AR_HEAVY_ENEMY_EACH(each, &cache) {
        CHECK(ar_heavy_enemy_cache_put(&cache, each) == GF_OK);
    }
    ArHeavyEnemyCacheId id = ar_heavy_enemy_cache_find(&cache, "ogre");
    CHECK(ar_heavy_enemy_cache_get_by_id(&cache, id) == ogre);
    ar_heavy_enemy_cache_update(&cache, 1);
    CHECK(ar_heavy_enemy_cache_stats(&cache, "ogre").live == 1);

    CHECK(ar_heavy_enemy_cache_add(&cache, "troll", NULL) == GF_OK);
    CHECK(ar_heavy_enemy_cache_list(&cache, NULL, 0) == 2);
    CHECK(ar_heavy_enemy_cache_remove(&cache, "troll") == GF_OK);
    CHECK(ar_heavy_enemy_cache_end_scene(&cache, 1) == GF_OK);
    CHECK(!ar_heavy_enemy_cache_contains(&cache, "ogre") && strcmp(log.text, "cgpgpd") == 0);
    ar_heavy_enemy_cache_destroy(&cache);
}

void ar_buff_agent_init(ArBuffAgent *agent) {
    note(agent->context, "01?"[agent->task ? 2 : agent->index]);
}

GfStart ar_buff_agent_start(ArBuffAgent *agent, ArBuffTask *task) {
    note(agent->context, task->priority == 3 && task->tag == 9 && !task->user ? 's' : '?');
    return GF_START_RESUME;
}

void ar_buff_agent_update(ArBuffAgent *agent, ArBuffTask *task, float dt, float real_dt) {
    ArBuffState *state = &agent->state;
    ArBuff *buff = &task->data;
    state->ticks++;
    task->done = dt >= buff->seconds;
    task->failed = real_dt < 0;
}

void ar_buff_agent_reset(ArBuffAgent *agent, ArBuffTask *task) {
    note(agent->context, task->done && agent->state.ticks == 1 ? 'r' : '?');
}

void ar_buff_agent_shutdown(ArBuffAgent *agent) {
    note(agent->context, 'x');
}

void ar_buff_task_on_finish(ArBuffTask *task, GfOutcome outcome, void *context) {
    note(context, outcome == GF_OUTCOME_DONE && task->done ? 'd' : 'c');
}

static void check_tasks(void) {
    Log log = {0};
    ArBuffTasks tasks;
    CHECK(ar_buff_tasks_init(&tasks, &(GfTasksConfig){.context = &log}) == GF_OK);
    CHECK(ar_buff_tasks_add_agent(&tasks) == GF_OK && ar_buff_tasks_counts(&tasks).agents == 2);
    ArBuffTask *task = ar_buff_tasks_add(&tasks, 3, 9);
    ArBuffTaskHandle handle = ar_buff_task_handle_from_bits(ar_buff_task_handle_bits(task->handle));
    CHECK(ar_buff_tasks_resolve(&tasks, handle) == task);
    CHECK(ar_buff_tasks_list(&tasks, NULL, 0) == 1 && !ar_buff_tasks_list_tag(&tasks, 8, NULL, 0));
    ar_buff_tasks_set_paused(&tasks, false);
    CHECK(!ar_buff_tasks_paused(&tasks) && ar_buff_task_status(task) == GF_TASK_TODO);
    for (int tick = 0; tick < 3; tick++) {
        CHECK(ar_buff_tasks_update(&tasks, 2, 2) == GF_OK);
    }
    CHECK(!ar_buff_tasks_remove(&tasks, handle) && ar_buff_tasks_add(&tasks, 0, gf_tag("slow")));
    CHECK(ar_buff_tasks_remove_tag(&tasks, gf_tag("slow")) == 1);
    CHECK(ar_buff_tasks_remove_all(&tasks) == 0 && ar_buff_tasks_shutdown(&tasks) == GF_OK);
    ar_buff_tasks_destroy(&tasks);
    CHECK(strcmp(log.text, "01srdcxx") == 0);
}

void ar_patch_on_start(ArPatchTask *task, void *context) {
    note(context, task->data.path[0]);
}

void ar_patch_on_progress(ArPatchTask *task, void *context) {
    note(context, task->data.received ? '+' : '?');
}

void ar_patch_on_success(ArPatchTask *task, void *context) {
    note(context, task->data.url[0]);
}

void ar_patch_on_failure(ArPatchTask *task, void *context) {
    note(context, task->data.error.code == GF_ERR_INVALID_ARGUMENT ? 'f' : '?');
}

void ar_patch_task_on_finish(ArPatchTask *task, GfOutcome outcome, void *context) {
    note(context, task->failed && outcome == GF_OUTCOME_FAILED ? 'e' : '?');
}

/* The URLs name no host, so nothing is sent. */
static void check_network(void) {
    Log log = {0};
    ArPatchTasks patches;
    CHECK(ar_patch_tasks_init(&patches, &(GfTasksConfig){.context = &log}) == GF_OK);
    CHECK(ar_patch_tasks_download(&patches, "", "patch.bin", 0, 0) != NULL);
    while (ar_patch_tasks_list(&patches, NULL, 0)) {
        CHECK(ar_patch_tasks_update(&patches, 0, 0) == GF_OK);
    }
    ar_patch_tasks_destroy(&patches);
    CHECK(strcmp(log.text, "pfe") == 0);

    ArScoreTasks scores;
    CHECK(ar_score_tasks_init(&scores, NULL) == GF_OK);
    CHECK(ar_score_tasks_request(&scores, "", NULL, 0, 0) != NULL);
    ar_score_tasks_destroy(&scores);
}

bool ar_texture2d_on_load(GfTexture2D *texture, void *context) {
    texture->user = context;
    return true;
}

void ar_texture2d_on_unload(GfTexture2D *texture, void *context) {
    CHECK(texture->user == context);
}

bool ar_item_on_load(ArItem *item, void *context) {
    note(context, ar_item_as_weapon(item) ? 'w' : 'i');
    return true;
}

void ar_item_on_unload(ArItem *item, void *context) {
    note(context, item->name.data[0]);
}

void ar_script_read(GfReader *reader, ArScript *out) {
    ar_span_read(reader, &out->span);
}

void ar_stream_on_failure(ArStreamTask *task, void *context) {
    note(context, task->data.error.code == GF_ERR_NOT_FOUND ? 'n' : '?');
}

static void write_script(void) {
    static const char bytes[] = "XNBw\5\0\50\0\0\0\1\22Arena.ScriptReader\0\0\0\0\0\1\52\0\0\0";
    FILE *file = fopen("script.xnb", "wb");
    CHECK(file && fwrite(bytes, sizeof bytes - 1, 1, file) == 1 && fclose(file) == 0);
}

static void check_content(void) {
    Log log = {0};
    GfContent content;
    write_script();
    CHECK(ar_arena_content_init(&content, &(GfContentConfig){.context = &log}) == GF_OK);
    CHECK(ar_arena_content_register(&content) == GF_OK);
    ArScript *script = ar_script_load(&content, "script");
    CHECK(script && script->span.length == 42);
    CHECK(ar_script_from_any(gf_content_load_any(&content, "script")) == script);
    ArLines *lines = ar_lines_load(&content, "script");
    CHECK(!lines && gf_content_error(&content)->code == GF_ERR_WRONG_TYPE);

    ArStreamTasks loads;
    CHECK(ar_stream_tasks_init(&loads, &(GfTasksConfig){.context = &log}) == GF_OK);
    CHECK(ar_stream_tasks_set_budget(&loads, 1) == GF_OK);
    CHECK(ar_stream_tasks_load(&loads, &content, "missing", 0, 0) != NULL);
    while (ar_stream_tasks_progress(&loads).finished == 0) {
        CHECK(ar_stream_tasks_update(&loads, 0, 0) == GF_OK);
    }
    ar_stream_tasks_destroy(&loads);
    gf_content_destroy(&content);
    CHECK(strcmp(log.text, "n") == 0);
}

int main(void) {
    check_types();
    check_pool();
    check_all_pools();
    check_cache();
    check_tasks();
    check_network();
    check_content();
}
