#include "arena.h"

#include <stdlib.h>

enum { ARENA_BYTES = 16 << 20, PAGE_BYTES = 64 << 10 };

static void *arena_alloc(void *user, size_t size, size_t align) {
    Arena *arena = user;
    bool from_top = arena->placing == PACKED_DOWN;
    size_t gap = 0;
    if (arena->placing == BOTH_ENDS) {
        from_top = arena->count++ % 2;
        gap = test_random(&arena->seed, PAGE_BYTES / 2);
    } else if (arena->placing == PAGED) {
        align = PAGE_BYTES;
    }
    assert_true(size + gap + align <= arena->high - arena->low);
    if (from_top) {
        arena->high -= size + gap;
        arena->high -= (uintptr_t)(arena->memory + arena->high) % align;
        return arena->memory + arena->high;
    }
    arena->low += gap;
    arena->low += (0 - (uintptr_t)(arena->memory + arena->low)) % align + size;
    return arena->memory + arena->low - size;
}

GfAllocator arena_open(Arena *arena, Placing placing) {
    *arena = (Arena){placing, malloc(ARENA_BYTES), .high = ARENA_BYTES};
    assert_non_null(arena->memory);
    return (GfAllocator){arena_alloc, NULL, arena};
}

void arena_close(Arena *arena) {
    free(arena->memory);
}
