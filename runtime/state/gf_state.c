#include "gf_state.h"

void gf_save_destroy(GfSave *save) {
    GfiHost host = {.allocator = save->allocator_};
    gfi_free(&host, save->data, save->room_);
    *save = (GfSave){0};
}
