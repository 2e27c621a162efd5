/* gf_pins.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: scenes, and the pins by which they keep assets. A NULL scene is scene 0.
 *
 * A load hook's pin is only a promise at first. It goes with the hook's asset if the load is
 * undone, and becomes an ordinary pin once the load succeeds.
 *
 * These calls free no asset. They queue orphans, and the caller sweeps. */
#ifndef GF_PINS_H
#define GF_PINS_H

#include "gf_asset.h"

GFI_BEGIN_C

struct GfiScene {
    uint32_t number;
    bool ended;
    size_t users; /* Background loads, and the manager while it is the current scene. */
    GfiPin *pins; /* Newest first. */
};

enum { GFI_PINS_OF_ASSET, GFI_PINS_OF_SCENE, GFI_PINS_OF_PROMISER, GFI_PIN_LISTS };

struct GfiPin {
    struct GfiPinKey {
        GfiAsset *asset;
        GfiScene *scene;
    } key;
    struct GfiPinLink {
        GfiPin *next, **from; /* `from` points to this pin, and is NULL outside the list. */
    } links[GFI_PIN_LISTS];
    bool indexed;
};

GfResult gfi_scene_set(GfiStore *store, uint32_t number);
void gfi_scene_end(GfiStore *store, uint32_t number);

/* Returns the current scene, which lasts until it is released, even if it ends. */
GfiScene *gfi_scene_retain(GfiStore *store);
void gfi_scene_release(GfiStore *store, GfiScene *scene);

/* `promiser` is the asset whose hook asks, or NULL. It fails only for lack of memory. */
GfResult gfi_pin(GfiStore *store, GfiAsset *asset, GfiScene *scene, GfiAsset *promiser);

/* The same in two steps, of which only the first can fail. */
GfiPin *gfi_pin_new(GfiStore *store, GfiAsset *asset);
void gfi_pin_place(GfiStore *store, GfiPin *pin, GfiScene *scene, GfiAsset *promiser);
void gfi_pin_free(GfiStore *store, GfiPin *pin);

/* Notes that a load of the asset has succeeded, which keeps the promises of all that it needs. */
void gfi_pins_confirm(GfiStore *store, GfiAsset *asset);

/* Sets `kept` in every asset. A promise keeps none, and nor does a load that is under way. */
void gfi_pins_mark_kept(GfiStore *store);

/* Each returns the place for the next orphan. */
GfiAsset **gfi_pins_drop_all(GfiStore *store, GfiAsset **place, GfiAsset *asset);
GfiAsset **gfi_pins_drop_promises(GfiStore *store, GfiAsset **place, GfiAsset *promiser);

/* Every pin must be gone, and every scene released. */
void gfi_pins_destroy(GfiStore *store);

/* A quick test, which may miss a pin that is not the asset's newest. */
GFI_INLINE bool gfi_was_last_pinned_for(const GfiAsset *asset, const GfiScene *scene) {
    return asset->pins && asset->pins->key.scene == scene && asset->pins->indexed;
}

GFI_END_C

#endif
