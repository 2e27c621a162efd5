#include "gf_stable.h"

GfResult gfi_stable_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config) {
    return gfi_slab_init(slab, type, config, NULL);
}

static bool is_reusable(const GfiSlab *slab, size_t index) {
    if (!gfi_slab_has_slot(slab, index)) {
        return false;
    }
    uint32_t generation = *gfi_slab_generation(slab, index);
    return !(generation & 1) && generation != GFI_RETIRED;
}

size_t gfi_stable_take(GfiSlab *slab) {
    size_t index = slab->vacancy;
    if (is_reusable(slab, index)) {
        size_t stride = slab->type->stride;
        gfi_stable_pop(slab, gfi_slab_object(slab, index, stride), stride);
        return index;
    }
    if (index != GFI_NO_SLOT && slab->type) {
        slab->vacancy = GFI_NO_SLOT;
        gfi_report(&slab->host, GF_ERR_CORRUPT,
                   "a released %s was written to; some slots are lost until a clear or trim",
                   slab->type->name);
    }
    do {
        index = gfi_slab_extend(slab);
    } while (index != GFI_NO_SLOT && *gfi_slab_generation(slab, index) == GFI_RETIRED);
    if (index != GFI_NO_SLOT) {
        GFI_UNPOISON(gfi_slab_object(slab, index, slab->type->stride), slab->type->stride);
    }
    return index;
}

static GFI_NOINLINE void *acquire_unused(GfiSlab *slab) {
    size_t index = gfi_stable_take(slab);
    if (index == GFI_NO_SLOT) {
        return NULL;
    }
    void *object = gfi_slab_object(slab, index, slab->type->stride);
    gfi_slab_issue(slab, gfi_slab_generation(slab, index), object);
    gfi_slab_note_peak(slab);
    return object;
}

/* An undersized pool lives on this path and the next, so their common cases make no calls. */
void *gfi_stable_acquire_slowly(GfiSlab *slab) {
    size_t index = slab->vacancy;
    if (GFI_UNLIKELY(!is_reusable(slab, index))) {
        return acquire_unused(slab);
    }
    size_t stride = slab->type->stride;
    void *object = gfi_slab_object(slab, index, stride);
    gfi_slab_issue(slab, gfi_slab_generation(slab, index), object);
    gfi_stable_pop(slab, object, stride);
    return object;
}

static GFI_NOINLINE GfResult retire_or_refuse(GfiSlab *slab, void *object) {
    if (!slab->type) {
        return gfi_slab_refuse(slab, object, "release");
    }
    size_t index;
    GfResult result = gfi_stable_withdraw(slab, object, slab->type->stride, &index);
    if (result == GF_OK) {
        gfi_stable_recycle(slab, index, slab->type->stride);
    }
    return result;
}

GfResult gfi_stable_release_slowly(GfiSlab *slab, void *object) {
    size_t index = gfi_slab_find_grown(slab, object);
    if (GFI_LIKELY(index != GFI_NO_SLOT)) {
        uint32_t *generation =
            &slab->more[index >> GFI_OFFSET_BITS].generations[gfi_slot_offset(index)];
        if (gfi_is_live_and_reusable(*generation)) {
            gfi_slab_expire(slab, generation, object);
            gfi_stable_push(slab, index, object, slab->type->stride);
            return GF_OK;
        }
    }
    return retire_or_refuse(slab, object);
}

GfResult gfi_stable_trim(GfiSlab *slab) {
    if (gfi_slab_check_idle(slab, "trim the pool") != GF_OK) {
        return GF_ERR_BUSY;
    }
    gfi_slab_free_chunks(slab, gfi_slab_idle_chunks(slab));
    /* Lowest slots on top, so that what growth is left can drain for the next trim. */
    slab->vacancy = GFI_NO_SLOT;
    for (size_t number = slab->chunk_count; number-- > 0;) {
        size_t first = number << GFI_OFFSET_BITS;
        for (size_t index = first + gfi_slab_chunk(slab, first)->used; index-- > first;) {
            if (is_reusable(slab, index)) {
                void *object = gfi_slab_object(slab, index, slab->type->stride);
                GFI_UNPOISON(object, slab->type->stride);
                gfi_stable_push(slab, index, object, slab->type->stride);
            }
        }
    }
    return GF_OK;
}
