/* Runs with no window: obeys commands on standard input, and answers each with a line of state. */
#include <stdio.h>

#include "screen.h"

/* Waiting takes no ticks of play, so a slow disk changes nothing. False if the game has failed. */
static bool finish_loading(Game *game) {
    while (game->mode == MODE_LOADING) {
        SDL_Delay(1);
        game_update(game, (Input){0});
    }
    return game->mode == MODE_PLAYING;
}

static void play(Game *game, uint32_t ticks) {
    uint32_t start = game->world->tick;
    while (finish_loading(game) && game->world->tick - start < ticks) {
        game_update(game, autopilot(game->world));
    }
}

static bool screenshot(Game *game, const char *path) {
    draw_game(game->screen, game);
    SDL_RenderPresent(game->screen->renderer);
    if (SDL_SaveBMP(game->screen->surface, path) != 0) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return false;
    }
    return true;
}

static bool obey(Game *game, const char *command, const char *argument) {
    int ticks = SDL_atoi(argument);
    if (strcmp(command, "play") == 0 && ticks > 0) {
        play(game, (uint32_t)ticks);
    } else if (strcmp(command, "rewind") == 0 && ticks > 0) {
        game_rewind(game, ticks);
    } else if (strcmp(command, "save") == 0 && *argument) {
        game_save(game, argument);
    } else if (strcmp(command, "load") == 0 && *argument) {
        game_load(game, argument);
    } else if (strcmp(command, "reload") == 0) {
        level_reload(game);
    } else if (strcmp(command, "inspector") == 0) {
        game->screen->inspector = !game->screen->inspector;
    } else if (strcmp(command, "screenshot") == 0) {
        return screenshot(game, argument);
    } else {
        fprintf(stderr,
                "expected play TICKS, rewind TICKS, save FILE, load FILE, reload, inspector or "
                "screenshot FILE.bmp, not: %s %s\n",
                command, argument);
        return false;
    }
    return game->mode != MODE_FAILED;
}

static void print_state(const Game *game) {
    const World *world = game->world;
    printf("tick=%u checksum=0x%016llx cleared=%u score=%lld ", (unsigned)world->tick,
           (unsigned long long)world_checksum(world), (unsigned)world->levels_cleared,
           (long long)world->score);
    printf("hull=%d enemies=%zu buffs=%zu particles=%zu ", (int)world->player.hull,
           enemy_cache_stats(&world->enemies, NULL).live,
           buff_tasks_counts(&world->buffs).working_agents,
           particle_pool_stats(&world->particles).live);
    printf("history=%d assets=%zu allocations=%zu play_allocations=%zu misuse=%d ",
           history_ticks(&game->history), gf_content_stats(&game->content).assets,
           (size_t)game->heap.allocations, game->play_allocations, game->misuse_reports);
    printf("title=%s error=%s\n", world->level->title.data, game->error.message);
    fflush(stdout);
}

bool headless_run(Game *game) {
    if (!finish_loading(game)) {
        return false;
    }
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        char command[32] = "", argument[sizeof line] = "";
        if (sscanf(line, "%31s %1023[^\r\n]", command, argument) < 1) {
            continue;
        }
        if (!obey(game, command, argument)) {
            return false;
        }
        print_state(game);
    }
    return true;
}
