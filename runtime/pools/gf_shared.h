/* Internal: pools with `threads = true`.
 *
 * Generations change atomically, so that of two threads that release one object exactly one wins.
 * Free slots are a stack of indices behind a mutex, and a front moves them in batches. Every
 * chunk's mark is at its end, so that a published chunk never changes. */
#ifndef GF_SHARED_H
#define GF_SHARED_H

#include "gf_cursor.h"
#include "gf_thread.h"

GFI_BEGIN_C

#define GFI_FRONT_BATCH 128

typedef struct GfiShared {
    GfiSlab slab;        /* Counters and growth are guarded by the mutex. */
    uint32_t published;  /* Atomic: a bit for each chunk that a thread may read without it. */
    uint32_t hook_depth; /* Atomic: hooks that run outside fronts. */
    GfiMutex mutex;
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
GfiSpan gfi_shared_scan(const GfiSlab *slab, size_t from, size_t end);

/* The sanitizer keeps one mark for 8 bytes, and two threads must not share one. */
#define GFI_SHARED_POISON(object, stride) ((stride) % 8 ? (void)0 : GFI_POISON(object, stride))
#define GFI_SHARED_UNPOISON(object, stride) ((stride) % 8 ? (void)0 : GFI_UNPOISON(object, stride))

/* Makes live a slot that the calling thread took off a free stack. */
GFI_INLINE void *gfi_shared_issue(GfiShared *shared, size_t index, size_t stride) {
    void *object = gfi_slab_object(&shared->slab, index, stride);
    uint32_t *generation = gfi_slab_generation(&shared->slab, index);
    GFI_ASSUME(object != NULL);
    GFI_SHARED_UNPOISON(object, stride);
    gfi_atomic_store(generation, gfi_atomic_load(generation) + 1);
    GF_TRACE_ACQUIRE(object, stride, shared->slab.type->name);
    return object;
}

void *gfi_shared_acquire(GfiShared *shared, size_t stride);

/* The index of the slot at this address, live or not; or GFI_NO_SLOT. */
size_t gfi_shared_find(const GfiShared *shared, const void *object);

/* The half of a release that comes before a hook; a recycle is the other. */
GFI_INLINE GfResult gfi_shared_withdraw(GfiShared *shared, void *object, size_t stride,
                                        size_t *index) {
    GfiSlab *slab = &shared->slab;
    *index = gfi_chunk_offset(&slab->first, object, stride);
    if (GFI_UNLIKELY(*index >= slab->first.used) &&
        (*index = gfi_shared_find(shared, object)) == GFI_NO_SLOT) {
        return gfi_slab_refuse_as(slab, GF_ERR_FOREIGN, object, "release");
    }
    uint32_t *generation = gfi_slab_generation(slab, *index);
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
    const GfiSlab *slab = &shared->slab;
    bool is_slot = index < slab->first.used ||
                   ((gfi_atomic_load(&shared->published) >> (index >> GFI_OFFSET_BITS) & 1) &&
                    gfi_slot_offset(index) < gfi_slab_chunk(slab, index)->used);
    if (is_slot && gfi_atomic_load(gfi_slab_generation(slab, index)) == (generation | 1)) {
        return gfi_slab_object(slab, index, stride);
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
    const GfiSlab *slab = &front->shared->slab;
    if (GFI_UNLIKELY(front->count == front->room ||
                     gfi_atomic_load(gfi_slab_generation(slab, index)) == GFI_RETIRED)) {
        gfi_front_recycle_slowly(front, index);
        return;
    }
    GFI_SHARED_POISON(gfi_slab_object(slab, index, stride), stride);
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
