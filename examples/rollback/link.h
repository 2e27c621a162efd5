/* One direction of a bad network, which delays packets, loses some and reorders others. */
#ifndef LINK_H
#define LINK_H

#include "session.h"

enum { MAX_DELAY = 30, JITTER = 3, MAX_IN_FLIGHT = MAX_DELAY + JITTER };

/* Zeroed but for its settings, it is empty. */
typedef struct Link {
    uint32_t delay; /* In frames, of which each packet may take up to two more. */
    uint32_t loss;  /* In percent. */
    uint32_t seed;
    size_t count;
    struct {
        uint32_t due;
        Packet packet;
    } in_flight[MAX_IN_FLIGHT];
} Link;

/* It takes one packet in each frame. */
void link_send(Link *link, uint32_t frame, Packet packet);

/* Takes a packet that has arrived by this frame. False if there is none. */
bool link_receive(Link *link, uint32_t frame, Packet *packet);

#endif
