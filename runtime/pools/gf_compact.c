#include "gf_compact.h"

#include <string.h>

/* A loop that releases scans again each time, so a scan must not look far. */
enum { GFI_MAX_RUN_WORDS = 8 };

GfResult gfi_compact_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config) {
    return gfi_slab_init(slab, type, config, GFI_SLAB_BITS);
}

void gfi_compact_rebuild(GfiSlab *slab) {
    size_t words = gfi_words_for(slab->used);
    slab->free_count = slab->lowest = 0;
    if (words) {
        memset(slab->reusable, 0, words * sizeof *slab->reusable);
        memset(slab->summary, 0, gfi_words_for(words) * sizeof *slab->summary);
    }
    for (size_t index = 0; index < slab->used; index++) {
        if (gfi_slab_is_reusable(slab, index)) {
            gfi_compact_offer(slab, index);
        }
    }
}

GfResult gfi_compact_trim(GfiSlab *slab) {
    GfResult result = gfi_slab_check_idle(slab, "trim the pool");
    if (result == GF_OK) {
        gfi_slab_trim(slab);
        gfi_compact_rebuild(slab);
    }
    return result;
}

static GFI_NOINLINE void *gfi_compact_acquire_with_care(GfiSlab *slab) {
    size_t word = gfi_compact_lowest_word(slab);
    if (!gfi_slab_reach(slab, 64 * word + gfi_lowest_bit(slab->reusable[word]))) {
        return NULL;
    }
    return gfi_compact_issue(slab, slab->type->stride);
}

void *gfi_compact_acquire_slowly(GfiSlab *slab) {
    if (GFI_UNLIKELY(slab->free_count)) {
        return gfi_compact_acquire_with_care(slab);
    }
    GfiSlot slot = gfi_slab_extend(slab);
    if (GFI_LIKELY(slot.object)) {
        gfi_slab_issue(slab, &slab->generations[slot.index], slot.object);
        gfi_slab_note_peak(slab);
    }
    return slot.object;
}

GfResult gfi_compact_release_slowly(GfiSlab *slab, void *object) {
    size_t index = gfi_slab_withdraw_slowly(slab, object);
    if (index == GFI_NO_SLOT) {
        return gfi_slab_refuse(slab, object, "release");
    }
    gfi_compact_recycle(slab, index, slab->type->stride);
    return GF_OK;
}

/* How many slots from `from` on are in the run that fills the rest of its word. */
static size_t gfi_compact_run(const GfiSlab *slab, size_t from) {
    size_t end = from / 64 + 1, words = gfi_words_for(slab->used);
    size_t last = end + GFI_MAX_RUN_WORDS - 1 < words ? end + GFI_MAX_RUN_WORDS - 1 : words;
    while (end < last && !slab->reusable[end]) {
        end++;
    }
    return 64 * end - from;
}

/* Goes past wholly free words, four at a time. A pool that was once fuller has many at its end. */
static size_t gfi_compact_skip_free_words(const GfiSlab *slab, size_t word, size_t end) {
    const uint64_t *bits = slab->reusable;
    while (word + 4 <= end &&
           (bits[word] & bits[word + 1] & bits[word + 2] & bits[word + 3]) == UINT64_MAX) {
        word += 4;
    }
    return word;
}

GfiSpan gfi_compact_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life) {
    /* The bitmap cannot tell a withheld slot from a live one. */
    if (slab->withheld || !slab->free_count) {
        return gfi_stable_scan(slab, from, end, life);
    }
    end = gfi_scan_end(slab, end, life);
    while (from < end) {
        uint64_t reusable = slab->reusable[from / 64] >> from % 64;
        uint64_t live = ~slab->reusable[from / 64] >> from % 64;
        if (!reusable) {
            return gfi_slab_span(slab, from, end, gfi_compact_run(slab, from), 0);
        }
        if (live) {
            unsigned gap = gfi_lowest_bit(live);
            return gfi_slab_span(slab, from + gap, end, 0, live >> gap);
        }
        from = 64 * gfi_compact_skip_free_words(slab, from / 64 + 1, gfi_words_for(end));
    }
    return (GfiSpan){0};
}
