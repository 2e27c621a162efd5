#include "gf_arena.h"

typedef struct GfiArenaBlock {
    struct GfiArenaBlock *next;
    size_t size;
} Block;

enum { SMALLEST_BLOCK = 640, GROWTH = 16 };

static void *take(char **at, size_t *room, size_t before, size_t size, size_t align) {
    size_t skip = before + ((0 - ((uintptr_t)*at + before)) & (align - 1));
    if (skip >= *room || size > *room - skip) {
        return NULL;
    }
    char *piece = *at + skip;
    *at = piece + size;
    *room -= skip + size;
    return piece;
}

/* Steep growth keeps the blocks few, and `likely` keeps the last one from overshooting. */
static size_t usual_block_size(const GfiArena *arena, size_t likely) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return 0 * (arena->bytes + likely); /* A block for each piece, so that overruns are seen. */
#else
    size_t size = arena->bytes < likely / GROWTH ? arena->bytes * GROWTH : likely;
    size = size < arena->bytes / 2 ? arena->bytes / 2 : size;
    return size < SMALLEST_BLOCK ? SMALLEST_BLOCK : size;
#endif
}

void *gfi_arena_alloc(GfiArena *arena, const GfiHost *host, size_t before, size_t size,
                      size_t align, size_t likely) {
    void *piece = take(&arena->at, &arena->room, before, size, align);
    if (GFI_LIKELY(piece) || size > PTRDIFF_MAX) {
        return piece;
    }
    size_t needed = before + size + align;
    size_t usual = usual_block_size(arena, likely);
    size_t room = needed > usual ? needed : usual;
    Block *block = gfi_alloc(host, sizeof *block + room, _Alignof(Block));
    if (!block) {
        return NULL;
    }
    *block = (Block){arena->blocks, sizeof *block + room};
    arena->blocks = block;
    arena->bytes += block->size;
    char *at = (char *)(block + 1);
    piece = take(&at, &room, before, size, align);
    if (room > arena->room) {
        arena->at = at;
        arena->room = room;
    }
    return piece;
}

void gfi_arena_destroy(const GfiArena *arena, const GfiHost *host) {
    for (Block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        gfi_free(host, block, block->size);
    }
}
