/* Content: loads levels in the background, turns their prefabs into cache pools, and reloads. */
#include <stdio.h>

#include "game.h"

enum { LEVEL_SCENE = 1, MAX_WAVE_SIZE = 1000 };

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
    for (size_t i = 0; i < level->waves.count; i++) {
        const Wave *wave = &level->waves.items[i];
        if (!wave->enemy || wave->count < 1 || wave->count > MAX_WAVE_SIZE) {
            return gf_content_fail(&game->content, "wave %zu needs an enemy and a count of 1 to %d",
                                   i + 1, MAX_WAVE_SIZE);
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
        game->error = (GfError){GF_ERR_OUT_OF_MEMORY, "out of memory"};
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

/* The cache's prefabs point into the level's assets, so this comes before an unload or reload. */
static void level_end(Game *game) {
    enemy_cache_end_scene(&game->enemies, LEVEL_SCENE);
    shooter_pools_clear(&game->pools);
}

void level_request(Game *game, const char *name) {
    char copy[sizeof game->level_name]; /* The name may lie in the level that is about to go. */
    snprintf(copy, sizeof copy, "%s", name);
    if (game->level) {
        level_end(game);
        gf_content_unload(&game->content, game->level_name); /* Its sky and enemies go too. */
        game->level = NULL;
    }
    memcpy(game->level_name, copy, sizeof copy);
    game->error = (GfError){.code = GF_OK};
    request(game, copy, WANT_LEVEL, &game->level);
    game_enter(game, PHASE_LOADING);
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
void level_begin(Game *game) {
    for (size_t i = 0; i < game->level->waves.count; i++) {
        const Enemy *prefab = game->level->waves.items[i].enemy;
        const char *name = gf_content_name(&game->content, prefab);
        size_t count = count_in_level(game->level, prefab);
        EnemyCacheDesc desc = {
            .prefab = prefab, .scene = LEVEL_SCENE, .max_idle = count, .prewarm = count};
        if (!enemy_cache_contains(&game->enemies, name)) {
            enemy_cache_add(&game->enemies, name, &desc);
        }
    }
    game->player.hull = FULL_HULL;
    game_enter(game, PHASE_PLAYING);
}

void level_restart(Game *game) {
    level_end(game);
    buff_tasks_remove_all(&game->buffs);
    level_begin(game);
}

/* A reload keeps an asset's address, so game->level and game->art stay valid. */
void level_reload(Game *game) {
    if (!game->level || game->phase == PHASE_LOADING) {
        return;
    }
    level_end(game);
    gf_content_reload_all(&game->content);
    game->error = *gf_content_error(&game->content);
    level_restart(game);
}

/* Spawns the enemies that are due in this tick, and returns whether any are due later. */
bool level_send_waves(Game *game) {
    bool more = false;
    float now = (float)game->phase_ticks;
    for (size_t i = 0; i < game->level->waves.count; i++) {
        const Wave *wave = &game->level->waves.items[i];
        for (int index = 0; index < wave->count; index++) {
            float due = roundf((wave->at + wave->gap * (float)index) * TICKS_PER_SECOND);
            if (due == now) {
                enemies_spawn(game, wave, index);
            }
            more = more || due > now;
        }
    }
    return more;
}
