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
size_t gfi_shared_live(const GfiShared *shared) {
    uint64_t live = shared->acquired > shared->released ? shared->acquired - shared->released : 0;
    size_t capacity = shared->slab.capacity - shared->slab.retired;
    return live < capacity ? (size_t)live : capacity;
}

static void gfi_note_peak(GfiShared *shared) {
    size_t live = gfi_shared_live(shared);
    shared->slab.peak = live > shared->slab.peak ? live : shared->slab.peak;
}

static void gfi_stack_free_slots(GfiShared *shared, size_t number) {
    const GfiChunk *chunk = &shared->chunks.each[number];
    for (size_t offset = chunk->count; offset-- > 0;) {
        if (!(chunk->generations[offset] & 1) && chunk->generations[offset] != GFI_RETIRED) {
            shared->free[shared->free_count++] = (uint32_t)(number << GFI_OFFSET_BITS | offset);
        }
    }
}

static void gfi_restack_all(GfiShared *shared) {
    shared->free_count = 0;
    for (size_t number = GFI_MAX_CHUNKS; number-- > 0;) {
        gfi_stack_free_slots(shared, number);
    }
}

static bool gfi_resize_stack(GfiShared *shared) {
    const GfiHost *host = &shared->slab.host;
    uint32_t *stack =
        gfi_alloc_array(host, shared->slab.capacity, sizeof *stack, _Alignof(uint32_t));
    if (!stack) {
        return false;
    }
    if (shared->free_count) {
        memcpy(stack, shared->free, shared->free_count * sizeof *stack);
    }
    gfi_free(host, shared->free, shared->free_room * sizeof *stack);
    shared->free = stack;
    shared->free_room = shared->slab.capacity;
    return true;
}

static GfResult gfi_shared_add_chunk(GfiShared *shared, size_t number, size_t count) {
    GfiChunks *chunks = &shared->chunks;
    size_t stride = shared->slab.type->stride;
    if (!gfi_chunks_make(chunks, &shared->slab, number, count)) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    if (shared->slab.capacity > shared->free_room && !gfi_resize_stack(shared)) {
        gfi_chunks_free(chunks, &shared->slab, UINT32_C(1) << number);
        return GF_ERR_OUT_OF_MEMORY;
    }
    if (stride % 8) {
        GFI_UNPOISON(chunks->each[number].objects, count * stride);
    }
    gfi_stack_free_slots(shared, number);
    gfi_atomic_store(&chunks->published, chunks->published | UINT32_C(1) << number);
    return GF_OK;
}

/* With the mutex held. */
static GfResult gfi_shared_grow(GfiShared *shared, size_t count) {
    const GfiSlab *slab = &shared->slab;
    if (!slab->type) {
        return gfi_pool_refuse_unready(&slab->host);
    }
    size_t number = gfi_lowest_bit(~shared->chunks.published);
    size_t most = slab->type->limit - slab->capacity;
    if (count > most || number == GFI_MAX_CHUNKS) {
        return GF_ERR_LIMIT;
    }
    count = count > slab->capacity ? count : slab->capacity;
    return gfi_shared_add_chunk(shared, number, count < most ? count : most);
}

/* With the mutex held. */
static bool gfi_has_free_slot(GfiShared *shared) {
    if (shared->slab.clearing) {
        return false;
    }
    GfResult result = shared->free_count ? GF_OK : gfi_shared_grow(shared, 1);
    if (result == GF_ERR_LIMIT || result == GF_ERR_OUT_OF_MEMORY) {
        shared->slab.refused++;
    }
    return result == GF_OK;
}

static void gfi_free_memory(GfiShared *shared) {
    GfiHost host = shared->slab.host;
    gfi_free(&host, shared->free, shared->free_room * sizeof *shared->free);
    gfi_chunks_free(&shared->chunks, &shared->slab, shared->chunks.published);
    *shared = (GfiShared){.slab.host = host};
}

GfResult gfi_shared_init(GfiShared *shared, const GfiPoolType *type, const GfPoolConfig *config) {
    *shared = (GfiShared){0};
    gfi_slab_init_empty(&shared->slab, type, config);
    if (gfi_shared_add_chunk(shared, 0, gfi_pool_first_capacity(config, type)) != GF_OK ||
        !gfi_mutex_init(&shared->mutex)) {
        gfi_free_memory(shared);
        return GF_ERR_OUT_OF_MEMORY;
    }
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
                          "cannot %s from a hook of %s, or before every local store is flushed",
                          action, shared->slab.type->name);
    }
    return GF_OK;
}

GfResult gfi_shared_trim(GfiShared *shared) {
    if (gfi_shared_check_idle(shared, "trim the pool") != GF_OK) {
        return GF_ERR_BUSY;
    }
    uint32_t idle = gfi_chunks_idle(&shared->chunks);
    if (idle) {
        gfi_chunks_free(&shared->chunks, &shared->slab, idle);
        shared->chunks.published &= ~idle;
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
    for (size_t number = 0; number < GFI_MAX_CHUNKS; number++) {
        const GfiChunk *chunk = &shared->chunks.each[number];
        for (size_t offset = 0; offset < chunk->count; offset++) {
            if (chunk->generations[offset] & 1) {
                void *object = chunk->objects + offset * slab->type->stride;
                GF_TRACE_RELEASE(object, slab->type->name);
                GFI_SHARED_POISON(object, slab->type->stride);
                slab->retired += ++chunk->generations[offset] == GFI_RETIRED;
                shared->released++;
            }
        }
    }
    gfi_restack_all(shared);
    slab->clearing = false;
    gfi_slab_settle(slab);
}

GfPoolStats gfi_shared_stats(const GfiShared *shared) {
    const GfiSlab *slab = &shared->slab;
    gfi_shared_lock(shared);
    size_t live = gfi_shared_live(shared), capacity = slab->capacity - slab->retired;
    GfPoolStats stats = {
        .live = live,
        .spare = capacity - live,
        .peak = slab->peak,
        .capacity = capacity,
        .acquired = shared->acquired,
        .released = shared->released,
        .bytes = slab->bytes + shared->free_room * sizeof *shared->free,
        .refused = slab->refused,
    };
    gfi_shared_unlock(shared);
    return stats;
}

GfiSpan gfi_shared_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life) {
    const GfiChunks *chunks = &((const GfiShared *)(const void *)slab)->chunks;
    for (end = gfi_scan_end(slab, end, life); from < end; from++) {
        if (!gfi_chunks_have(chunks, (uint32_t)from)) {
            from |= GFI_MAX_OBJECTS - 1;
        } else if (*gfi_chunks_generation(chunks, from) & 1) {
            return (GfiSpan){gfi_chunks_object(chunks, from, slab->type->stride), 0, (uint32_t)from,
                             1};
        }
    }
    return (GfiSpan){0};
}

GfiCursor gfi_shared_after(GfiCursor cursor, const void *object, size_t stride) {
    const GfiShared *shared = (const void *)cursor.slab;
    size_t index = gfi_chunks_find(&shared->chunks, object, stride);
    cursor.span_index = gfi_index_after(cursor.slab, object, index);
    return cursor;
}

void *gfi_shared_acquire(GfiShared *shared, size_t stride) {
    size_t index = GFI_NO_SLOT;
    gfi_shared_lock(shared);
    if (gfi_has_free_slot(shared)) {
        index = shared->free[--shared->free_count];
        shared->acquired++;
        gfi_note_peak(shared);
    }
    gfi_shared_unlock(shared);
    return index == GFI_NO_SLOT ? NULL : gfi_shared_issue(shared, index, stride);
}

void *gfi_shared_withdraw_handle(GfiShared *shared, uint32_t index, uint32_t generation) {
    GfiSlab *slab = &shared->slab;
    void *object =
        slab->type ? gfi_shared_resolve(shared, index, generation, slab->type->stride) : NULL;
    uint32_t live = generation | 1;
    if (!object ||
        !gfi_atomic_replace(gfi_chunks_generation(&shared->chunks, index), live, live + 1)) {
        gfi_slab_refuse_handle(slab);
        return NULL;
    }
    GF_TRACE_RELEASE(object, slab->type->name);
    return object;
}

void gfi_shared_recycle(GfiShared *shared, size_t index, size_t stride) {
    GfiSlab *slab = &shared->slab;
    GFI_SHARED_POISON(gfi_chunks_object(&shared->chunks, index, stride), stride);
    gfi_shared_lock(shared);
    shared->released++;
    if (gfi_atomic_load(gfi_chunks_generation(&shared->chunks, index)) == GFI_RETIRED) {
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
    size_t index = gfi_chunks_find(&shared->chunks, object, stride);
    uint32_t generation =
        index == GFI_NO_SLOT ? 0 : gfi_atomic_load(gfi_chunks_generation(&shared->chunks, index));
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
    shared->acquired += front->acquired;
    shared->released += front->released;
    front->acquired = front->released = 0;
    gfi_note_peak(shared);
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
    const GfiChunks *chunks = &front->shared->chunks;
    size_t stride = front->shared->slab.type->stride;
    if (!front->room || gfi_atomic_load(gfi_chunks_generation(chunks, index)) == GFI_RETIRED) {
        gfi_shared_recycle(front->shared, index, stride);
        return;
    }
    GFI_SHARED_POISON(gfi_chunks_object(chunks, index, stride), stride);
    front->slots[front->count++] = (uint32_t)index;
    front->released++;
}
