/* Internal: the memory of a pool with threads.
 *
 * Other threads read generations without a lock, so these cannot lie in one array that moves, as a
 * slab's do. Each chunk has its own. A slot's index is its chunk's number above its offset. */
#ifndef GF_CHUNKS_H
#define GF_CHUNKS_H

#include "gf_slab.h"
#include "gf_thread.h"

GFI_BEGIN_C

#define GFI_OFFSET_BITS 27
#define GFI_MAX_CHUNKS 31

typedef struct GfiChunk {
    char *objects;
    uint32_t *generations;
    size_t count;
} GfiChunk;

typedef struct GfiChunks {
    GfiChunk each[GFI_MAX_CHUNKS];
    uint32_t published; /* Atomic: a bit for each chunk that any thread may read. */
} GfiChunks;

/* `slab` has no blocks of its own, and keeps the books: the host, `capacity` and `bytes`. Its mark
 * is past the highest index. */

/* Makes the chunk with this number, without publishing it. */
bool gfi_chunks_make(GfiChunks *chunks, GfiSlab *slab, size_t number, size_t count);

/* Frees a chunk for each bit. None of their handles may come back. */
void gfi_chunks_free(GfiChunks *chunks, GfiSlab *slab, uint32_t numbers);

/* A bit for each chunk that trim may free. */
uint32_t gfi_chunks_idle(const GfiChunks *chunks);

/* The index of the slot at this address, live or not; or GFI_NO_SLOT. The search starts with the
 * last chunk, which has about half of the slots. */
GFI_INLINE size_t gfi_chunks_find(const GfiChunks *chunks, const void *object, size_t stride) {
    for (uint32_t left = gfi_atomic_load(&chunks->published); left;) {
        size_t number = gfi_highest_bit(left);
        size_t offset = gfi_strides_from(chunks->each[number].objects, object, stride);
        if (offset < chunks->each[number].count) {
            return number << GFI_OFFSET_BITS | offset;
        }
        left ^= UINT32_C(1) << number;
    }
    return GFI_NO_SLOT;
}

GFI_INLINE size_t gfi_chunk_offset(size_t index) {
    return index & (GFI_MAX_OBJECTS - 1);
}

/* Safe on any index. */
GFI_INLINE bool gfi_chunks_have(const GfiChunks *chunks, uint32_t index) {
    uint32_t number = index >> GFI_OFFSET_BITS;
    return index < chunks->each[0].count || ((gfi_atomic_load(&chunks->published) >> number & 1) &&
                                             gfi_chunk_offset(index) < chunks->each[number].count);
}

GFI_INLINE void *gfi_chunks_object(const GfiChunks *chunks, size_t index, size_t stride) {
    return chunks->each[index >> GFI_OFFSET_BITS].objects + gfi_chunk_offset(index) * stride;
}

GFI_INLINE uint32_t *gfi_chunks_generation(const GfiChunks *chunks, size_t index) {
    return &chunks->each[index >> GFI_OFFSET_BITS].generations[gfi_chunk_offset(index)];
}

GFI_END_C

#endif
