#include "gf_slab.h"

/* Keeps objects off their neighbours' cache lines where their size allows. */
enum { GFI_CHUNK_ALIGN = 64 };

/* A chunk with a generation past this is never trimmed, so that new chunks always start with at
 * least half of their generations ahead. */
#define GFI_MAX_TRIMMED_GENERATION (UINT32_MAX / 2)

#define GFI_MORE_BYTES (GFI_MAX_CHUNKS * sizeof(GfiChunk))

static const char *gfi_slab_type_name(const GfiSlab *slab) {
    return slab->type ? slab->type->name : "object";
}

size_t gfi_slab_find(const GfiSlab *slab, const void *object) {
    size_t found = GFI_NO_SLOT;
    /* There are few chunks, and no telling which it is: trying all beats a branch to stop early. */
    for (size_t number = 0; number < slab->chunk_count; number++) {
        const GfiChunk *chunk = gfi_slab_numbered(slab, number);
        size_t offset = gfi_exact_quotient((uintptr_t)object - (uintptr_t)chunk->objects,
                                           slab->stride_inverse, slab->stride_shift);
        size_t is_here = 0 - (size_t)(offset < chunk->used);
        found ^= (found ^ (number << GFI_OFFSET_BITS | offset)) & is_here;
    }
    return found;
}

size_t gfi_slab_find_live_slowly(const GfiSlab *slab, const void *object) {
    size_t index = gfi_slab_find(slab, object);
    return index != GFI_NO_SLOT && (*gfi_slab_generation(slab, index) & 1) ? index : GFI_NO_SLOT;
}

static bool gfi_is_slot(const GfiSlab *slab, const void *object) {
    for (size_t number = 0; number < slab->chunk_count; number++) {
        const GfiChunk *chunk = gfi_slab_numbered(slab, number);
        if (gfi_chunk_offset(chunk, object, slab->type->stride) < chunk->capacity) {
            return true;
        }
    }
    return false;
}

GfResult gfi_slab_refuse(const GfiSlab *slab, const void *object, const char *action) {
    GfResult code = gfi_is_slot(slab, object) ? GF_ERR_DOUBLE_RELEASE : GF_ERR_FOREIGN;
    return gfi_slab_refuse_as(slab, code, object, action);
}

GfResult gfi_slab_refuse_as(const GfiSlab *slab, GfResult code, const void *object,
                            const char *action) {
    if (code == GF_ERR_FOREIGN) {
        return gfi_report(&slab->host, GF_ERR_FOREIGN, "cannot %s %p: it is no %s of this pool",
                          action, object, gfi_slab_type_name(slab));
    }
    return slab->clearing || slab->forgiving
               ? GF_ERR_DOUBLE_RELEASE
               : gfi_report(&slab->host, GF_ERR_DOUBLE_RELEASE,
                            "cannot %s the %s at %p: it was already given back", action,
                            gfi_slab_type_name(slab), object);
}

GfResult gfi_slab_refuse_handle(const GfiSlab *slab) {
    return slab->clearing || slab->forgiving
               ? GF_ERR_STALE
               : gfi_report(&slab->host, GF_ERR_STALE, "cannot release by a stale %s handle",
                            gfi_slab_type_name(slab));
}

GfResult gfi_slab_check_idle(const GfiSlab *slab, const char *action) {
    if (slab->hook_depth || slab->clearing) {
        return gfi_report(&slab->host, GF_ERR_BUSY, "cannot %s from a hook of %s", action,
                          gfi_slab_type_name(slab));
    }
    return GF_OK;
}

/* A chunk is one block: objects, generations, side bytes. */
static uint64_t gfi_objects_bytes(const GfiSlab *slab, size_t capacity) {
    uint64_t exact = (uint64_t)capacity * slab->type->stride;
    return (exact + GFI_CHUNK_ALIGN - 1) / GFI_CHUNK_ALIGN * GFI_CHUNK_ALIGN;
}

static uint64_t gfi_chunk_bytes(const GfiSlab *slab, size_t capacity) {
    uint64_t generations = (capacity + (capacity & 1)) * sizeof(uint32_t);
    uint64_t side = slab->side_bytes ? slab->side_bytes(capacity) : 0;
    return gfi_objects_bytes(slab, capacity) + generations + side;
}

static bool gfi_make_chunk(GfiSlab *slab, GfiChunk *chunk, size_t capacity) {
    uint64_t bytes = gfi_chunk_bytes(slab, capacity);
    size_t align = slab->type->align > GFI_CHUNK_ALIGN ? slab->type->align : GFI_CHUNK_ALIGN;
    char *objects = bytes == (size_t)bytes ? gfi_alloc(&slab->host, (size_t)bytes, align) : NULL;
    if (!objects) {
        return false;
    }
    size_t generations_at = (size_t)gfi_objects_bytes(slab, capacity);
    uint32_t *generations = (void *)(objects + generations_at);
    for (size_t offset = 0; offset < capacity; offset++) {
        generations[offset] = slab->fresh_generation;
    }
    GFI_POISON(objects, generations_at);
    *chunk = (GfiChunk){objects, generations, 0, capacity};
    slab->slots += capacity;
    slab->bytes += (size_t)bytes;
    return true;
}

static void gfi_free_chunk(GfiSlab *slab, GfiChunk *chunk) {
    if (chunk->objects) {
        size_t bytes = (size_t)gfi_chunk_bytes(slab, chunk->capacity);
        GFI_UNPOISON(chunk->objects, bytes);
        gfi_free(&slab->host, chunk->objects, bytes);
        slab->slots -= chunk->capacity;
        slab->bytes -= bytes;
        *chunk = (GfiChunk){0};
    }
}

GfResult gfi_slab_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config,
                       GfiSideBytesFn side_bytes) {
    *slab = (GfiSlab){
        .vacancy = GFI_NO_SLOT,
        .fresh_generation = GFI_FIRST_GENERATION,
        .stride_shift = gfi_lowest_bit(type->stride),
        .stride_inverse = gfi_stride_inverse(type->stride),
        .side_bytes = side_bytes,
        .type = type,
        .host = gfi_pool_host(config),
    };
    if (!gfi_make_chunk(slab, &slab->first, gfi_pool_first_capacity(config, type))) {
        gfi_slab_destroy(slab);
        return GF_ERR_OUT_OF_MEMORY;
    }
    slab->chunk_count = 1;
    return GF_OK;
}

void gfi_slab_destroy(GfiSlab *slab) {
    for (size_t number = 0; number < slab->chunk_count; number++) {
        gfi_free_chunk(slab, gfi_slab_numbered(slab, number));
    }
    gfi_free(&slab->host, slab->more, GFI_MORE_BYTES);
    *slab = (GfiSlab){.vacancy = GFI_NO_SLOT, .host = slab->host};
}

GfResult gfi_slab_grow(GfiSlab *slab, size_t count) {
    if (!slab->type) {
        return gfi_pool_refuse_unready(&slab->host);
    }
    uint32_t number = 1;
    while (number < slab->chunk_count && slab->more[number].capacity) {
        number++;
    }
    size_t room = slab->type->limit - slab->slots;
    if (count > room || number == GFI_MAX_CHUNKS) {
        return GF_ERR_LIMIT;
    }
    GfiChunk chunk;
    size_t doubling = count > slab->slots ? count : slab->slots;
    if (!gfi_make_chunk(slab, &chunk, doubling < room ? doubling : room)) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    if (!slab->more) {
        slab->more = gfi_alloc(&slab->host, GFI_MORE_BYTES, _Alignof(GfiChunk));
        if (!slab->more) {
            gfi_free_chunk(slab, &chunk);
            return GF_ERR_OUT_OF_MEMORY;
        }
        slab->bytes += GFI_MORE_BYTES;
    }
    slab->more[number] = chunk;
    slab->chunk_count += number == slab->chunk_count;
    slab->filling = 0;
    return GF_OK;
}

GfResult gfi_slab_reserve(GfiSlab *slab, size_t spare) {
    size_t have = gfi_slab_stats(slab).spare;
    return spare <= have ? GF_OK : gfi_slab_grow(slab, spare - have);
}

/* Moves `filling` to a chunk with room past its mark, growing if there is none. */
static GFI_NOINLINE GfiChunk *gfi_find_room(GfiSlab *slab) {
    while (slab->filling < slab->chunk_count || gfi_slab_grow(slab, 1) == GF_OK) {
        GfiChunk *chunk = gfi_slab_numbered(slab, slab->filling);
        if (chunk->used < chunk->capacity) {
            return chunk;
        }
        slab->filling++;
    }
    slab->filling = 0;
    return NULL;
}

GfiSlot gfi_slab_extend(GfiSlab *slab) {
    GfiChunk *chunk = gfi_slab_numbered(slab, slab->filling);
    if (GFI_UNLIKELY(slab->clearing ||
                     (chunk->used == chunk->capacity && !(chunk = gfi_find_room(slab))))) {
        return (GfiSlot){NULL, GFI_NO_SLOT};
    }
    size_t offset = chunk->used++;
    uint32_t *generation = &chunk->generations[offset];
    /* A clear leaves the generations of live slots odd. */
    if ((*generation & 1) && ++*generation == GFI_RETIRED) {
        slab->retired++;
    }
    char *object = *generation == GFI_RETIRED ? NULL : chunk->objects + offset * slab->type->stride;
    return (GfiSlot){object, (size_t)slab->filling << GFI_OFFSET_BITS | offset};
}

static bool gfi_is_idle(const GfiChunk *chunk) {
    for (size_t offset = 0; offset < chunk->capacity; offset++) {
        uint32_t generation = chunk->generations[offset];
        bool is_live = offset < chunk->used && (generation & 1);
        if (is_live || generation == GFI_RETIRED || generation > GFI_MAX_TRIMMED_GENERATION) {
            return false;
        }
    }
    return chunk->capacity > 0;
}

uint32_t gfi_slab_idle_chunks(const GfiSlab *slab) {
    uint32_t chunks = 0;
    for (uint32_t number = 1; number < slab->chunk_count; number++) {
        chunks |= (uint32_t)gfi_is_idle(&slab->more[number]) << number;
    }
    return chunks;
}

void gfi_slab_free_chunks(GfiSlab *slab, uint32_t chunks) {
    for (; chunks; chunks &= chunks - 1) {
        GfiChunk *chunk = &slab->more[gfi_lowest_bit(chunks)];
        for (size_t offset = 0; offset < chunk->capacity; offset++) {
            uint32_t next_free = (chunk->generations[offset] + 1) & ~UINT32_C(1);
            if (next_free > slab->fresh_generation) {
                slab->fresh_generation = next_free;
            }
        }
        gfi_free_chunk(slab, chunk);
        slab->recent = (GfiChunk){0};
    }
}

GfResult gfi_slab_begin_clear(GfiSlab *slab) {
    GfResult result = gfi_slab_check_idle(slab, "clear or destroy the pool");
    if (result == GF_OK) {
        slab->clearing = true;
        slab->recent = (GfiChunk){0};
        slab->top = NULL;
        slab->vacancy = GFI_NO_SLOT;
    }
    return result;
}

void gfi_slab_end_clear(GfiSlab *slab) {
    for (size_t number = 0; number < slab->chunk_count; number++) {
        GfiChunk *chunk = gfi_slab_numbered(slab, number);
        for (size_t offset = 0; GFI_TRACING && offset < chunk->used; offset++) {
            if (chunk->generations[offset] & 1) {
                GF_TRACE_RELEASE(chunk->objects + offset * slab->type->stride, slab->type->name);
            }
        }
        GFI_POISON(chunk->objects, chunk->used * slab->type->stride);
        chunk->used = 0;
    }
    slab->released = slab->acquired;
    slab->filling = 0;
    slab->clearing = false;
}

GfPoolStats gfi_slab_stats(const GfiSlab *slab) {
    size_t live = (size_t)(slab->acquired - slab->released);
    size_t capacity = slab->slots - slab->retired;
    return (GfPoolStats){
        .live = live,
        .spare = capacity - live,
        .peak = slab->peak,
        .capacity = capacity,
        .acquired = slab->acquired,
        .released = slab->released,
        .bytes = slab->bytes,
    };
}
