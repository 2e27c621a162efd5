/* gf_arena.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_arena.h"

typedef struct GfiArenaBlock {
    struct GfiArenaBlock *next;
    size_t size;
} GfiArenaBlock;

enum { GFI_SMALLEST_BLOCK = 640, GFI_ARENA_GROWTH = 16 };

static void *gfi_arena_take(char **at, size_t *room, size_t before, size_t size, size_t align) {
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
static size_t gfi_usual_block_size(const GfiArena *arena, size_t likely) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return 0 * (arena->bytes + likely); /* A block for each piece, so that overruns are seen. */
#else
    size_t size =
        arena->bytes < likely / GFI_ARENA_GROWTH ? arena->bytes * GFI_ARENA_GROWTH : likely;
    size = size < arena->bytes / 2 ? arena->bytes / 2 : size;
    return size < GFI_SMALLEST_BLOCK ? GFI_SMALLEST_BLOCK : size;
#endif
}

void *gfi_arena_alloc(GfiArena *arena, const GfiHost *host, size_t before, size_t size,
                      size_t align, size_t likely) {
    void *piece = gfi_arena_take(&arena->at, &arena->room, before, size, align);
    if (GFI_LIKELY(piece) || size > PTRDIFF_MAX) {
        return piece;
    }
    size_t needed = before + size + align;
    size_t usual = gfi_usual_block_size(arena, likely);
    size_t room = needed > usual ? needed : usual;
    GfiArenaBlock *block = gfi_alloc(host, sizeof *block + room, _Alignof(GfiArenaBlock));
    if (!block) {
        return NULL;
    }
    *block = (GfiArenaBlock){arena->blocks, sizeof *block + room};
    arena->blocks = block;
    arena->bytes += block->size;
    char *at = (char *)(block + 1);
    piece = gfi_arena_take(&at, &room, before, size, align);
    if (room > arena->room) {
        arena->at = at;
        arena->room = room;
    }
    return piece;
}

void gfi_arena_destroy(const GfiArena *arena, const GfiHost *host) {
    for (GfiArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        gfi_free(host, block, block->size);
    }
}
