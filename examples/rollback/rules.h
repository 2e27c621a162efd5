/* The game: two ships face each other, move up and down, and fire. It knows nothing of networks. */
#ifndef RULES_H
#define RULES_H

#include "duel.h"

enum { PLAYERS = 2, USUAL_DAMAGE = 20 };
enum { BUTTON_UP = 1, BUTTON_DOWN = 2, BUTTON_FIRE = 4 };

/* Ends the program if a call failed. A game that went on would part from the other. */
void must(GfResult result);

/* The caller ends the world with world_destroy. */
void start_duel(World *world);

/* The same world, buttons and damage give the same next world. */
void play_tick(World *world, const uint8_t buttons[PLAYERS], int32_t damage);

/* Stands in for a person, who holds some buttons for a while and then others. */
uint8_t buttons_of(int player, uint32_t tick);

#endif
