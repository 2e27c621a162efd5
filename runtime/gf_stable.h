/* Internal: the `stable` layout. Free slots form a stack, linked by index through their first four
 * bytes; `vacancy` is its top. A link is checked before it is followed, so a write to a released
 * object cannot make the pool hand out a live object or a wild pointer. */
#ifndef GF_STABLE_H
#define GF_STABLE_H

#include <string.h>

#include "gf_slab.h"

GFI_BEGIN_C

/* A slot must have room for a link. */
#define GFI_STABLE_STRIDE(Type) (sizeof(Type) < sizeof(uint32_t) ? sizeof(uint32_t) : sizeof(Type))

GFI_INLINE void gfi_stable_pop(GfiSlab *slab, void *object, size_t stride) {
    uint32_t link;
    GFI_UNPOISON(object, stride);
    memcpy(&link, object, sizeof link);
    slab->vacancy = link;
}

GFI_INLINE void gfi_stable_push(GfiSlab *slab, size_t index, void *object, size_t stride) {
    uint32_t link = (uint32_t)slab->vacancy;
    memcpy(object, &link, sizeof link);
    GFI_POISON(object, stride);
    slab->vacancy = index;
}

GfResult gfi_stable_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config);
GfResult gfi_stable_trim(GfiSlab *slab);

/* Takes a free slot without making it live. GFI_NO_SLOT if there is none to be had. */
size_t gfi_stable_take(GfiSlab *slab);

/* Makes a slot that is not live reusable. */
GFI_INLINE void gfi_stable_recycle(GfiSlab *slab, size_t index, size_t stride) {
    void *object = gfi_slab_object(slab, index, stride);
    bool retired = *gfi_slab_generation(slab, index) == GFI_RETIRED;
    if (GFI_LIKELY(!retired && !slab->clearing)) {
        gfi_stable_push(slab, index, object, stride);
    } else {
        slab->retired += retired;
        GFI_POISON(object, stride);
    }
}

void *gfi_stable_acquire_slowly(GfiSlab *slab);
GfResult gfi_stable_release_slowly(GfiSlab *slab, void *object);

GFI_INLINE void *gfi_stable_acquire(GfiSlab *slab, size_t stride) {
    size_t index = slab->vacancy;
    if (GFI_UNLIKELY(index >= slab->first.used || (slab->first.generations[index] & 1))) {
        return gfi_stable_acquire_slowly(slab);
    }
    char *object = slab->first.objects + index * stride;
    GFI_ASSUME(object != NULL);
    gfi_slab_issue(slab, &slab->first.generations[index], object);
    gfi_stable_pop(slab, object, stride);
    return object;
}

GFI_INLINE GfResult gfi_stable_release(GfiSlab *slab, void *object, size_t stride) {
    size_t index = gfi_chunk_offset(&slab->first, object, stride);
    if (GFI_UNLIKELY(index >= slab->first.used ||
                     !gfi_is_live_and_reusable(slab->first.generations[index]))) {
        return gfi_stable_release_slowly(slab, object);
    }
    gfi_slab_expire(slab, &slab->first.generations[index], object);
    gfi_stable_push(slab, index, object, stride);
    return GF_OK;
}

/* The half of a release that comes before a hook; gfi_stable_recycle is the other. */
GFI_INLINE GfResult gfi_stable_withdraw(GfiSlab *slab, void *object, size_t stride, size_t *index) {
    *index = gfi_slab_find_live(slab, object, stride);
    if (GFI_UNLIKELY(*index == GFI_NO_SLOT)) {
        return gfi_slab_refuse(slab, object, "release");
    }
    gfi_slab_expire(slab, gfi_slab_generation(slab, *index), object);
    return GF_OK;
}

GFI_END_C

#endif
