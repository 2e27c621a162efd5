/* Runs with no window: obeys commands on standard input, and answers each with a line of state. */
#include <stdio.h>

#include "screen.h"

static void play(Game *game, int frames) {
    for (int start = game->frames; game->frames - start < frames && game->phase != PHASE_FAILED;) {
        if (game->phase == PHASE_LOADING) {
            SDL_Delay(1);
        }
        game_update(game, autopilot(game));
    }
}

static bool obey(Game *game, const char *command, const char *argument) {
    if (strcmp(command, "play") == 0 && SDL_atoi(argument) > 0) {
        play(game, SDL_atoi(argument));
        return game->phase != PHASE_FAILED;
    }
    if (strcmp(command, "reload") == 0) {
        level_reload(game);
        return true;
    }
    if (strcmp(command, "screenshot") == 0) {
        draw_game(game->screen, game);
        SDL_RenderPresent(game->screen->renderer);
        if (SDL_SaveBMP(game->screen->surface, argument) != 0) {
            fprintf(stderr, "%s\n", SDL_GetError());
            return false;
        }
        return true;
    }
    fprintf(stderr, "expected play FRAMES, reload or screenshot FILE.bmp, not: %s %s\n", command,
            argument);
    return false;
}

static void print_state(const Game *game) {
    printf("frames=%d cleared=%d score=%lld random=%llx ", game->frames, game->levels_cleared,
           (long long)game->score, (unsigned long long)game->random);
    printf("hull=%d enemies=%zu buffs=%zu particles=%zu ", game->player.hull,
           enemy_cache_stats(&game->enemies, NULL).live,
           buff_tasks_counts(&game->buffs).working_agents,
           particle_pool_stats(&game->pools.particle).live);
    printf("allocations=%zu play_allocations=%zu misuse=%d title=%s error=%s\n",
           (size_t)game->heap.allocations, game->play_allocations, game->misuse_reports,
           game->level ? game->level->title.data : "", game->error.message);
    fflush(stdout);
}

bool headless_run(Game *game) {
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
