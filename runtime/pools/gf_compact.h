/* Internal: the `compact` layout. Acquire takes the lowest free slot, so live objects gather at the
 * front. A bitmap of the free slots finds that one, and tells a loop where the live ones are. */
#ifndef GF_COMPACT_H
#define GF_COMPACT_H

#include "gf_cursor.h"

GFI_BEGIN_C

GfResult gfi_compact_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config);
GfResult gfi_compact_trim(GfiSlab *slab);

/* Sets the bitmaps and `free_count` from the generations. */
void gfi_compact_rebuild(GfiSlab *slab);

GfiSpan gfi_compact_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life);

void *gfi_compact_acquire_slowly(GfiSlab *slab);
GfResult gfi_compact_release_slowly(GfiSlab *slab, void *object);

/* The word of `reusable` that holds the lowest free slot. There must be one. */
GFI_INLINE size_t gfi_compact_lowest_word(GfiSlab *slab) {
    size_t word = slab->lowest;
    while (!slab->reusable[word]) {
        size_t group = word / 64;
        uint64_t words = slab->summary[group] &= ~gfi_bit(word);
        while (GFI_UNLIKELY(!words)) {
            words = slab->summary[++group];
        }
        slab->lowest = word = 64 * group + gfi_lowest_bit(words);
    }
    return word;
}

/* Makes the lowest free slot live. */
GFI_INLINE void *gfi_compact_issue(GfiSlab *slab, size_t stride) {
    size_t word = gfi_compact_lowest_word(slab);
    uint64_t bits = slab->reusable[word];
    size_t index = 64 * word + gfi_lowest_bit(bits);
    void *object = gfi_slab_object(slab, index, stride);
    slab->reusable[word] = bits & (bits - 1);
    slab->free_count--;
    slab->generations[index]++;
    GFI_UNPOISON(object, stride);
    GF_TRACE_ACQUIRE(object, stride, slab->type->name);
    return object;
}

GFI_INLINE void *gfi_compact_acquire(GfiSlab *slab, size_t stride) {
    if (GFI_LIKELY(slab->free_count > slab->floor)) {
        return gfi_compact_issue(slab, stride);
    }
    GfiSlot slot;
    bool has_word = slab->used % 64 != 0; /* The slow path starts each word of the bitmap. */
    return has_word && gfi_slab_acquire_at_mark(slab, stride, &slot)
               ? slot.object
               : gfi_compact_acquire_slowly(slab);
}

GFI_INLINE void gfi_compact_offer(GfiSlab *slab, size_t index) {
    size_t word = index / 64;
    slab->free_count++;
    slab->lowest = word < slab->lowest ? word : slab->lowest;
    slab->reusable[word] |= gfi_bit(index);
    slab->summary[word / 64] |= gfi_bit(word);
}

/* Makes a withheld slot free. */
GFI_INLINE void gfi_compact_recycle(GfiSlab *slab, size_t index, size_t stride) {
    if (gfi_slab_reclaim(slab, index, stride)) {
        gfi_compact_offer(slab, index);
    }
}

GFI_INLINE GfResult gfi_compact_release(GfiSlab *slab, void *object, size_t stride) {
    size_t index;
    if (GFI_UNLIKELY(!gfi_slab_end_life(slab, object, stride, &index))) {
        return gfi_compact_release_slowly(slab, object);
    }
    gfi_compact_offer(slab, index);
    GFI_POISON(object, stride);
    return GF_OK;
}

GFI_END_C

#endif
