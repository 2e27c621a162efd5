#include "gf_stable.h"

GfResult gfi_stable_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config) {
    return gfi_slab_init(slab, type, config, NULL);
}

void gfi_stable_pop_narrow(GfiSlab *slab, const void *object) {
    uint32_t link;
    memcpy(&link, object, sizeof link);
    if (gfi_slab_has_slot(slab, link)) {
        slab->top = gfi_slab_object(slab, link, slab->type->stride);
    } else {
        slab->top = link == GFI_NO_SLOT ? NULL : (char *)slab; /* The next take reports it. */
    }
}

void gfi_stable_push_narrow(GfiSlab *slab, void *object) {
    uint32_t link = (uint32_t)gfi_slab_find(slab, slab->top);
    memcpy(object, &link, sizeof link);
}

static bool gfi_is_reusable(uint32_t generation) {
    return !(generation & 1) && generation != GFI_RETIRED;
}

static GfiSlot gfi_take_unused(GfiSlab *slab) {
    GfiSlot slot;
    do {
        slot = gfi_slab_extend(slab);
    } while (GFI_UNLIKELY(!slot.object && slot.index != GFI_NO_SLOT));
    if (slot.object) {
        GFI_UNPOISON(slot.object, slab->type->stride);
    }
    return slot;
}

static GFI_NOINLINE GfiSlot gfi_take_top(GfiSlab *slab) {
    GfiSlot slot = {slab->top, gfi_slab_find(slab, slab->top)};
    if (GFI_LIKELY(slot.index != GFI_NO_SLOT &&
                   gfi_is_reusable(*gfi_slab_generation(slab, slot.index)))) {
        gfi_stable_pop(slab, slot.object, slab->type->stride);
        return slot;
    }
    slab->top = NULL;
    gfi_report(&slab->host, GF_ERR_CORRUPT,
               "a released %s was written to; some slots are lost until a clear or trim",
               slab->type->name);
    return gfi_take_unused(slab);
}

GfiSlot gfi_stable_take(GfiSlab *slab) {
    return slab->top ? gfi_take_top(slab) : gfi_take_unused(slab);
}

/* The generation of the slot at this address, if it is under its chunk's mark; or NULL.
 *
 * A chunk is given to the inline paths only after several visits in a row. Where the chunk follows
 * no pattern, coming here every time is cheaper than a branch that cannot be predicted. */
GFI_INLINE uint32_t *gfi_visit_slot(GfiSlab *slab, const void *object) {
    enum { GFI_VISITS_IN_A_ROW = 8 };
    const GfiChunk *nearest = &slab->first;
    uintptr_t least = (uintptr_t)object - (uintptr_t)nearest->objects;
    for (size_t number = 1; number < slab->chunk_count; number++) {
        uintptr_t distance = (uintptr_t)object - (uintptr_t)slab->more[number].objects;
        nearest = distance < least ? &slab->more[number] : nearest;
        least = distance < least ? distance : least;
    }
    slab->visits = (slab->visits + 1) * (nearest->objects == slab->recent.objects);
    slab->recent.objects = nearest->objects;
    slab->recent.used = 0;
    if (slab->visits >= GFI_VISITS_IN_A_ROW && !slab->clearing) {
        slab->recent = *nearest;
    }
    size_t offset = gfi_exact_quotient(least, slab->stride_inverse, slab->stride_shift);
    return offset < nearest->used ? &nearest->generations[offset] : NULL;
}

static GFI_NOINLINE void *gfi_stable_acquire_unused(GfiSlab *slab) {
    GfiSlot slot = gfi_stable_take(slab);
    if (slot.object) {
        gfi_slab_issue(slab, gfi_slab_generation(slab, slot.index), slot.object);
        gfi_slab_note_peak(slab);
    }
    return slot.object;
}

void *gfi_stable_acquire_slowly(GfiSlab *slab) {
    char *object = slab->top;
    uint32_t *generation = object ? gfi_visit_slot(slab, object) : NULL;
    if (!generation || (*generation & 1)) {
        return gfi_stable_acquire_unused(slab);
    }
    gfi_slab_issue(slab, generation, object);
    gfi_stable_pop(slab, object, slab->type->stride);
    return object;
}

GfResult gfi_stable_release_slowly(GfiSlab *slab, void *object) {
    uint32_t *generation = gfi_visit_slot(slab, object);
    if (GFI_UNLIKELY(!generation || !(*generation & 1))) {
        return gfi_slab_refuse(slab, object, "release");
    }
    gfi_slab_expire(slab, generation, object);
    if (GFI_LIKELY(*generation != GFI_RETIRED && !slab->clearing)) {
        gfi_stable_push(slab, object, slab->type->stride);
    } else {
        slab->retired += *generation == GFI_RETIRED;
        GFI_POISON(object, slab->type->stride);
    }
    return GF_OK;
}

GfResult gfi_stable_trim(GfiSlab *slab) {
    if (gfi_slab_check_idle(slab, "trim the pool") != GF_OK) {
        return GF_ERR_BUSY;
    }
    gfi_slab_free_chunks(slab, gfi_slab_idle_chunks(slab));
    /* Lowest slots on top, so that what growth is left can drain for the next trim. */
    slab->top = NULL;
    for (size_t number = slab->chunk_count; number-- > 0;) {
        const GfiChunk *chunk = gfi_slab_numbered(slab, number);
        for (size_t offset = chunk->used; offset-- > 0;) {
            if (gfi_is_reusable(chunk->generations[offset])) {
                void *object = chunk->objects + offset * slab->type->stride;
                GFI_UNPOISON(object, slab->type->stride);
                gfi_stable_push(slab, object, slab->type->stride);
            }
        }
    }
    return GF_OK;
}
