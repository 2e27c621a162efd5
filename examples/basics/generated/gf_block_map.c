/* gf_block_map.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_block_map.h"

#include <string.h>

/* How many bytes of the blocks would share a place on the ring with those of another. */
static uintptr_t gfi_map_overlap(const GfiBlockMap *map, size_t block_count, size_t stride,
                                 uintptr_t scale) {
    uintptr_t bytes = 0;
    for (size_t a = 0; a < block_count; a++) {
        for (size_t b = 0; b < block_count && map->objects[a]; b++) {
            uintptr_t ahead = ((uintptr_t)map->objects[b] - (uintptr_t)map->objects[a]) * scale;
            uintptr_t length = map->counts[a] * stride * scale;
            if (a != b && map->objects[b] && ahead < length) {
                uintptr_t rest = (length - ahead) / scale;
                uintptr_t whole = map->counts[b] * stride;
                bytes += rest < whole ? rest : whole;
            }
        }
    }
    return bytes;
}

/* A short ring has the finest arcs, and a long one the fewest overlaps. This tries rings from just
 * over the blocks' total size to about eight times that. */
static uintptr_t gfi_map_best_scale(const GfiBlockMap *map, size_t block_count, size_t stride) {
    enum { GFI_RINGS_TRIED = 32 };
    size_t slots = map->firsts[block_count - 1] + map->counts[block_count - 1];
    uintptr_t scale = UINTPTR_MAX / slots / stride;
    uintptr_t best = 1, least = UINTPTR_MAX;
    for (int tried = 0; tried < GFI_RINGS_TRIED && scale && least; tried++) {
        scale -= scale / 16;
        uintptr_t overlap = gfi_map_overlap(map, block_count, stride, scale);
        if (overlap < least) {
            least = overlap;
            best = scale;
        }
    }
    return best;
}

/* Later blocks are larger, so where two share an arc, the later one gets it. */
void gfi_map_draw(GfiBlockMap *map, size_t block_count, size_t stride) {
    map->scale = gfi_map_best_scale(map, block_count, stride);
    memset(map->arcs, 0, sizeof map->arcs);
    for (size_t number = 0; number < block_count; number++) {
        const char *objects = map->objects[number];
        if (objects) {
            size_t last = gfi_map_arc(map, objects + (map->counts[number] - 1) * stride);
            for (size_t arc = gfi_map_arc(map, objects); arc != last;
                 arc = (arc + 1) % sizeof map->arcs) {
                map->arcs[arc] = (uint8_t)number;
            }
            map->arcs[last] = (uint8_t)number;
        }
    }
}
