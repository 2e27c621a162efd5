/* The game's state and rules. Nothing here knows of SDL, and one seed always plays the same. */
#ifndef GAME_H
#define GAME_H

#include "heap.h"
#include "shooter.h"
#include "vec.h"

enum { WIDTH = 1280, HEIGHT = 720, TICKS_PER_SECOND = 60, FULL_HULL = 5 };
#define TICK (1.0f / TICKS_PER_SECOND)

typedef enum Phase { PHASE_LOADING, PHASE_PLAYING, PHASE_CLEARED, PHASE_LOST, PHASE_FAILED } Phase;

typedef struct Input {
    GfVec2 move;
    bool fire;
} Input;

typedef struct Player {
    GfVec2 position;
    GfVec2 velocity;
    int hull;
    float grace;    /* Seconds for which it cannot be hurt again. */
    float cooldown; /* Seconds until it can fire again. */
} Player;

/* What every level uses. The content manager owns it all. */
typedef struct Art {
    GfTexture2D *ship, *bullet, *orb, *bubble, *pickups[BUFF_KIND_COUNT];
    GfSpriteFont *small, *large;
} Art;

/* Every hook gets this as its context. */
typedef struct Game {
    Heap heap;
    ShooterPools pools;
    EnemyCache enemies;
    BuffTasks buffs;
    GfContent content;
    PreloadTasks preload;
    struct Screen *screen; /* For the hooks that upload textures. */

    Art art;
    Level *level; /* NULL while it loads. */
    char level_name[64];

    Phase phase;
    int phase_ticks;
    uint64_t random;
    Player player;
    bool buffed[BUFF_KIND_COUNT];
    int64_t score;
    int kills;
    GfError error; /* Of the last load or reload. */

    int frames; /* Played, so not those spent loading. */
    int levels_cleared;
    int misuse_reports;
    size_t play_allocations;
} Game;

/* game.c */
bool game_init(Game *game, struct Screen *screen, const char *content_root, uint64_t seed);
void game_destroy(Game *game);
void game_update(Game *game, Input input);
void game_enter(Game *game, Phase phase);
float game_random(Game *game, float low, float high);
bool game_in_view(GfVec2 position);

/* levels.c */
void art_request(Game *game);
void level_request(Game *game, const char *name);
void level_begin(Game *game);
void level_restart(Game *game);
void level_reload(Game *game);
bool level_send_waves(Game *game);

/* player.c */
void player_update(Game *game, Input input);
void player_hurt(Game *game);
void bullets_update(Game *game);

/* enemies.c */
void enemies_spawn(Game *game, const Wave *wave, int index);
void enemies_update(Game *game);
void enemies_hurt(Game *game, Enemy *enemy, int damage);
void orbs_update(Game *game);

/* buffs.c */
void pickups_drop(Game *game, GfVec2 position);
void pickups_update(Game *game);

/* particles.c */
void particles_update(Game *game);
void particles_trail(Game *game, GfVec2 position, GfVec2 velocity, GfColor color, int count);
void particles_burst(Game *game, GfVec2 position, GfColor color, float radius);
void particles_explode(Game *game, GfVec2 position, GfColor color, float radius);

/* autopilot.c */
Input autopilot(const Game *game);

/* headless.c */
bool headless_run(Game *game);

#endif
