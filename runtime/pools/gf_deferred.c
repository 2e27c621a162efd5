#include "gf_deferred.h"

GfResult gfi_deferred_repeat(const GfiSlab *slab, const void *object) {
    size_t index = gfi_slab_find(slab, object);
    bool is_waiting = index != GFI_NO_SLOT && slab->deferred[index];
    return is_waiting ? GF_OK : gfi_slab_refuse(slab, object, "release");
}
