/* Internal: releases that wait for a flush, in pools with `deferred = true`.
 *
 * A waiting slot is stale and withheld. The slab keeps a link for every slot, so joining the queue
 * never allocates, and a slot's link tells at once whether it is waiting. */
#ifndef GF_DEFERRED_H
#define GF_DEFERRED_H

#include "gf_slab.h"

GFI_BEGIN_C

GfResult gfi_deferred_add_slowly(GfiSlab *slab, void *object);

/* Queues a withheld slot. */
GFI_INLINE void gfi_deferred_push(GfiSlab *slab, size_t index) {
    if (slab->deferred_count++) {
        slab->deferred[slab->deferred_last] = (uint32_t)index + 1;
    } else {
        slab->deferred_first = index;
    }
    slab->deferred[index] = GFI_NO_SLOT;
    slab->deferred_last = index;
}

/* Makes a live object stale, and queues its slot. */
GFI_INLINE GfResult gfi_deferred_add(GfiSlab *slab, void *object, size_t stride) {
    size_t index;
    if (GFI_UNLIKELY(!gfi_slab_end_life(slab, object, stride, &index))) {
        return gfi_deferred_add_slowly(slab, object);
    }
    slab->withheld++;
    gfi_deferred_push(slab, index);
    return GF_OK;
}

/* Takes the first waiting slot off the queue, after its hook. The caller recycles it. */
GFI_INLINE size_t gfi_deferred_pop(GfiSlab *slab) {
    size_t index = slab->deferred_first;
    slab->deferred_first = slab->deferred[index] - 1;
    slab->deferred[index] = 0;
    slab->deferred_count--;
    gfi_slab_disturb(slab);
    return index;
}

GFI_END_C

#endif
