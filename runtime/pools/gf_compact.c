#include "gf_compact.h"

/* A loop that releases scans again each time, so a scan must not look far. */
enum { GFI_MAX_RUN_WORDS = 8 };

static size_t gfi_words_for(size_t bits) {
    return (bits + 63) / 64;
}

static size_t gfi_side_bytes(size_t capacity) {
    size_t words = gfi_words_for(capacity);
    return words * sizeof(GfiSlotBits) + gfi_words_for(words) * sizeof(uint64_t);
}

GfResult gfi_compact_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config) {
    return gfi_slab_init(slab, type, config, gfi_side_bytes);
}

GfResult gfi_compact_trim(GfiSlab *slab) {
    GfResult result = gfi_slab_check_idle(slab, "trim the pool");
    if (result == GF_OK) {
        gfi_slab_free_chunks(slab, gfi_slab_idle_chunks(slab));
    }
    return result;
}

/* The first word with a reusable slot, at or after the summary word for `offset`; or SIZE_MAX. */
static size_t gfi_find_reusable_word(const GfiChunk *chunk, size_t offset) {
    size_t summary_count = gfi_words_for(gfi_words_for(chunk->used));
    for (size_t at = offset / 64 / 64; at < summary_count; at++) {
        for (uint64_t *summary = &gfi_compact_summary(chunk)[at]; *summary;) {
            size_t word_number = 64 * at + gfi_lowest_bit(*summary);
            if (gfi_compact_words(chunk)[word_number].reusable) {
                return word_number;
            }
            *summary &= *summary - 1;
        }
    }
    return SIZE_MAX;
}

static GFI_NOINLINE void *gfi_compact_acquire_unused(GfiSlab *slab) {
    slab->vacancy = GFI_NO_SLOT;
    for (GfiSlot slot; (slot = gfi_slab_extend(slab)).index != GFI_NO_SLOT;) {
        const GfiChunk *chunk = gfi_slab_chunk(slab, slot.index);
        size_t offset = gfi_slot_offset(slot.index);
        size_t word_number = offset / 64;
        /* Bits get their meaning as the mark enters their word. */
        if (offset % 64 == 0) {
            gfi_compact_words(chunk)[word_number] = (GfiSlotBits){0, 0};
            if (word_number % 64 == 0) {
                gfi_compact_summary(chunk)[word_number / 64] = 0;
            }
        }
        if (slot.object) {
            gfi_compact_words(chunk)[word_number].reusable = gfi_bit(offset);
            void *object = gfi_compact_issue(slab, chunk, word_number, slab->type->stride);
            gfi_slab_note_peak(slab);
            return object;
        }
    }
    return NULL;
}

void *gfi_compact_acquire_slowly(GfiSlab *slab) {
    size_t offset = gfi_slot_offset(slab->vacancy);
    for (size_t number = slab->vacancy >> GFI_OFFSET_BITS; number < slab->chunk_count; number++) {
        const GfiChunk *chunk = gfi_slab_numbered(slab, number);
        size_t word_number = gfi_find_reusable_word(chunk, offset);
        if (word_number != SIZE_MAX) {
            slab->vacancy = number << GFI_OFFSET_BITS | 64 * word_number;
            return gfi_compact_issue(slab, chunk, word_number, slab->type->stride);
        }
        offset = 0;
    }
    return gfi_compact_acquire_unused(slab);
}

GfResult gfi_compact_withdraw(GfiSlab *slab, void *object, size_t stride, size_t *index) {
    *index = gfi_slab_find_live(slab, object, stride);
    if (*index == GFI_NO_SLOT) {
        return gfi_slab_refuse(slab, object, "release");
    }
    gfi_compact_expire(slab, gfi_slab_chunk(slab, *index), gfi_slot_offset(*index), object);
    return GF_OK;
}

void gfi_compact_recycle(GfiSlab *slab, size_t index, size_t stride) {
    GFI_POISON(gfi_slab_object(slab, index, stride), stride);
    if (*gfi_slab_generation(slab, index) == GFI_RETIRED) {
        slab->retired++;
    } else if (!slab->clearing) {
        gfi_compact_offer(slab, gfi_slab_chunk(slab, index), index);
    }
}

GfResult gfi_compact_release_slowly(GfiSlab *slab, void *object, size_t stride) {
    if (!slab->clearing) {
        slab->recent = slab->first;
    }
    size_t index;
    GfResult result = gfi_compact_withdraw(slab, object, stride, &index);
    if (result == GF_OK) {
        gfi_compact_recycle(slab, index, stride);
    }
    return result;
}

static GfiSpan gfi_span_from(const GfiChunk *chunk, size_t index, uint64_t bits) {
    if (bits != UINT64_MAX >> index % 64) {
        return (GfiSpan){(uint32_t)index, 0, bits};
    }
    const GfiSlotBits *words = gfi_compact_words(chunk);
    size_t offset = gfi_slot_offset(index);
    size_t end = offset / 64 + 1;
    size_t last = end + GFI_MAX_RUN_WORDS - 1 < chunk->used / 64 ? end + GFI_MAX_RUN_WORDS - 1
                                                                 : chunk->used / 64;
    while (end < last && words[end].live == UINT64_MAX) {
        end++;
    }
    return (GfiSpan){(uint32_t)index, (uint32_t)(64 * end - offset), 0};
}

GfiSpan gfi_compact_scan(const GfiSlab *slab, size_t from, size_t end) {
    while (from < end && from >> GFI_OFFSET_BITS < slab->chunk_count) {
        const GfiChunk *chunk = gfi_slab_chunk(slab, from);
        size_t chunk_start = from - gfi_slot_offset(from);
        for (size_t offset = from - chunk_start; offset < chunk->used; offset = (offset | 63) + 1) {
            uint64_t bits = gfi_compact_words(chunk)[offset / 64].live >> offset % 64;
            if (bits) {
                return gfi_span_from(chunk, chunk_start + offset, bits);
            }
        }
        from = chunk_start + GFI_MAX_OBJECTS;
    }
    return (GfiSpan){0};
}
