/* Internal: the assets that a save names. A column holds numbers, which count from 1 in the save's
 * list of names; 0 is NULL. */
#ifndef GF_SAVED_ASSETS_H
#define GF_SAVED_ASSETS_H

#include "gf_trail.h"

GFI_BEGIN_C

struct GfContent;
struct GfiPin;

typedef struct GfiListedAsset {
    const void *root;
    const char *name; /* The manager's own. */
} GfiListedAsset;

/* The assets that a save has met so far. Zeroed, it is empty. */
typedef struct GfiAssetList {
    GfiListedAsset *each; /* In order of meeting. One block holds this and the next. */
    uint32_t *numbers;    /* A hash table, twice as large as `room`. */
    size_t count, room;
} GfiAssetList;

/* Returns the root's number, or 0 if it is not listed. */
uint32_t gfi_asset_list_find(const GfiAssetList *list, const void *root);

/* False when out of memory. */
bool gfi_asset_list_add(GfiAssetList *list, const GfiHost *host, GfiListedAsset asset);

void gfi_asset_list_destroy(GfiAssetList *list, const GfiHost *host);

/* An asset of the save that is being loaded. */
typedef struct GfiSavedAsset {
    const GfiCbor *name;
    struct GfiPin *hold; /* NULL until a field needs it. */
    void *root;
    const GfiShape *shape; /* The last that it was found to fit. */
} GfiSavedAsset;

/* The way to the content manager, which only a state with assets has. */
typedef struct GfiAssetCalls {
    const char *(*name_of)(const struct GfContent *content, const void *root);
    /* Sets `hold` and `root`, if the asset fits the shape. */
    bool (*hold)(struct GfContent *content, GfiSavedAsset *asset, const GfiShape *shape,
                 GfiTrail *trail);
    void (*survey)(struct GfContent *content);
    bool (*was_kept)(const struct GfiPin *hold);
    void (*settle)(struct GfContent *content, struct GfiPin *hold, bool pin);
} GfiAssetCalls;

GFI_END_C

#endif
