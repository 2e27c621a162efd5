/* The last five seconds of play, for rewinding.
 *
 * A snapshot is about 3 MB, most of it particles, so there is not one for every tick. The history
 * keeps every tick's input instead. A rewind restores a snapshot, and plays on from there. */
#ifndef HISTORY_H
#define HISTORY_H

#include "play.h"

enum { SNAPSHOT_TICKS = 20, SNAPSHOT_COUNT = 16, HISTORY_TICKS = SNAPSHOT_TICKS * SNAPSHOT_COUNT };

/* Both arrays are rings. Zeroed, it is empty. */
typedef struct History {
    WorldSnapshot snapshots[SNAPSHOT_COUNT];
    Input inputs[HISTORY_TICKS];
    int now, oldest; /* In ticks since the last reset. */
} History;

void history_reset(History *history, const World *world);
void history_record(History *history, const World *world, Input input);
void history_rewind(History *history, World *world, int ticks);
int history_ticks(const History *history);
void history_destroy(History *history);

#endif
