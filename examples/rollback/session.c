#include "session.h"

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static void remember(Session *session) {
    const World *world = &session->world;
    must(world_snapshot(world, &session->snapshots[world->tick % HISTORY]));
    session->checksums[world->tick % HISTORY] = world_checksum(world);
}

void session_start(Session *session, int player, int32_t damage) {
    *session = (Session){.player = player, .damage = damage};
    start_duel(&session->world);
    remember(session);
}

void session_end(Session *session) {
    for (int i = 0; i < HISTORY; i++) {
        world_snapshot_destroy(&session->snapshots[i]);
    }
    world_destroy(&session->world);
}

/* The guess is that the other player still holds the same buttons. */
static void advance(Session *session) {
    uint8_t *buttons = session->buttons[session->world.tick % HISTORY];
    int other = !session->player;
    if (session->world.tick >= session->confirmed) {
        buttons[other] = session->buttons[(session->confirmed - 1) % HISTORY][other];
    }
    play_tick(&session->world, buttons, session->damage);
    remember(session);
}

void session_play(Session *session, uint8_t buttons) {
    if (!session->has_parted && session->world.tick < session->confirmed + MAX_GUESSES) {
        session->buttons[session->world.tick % HISTORY][session->player] = buttons;
        advance(session);
    }
}

Packet session_packet(const Session *session) {
    uint32_t tick = session->world.tick;
    Packet packet = {.ticks = tick, .settled = least(tick, session->confirmed)};
    for (int i = 0; i < HISTORY; i++) {
        packet.buttons[i] = session->buttons[i][session->player];
        packet.checksums[i] = session->checksums[i];
    }
    return packet;
}

static void roll_back(Session *session, uint32_t tick) {
    uint32_t present = session->world.tick;
    must(world_restore(&session->world, &session->snapshots[tick % HISTORY]));
    while (session->world.tick < present) {
        advance(session);
    }
    session->rollbacks++;
    session->replayed_ticks += present - tick;
}

void session_receive(Session *session, const Packet *packet) {
    uint32_t first_wrong = session->world.tick;
    for (; session->confirmed < packet->ticks; session->confirmed++) {
        uint32_t tick = session->confirmed;
        uint8_t *guess = &session->buttons[tick % HISTORY][!session->player];
        if (*guess != packet->buttons[tick % HISTORY]) {
            *guess = packet->buttons[tick % HISTORY];
            first_wrong = least(first_wrong, tick);
        }
    }
    if (first_wrong < session->world.tick) {
        roll_back(session, first_wrong);
    }

    /* The sender had both players' buttons for these ticks, and by now so has this session. */
    while (!session->has_parted && session->agreed <= packet->settled) {
        uint32_t at = session->agreed % HISTORY;
        session->has_parted = session->checksums[at] != packet->checksums[at];
        session->agreed += !session->has_parted;
    }
}

GfResult session_save_parting(Session *session, const char *path, GfError *error) {
    must(world_restore(&session->world, &session->snapshots[session->agreed % HISTORY]));
    return world_save_file(&session->world, path, error);
}
