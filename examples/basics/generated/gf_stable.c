/* gf_stable.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_stable.h"

GfResult gfi_stable_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config) {
    return gfi_slab_init(slab, type, config, GFI_SLAB_NUMBERS);
}

static GFI_NOINLINE GfiSlot gfi_stable_take_top(GfiSlab *slab) {
    size_t index = slab->free[slab->free_count - 1];
    if (slab->free_count <= slab->floor && !gfi_slab_reach(slab, index)) {
        return (GfiSlot){NULL, GFI_NO_SLOT};
    }
    slab->free_count--;
    slab->withheld++;
    GfiSlot slot = {gfi_slab_object(slab, index, slab->type->stride), index};
    GFI_UNPOISON(slot.object, slab->type->stride);
    return slot;
}

GfiSlot gfi_stable_take(GfiSlab *slab) {
    return slab->free_count ? gfi_stable_take_top(slab) : gfi_slab_extend(slab);
}

GfiSlot gfi_stable_acquire_slowly(GfiSlab *slab) {
    GfiSlot slot = gfi_stable_take(slab);
    if (GFI_LIKELY(slot.object)) {
        gfi_slab_issue(slab, &slab->generations[slot.index], slot.object);
        gfi_slab_note_peak(slab);
    }
    return slot;
}

GfResult gfi_stable_release_slowly(GfiSlab *slab, void *object) {
    size_t index = gfi_slab_withdraw_slowly(slab, object);
    if (index == GFI_NO_SLOT) {
        return gfi_slab_refuse(slab, object, "release");
    }
    gfi_stable_recycle(slab, index, slab->type->stride);
    return GF_OK;
}

/* Lowest slots on top, so that what growth is left can drain for the next trim. */
static void gfi_stable_stack_blocks(GfiSlab *slab, uint32_t blocks) {
    for (size_t number = slab->block_count; number-- > 0;) {
        GfiBlock block = gfi_slab_block(slab, number);
        size_t end =
            block.first + block.count < slab->used ? block.first + block.count : slab->used;
        for (size_t index = end; (blocks >> number & 1) && index-- > block.first;) {
            if (gfi_slab_is_reusable(slab, index)) {
                slab->free[slab->free_count++] = (uint32_t)index;
            }
        }
    }
}

GfResult gfi_stable_trim(GfiSlab *slab) {
    if (gfi_slab_check_idle(slab, "trim the pool") != GF_OK) {
        return GF_ERR_BUSY;
    }
    gfi_slab_trim(slab);
    gfi_stable_stack_blocks(slab, slab->holes);
    gfi_stable_stack_blocks(slab, ~slab->holes);
    gfi_slab_set_limits(slab);
    return GF_OK;
}
