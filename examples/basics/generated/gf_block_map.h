/* gf_block_map.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: finds which of a slab's blocks an address is in, with a table of fixed size.
 *
 * Multiplying by `scale` winds all addresses around a ring, and each arc of the ring names a block.
 * That is only a guess, which the slab confirms with a range check. Where it is wrong, the slab
 * searches its blocks. So any addresses work, and most are quick. */
#ifndef GF_BLOCK_MAP_H
#define GF_BLOCK_MAP_H

#include "gf_core.h"

GFI_BEGIN_C

/* Each growth at least doubles a slab's slots, so GFI_MAX_OBJECTS comes first. */
#define GFI_MAX_BLOCKS 32
#define GFI_MAP_BITS 10

typedef struct GfiBlockMap {
    uintptr_t scale;
    char *objects[GFI_MAX_BLOCKS]; /* NULL for a block that has no memory. */
    size_t firsts[GFI_MAX_BLOCKS];
    size_t counts[GFI_MAX_BLOCKS];
    size_t marked[GFI_MAX_BLOCKS]; /* How many slots of each the slab's inline paths may reach. */
    uint8_t arcs[1 << GFI_MAP_BITS];
} GfiBlockMap;

/* Sets `scale` and `arcs` from the first `block_count` blocks. */
void gfi_map_draw(GfiBlockMap *map, size_t block_count, size_t stride);

GFI_INLINE size_t gfi_map_arc(const GfiBlockMap *map, const void *address) {
    return (uintptr_t)address * map->scale >> (8 * sizeof(uintptr_t) - GFI_MAP_BITS);
}

GFI_END_C

#endif
