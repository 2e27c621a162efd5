#include "gf_saved_assets.h"

#define GFI_LISTED_ASSET_BYTES (sizeof(GfiListedAsset) + 2 * sizeof(uint32_t))

static uint32_t *gfi_asset_list_entry(const GfiAssetList *list, const void *root) {
    size_t mask = 2 * list->room - 1;
    size_t at = (size_t)((uint64_t)(uintptr_t)root * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (list->numbers[at] && list->each[list->numbers[at] - 1].root != root) {
        at = (at + 1) & mask;
    }
    return &list->numbers[at];
}

uint32_t gfi_asset_list_find(const GfiAssetList *list, const void *root) {
    return list->room ? *gfi_asset_list_entry(list, root) : 0;
}

static void gfi_asset_list_append(GfiAssetList *list, GfiListedAsset asset) {
    uint32_t *entry = gfi_asset_list_entry(list, asset.root);
    list->each[list->count++] = asset;
    *entry = (uint32_t)list->count;
}

bool gfi_asset_list_add(GfiAssetList *list, const GfiHost *host, GfiListedAsset asset) {
    if (list->count == list->room) {
        GfiAssetList larger = {.room = list->room ? 2 * list->room : 32};
        larger.each = gfi_alloc_array(host, larger.room, GFI_LISTED_ASSET_BYTES, sizeof(void *));
        if (!larger.each) {
            return false;
        }
        larger.numbers = (void *)(larger.each + larger.room);
        memset(larger.numbers, 0, 2 * larger.room * sizeof *larger.numbers);
        for (size_t i = 0; i < list->count; i++) {
            gfi_asset_list_append(&larger, list->each[i]);
        }
        gfi_asset_list_destroy(list, host);
        *list = larger;
    }
    gfi_asset_list_append(list, asset);
    return true;
}

void gfi_asset_list_destroy(GfiAssetList *list, const GfiHost *host) {
    gfi_free(host, list->each, list->room * GFI_LISTED_ASSET_BYTES);
}
