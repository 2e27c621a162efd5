/* Sets up gfgen's objects, and runs one tick of the game. */
#include "game.h"

#include <stdio.h>

enum { PAUSE_TICKS = 150 };

static void on_misuse(void *context, GfResult code, const char *message) {
    Game *game = context;
    game->misuse_reports++;
    fprintf(stderr, "%s: %s\n", gf_result_name(code), message);
}

bool game_init(Game *game, struct Screen *screen, const char *content_root, uint64_t seed) {
    *game = (Game){.screen = screen, .random = seed};
    game->player = (Player){.position = {WIDTH * 0.5f, HEIGHT - 110}, .hull = FULL_HULL};

    /* Every config starts with the same three members. */
    GfAllocator heap = heap_allocator(&game->heap);
    GfPoolConfig pools = {.allocator = heap, .report = on_misuse, .context = game};
    GfCacheConfig cache = {.allocator = heap, .report = on_misuse, .context = game};
    GfTasksConfig tasks = {.allocator = heap, .report = on_misuse, .context = game};
    GfContentConfig content = {
        .allocator = heap, .report = on_misuse, .context = game, .root = content_root};
    if (shooter_pools_init(&game->pools, &pools) != GF_OK ||
        enemy_cache_init(&game->enemies, &cache) != GF_OK ||
        buff_tasks_init(&game->buffs, &tasks) != GF_OK ||
        shooter_content_init(&game->content, &content) != GF_OK ||
        preload_tasks_init(&game->preload, &tasks) != GF_OK) {
        game_destroy(game); /* Destroy is safe on an object that is still zeroed. */
        return false;
    }
    art_request(game);
    level_request(game, "levels/1");
    return true;
}

void game_destroy(Game *game) {
    preload_tasks_destroy(&game->preload); /* Before the manager that it loads into. */
    buff_tasks_destroy(&game->buffs);
    enemy_cache_destroy(&game->enemies);
    shooter_pools_destroy(&game->pools);
    gf_content_destroy(&game->content);
}

void game_enter(Game *game, Phase phase) {
    game->phase = phase;
    game->phase_ticks = 0;
}

static void load(Game *game) {
    preload_tasks_update(&game->preload, TICK, TICK);
    if (game->error.code != GF_OK) {
        game_enter(game, PHASE_FAILED);
    } else if (preload_tasks_progress(&game->preload).fraction == 1) {
        level_begin(game);
    }
}

static void play(Game *game, Input input) {
    bool more_to_come = game->phase == PHASE_PLAYING && level_send_waves(game);
    buff_tasks_update(&game->buffs, TICK, TICK);
    if (game->player.hull > 0) {
        player_update(game, input);
        pickups_update(game);
    }
    bullets_update(game);
    enemies_update(game);
    orbs_update(game);
    particles_update(game);
    game->frames++;
    game->phase_ticks++;

    if (game->phase == PHASE_PLAYING && !more_to_come &&
        enemy_cache_stats(&game->enemies, NULL).live == 0) {
        orb_pool_clear(&game->pools.orb);
        game->levels_cleared++;
        game_enter(game, PHASE_CLEARED);
    }
}

void game_update(Game *game, Input input) {
    if (game->phase == PHASE_LOADING) {
        load(game);
    } else if (game->phase == PHASE_CLEARED && game->phase_ticks == PAUSE_TICKS) {
        level_request(game, game->level->next);
    } else if (game->phase == PHASE_LOST && game->phase_ticks == PAUSE_TICKS) {
        game->score = 0;
        level_restart(game);
    } else if (game->phase != PHASE_FAILED) {
        size_t before = game->heap.allocations;
        play(game, input);
        game->play_allocations += game->heap.allocations - before;
    }
}

/* The top 24 bits of a linear congruential generator. */
float game_random(Game *game, float low, float high) {
    game->random = game->random * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(game->random >> 40) / (1 << 24);
}

bool game_in_view(GfVec2 position) {
    const float margin = 20;
    return position.x > -margin && position.x < WIDTH + margin && position.y > -margin &&
           position.y < HEIGHT + margin;
}
