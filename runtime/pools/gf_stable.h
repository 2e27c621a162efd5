/* Internal: the `stable` layout. Free slots form a stack, linked through their first bytes. A link
 * is checked before it is followed, so a write to a released object cannot make the pool hand out a
 * live object or a wild pointer.
 *
 * Links are addresses, which keeps arithmetic out of the chain from one acquire to the next. The
 * inline paths work on whichever chunk was used last, so a pool that has grown stays on them. */
#ifndef GF_STABLE_H
#define GF_STABLE_H

#include <string.h>

#include "gf_slab.h"

GFI_BEGIN_C

/* A slot too small for an address holds an index instead, and must have room for that. */
#define GFI_STABLE_STRIDE(Type) (sizeof(Type) < sizeof(uint32_t) ? sizeof(uint32_t) : sizeof(Type))

void gfi_stable_pop_narrow(GfiSlab *slab, const void *object);
void gfi_stable_push_narrow(GfiSlab *slab, void *object);

GFI_INLINE void gfi_stable_pop(GfiSlab *slab, void *object, size_t stride) {
    GFI_UNPOISON(object, stride);
    if (stride < sizeof slab->top) {
        gfi_stable_pop_narrow(slab, object);
    } else {
        char *link;
        memcpy(&link, object, sizeof link);
        slab->top = link;
    }
}

GFI_INLINE void gfi_stable_push(GfiSlab *slab, void *object, size_t stride) {
    if (stride < sizeof slab->top) {
        gfi_stable_push_narrow(slab, object);
    } else {
        memcpy(object, &slab->top, sizeof slab->top);
    }
    GFI_POISON(object, stride);
    slab->top = (char *)object;
}

GfResult gfi_stable_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config);
GfResult gfi_stable_trim(GfiSlab *slab);

/* Takes a free slot without making it live. No object: there is none to be had. */
GfiSlot gfi_stable_take(GfiSlab *slab);

/* Makes a slot that is not live reusable. */
GFI_INLINE void gfi_stable_recycle(GfiSlab *slab, size_t index, size_t stride) {
    void *object = gfi_slab_object(slab, index, stride);
    bool retired = *gfi_slab_generation(slab, index) == GFI_RETIRED;
    if (GFI_LIKELY(!retired && !slab->clearing)) {
        gfi_stable_push(slab, object, stride);
    } else {
        slab->retired += retired;
        GFI_POISON(object, stride);
    }
}

void *gfi_stable_acquire_slowly(GfiSlab *slab);
GfResult gfi_stable_release_slowly(GfiSlab *slab, void *object);

GFI_INLINE void *gfi_stable_acquire(GfiSlab *slab, size_t stride) {
    char *object = slab->top;
    size_t offset = gfi_chunk_offset(&slab->recent, object, stride);
    if (GFI_UNLIKELY(offset >= slab->recent.used || (slab->recent.generations[offset] & 1))) {
        return gfi_stable_acquire_slowly(slab);
    }
    GFI_ASSUME(object != NULL);
    gfi_stable_pop(slab, object, stride); /* First, as the next acquire waits for the link. */
    gfi_slab_issue(slab, &slab->recent.generations[offset], object);
    return object;
}

GFI_INLINE GfResult gfi_stable_release(GfiSlab *slab, void *object, size_t stride) {
    size_t offset = gfi_chunk_offset(&slab->recent, object, stride);
    if (GFI_UNLIKELY(offset >= slab->recent.used ||
                     !gfi_is_live_and_reusable(slab->recent.generations[offset]))) {
        return gfi_stable_release_slowly(slab, object);
    }
    GFI_ASSUME(object != NULL);
    gfi_slab_expire(slab, &slab->recent.generations[offset], object);
    gfi_stable_push(slab, object, stride);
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
