#include "gf_chunks.h"

bool gfi_chunks_make(GfiChunks *chunks, GfiSlab *slab, size_t number, size_t count) {
    char *objects = gfi_slab_alloc_objects(slab, count);
    uint32_t *generations =
        objects ? gfi_alloc_array(&slab->host, count, sizeof(uint32_t), _Alignof(uint32_t)) : NULL;
    if (!generations) {
        gfi_slab_free_objects(slab, objects, count);
        return false;
    }
    for (size_t offset = 0; offset < count; offset++) {
        generations[offset] = slab->fresh_generation;
    }
    chunks->each[number] = (GfiChunk){objects, generations, count};
    size_t end = (number << GFI_OFFSET_BITS) + count;
    slab->used = end > slab->used ? end : slab->used;
    slab->capacity += count;
    slab->bytes += count * sizeof *generations;
    return true;
}

void gfi_chunks_free(GfiChunks *chunks, GfiSlab *slab, uint32_t numbers) {
    for (; numbers; numbers &= numbers - 1) {
        GfiChunk *chunk = &chunks->each[gfi_lowest_bit(numbers)];
        for (size_t offset = 0; offset < chunk->count; offset++) {
            gfi_slab_outgrow(slab, chunk->generations[offset]);
        }
        gfi_slab_free_objects(slab, chunk->objects, chunk->count);
        gfi_free(&slab->host, chunk->generations, chunk->count * sizeof *chunk->generations);
        slab->capacity -= chunk->count;
        slab->bytes -= chunk->count * sizeof *chunk->generations;
        *chunk = (GfiChunk){0};
    }
}

static bool gfi_chunk_is_idle(const GfiChunk *chunk) {
    for (size_t offset = 0; offset < chunk->count; offset++) {
        if ((chunk->generations[offset] & 1) || !gfi_is_trimmable(chunk->generations[offset])) {
            return false;
        }
    }
    return chunk->count > 0;
}

uint32_t gfi_chunks_idle(const GfiChunks *chunks) {
    uint32_t idle = 0;
    for (size_t number = 1; number < GFI_MAX_CHUNKS; number++) {
        idle |= (uint32_t)gfi_chunk_is_idle(&chunks->each[number]) << number;
    }
    return idle;
}
