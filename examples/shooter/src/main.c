/* The command line, the keys and the main loop. */
#include <stdio.h>

#include "screen.h"

enum { REWIND_SPEED = 2 };

typedef struct Options {
    bool headless;
    uint64_t seed;
    char content[1024];
    char quick_save[1024];
} Options;

static bool parse_options(Options *options, int count, char **arguments) {
    char *folder = SDL_GetBasePath();
    *options = (Options){.seed = SDL_GetPerformanceCounter()};
    snprintf(options->content, sizeof options->content, "%scontent", folder ? folder : "");
    snprintf(options->quick_save, sizeof options->quick_save, "%squick.sav", folder ? folder : "");
    SDL_free(folder);
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--headless") == 0) {
            options->headless = true;
        } else if (strcmp(arguments[i], "--seed") == 0 && i + 1 < count) {
            char *end = NULL;
            options->seed = SDL_strtoull(arguments[++i], &end, 10);
            if (end == arguments[i] || *end) {
                return false;
            }
        } else if (strcmp(arguments[i], "--content") == 0 && i + 1 < count) {
            snprintf(options->content, sizeof options->content, "%s", arguments[++i]);
        } else {
            return false;
        }
    }
    return true;
}

static float held(SDL_Scancode key, SDL_Scancode other) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[key] || keys[other] ? 1.0f : 0.0f;
}

static Input keyboard(void) {
    GfVec2 move = {held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) -
                       held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
                   held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) - held(SDL_SCANCODE_UP, SDL_SCANCODE_W)};
    return (Input){.move = move, .fire = held(SDL_SCANCODE_SPACE, SDL_SCANCODE_Z) > 0};
}

/* Returns false when it is time to quit. */
static bool handle_events(Game *game, const char *quick_save, bool *piloted) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool pressed = event.type == SDL_KEYDOWN && !event.key.repeat;
        SDL_Keycode key = pressed ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) {
            return false;
        }
        if (key == SDLK_F5) {
            game_save(game, quick_save);
        } else if (key == SDLK_F9) {
            game_load(game, quick_save);
        } else if (key == SDLK_r) {
            level_reload(game);
        } else if (key == SDLK_TAB) {
            game->screen->overlay = !game->screen->overlay;
        } else if (key == SDLK_i) {
            game->screen->inspector = !game->screen->inspector;
        } else if (key == SDLK_p) {
            *piloted = !*piloted;
        }
    }
    return true;
}

static void advance(Game *game, int ticks, bool piloted) {
    if (game->mode == MODE_PLAYING && held(SDL_SCANCODE_BACKSPACE, SDL_SCANCODE_X) > 0) {
        game_rewind(game, ticks * REWIND_SPEED);
        return;
    }
    for (int i = 0; i < ticks; i++) {
        game_update(game, piloted ? autopilot(game->world) : keyboard());
    }
}

/* The game runs in fixed ticks, whatever the display's rate. */
static bool window_run(Game *game, const char *quick_save) {
    const Uint64 tick = SDL_GetPerformanceFrequency() / TICKS_PER_SECOND;
    Uint64 simulated = SDL_GetPerformanceCounter();
    bool piloted = false;
    while (handle_events(game, quick_save, &piloted) && game->mode != MODE_FAILED) {
        Uint64 now = SDL_GetPerformanceCounter();
        if (now - simulated < tick) {
            SDL_Delay(1);
            continue;
        }
        if (now - simulated > tick * 8) {
            simulated = now - tick * 8; /* After a stall, do not race to catch up. */
        }
        int ticks = (int)((now - simulated) / tick);
        simulated += (Uint64)ticks * tick;
        advance(game, ticks, piloted);
        draw_game(game->screen, game);
        SDL_RenderPresent(game->screen->renderer);
    }
    return game->mode != MODE_FAILED;
}

int main(int count, char **arguments) {
    static Screen screen; /* Too large for the stack. */
    Game game;
    Options options;
    if (!parse_options(&options, count, arguments)) {
        fprintf(stderr, "usage: shooter [--seed NUMBER] [--content FOLDER] [--headless]\n");
        return 2;
    }
    if (!screen_open(&screen, options.headless)) {
        fprintf(stderr, "cannot open the screen: %s\n", SDL_GetError());
        return 1;
    }
    if (!game_init(&game, &screen, options.content, options.seed)) {
        fprintf(stderr, "out of memory\n");
        return 1;
    }
    bool succeeded = options.headless ? headless_run(&game) : window_run(&game, options.quick_save);
    if (game.mode == MODE_FAILED) {
        fprintf(stderr, "%s\n", game.error.message);
    }
    game_destroy(&game);
    screen_close(&screen);
    if (options.headless) {
        printf("leaked_bytes=%zu misuse=%d\n", (size_t)game.heap.bytes, game.misuse_reports);
    }
    return succeeded ? 0 : 1;
}
