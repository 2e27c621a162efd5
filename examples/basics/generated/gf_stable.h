/* gf_stable.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: the `stable` layout. Free slots form a stack of numbers, so the newest is reused first,
 * while it is still in the processor's cache. */
#ifndef GF_STABLE_H
#define GF_STABLE_H

#include <string.h>

#include "gf_slab.h"

GFI_BEGIN_C

GfResult gfi_stable_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config);
GfResult gfi_stable_trim(GfiSlab *slab);

/* Takes a free slot as withheld, without making it live. No object: there is none to be had. */
GfiSlot gfi_stable_take(GfiSlab *slab);

GfiSlot gfi_stable_acquire_slowly(GfiSlab *slab);
GfResult gfi_stable_release_slowly(GfiSlab *slab, void *object);

/* Takes a free slot and makes it live. No object: there is none to be had. */
GFI_INLINE GfiSlot gfi_stable_acquire_slot(GfiSlab *slab, size_t stride) {
    GfiSlot slot;
    size_t depth = slab->free_count;
    if (depth > slab->direct_floor) {
        slot.index = slab->free[depth - 1];
        slot.object = slab->objects + slot.index * stride;
    } else if (GFI_LIKELY(depth > slab->floor)) {
        slot.index = slab->free[depth - 1];
        slot.object = gfi_slab_mapped_object(slab, slot.index, stride);
    } else {
        return gfi_slab_acquire_at_mark(slab, stride, &slot) ? slot
                                                             : gfi_stable_acquire_slowly(slab);
    }
    GFI_ASSUME(slot.object != NULL);
    slab->free_count = depth - 1;
    slab->generations[slot.index]++;
    GFI_UNPOISON(slot.object, stride);
    GF_TRACE_ACQUIRE(slot.object, stride, slab->type->name);
    return slot;
}

GFI_INLINE void *gfi_stable_acquire(GfiSlab *slab, size_t stride) {
    return gfi_stable_acquire_slot(slab, stride).object;
}

/* Makes a withheld slot free. */
GFI_INLINE void gfi_stable_recycle(GfiSlab *slab, size_t index, size_t stride) {
    if (gfi_slab_reclaim(slab, index, stride)) {
        slab->free[slab->free_count++] = (uint32_t)index;
    }
}

GFI_INLINE GfResult gfi_stable_release_in(GfiSlab *slab, bool has_map, void *object,
                                          size_t stride) {
    size_t index;
    if (GFI_UNLIKELY(!gfi_slab_end_life(slab, object, stride, &index))) {
        return gfi_stable_release_slowly(slab, object);
    }
    /* The newest object finds its number still there. Without the store, the next acquire need not
     * wait for the map. */
    uint32_t *top = &slab->free[slab->free_count++];
    if (!has_map || *top != (uint32_t)index) {
        *top = (uint32_t)index;
    }
    GFI_POISON(object, stride);
    return GF_OK;
}

/* Two copies, so that the map is tested once. */
GFI_INLINE GfResult gfi_stable_release(GfiSlab *slab, void *object, size_t stride) {
    return slab->map ? gfi_stable_release_in(slab, true, object, stride)
                     : gfi_stable_release_in(slab, false, object, stride);
}

GFI_END_C

#endif
