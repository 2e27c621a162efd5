/* Quick save and quick load. A load that fails shows why, and play goes on as it was. */
#include "game.h"

/* ---- Hooks: gfgen refuses a damaged file, but only the game knows its own rules. ---- */

/* A kind is used as an index. */
static bool check_kind(const World *loaded, BuffKind kind) {
    return (unsigned)kind < BUFF_KIND_COUNT ||
           world_refuse(loaded, "there is no buff %d", (int)kind);
}

static bool check_buffs(const World *loaded) {
    PICKUP_EACH(pickup, &loaded->pickups) {
        if (!check_kind(loaded, pickup->kind)) {
            return false;
        }
    }
    BuffTask *tasks[MAX_TASKS];
    size_t count = buff_tasks_list(&loaded->buffs, tasks, MAX_TASKS);
    if (count > MAX_TASKS) {
        return world_refuse(loaded, "it has too many buffs");
    }
    for (size_t i = 0; i < count; i++) {
        if (!check_kind(loaded, tasks[i]->data.kind)) {
            return false;
        }
    }
    return true;
}

/* The level may have been edited since the save, and have lost a kind of enemy. */
static bool check_spawns(const World *loaded, const GfContent *content) {
    SpawnTask *tasks[MAX_TASKS];
    size_t count = spawn_tasks_list(&loaded->spawns, tasks, MAX_TASKS);
    if (count > MAX_TASKS) {
        return world_refuse(loaded, "it has too many enemies");
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = gf_content_name(content, tasks[i]->data.prefab);
        if (!name || !enemy_cache_contains(&loaded->enemies, name)) {
            return world_refuse(loaded, "its level has no enemy '%s'", name ? name : "");
        }
    }
    return true;
}

bool world_on_check(const World *loaded, uint32_t saved_version, void *context) {
    (void)saved_version;
    const Game *game = context;
    if (loaded->level != game->next_level) {
        return world_refuse(loaded, "its level is not '%s'", loaded->level_name);
    }
    return check_buffs(loaded) && check_spawns(loaded, &game->content);
}

/* Makes again what was not saved. */
void world_on_load(World *world, uint32_t saved_version, void *context) {
    (void)saved_version;
    (void)context;
    particles_fill_galaxy(world);
}

/* ---- Saving and loading ---- */

void game_save(Game *game, const char *path) {
    if (game->mode == MODE_PLAYING && world_save_file(game->world, path, &game->error) == GF_OK) {
        game_announce(game, "Saved");
    }
}

/* A save holds no prefabs, so this first peeks at which level it is of, and adds that level's. */
static bool load_world(Game *game, World *world, const char *path) {
    World saved;
    if (world_peek_file(&saved, path, &game->error) != GF_OK) {
        return false;
    }
    game->next_level = level_load(&game->content, saved.level_name);
    if (!game->next_level) {
        game->error = *gf_content_error(&game->content);
        return false;
    }
    return level_add_prefabs(game, world, game->next_level) &&
           world_load_file(world, path, &game->error) == GF_OK;
}

/* The save may be of another level. So it gets a World and a scene of its own, and the running
 * ones end only once it has loaded. */
void game_load(Game *game, const char *path) {
    World *spare = &game->worlds[game->world == &game->worlds[0] ? 1 : 0];
    if (game->mode != MODE_PLAYING || !game_init_world(game, spare)) {
        return;
    }
    scene_open(game);
    if (!load_world(game, spare, path)) {
        world_destroy(spare);
        scene_cancel(game);
        return;
    }
    world_destroy(game->world);
    scene_advance(game);
    game->world = spare;
    history_reset(&game->history, game->world);
    game_announce(game, "Loaded");
}
