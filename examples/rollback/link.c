#include "link.h"

static uint32_t roll(Link *link, uint32_t bound) {
    link->seed = link->seed * 1664525U + 1013904223U;
    return (link->seed >> 16) % bound;
}

void link_send(Link *link, uint32_t frame, Packet packet) {
    if (roll(link, 100) >= link->loss && link->count < MAX_IN_FLIGHT) {
        link->in_flight[link->count].due = frame + link->delay + roll(link, JITTER);
        link->in_flight[link->count++].packet = packet;
    }
}

bool link_receive(Link *link, uint32_t frame, Packet *packet) {
    for (size_t i = 0; i < link->count; i++) {
        if (link->in_flight[i].due <= frame) {
            *packet = link->in_flight[i].packet;
            link->in_flight[i] = link->in_flight[--link->count];
            return true;
        }
    }
    return false;
}
