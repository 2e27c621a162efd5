#include "gf_deferred.h"

GfResult gfi_deferred_add_slowly(GfiSlab *slab, void *object) {
    size_t index = gfi_slab_find(slab, object);
    if (index != GFI_NO_SLOT && slab->deferred[index]) {
        return GF_OK;
    }
    index = gfi_slab_withdraw_slowly(slab, object);
    if (index == GFI_NO_SLOT) {
        return gfi_slab_refuse(slab, object, "release");
    }
    gfi_deferred_push(slab, index);
    return GF_OK;
}
