#include "gf_cursor.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define GFI_HAS_SSE2
#endif

enum { GFI_SPAN_SLOTS = 64 };

/* A bit for each odd one of `count` generations. */
static uint64_t gfi_live_bits(const uint32_t *generations, size_t count) {
    uint64_t bits = 0;
    size_t at = 0;
#ifdef GFI_HAS_SSE2
    for (; at + 16 <= count; at += 16) {
        const __m128i *four = (const void *)(generations + at);
        __m128i low = _mm_packs_epi32(_mm_slli_epi32(_mm_loadu_si128(four), 31),
                                      _mm_slli_epi32(_mm_loadu_si128(four + 1), 31));
        __m128i high = _mm_packs_epi32(_mm_slli_epi32(_mm_loadu_si128(four + 2), 31),
                                       _mm_slli_epi32(_mm_loadu_si128(four + 3), 31));
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(_mm_packs_epi16(low, high)) << at;
    }
#endif
    for (; at < count; at++) {
        bits |= (uint64_t)(generations[at] & 1) << at;
    }
    return bits;
}

GfiSpan gfi_slab_scan(const GfiSlab *slab, size_t from, size_t end) {
    while (from < end && from >> GFI_OFFSET_BITS < slab->chunk_count) {
        const GfiChunk *chunk = gfi_slab_chunk(slab, from);
        size_t offset = gfi_slot_offset(from);
        if (offset >= chunk->used) {
            from += GFI_MAX_OBJECTS - offset;
            continue;
        }
        size_t count =
            chunk->used - offset < GFI_SPAN_SLOTS ? chunk->used - offset : GFI_SPAN_SLOTS;
        uint64_t bits = gfi_live_bits(chunk->generations + offset, count);
        if (bits == UINT64_MAX) {
            return (GfiSpan){(uint32_t)from, GFI_SPAN_SLOTS, 0};
        }
        if (bits) {
            return (GfiSpan){(uint32_t)from, 0, bits};
        }
        from += count;
    }
    return (GfiSpan){0};
}

size_t gfi_slab_end_index(const GfiSlab *slab) {
    for (size_t number = slab->chunk_count; number-- > 1;) {
        if (slab->more[number].used) {
            return (number << GFI_OFFSET_BITS) + slab->more[number].used;
        }
    }
    return slab->first.used;
}
