#include "gf_cache_slots.h"

bool gfi_cache_slot_is_occupied(const GfiSlab *slab, size_t index) {
    return gfi_link_is_occupied(slab->free[index]);
}

void gfi_cache_copy_unkept(const GfiCache *cache, const GfiMember *member, void *object,
                           const void *from) {
    const GfiCacheDetails *details = member->details;
    if (details) {
        details->copy_unkept(object, from);
    } else {
        memcpy(object, from, cache->type->slot.stride);
    }
}

bool gfi_cache_make_in(GfiCache *cache, const GfiNamedPool *pool, size_t index) {
    size_t stride = cache->type->slot.stride;
    void *object = gfi_slab_object(&cache->slab, index, stride);
    GFI_UNPOISON(object, stride);
    memcpy(object, pool->prefab, stride);
    return !cache->type->create ||
           cache->type->create(object, pool->desc.parent, cache->slab.host.context);
}

void gfi_cache_unmake_in(GfiCache *cache, size_t index) {
    if (cache->type->destroy) {
        cache->type->destroy(gfi_slab_object(&cache->slab, index, cache->type->slot.stride),
                             cache->slab.host.context);
    }
}

void gfi_cache_push_vacant(GfiCache *cache, size_t index) {
    cache->slab.free[index] = cache->vacancy;
    cache->vacancy = GFI_VACANT | (uint32_t)index;
}
