#include "gf_shared.h"

#include <string.h>

enum { GFI_FRONT_ROOM = 2 * GFI_FRONT_BATCH };

/* There is no mutex before init or after destroy. */
static void gfi_shared_lock(const GfiShared *shared) {
    if (shared->slab.type) {
        gfi_mutex_lock((GfiMutex *)&shared->mutex);
    }
}

static void gfi_shared_unlock(const GfiShared *shared) {
    if (shared->slab.type) {
        gfi_mutex_unlock((GfiMutex *)&shared->mutex);
    }
}

/* One front may hand in its releases before another hands in the matching acquires. */
static size_t gfi_counted_live(const GfiSlab *slab) {
    uint64_t live = slab->acquired > slab->released ? slab->acquired - slab->released : 0;
    size_t capacity = slab->slots - slab->retired;
    return live < capacity ? (size_t)live : capacity;
}

static void gfi_note_peak(GfiSlab *slab) {
    size_t live = gfi_counted_live(slab);
    slab->peak = live > slab->peak ? live : slab->peak;
}

static void gfi_stack_free_slots(GfiShared *shared, size_t number) {
    size_t first = number << GFI_OFFSET_BITS;
    const GfiChunk *chunk = gfi_slab_chunk(&shared->slab, first);
    for (size_t offset = chunk->used; offset-- > 0;) {
        if (!(chunk->generations[offset] & 1) && chunk->generations[offset] != GFI_RETIRED) {
            shared->free[shared->free_count++] = (uint32_t)(first + offset);
        }
    }
}

static void gfi_restack_all(GfiShared *shared) {
    shared->free_count = 0;
    for (size_t number = shared->slab.chunk_count; number-- > 0;) {
        gfi_stack_free_slots(shared, number);
    }
}

static bool gfi_resize_stack(GfiShared *shared) {
    const GfiHost *host = &shared->slab.host;
    uint32_t *stack = gfi_alloc_array(host, shared->slab.slots, sizeof *stack, _Alignof(uint32_t));
    if (!stack) {
        return false;
    }
    if (shared->free_count) {
        memcpy(stack, shared->free, shared->free_count * sizeof *stack);
    }
    gfi_free(host, shared->free, shared->free_room * sizeof *stack);
    shared->free = stack;
    shared->free_room = shared->slab.slots;
    return true;
}

static void gfi_shared_publish(GfiShared *shared, size_t number) {
    GfiChunk *chunk = gfi_slab_numbered(&shared->slab, number);
    size_t stride = shared->slab.type->stride;
    if (stride % 8) {
        GFI_UNPOISON(chunk->objects, chunk->capacity * stride);
    }
    chunk->used = chunk->capacity;
    gfi_stack_free_slots(shared, number);
    gfi_atomic_store(&shared->published, shared->published | UINT32_C(1) << number);
}

/* With the mutex held. */
static GfResult gfi_shared_grow(GfiShared *shared, size_t count) {
    GfResult result = gfi_slab_grow(&shared->slab, count);
    if (result != GF_OK) {
        return result;
    }
    unsigned number = gfi_lowest_bit(~shared->published);
    if (shared->slab.slots > shared->free_room && !gfi_resize_stack(shared)) {
        gfi_slab_free_chunks(&shared->slab, UINT32_C(1) << number);
        return GF_ERR_OUT_OF_MEMORY;
    }
    gfi_shared_publish(shared, number);
    return GF_OK;
}

/* With the mutex held. */
static bool gfi_has_free_slot(GfiShared *shared) {
    return !shared->slab.clearing && (shared->free_count || gfi_shared_grow(shared, 1) == GF_OK);
}

static void gfi_free_memory(GfiShared *shared) {
    gfi_free(&shared->slab.host, shared->free, shared->free_room * sizeof *shared->free);
    gfi_slab_destroy(&shared->slab);
    *shared = (GfiShared){.slab = shared->slab};
}

GfResult gfi_shared_init(GfiShared *shared, const GfiPoolType *type, const GfPoolConfig *config) {
    *shared = (GfiShared){0};
    if (gfi_slab_init(&shared->slab, type, config, NULL) != GF_OK || !gfi_resize_stack(shared) ||
        !gfi_mutex_init(&shared->mutex)) {
        gfi_free_memory(shared);
        return GF_ERR_OUT_OF_MEMORY;
    }
    gfi_shared_publish(shared, 0);
    return GF_OK;
}

void gfi_shared_destroy(GfiShared *shared) {
    if (shared->slab.type) {
        gfi_mutex_destroy(&shared->mutex);
        gfi_free_memory(shared);
    }
}

GfResult gfi_shared_reserve(GfiShared *shared, size_t spare) {
    gfi_shared_lock(shared);
    GfResult result =
        spare <= shared->free_count ? GF_OK : gfi_shared_grow(shared, spare - shared->free_count);
    gfi_shared_unlock(shared);
    return result;
}

GfResult gfi_shared_check_idle(const GfiShared *shared, const char *action) {
    if (shared->open_fronts || shared->slab.clearing || gfi_atomic_load(&shared->hook_depth)) {
        return gfi_report(&shared->slab.host, GF_ERR_BUSY,
                          "cannot %s from a hook of %s, or before every front is flushed", action,
                          shared->slab.type->name);
    }
    return GF_OK;
}

GfResult gfi_shared_trim(GfiShared *shared) {
    if (gfi_shared_check_idle(shared, "trim the pool") != GF_OK) {
        return GF_ERR_BUSY;
    }
    uint32_t idle = gfi_slab_idle_chunks(&shared->slab);
    if (idle) {
        gfi_slab_free_chunks(&shared->slab, idle);
        shared->published &= ~idle;
        gfi_restack_all(shared);
        (void)gfi_resize_stack(shared); /* Without memory, the larger stack serves. */
    }
    return GF_OK;
}

GfResult gfi_shared_begin_clear(GfiShared *shared) {
    GfResult result = gfi_shared_check_idle(shared, "clear or destroy the pool");
    return result == GF_OK ? gfi_slab_begin_clear(&shared->slab) : result;
}

void gfi_shared_end_clear(GfiShared *shared) {
    GfiSlab *slab = &shared->slab;
    for (size_t number = 0; number < slab->chunk_count; number++) {
        const GfiChunk *chunk = gfi_slab_numbered(slab, number);
        for (size_t offset = 0; offset < chunk->used; offset++) {
            if (chunk->generations[offset] & 1) {
                void *object = chunk->objects + offset * slab->type->stride;
                gfi_slab_expire(slab, &chunk->generations[offset], object);
                GFI_SHARED_POISON(object, slab->type->stride);
                slab->retired += chunk->generations[offset] == GFI_RETIRED;
            }
        }
    }
    gfi_restack_all(shared);
    slab->clearing = false;
}

GfPoolStats gfi_shared_stats(const GfiShared *shared) {
    gfi_shared_lock(shared);
    GfPoolStats stats = gfi_slab_stats(&shared->slab);
    stats.live = gfi_counted_live(&shared->slab);
    stats.spare = stats.capacity - stats.live;
    stats.bytes += shared->free_room * sizeof *shared->free;
    gfi_shared_unlock(shared);
    return stats;
}

GfiSpan gfi_shared_scan(const GfiSlab *slab, size_t from, size_t end) {
    if (from < end && gfi_slab_has_slot(slab, from) && (*gfi_slab_generation(slab, from) & 1)) {
        return (GfiSpan){(uint32_t)from, 1, 0};
    }
    GfiSpan span = gfi_slab_scan(slab, from, end);
    return span.run ? (GfiSpan){span.index, 1, 0}
                    : (GfiSpan){span.index, 0, span.bits & (0 - span.bits)};
}

void *gfi_shared_acquire(GfiShared *shared, size_t stride) {
    size_t index = GFI_NO_SLOT;
    gfi_shared_lock(shared);
    if (gfi_has_free_slot(shared)) {
        index = shared->free[--shared->free_count];
        shared->slab.acquired++;
        gfi_note_peak(&shared->slab);
    }
    gfi_shared_unlock(shared);
    return index == GFI_NO_SLOT ? NULL : gfi_shared_issue(shared, index, stride);
}

size_t gfi_shared_find(const GfiShared *shared, const void *object) {
    const GfiSlab *slab = &shared->slab;
    for (uint32_t chunks = gfi_atomic_load(&shared->published); chunks; chunks &= chunks - 1) {
        size_t first = (size_t)gfi_lowest_bit(chunks) << GFI_OFFSET_BITS;
        const GfiChunk *chunk = gfi_slab_chunk(slab, first);
        size_t offset = gfi_exact_quotient((uintptr_t)object - (uintptr_t)chunk->objects,
                                           slab->stride_inverse, slab->stride_shift);
        if (offset < chunk->used) {
            return first + offset;
        }
    }
    return GFI_NO_SLOT;
}

void *gfi_shared_withdraw_handle(GfiShared *shared, uint32_t index, uint32_t generation) {
    GfiSlab *slab = &shared->slab;
    void *object =
        slab->type ? gfi_shared_resolve(shared, index, generation, slab->type->stride) : NULL;
    uint32_t live = generation | 1;
    if (!object || !gfi_atomic_replace(gfi_slab_generation(slab, index), live, live + 1)) {
        gfi_slab_refuse_handle(slab);
        return NULL;
    }
    GF_TRACE_RELEASE(object, slab->type->name);
    return object;
}

void gfi_shared_recycle(GfiShared *shared, size_t index, size_t stride) {
    GfiSlab *slab = &shared->slab;
    GFI_SHARED_POISON(gfi_slab_object(slab, index, stride), stride);
    gfi_shared_lock(shared);
    slab->released++;
    if (gfi_atomic_load(gfi_slab_generation(slab, index)) == GFI_RETIRED) {
        slab->retired++;
    } else {
        shared->free[shared->free_count++] = (uint32_t)index;
    }
    gfi_shared_unlock(shared);
}

GfResult gfi_shared_release(GfiShared *shared, void *object, size_t stride) {
    size_t index;
    GfResult result = gfi_shared_withdraw(shared, object, stride, &index);
    if (result == GF_OK) {
        gfi_shared_recycle(shared, index, stride);
    }
    return result;
}

GfiHandle gfi_shared_handle(const GfiShared *shared, const void *object, size_t stride) {
    (void)stride;
    size_t index = gfi_shared_find(shared, object);
    uint32_t generation =
        index == GFI_NO_SLOT ? 0 : gfi_atomic_load(gfi_slab_generation(&shared->slab, index));
    if (generation & 1) {
        return (GfiHandle){(uint32_t)index, generation};
    }
    if (object) {
        GfResult code = index == GFI_NO_SLOT ? GF_ERR_FOREIGN : GF_ERR_DOUBLE_RELEASE;
        gfi_slab_refuse_as(&shared->slab, code, object, "take a handle to");
    }
    return (GfiHandle){0, 0};
}

void gfi_front_init(GfiFront *front, GfiShared *shared) {
    *front = (GfiFront){.shared = shared};
}

/* Takes the mutex, hands in the front's counts, and opens it. During a clear it stays closed, so
 * that it holds no slot when the stack is rebuilt. */
static void gfi_check_in(GfiFront *front) {
    GfiShared *shared = front->shared;
    gfi_shared_lock(shared);
    shared->slab.acquired += front->acquired;
    shared->slab.released += front->released;
    front->acquired = front->released = 0;
    gfi_note_peak(&shared->slab);
    if (!front->room && shared->slab.type && !shared->slab.clearing) {
        front->room = GFI_FRONT_ROOM;
        shared->open_fronts++;
    }
}

/* With the mutex held. The oldest go, as the newest are likelier to be in this core's cache. */
static void gfi_give_back(GfiFront *front, size_t count) {
    GfiShared *shared = front->shared;
    memcpy(shared->free + shared->free_count, front->slots, count * sizeof *front->slots);
    shared->free_count += count;
    front->count -= count;
    memmove(front->slots, front->slots + count, front->count * sizeof *front->slots);
}

void gfi_front_open(GfiFront *front) {
    gfi_check_in(front);
    gfi_shared_unlock(front->shared);
}

void gfi_front_flush(GfiFront *front) {
    if (front->room) {
        gfi_check_in(front);
        gfi_give_back(front, front->count);
        if (!front->hook_depth) {
            front->room = 0;
            front->shared->open_fronts--;
        }
        gfi_shared_unlock(front->shared);
    }
}

bool gfi_front_refill(GfiFront *front) {
    GfiShared *shared = front->shared;
    gfi_check_in(front);
    if (gfi_has_free_slot(shared)) {
        /* At most half, so that one front cannot empty a small pool for the others. */
        size_t half = (shared->free_count + 1) / 2;
        front->count = half < GFI_FRONT_BATCH ? half : GFI_FRONT_BATCH;
        shared->free_count -= front->count;
        memcpy(front->slots, shared->free + shared->free_count,
               front->count * sizeof *front->slots);
    }
    gfi_shared_unlock(shared);
    return front->count > 0;
}

void gfi_front_recycle_slowly(GfiFront *front, size_t index) {
    gfi_check_in(front);
    if (front->count == GFI_FRONT_ROOM) {
        gfi_give_back(front, GFI_FRONT_BATCH);
    }
    gfi_shared_unlock(front->shared);
    const GfiSlab *slab = &front->shared->slab;
    if (!front->room || gfi_atomic_load(gfi_slab_generation(slab, index)) == GFI_RETIRED) {
        gfi_shared_recycle(front->shared, index, slab->type->stride);
        return;
    }
    GFI_SHARED_POISON(gfi_slab_object(slab, index, slab->type->stride), slab->type->stride);
    front->slots[front->count++] = (uint32_t)index;
    front->released++;
}
