/* The rules of play. They change only the World, so the same inputs always give the same game. */
#ifndef PLAY_H
#define PLAY_H

#include "shooter.h"
#include "vec.h"

enum { WIDTH = 1280, HEIGHT = 720, TICKS_PER_SECOND = 60, FULL_HULL = 5 };
#define TICK (1.0f / TICKS_PER_SECOND)

typedef struct Input {
    GfVec2 move;
    bool fire;
} Input;

/* play.c */
void play_restart(World *world);
void play_tick(World *world, Input input);
void play_enter(World *world, Phase phase);
bool play_is_over(const World *world);
float random_between(uint64_t *seed, float low, float high);
bool in_view(GfVec2 position);

/* player.c */
void player_update(World *world, Input input);
void player_hurt(World *world);
void bullets_update(World *world);

/* enemies.c */
void enemies_schedule(World *world);
void enemies_update(World *world);
void enemies_hurt(World *world, Enemy *enemy, int damage);
void orbs_update(World *world);

/* buffs.c */
void pickups_drop(World *world, GfVec2 position);
void pickups_update(World *world);

/* particles.c */
void particles_fill_galaxy(World *world);
void particles_update(World *world);
void particles_trail(World *world, GfVec2 position, GfVec2 velocity, GfColor color, int count);
void particles_burst(World *world, GfVec2 position, GfColor color, float radius);
void particles_explode(World *world, GfVec2 position, GfColor color, float radius);

/* autopilot.c */
Input autopilot(const World *world);

#endif
