/* Internal: pools with `threads = true`.
 *
 * Generations change atomically, so that of two threads that release one object exactly one wins.
 * Free slots are a stack of indices behind a mutex, and a front, which the manual calls a local
 * store, moves them in batches. */
#ifndef GF_SHARED_H
#define GF_SHARED_H

#include "gf_chunks.h"
#include "gf_cursor.h"

GFI_BEGIN_C

#define GFI_FRONT_BATCH 128

typedef struct GfiShared {
    GfiSlab slab; /* It has no blocks. Its counters, and all below `mutex`, are guarded by that. */
    GfiChunks chunks;
    uint32_t hook_depth; /* Atomic: hooks that run outside fronts. */
    GfiMutex mutex;
    uint64_t acquired;
    uint64_t released;
    uint32_t *free;
    size_t free_count;
    size_t free_room;
    size_t open_fronts; /* Used since they were last flushed. */
} GfiShared;

typedef struct GfiFront {
    GfiShared *shared;
    size_t count;
    size_t room; /* 0 until it is open, which sends the first release down the slow path. */
    uint64_t acquired;
    uint64_t released;
    uint32_t hook_depth;
    uint32_t slots[2 * GFI_FRONT_BATCH];
} GfiFront;

GfResult gfi_shared_init(GfiShared *shared, const GfiPoolType *type, const GfPoolConfig *config);
void gfi_shared_destroy(GfiShared *shared);
GfResult gfi_shared_reserve(GfiShared *shared, size_t spare);
GfResult gfi_shared_trim(GfiShared *shared);
GfResult gfi_shared_check_idle(const GfiShared *shared, const char *action);
GfResult gfi_shared_begin_clear(GfiShared *shared);
void gfi_shared_end_clear(GfiShared *shared);
GfPoolStats gfi_shared_stats(const GfiShared *shared);

/* Gives one slot at a time, since a release through a front is not counted where a cursor looks. */
GfiSpan gfi_shared_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life);
GfiCursor gfi_shared_after(GfiCursor cursor, const void *object, size_t stride);
size_t gfi_shared_live(const GfiShared *shared);

/* The sanitizer keeps one mark for 8 bytes, and two threads must not share one. */
#define GFI_SHARED_POISON(object, stride) ((stride) % 8 ? (void)0 : GFI_POISON(object, stride))
#define GFI_SHARED_UNPOISON(object, stride) ((stride) % 8 ? (void)0 : GFI_UNPOISON(object, stride))

/* Makes live a slot that the calling thread took off a free stack. */
GFI_INLINE void *gfi_shared_issue(GfiShared *shared, size_t index, size_t stride) {
    void *object = gfi_chunks_object(&shared->chunks, index, stride);
    uint32_t *generation = gfi_chunks_generation(&shared->chunks, index);
    GFI_ASSUME(object != NULL);
    GFI_SHARED_UNPOISON(object, stride);
    gfi_atomic_store(generation, gfi_atomic_load(generation) + 1);
    GF_TRACE_ACQUIRE(object, stride, shared->slab.type->name);
    return object;
}

void *gfi_shared_acquire(GfiShared *shared, size_t stride);

/* The half of a release that comes before a hook; a recycle is the other. */
GFI_INLINE GfResult gfi_shared_withdraw(GfiShared *shared, void *object, size_t stride,
                                        size_t *index) {
    GfiSlab *slab = &shared->slab;
    const GfiChunk *first = &shared->chunks.each[0];
    *index = gfi_strides_from(first->objects, object, stride);
    if (GFI_UNLIKELY(*index >= first->count) &&
        (*index = gfi_chunks_find(&shared->chunks, object, stride)) == GFI_NO_SLOT) {
        return gfi_slab_refuse_as(slab, GF_ERR_FOREIGN, object, "release");
    }
    uint32_t *generation = gfi_chunks_generation(&shared->chunks, *index);
    uint32_t live = gfi_atomic_load(generation) | 1;
    if (GFI_UNLIKELY(!gfi_atomic_replace(generation, live, live + 1))) {
        return gfi_slab_refuse_as(slab, GF_ERR_DOUBLE_RELEASE, object, "release");
    }
    GF_TRACE_RELEASE(object, slab->type->name);
    return GF_OK;
}

/* The same by handle. It returns the object, or NULL after a report. */
void *gfi_shared_withdraw_handle(GfiShared *shared, uint32_t index, uint32_t generation);

void gfi_shared_recycle(GfiShared *shared, size_t index, size_t stride);
GfResult gfi_shared_release(GfiShared *shared, void *object, size_t stride);

GfiHandle gfi_shared_handle(const GfiShared *shared, const void *object, size_t stride);

GFI_INLINE void *gfi_shared_resolve(const GfiShared *shared, uint32_t index, uint32_t generation,
                                    size_t stride) {
    const GfiChunks *chunks = &shared->chunks;
    if (gfi_chunks_have(chunks, index) &&
        gfi_atomic_load(gfi_chunks_generation(chunks, index)) == (generation | 1)) {
        return gfi_chunks_object(chunks, index, stride);
    }
    return NULL;
}

GFI_INLINE void *gfi_shared_enter_hook(GfiShared *shared) {
    gfi_atomic_add(&shared->hook_depth, 1);
    return shared->slab.host.context;
}

GFI_INLINE void gfi_shared_leave_hook(GfiShared *shared) {
    gfi_atomic_add(&shared->hook_depth, -1);
}

/* ---- Fronts ---- */

void gfi_front_init(GfiFront *front, GfiShared *shared);
void gfi_front_flush(GfiFront *front);
bool gfi_front_refill(GfiFront *front);
void gfi_front_recycle_slowly(GfiFront *front, size_t index);

GFI_INLINE void *gfi_front_acquire(GfiFront *front, size_t stride) {
    if (GFI_UNLIKELY(!front->count) && !gfi_front_refill(front)) {
        return NULL;
    }
    front->acquired++;
    return gfi_shared_issue(front->shared, front->slots[--front->count], stride);
}

GFI_INLINE void gfi_front_recycle(GfiFront *front, size_t index, size_t stride) {
    const GfiChunks *chunks = &front->shared->chunks;
    if (GFI_UNLIKELY(front->count == front->room ||
                     gfi_atomic_load(gfi_chunks_generation(chunks, index)) == GFI_RETIRED)) {
        gfi_front_recycle_slowly(front, index);
        return;
    }
    GFI_SHARED_POISON(gfi_chunks_object(chunks, index, stride), stride);
    front->slots[front->count++] = (uint32_t)index;
    front->released++;
}

GFI_INLINE GfResult gfi_front_release(GfiFront *front, void *object, size_t stride) {
    size_t index;
    GfResult result = gfi_shared_withdraw(front->shared, object, stride, &index);
    if (GFI_LIKELY(result == GF_OK)) {
        gfi_front_recycle(front, index, stride);
    }
    return result;
}

/* An open front already keeps clear and trim out, so its hooks need not touch shared memory. */
void gfi_front_open(GfiFront *front);

GFI_INLINE void *gfi_front_enter_hook(GfiFront *front) {
    if (GFI_UNLIKELY(!front->room)) {
        gfi_front_open(front);
    }
    front->hook_depth++;
    return front->shared->slab.host.context;
}

GFI_INLINE void gfi_front_leave_hook(GfiFront *front) {
    front->hook_depth--;
}

GFI_END_C

#endif
