/* A game that uses every member of the state. It builds with either schema of this folder. */
#ifndef GAME_H
#define GAME_H

#include "space.h"

/* Stops the process, which makes the input a finding. */
#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
_Noreturn void fail(const char *file, int line, const char *what);

typedef struct Game {
    World world;
    GfContent content;
    size_t bytes;         /* Held from the allocator. */
    size_t bodies;        /* Made by the create hook, and not yet destroyed. */
    unsigned failing_in;  /* If not 0, counts allocations down to one that fails. */
    bool has_failed_once; /* That allocation was reached. */
} Game;

/* The game must stay where it is until it ends. At its end, nothing may have leaked. */
void game_begin(Game *game, uint64_t seed, size_t max_load_memory);
void game_end(Game *game);

/* Plays by the state's own random numbers, so equal states stay equal. */
void game_play(Game *game, unsigned ticks);

/* Makes the calls after which no older snapshot can be restored. */
void game_rearrange(Game *game);

/* Reads every object, and requires that handles, loops and counts agree. */
void world_audit(const World *world);

#endif
