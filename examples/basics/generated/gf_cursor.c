/* gf_cursor.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_cursor.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define GFI_HAS_SSE2
#endif

enum { GFI_SPAN_SLOTS = 64 };

uint64_t gfi_live_bits(const uint32_t *generations, size_t count) {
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

GfiSpan gfi_slab_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life) {
    end = gfi_scan_end(slab, end, life);
    for (; from < end; from += GFI_SPAN_SLOTS) {
        size_t count = end - from < GFI_SPAN_SLOTS ? end - from : GFI_SPAN_SLOTS;
        uint64_t bits = gfi_live_bits(slab->generations + from, count);
        if (bits == UINT64_MAX) {
            return gfi_slab_span(slab, from, end, GFI_SPAN_SLOTS, 0);
        }
        if (bits) {
            unsigned gap = gfi_lowest_bit(bits);
            return gfi_slab_span(slab, from + gap, end, 0, bits >> gap);
        }
    }
    return (GfiSpan){0};
}

GfiSpan gfi_stable_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life) {
    if (slab->free_count || slab->withheld) {
        return gfi_slab_scan(slab, from, end, life);
    }
    return gfi_slab_span(slab, from, gfi_scan_end(slab, end, life), SIZE_MAX, 0);
}

size_t gfi_index_after(const GfiSlab *slab, const void *object, size_t index) {
    if (index == GFI_NO_SLOT) {
        gfi_slab_refuse_as(slab, GF_ERR_FOREIGN, object, "loop after");
        return GFI_NO_SLOT;
    }
    return index + 1;
}
