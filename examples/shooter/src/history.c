#include "history.h"

/* The latest snapshot from that tick or before it. */
static WorldSnapshot *snapshot_for(History *history, int tick) {
    return &history->snapshots[tick / SNAPSHOT_TICKS % SNAPSHOT_COUNT];
}

/* Forgets the past. A snapshot allocates when it is first taken, so this takes them all now. */
void history_reset(History *history, const World *world) {
    history->now = history->oldest = 0;
    for (int i = 0; i < SNAPSHOT_COUNT; i++) {
        world_snapshot(world, &history->snapshots[i]);
    }
}

/* Comes before each tick, with the input that the tick will get. */
void history_record(History *history, const World *world, Input input) {
    int now = history->now++;
    history->inputs[now % HISTORY_TICKS] = input;
    if (now % SNAPSHOT_TICKS != 0) {
        return;
    }
    if (world_snapshot(world, snapshot_for(history, now)) != GF_OK) {
        history->oldest = now + SNAPSHOT_TICKS; /* Out of memory: start again at the next one. */
    } else if (now - history->oldest == HISTORY_TICKS) {
        history->oldest += SNAPSHOT_TICKS; /* The oldest snapshot has just been overwritten. */
    }
}

/* How far back a rewind can go. */
int history_ticks(const History *history) {
    return history->now > history->oldest ? history->now - history->oldest : 0;
}

/* Goes back by so many ticks, or as far as it can. */
void history_rewind(History *history, World *world, int ticks) {
    int goal = ticks < history_ticks(history) ? history->now - ticks : history->oldest;
    if (goal >= history->now || world_restore(world, snapshot_for(history, goal)) != GF_OK) {
        return;
    }
    for (int tick = goal - goal % SNAPSHOT_TICKS; tick < goal; tick++) {
        play_tick(world, history->inputs[tick % HISTORY_TICKS]);
    }
    history->now = goal;
}

void history_destroy(History *history) {
    for (int i = 0; i < SNAPSHOT_COUNT; i++) {
        world_snapshot_destroy(&history->snapshots[i]);
    }
}
