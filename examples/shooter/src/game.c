/* Sets up gfgen's objects, and decides what each tick does: load, play or rewind. */
#include "game.h"

#include <stdio.h>

static void on_misuse(void *context, GfResult code, const char *message) {
    Game *game = context;
    game->misuse_reports++;
    fprintf(stderr, "%s: %s\n", gf_result_name(code), message);
}

/* One call sets up every pool, cache and task pool of the World. */
bool game_init_world(Game *game, World *world) {
    GfStateConfig config = {.allocator = heap_allocator(&game->heap),
                            .report = on_misuse,
                            .context = game,
                            .content = &game->content};
    return world_init(world, &config) == GF_OK || game_out_of_memory(game);
}

bool game_init(Game *game, struct Screen *screen, const char *content_root, uint64_t seed) {
    *game = (Game){.world = &game->worlds[0], .screen = screen, .scene = 1};

    GfAllocator heap = heap_allocator(&game->heap);
    GfTasksConfig tasks = {.allocator = heap, .report = on_misuse, .context = game};
    GfContentConfig content = {
        .allocator = heap, .report = on_misuse, .context = game, .root = content_root};
    if (shooter_content_init(&game->content, &content) != GF_OK ||
        preload_tasks_init(&game->preload, &tasks) != GF_OK ||
        !game_init_world(game, game->world)) {
        game_destroy(game); /* Destroy is safe on an object that is still zeroed. */
        return false;
    }
    game->world->seed = game->world->particle_seed = seed;
    art_request(game); /* In scene 0, which never ends. */
    level_request(game, "levels/1");
    return true;
}

void game_destroy(Game *game) {
    preload_tasks_destroy(&game->preload); /* Before the manager that it loads into. */
    history_destroy(&game->history);
    world_destroy(game->world);
    gf_content_destroy(&game->content);
}

static void await_level(Game *game) {
    preload_tasks_update(&game->preload, TICK, TICK);
    if (game->error.code != GF_OK) {
        game->mode = MODE_FAILED;
    } else if (preload_tasks_progress(&game->preload).fraction == 1) {
        level_switch(game);
    }
}

static void play(Game *game, Input input) {
    size_t before = game->heap.allocations;
    history_record(&game->history, game->world, input);
    play_tick(game->world, input);
    game->play_allocations += game->heap.allocations - before;
}

void game_update(Game *game, Input input) {
    if (game->notice_ticks > 0) {
        game->notice_ticks--;
    }
    if (game->mode == MODE_LOADING) {
        await_level(game);
    } else if (game->mode == MODE_PLAYING && play_is_over(game->world)) {
        level_request(game, game->world->level->next);
    } else if (game->mode == MODE_PLAYING) {
        play(game, input);
    }
}

void game_rewind(Game *game, int ticks) {
    size_t before = game->heap.allocations;
    history_rewind(&game->history, game->world, ticks);
    game->play_allocations += game->heap.allocations - before;
}

/* Shows a static text for two seconds, in place of any error. */
void game_announce(Game *game, const char *notice) {
    game->error = (GfError){.code = GF_OK};
    game->notice = notice;
    game->notice_ticks = 2 * TICKS_PER_SECOND;
}

/* Sets the error, and gives false for the caller to return. */
bool game_out_of_memory(Game *game) {
    game->error = (GfError){GF_ERR_OUT_OF_MEMORY, "out of memory"};
    return false;
}
