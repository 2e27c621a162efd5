/* One player's copy of the game. It does not wait for the other player's buttons: it guesses them,
 * and plays the ticks again when a guess turns out wrong. */
#ifndef SESSION_H
#define SESSION_H

#include "rules.h"

enum {
    MAX_GUESSES = 8, /* With this many ticks unconfirmed, the game waits. */
    /* No tick further back than three times that is asked for. Arrays of this size are rings. */
    HISTORY = 4 * MAX_GUESSES
};

/* It repeats the recent past, so a lost packet needs no resending. */
typedef struct Packet {
    uint32_t ticks; /* The sender has played this many, with these buttons. */
    uint8_t buttons[HISTORY];
    uint32_t settled; /* Its checksums up to this tick rest on no guess. */
    uint64_t checksums[HISTORY];
} Packet;

typedef struct Session {
    World world;
    int player;
    int32_t damage;

    /* The world as it was before each tick, and the buttons that the tick was played with. */
    WorldSnapshot snapshots[HISTORY];
    uint64_t checksums[HISTORY];
    uint8_t buttons[HISTORY][PLAYERS];

    uint32_t confirmed; /* The other player's buttons are known for this many ticks. */
    uint32_t agreed;    /* The two games' checksums are equal before this tick. */
    bool has_parted;    /* They differ at that tick. */

    unsigned rollbacks, replayed_ticks;
} Session;

/* The session must stay where it is until it ends. */
void session_start(Session *session, int player, int32_t damage);
void session_end(Session *session);

/* Plays the next tick with this player's buttons, unless the other player is too far behind. */
void session_play(Session *session, uint8_t buttons);

Packet session_packet(const Session *session);

/* Corrects wrong guesses, and compares checksums. Packets may come in any order. */
void session_receive(Session *session, const Packet *packet);

/* Goes back to the first tick at which the games differ, and saves it. */
GfResult session_save_parting(Session *session, const char *path, GfError *error);

#endif
