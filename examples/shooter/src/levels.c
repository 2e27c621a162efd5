/* Content: loads levels in the background, turns their prefabs into cache pools, and reloads. */
#include <stdio.h>

#include "game.h"

enum { CACHE_SCENE = 1 }; /* The cache only ever holds one level's prefabs. */

/* ---- Checking: a file that a hook refuses does not load, and a reload keeps the old one. ---- */

bool enemy_on_load(Enemy *enemy, void *context) {
    Game *game = context;
    if (!enemy->sprite || enemy->route.count < 2 || !(enemy->flight_seconds > 0)) {
        return gf_content_fail(&game->content, "it needs a sprite, a route and time to fly");
    }
    return true;
}

bool level_on_load(Level *level, void *context) {
    Game *game = context;
    if (!level->title.data || !level->sky || level->arms < 1) {
        return gf_content_fail(&game->content, "it needs a title, a sky and one arm or more");
    }
    int enemies = 0;
    for (size_t i = 0; i < level->waves.count; i++) {
        const Wave *wave = &level->waves.items[i];
        if (!wave->enemy || wave->count < 1 || wave->count > MAX_TASKS) {
            return gf_content_fail(&game->content, "wave %zu needs an enemy and a count of 1 to %d",
                                   i + 1, MAX_TASKS);
        }
        enemies += wave->count;
        if (enemies > MAX_TASKS) {
            return gf_content_fail(&game->content, "it has over %d enemies", MAX_TASKS);
        }
    }
    return true;
}

/* ---- Loading ---- */

/* A task's tag says what it is for, and its `user` is the pointer to fill in. */
typedef enum Want { WANT_LEVEL = 1, WANT_FONT, WANT_SPRITE } Want;

static bool deliver(GfAny asset, Want want, void *destination) {
    if (want == WANT_LEVEL) {
        return (*(Level **)destination = level_from_any(asset)) != NULL;
    }
    if (want == WANT_FONT) {
        return (*(GfSpriteFont **)destination = gf_sprite_font_from_any(asset)) != NULL;
    }
    return (*(GfTexture2D **)destination = gf_texture2d_from_any(asset)) != NULL;
}

void preload_on_success(PreloadTask *task, void *context) {
    Game *game = context;
    if (!deliver(task->data.asset, (Want)task->tag, task->user)) {
        game->error.code = GF_ERR_WRONG_TYPE;
        snprintf(game->error.message, sizeof game->error.message, "'%s' is of the wrong type, %s",
                 task->data.name, gf_any_type_name(task->data.asset));
    }
}

void preload_on_failure(PreloadTask *task, void *context) {
    Game *game = context;
    game->error = task->data.error;
}

static void request(Game *game, const char *name, Want want, void *destination) {
    PreloadTask *task = preload_tasks_load(&game->preload, &game->content, name, 0, want);
    if (task) {
        task->user = destination;
    } else {
        game_out_of_memory(game);
    }
}

void art_request(Game *game) {
    Art *art = &game->art;
    request(game, "fonts/small", WANT_FONT, &art->small);
    request(game, "fonts/large", WANT_FONT, &art->large);
    request(game, "sprites/ship", WANT_SPRITE, &art->ship);
    request(game, "sprites/bullet", WANT_SPRITE, &art->bullet);
    request(game, "sprites/orb", WANT_SPRITE, &art->orb);
    request(game, "sprites/bubble", WANT_SPRITE, &art->bubble);
    request(game, "sprites/spread", WANT_SPRITE, &art->pickups[BUFF_KIND_SPREAD]);
    request(game, "sprites/rapid", WANT_SPRITE, &art->pickups[BUFF_KIND_RAPID]);
    request(game, "sprites/shield", WANT_SPRITE, &art->pickups[BUFF_KIND_SHIELD]);
}

/* The last level stays loaded meanwhile, so the assets that both use are not read again. */
void level_request(Game *game, const char *name) {
    game->error = (GfError){.code = GF_OK};
    game->mode = MODE_LOADING;
    scene_open(game);
    request(game, name, WANT_LEVEL, &game->next_level);
}

/* ---- Scenes: each level has its own, which keeps its assets loaded. ---- */

/* Later loads belong to the next scene. */
void scene_open(Game *game) {
    gf_content_set_scene(&game->content, game->scene + 1);
}

/* Moves on to the next scene, and frees the assets that only the last one used. */
void scene_advance(Game *game) {
    gf_content_end_scene(&game->content, game->scene++);
}

/* Stays in this scene, and frees the assets that only the next one used. */
void scene_cancel(Game *game) {
    gf_content_end_scene(&game->content, game->scene + 1);
}

/* ---- Playing ---- */

static size_t count_in_level(const Level *level, const Enemy *prefab) {
    size_t count = 0;
    for (size_t i = 0; i < level->waves.count; i++) {
        if (level->waves.items[i].enemy == prefab) {
            count += (size_t)level->waves.items[i].count;
        }
    }
    return count;
}

/* Makes every enemy that the level could need now, so that play allocates nothing. */
bool level_add_prefabs(Game *game, World *world, const Level *level) {
    for (size_t i = 0; i < level->waves.count; i++) {
        const Enemy *prefab = level->waves.items[i].enemy;
        const char *name = gf_content_name(&game->content, prefab);
        size_t count = count_in_level(level, prefab);
        EnemyCacheDesc desc = {
            .prefab = prefab, .scene = CACHE_SCENE, .max_idle = count, .prewarm = count};
        if (!enemy_cache_contains(&world->enemies, name) &&
            enemy_cache_add(&world->enemies, name, &desc) != GF_OK) {
            return game_out_of_memory(game);
        }
    }
    return true;
}

/* Enemies and spawns point into the level's assets, so this comes before those are freed. */
static void level_end(Game *game) {
    world_clear(game->world);
    enemy_cache_end_scene(&game->world->enemies, CACHE_SCENE);
}

static void level_begin(Game *game) {
    World *world = game->world;
    game->mode = level_add_prefabs(game, world, world->level) ? MODE_PLAYING : MODE_FAILED;
    play_restart(world);
    history_reset(&game->history, world); /* Older snapshots point into assets that are gone. */
}

/* Swaps the running level for the one that has just loaded. */
void level_switch(Game *game) {
    World *world = game->world;
    level_end(game);
    scene_advance(game);
    world->level = game->next_level;
    snprintf(world->level_name, sizeof world->level_name, "%s",
             gf_content_name(&game->content, world->level));
    level_begin(game);
}

/* A reload keeps an asset's address, so world->level and game->art stay valid. */
void level_reload(Game *game) {
    if (game->mode != MODE_PLAYING) {
        return;
    }
    level_end(game);
    gf_content_reload_all(&game->content);
    game->error = *gf_content_error(&game->content);
    level_begin(game);
}
