/* An allocator whose addresses follow a pattern, as those of a game's own may. It never frees. */
#ifndef DETERMINISM_ARENA_H
#define DETERMINISM_ARENA_H

#include "support.h"

typedef enum Placing {
    PACKED_UP,   /* Each block starts where the last one ended. */
    PACKED_DOWN, /* Each block ends where the last one started. */
    PAGED,       /* All blocks start at multiples of 64 KiB. */
    BOTH_ENDS    /* Blocks come from either end in turn, with gaps at random. */
} Placing;

typedef struct Arena {
    Placing placing;
    char *memory;
    size_t low, high;
    size_t count;
    uint64_t seed;
} Arena;

GfAllocator arena_open(Arena *arena, Placing placing);
void arena_close(Arena *arena);

#endif
