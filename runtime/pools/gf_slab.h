/* Internal: slots that never move, each with a generation. The layouts, caches and task pools keep
 * their objects here, and differ in how they choose a free slot.
 *
 * The first chunk has the configured capacity, and lookups try it first. Growth adds
 * chunks, each at least as large as all before it. A slot's index is its chunk's number above its
 * offset in that chunk.
 *
 * Inline functions take the stride so that it is a constant in generated code. */
#ifndef GF_SLAB_H
#define GF_SLAB_H

#include "gf_pool.h"

GFI_BEGIN_C

#define GFI_OFFSET_BITS 27
#define GFI_MAX_CHUNKS 31

typedef struct GfiChunk {
    char *objects;
    uint32_t *generations;
    size_t used; /* The high-water mark. Slots past it are free, whatever their generation. */
    size_t capacity;
} GfiChunk;

typedef struct GfiSlot {
    void *object;
    size_t index;
} GfiSlot;

/* How many bytes a layout wants behind the generations of a chunk with `capacity` slots. */
typedef size_t (*GfiSideBytesFn)(size_t capacity);

typedef struct GfiSlab {
    /* Where the layouts look first for a free slot. A clear resets all three. */
    GfiChunk recent; /* A copy of the chunk for the inline paths, whose mark may lag. */
    char *top;       /* stable: the newest free slot. */
    size_t vacancy;  /* compact: no slot below this index is free. */

    uint64_t acquired;
    uint64_t released; /* Also tells a cursor that what it saw may be gone. */
    GfiChunk first;
    GfiChunk *more; /* By number; entry 0 is unused, and so is any with no capacity. */
    uint32_t chunk_count;
    uint32_t visits;  /* stable: how often in a row the slow paths have met the recent chunk. */
    uint32_t filling; /* No chunk below this number has room past its mark. */
    uint32_t fresh_generation; /* Above all that trimmed chunks ever issued. */
    uint32_t hook_depth;
    uint32_t forgiving; /* In a bulk release, where a hook cannot know which siblings are gone. */
    bool clearing;
    unsigned stride_shift; /* With the next, divides by the stride; see gfi_exact_quotient. */
    uintptr_t stride_inverse;
    size_t slots;
    size_t retired;
    size_t peak;
    size_t bytes;
    GfiSideBytesFn side_bytes;
    const GfiPoolType *type; /* NULL before init and after destroy. */
    GfiHost host;
} GfiSlab;

/* ---- Arithmetic ---- */

/* `bits` is not 0. */
GFI_INLINE unsigned gfi_lowest_bit(uint64_t bits) {
#if defined(__GNUC__) || defined(__clang__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned position = 0;
    for (unsigned width = 32; width; width /= 2) {
        if (!(bits << (64 - width))) {
            position += width;
            bits >>= width;
        }
    }
    return position;
#endif
}

/* The inverse, modulo the word size, of the stride's odd part. Each step doubles the good bits. */
GFI_INLINE uintptr_t gfi_stride_inverse(size_t stride) {
    uintptr_t odd = stride >> gfi_lowest_bit(stride);
    uintptr_t inverse = (3 * odd) ^ 2;
    inverse *= 2 - odd * inverse;
    inverse *= 2 - odd * inverse;
    inverse *= 2 - odd * inverse;
    return inverse * (2 - odd * inverse);
}

/* distance / stride if that is exact, and otherwise more than any chunk holds. So one comparison
 * checks both that a pointer is in range and that it is at the start of an object. */
GFI_INLINE size_t gfi_exact_quotient(uintptr_t distance, uintptr_t inverse, unsigned shift) {
    uintptr_t product = distance * inverse;
    return product >> shift | product << ((0 - shift) % (unsigned)(8 * sizeof product));
}

GFI_INLINE size_t gfi_chunk_offset(const GfiChunk *chunk, const void *object, size_t stride) {
    return gfi_exact_quotient((uintptr_t)object - (uintptr_t)chunk->objects,
                              gfi_stride_inverse(stride), gfi_lowest_bit(stride));
}

GFI_INLINE size_t gfi_slot_offset(size_t index) {
    return index & (GFI_MAX_OBJECTS - 1);
}

/* ---- Slots by index, which must be valid ---- */

GFI_INLINE GfiChunk *gfi_slab_chunk(const GfiSlab *slab, size_t index) {
    size_t number = index >> GFI_OFFSET_BITS;
    return number ? &slab->more[number] : (GfiChunk *)&slab->first;
}

GFI_INLINE GfiChunk *gfi_slab_numbered(const GfiSlab *slab, size_t number) {
    return gfi_slab_chunk(slab, number << GFI_OFFSET_BITS);
}

GFI_INLINE void *gfi_slab_object(const GfiSlab *slab, size_t index, size_t stride) {
    return gfi_slab_chunk(slab, index)->objects + gfi_slot_offset(index) * stride;
}

GFI_INLINE uint32_t *gfi_slab_generation(const GfiSlab *slab, size_t index) {
    return &gfi_slab_chunk(slab, index)->generations[gfi_slot_offset(index)];
}

/* Makes a free slot live. */
GFI_INLINE void gfi_slab_issue(GfiSlab *slab, uint32_t *generation, void *object) {
    (void)object;
    ++*generation;
    slab->acquired++;
    GF_TRACE_ACQUIRE(object, slab->type->stride, slab->type->name);
}

/* Makes a live slot stale, but not yet reusable. */
GFI_INLINE void gfi_slab_expire(GfiSlab *slab, uint32_t *generation, void *object) {
    (void)object;
    ++*generation;
    slab->released++;
    GF_TRACE_RELEASE(object, slab->type->name);
}

/* Whether a slot is live and has generations left for another life. */
GFI_INLINE bool gfi_is_live_and_reusable(uint32_t generation) {
    return GFI_LIKELY(generation & 1) && GFI_LIKELY(generation != UINT32_MAX);
}

/* ---- Lookups, safe on any pointer or handle ---- */

/* Whether the index is under its chunk's mark. */
GFI_INLINE bool gfi_slab_has_slot(const GfiSlab *slab, size_t index) {
    return index >> GFI_OFFSET_BITS < slab->chunk_count &&
           gfi_slot_offset(index) < gfi_slab_chunk(slab, index)->used;
}

/* The index of the slot at this address, if it is under its chunk's mark; or GFI_NO_SLOT. */
size_t gfi_slab_find(const GfiSlab *slab, const void *object);

size_t gfi_slab_find_live_slowly(const GfiSlab *slab, const void *object);

/* The index of the live object at this address, or GFI_NO_SLOT. */
GFI_INLINE size_t gfi_slab_find_live(const GfiSlab *slab, const void *object, size_t stride) {
    size_t offset = gfi_chunk_offset(&slab->first, object, stride);
    if (GFI_LIKELY(offset < slab->first.used && (slab->first.generations[offset] & 1))) {
        GFI_ASSUME(offset < GFI_MAX_OBJECTS);
        return offset;
    }
    return gfi_slab_find_live_slowly(slab, object);
}

/* Reports that `action` was tried on what is no live object, and returns why. */
GfResult gfi_slab_refuse(const GfiSlab *slab, const void *object, const char *action);
GfResult gfi_slab_refuse_as(const GfiSlab *slab, GfResult code, const void *object,
                            const char *action);
GfResult gfi_slab_refuse_handle(const GfiSlab *slab);

/* NULL gives the zero handle. So does any other pointer that is not live, with a report. */
GFI_INLINE GfiHandle gfi_slab_handle(const GfiSlab *slab, const void *object, size_t stride) {
    GfiHandle handle = {0, 0};
    size_t index = gfi_slab_find_live(slab, object, stride);
    if (GFI_LIKELY(index != GFI_NO_SLOT)) {
        handle.index = (uint32_t)index;
        handle.generation = *gfi_slab_generation(slab, index);
    } else if (object) {
        gfi_slab_refuse(slab, object, "take a handle to");
    }
    return handle;
}

GFI_INLINE void *gfi_chunk_resolve(const GfiChunk *chunk, size_t offset, uint32_t generation,
                                   size_t stride) {
    char *object = chunk->objects + offset * stride;
    GFI_ASSUME(object != NULL);
    return GFI_LIKELY(chunk->generations[offset] == (generation | 1)) ? object : NULL;
}

GFI_INLINE void *gfi_slab_resolve(const GfiSlab *slab, uint32_t index, uint32_t generation,
                                  size_t stride) {
    if (GFI_LIKELY(index < slab->first.used)) {
        return gfi_chunk_resolve(&slab->first, index, generation, stride);
    }
    size_t number = index >> GFI_OFFSET_BITS;
    size_t offset = gfi_slot_offset(index);
    if (number && number < slab->chunk_count && offset < slab->more[number].used) {
        return gfi_chunk_resolve(&slab->more[number], offset, generation, stride);
    }
    return NULL;
}

/* ---- Hooks ---- */

/* Goes around each hook. Returns the context to pass to it. */
GFI_INLINE void *gfi_slab_enter_hook(GfiSlab *slab) {
    slab->hook_depth++;
    return slab->host.context;
}

GFI_INLINE void gfi_slab_leave_hook(GfiSlab *slab) {
    slab->hook_depth--;
}

/* GF_ERR_BUSY, reported, if a hook is running; in a clear, one of another pool too. */
GfResult gfi_slab_check_idle(const GfiSlab *slab, const char *action);

/* The peak moves only when the mark does, except where a hook acquires during a release. */
GFI_INLINE void gfi_slab_note_peak(GfiSlab *slab) {
    size_t live = (size_t)(slab->acquired - slab->released);
    if (live > slab->peak) {
        slab->peak = live;
    }
}

/* ---- Growing and shrinking ---- */

/* After a failure the slab is as after destroy. `side_bytes` may be NULL. */
GfResult gfi_slab_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config,
                       GfiSideBytesFn side_bytes);
void gfi_slab_destroy(GfiSlab *slab);

/* The start of a chunk's side bytes, aligned for uint64_t. */
GFI_INLINE void *gfi_chunk_side(const GfiChunk *chunk) {
    return chunk->generations + chunk->capacity + (chunk->capacity & 1);
}

/* Adds a chunk of at least `count` slots. */
GfResult gfi_slab_grow(GfiSlab *slab, size_t count);
GfResult gfi_slab_reserve(GfiSlab *slab, size_t spare);

/* Moves a mark past one more slot, growing if it must, and returns that free slot. A retired one
 * has no object. If the mark cannot move, the index is GFI_NO_SLOT too. */
GfiSlot gfi_slab_extend(GfiSlab *slab);

/* A bit per chunk that trim may free. */
uint32_t gfi_slab_idle_chunks(const GfiSlab *slab);
void gfi_slab_free_chunks(GfiSlab *slab, uint32_t chunks);

/* Between these two a pool runs its release hooks, while nothing can be acquired. */
GfResult gfi_slab_begin_clear(GfiSlab *slab);
void gfi_slab_end_clear(GfiSlab *slab);

GfPoolStats gfi_slab_stats(const GfiSlab *slab);

GFI_END_C

#endif
