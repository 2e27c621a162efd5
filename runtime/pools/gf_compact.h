/* Internal: the `compact` layout. Acquire takes the lowest free slot, so live objects gather at the
 * front, and bitmaps tell a loop where they are. */
#ifndef GF_COMPACT_H
#define GF_COMPACT_H

#include "gf_cursor.h"

GFI_BEGIN_C

/* A bit each for 64 slots. One that is retired, or in its release hook, is in neither set.
 *
 * A chunk's side bytes are these words, then a summary with a bit for each word that may have a
 * reusable slot. Both mean nothing past the chunk's mark, which makes a clear free. */
typedef struct GfiSlotBits {
    uint64_t live;
    uint64_t reusable;
} GfiSlotBits;

GFI_INLINE GfiSlotBits *gfi_compact_words(const GfiChunk *chunk) {
    return (GfiSlotBits *)gfi_chunk_side(chunk);
}

GFI_INLINE uint64_t *gfi_compact_summary(const GfiChunk *chunk) {
    return (uint64_t *)(void *)(gfi_compact_words(chunk) + (chunk->capacity + 63) / 64);
}

GFI_INLINE uint64_t gfi_bit(size_t position) {
    return UINT64_C(1) << (position % 64);
}

GfResult gfi_compact_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config);
GfResult gfi_compact_trim(GfiSlab *slab);
GfiSpan gfi_compact_scan(const GfiSlab *slab, size_t from, size_t end);

/* Makes the lowest reusable slot of a word live. */
GFI_INLINE void *gfi_compact_issue(GfiSlab *slab, const GfiChunk *chunk, size_t word_number,
                                   size_t stride) {
    GfiSlotBits *word = &gfi_compact_words(chunk)[word_number];
    uint64_t reusable = word->reusable;
    size_t offset = 64 * word_number + gfi_lowest_bit(reusable);
    char *object = chunk->objects + offset * stride;
    GFI_ASSUME(object != NULL);
    GFI_UNPOISON(object, stride);
    gfi_slab_issue(slab, &chunk->generations[offset], object);
    word->live |= gfi_bit(offset);
    word->reusable = reusable & (reusable - 1);
    return object;
}

void *gfi_compact_acquire_slowly(GfiSlab *slab);

GFI_INLINE void *gfi_compact_acquire(GfiSlab *slab, size_t stride) {
    size_t word_number = slab->vacancy / 64;
    if (slab->vacancy >= slab->first.used ||
        !gfi_compact_words(&slab->first)[word_number].reusable) {
        return gfi_compact_acquire_slowly(slab);
    }
    return gfi_compact_issue(slab, &slab->first, word_number, stride);
}

GFI_INLINE void gfi_compact_expire(GfiSlab *slab, const GfiChunk *chunk, size_t offset,
                                   void *object) {
    gfi_compact_words(chunk)[offset / 64].live &= ~gfi_bit(offset);
    gfi_slab_expire(slab, &chunk->generations[offset], object);
}

GFI_INLINE void gfi_compact_offer(GfiSlab *slab, const GfiChunk *chunk, size_t index) {
    size_t word_number = gfi_slot_offset(index) / 64;
    gfi_compact_words(chunk)[word_number].reusable |= gfi_bit(index);
    gfi_compact_summary(chunk)[word_number / 64] |= gfi_bit(word_number);
    slab->vacancy = index < slab->vacancy ? index : slab->vacancy;
}

/* The halves of a release, before and after a hook. */
GfResult gfi_compact_withdraw(GfiSlab *slab, void *object, size_t stride, size_t *index);
void gfi_compact_recycle(GfiSlab *slab, size_t index, size_t stride);

GfResult gfi_compact_release_slowly(GfiSlab *slab, void *object, size_t stride);

GFI_INLINE GfResult gfi_compact_release(GfiSlab *slab, void *object, size_t stride) {
    const GfiChunk chunk = slab->recent;
    size_t index = gfi_chunk_offset(&chunk, object, stride);
    if (GFI_UNLIKELY(index >= chunk.used || !gfi_is_live_and_reusable(chunk.generations[index]))) {
        return gfi_compact_release_slowly(slab, object, stride);
    }
    gfi_compact_expire(slab, &chunk, index, object);
    gfi_compact_offer(slab, &chunk, index);
    GFI_POISON(object, stride);
    return GF_OK;
}

GFI_END_C

#endif
