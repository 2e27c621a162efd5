/* Internal: memory that is handed out piece by piece and freed all at once. */
#ifndef GF_ARENA_H
#define GF_ARENA_H

#include "gf_core.h"

GFI_BEGIN_C

/* Zeroed, it is empty. */
typedef struct GfiArena {
    struct GfiArenaBlock *blocks;
    char *at;
    size_t room;
    size_t bytes; /* In all its blocks. */
} GfiArena;

/* Returns `size` bytes, not zeroed, with `before` more in front of them; or NULL. `likely` is a
 * guess at how much more will be asked for, which caps the size of a new block. */
void *gfi_arena_alloc(GfiArena *arena, const GfiHost *host, size_t before, size_t size,
                      size_t align, size_t likely);

/* `arena` itself may lie in one of the blocks. It is not left ready for reuse. */
void gfi_arena_destroy(const GfiArena *arena, const GfiHost *host);

GFI_END_C

#endif
