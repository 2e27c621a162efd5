/* The World, and all that no rewind or save touches: assets, loading and messages. */
#ifndef GAME_H
#define GAME_H

#include "heap.h"
#include "history.h"

enum { MAX_TASKS = 1000 }; /* Enemies in a level, and spawns or buffs in a save. */

typedef enum Mode { MODE_LOADING, MODE_PLAYING, MODE_FAILED } Mode;

/* What every level uses. The content manager owns it all. */
typedef struct Art {
    GfTexture2D *ship, *bullet, *orb, *bubble, *pickups[BUFF_KIND_COUNT];
    GfSpriteFont *small, *large;
} Art;

/* Every hook gets this as its context. */
typedef struct Game {
    World *world;    /* The one in play. */
    World worlds[2]; /* A save loads into the other. */
    History history;

    Heap heap;
    GfContent content;
    PreloadTasks preload;
    struct Screen *screen; /* For the hooks that upload textures. */

    Mode mode;
    Art art;
    uint32_t scene;    /* Keeps the running level's assets loaded. */
    Level *next_level; /* The one that is about to begin. */

    GfError error;      /* Of the last save, load or reload. */
    const char *notice; /* Shown for `notice_ticks`. */
    int notice_ticks;
    int misuse_reports;
    size_t play_allocations;
} Game;

/* game.c */
bool game_init(Game *game, struct Screen *screen, const char *content_root, uint64_t seed);
bool game_init_world(Game *game, World *world);
void game_destroy(Game *game);
void game_update(Game *game, Input input);
void game_rewind(Game *game, int ticks);
void game_announce(Game *game, const char *notice);
bool game_out_of_memory(Game *game);

/* saves.c */
void game_save(Game *game, const char *path);
void game_load(Game *game, const char *path);

/* levels.c */
void art_request(Game *game);
void level_request(Game *game, const char *name);
void level_switch(Game *game);
void level_reload(Game *game);
bool level_add_prefabs(Game *game, World *world, const Level *level);
void scene_open(Game *game);
void scene_advance(Game *game);
void scene_cancel(Game *game);

/* headless.c */
bool headless_run(Game *game);

#endif
