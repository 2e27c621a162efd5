/* Internal: what the snapshots and the saves of a cache share. */
#ifndef GF_CACHE_SLOTS_H
#define GF_CACHE_SLOTS_H

#include "gf_cache.h"
#include "gf_slab_state.h"

GFI_BEGIN_C

typedef struct GfiCacheDetails {
    void (*copy_unkept)(void *object, const void *from);
} GfiCacheDetails;

/* Whether a slot under the mark has an object, live or idle. */
GFI_INLINE bool gfi_link_is_occupied(uint32_t link) {
    return !(link & GFI_VACANT);
}

bool gfi_cache_slot_is_occupied(const GfiSlab *slab, size_t index);

/* Copies an object, but for its `keep` fields. */
void gfi_cache_copy_unkept(const GfiCache *cache, const GfiMember *member, void *object,
                           const void *from);

/* Copies the prefab into the slot, and runs the create hook on it. */
bool gfi_cache_make_in(GfiCache *cache, const GfiNamedPool *pool, size_t index);

/* Runs the destroy hook on the slot's object. */
void gfi_cache_unmake_in(GfiCache *cache, size_t index);

/* Makes a slot that counts as free the next vacant one. */
void gfi_cache_push_vacant(GfiCache *cache, size_t index);

GFI_END_C

#endif
