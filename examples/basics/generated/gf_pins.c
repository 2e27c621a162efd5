/* gf_pins.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_pins.h"

/* ---- Scenes. One lasts while it has pins or users. ---- */

static void gfi_scene_unlist(GfiStore *store, GfiScene *scene) {
    if (!scene->ended) {
        scene->ended = true;
        gfi_names_remove(&store->scenes, (const char *)&scene->number, sizeof scene->number);
    }
}

static void gfi_scene_free_if_unused(GfiStore *store, GfiScene *scene) {
    if (scene && !scene->users && !scene->pins) {
        gfi_scene_unlist(store, scene);
        gfi_free(&store->source.host, scene, sizeof *scene);
        store->pin_bytes -= sizeof *scene;
    }
}

static GfiScene *gfi_scene_find(const GfiStore *store, uint32_t number) {
    return gfi_names_find(&store->scenes, (const char *)&number, sizeof number);
}

static GfiScene *gfi_scene_new(GfiStore *store, uint32_t number) {
    const GfiHost *host = &store->source.host;
    GfiScene *scene = gfi_alloc(host, sizeof *scene, _Alignof(GfiScene));
    if (!scene) {
        return NULL;
    }
    *scene = (GfiScene){.number = number};
    const char *key = (const char *)&scene->number;
    if (gfi_names_add(&store->scenes, host, key, sizeof number, scene) != GF_OK) {
        gfi_free(host, scene, sizeof *scene);
        return NULL;
    }
    store->pin_bytes += sizeof *scene;
    return scene;
}

GfiScene *gfi_scene_retain(GfiStore *store) {
    if (store->scene) {
        store->scene->users++;
    }
    return store->scene;
}

void gfi_scene_release(GfiStore *store, GfiScene *scene) {
    if (scene) {
        scene->users--;
        gfi_scene_free_if_unused(store, scene);
    }
}

GfResult gfi_scene_set(GfiStore *store, uint32_t number) {
    GfiScene *last = store->scene, *scene = gfi_scene_find(store, number);
    if (number != 0 && !scene && (scene = gfi_scene_new(store, number)) == NULL) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    store->scene = scene;
    gfi_scene_retain(store);
    gfi_scene_release(store, last);
    return GF_OK;
}

/* ---- Pins. ---- */

static void gfi_pin_link(GfiPin *pin, int list, GfiPin **head) {
    pin->links[list] = (struct GfiPinLink){*head, head};
    if (*head) {
        (*head)->links[list].from = &pin->links[list].next;
    }
    *head = pin;
}

static void gfi_pin_unlink(GfiPin *pin, int list) {
    struct GfiPinLink link = pin->links[list];
    if (link.from) {
        *link.from = link.next;
        if (link.next) {
            link.next->links[list].from = link.from;
        }
        pin->links[list].from = NULL;
    }
}

static bool gfi_is_pinned_for(const GfiStore *store, GfiAsset *asset, GfiScene *scene) {
    struct GfiPinKey key = {asset, scene};
    return scene ? gfi_names_find(&store->pins, (const char *)&key, sizeof key) != NULL
                 : asset->pinned;
}

GfiPin *gfi_pin_new(GfiStore *store, GfiAsset *asset) {
    GfiPin *pin = gfi_alloc(&store->source.host, sizeof *pin, _Alignof(GfiPin));
    if (pin) {
        *pin = (GfiPin){.key.asset = asset};
        store->pin_bytes += sizeof *pin;
    }
    return pin;
}

void gfi_pin_free(GfiStore *store, GfiPin *pin) {
    for (int list = 0; list < GFI_PIN_LISTS; list++) {
        gfi_pin_unlink(pin, list);
    }
    if (pin->indexed) {
        gfi_names_remove(&store->pins, (const char *)&pin->key, sizeof pin->key);
    }
    gfi_scene_free_if_unused(store, pin->key.scene);
    gfi_free(&store->source.host, pin, sizeof *pin);
    store->pin_bytes -= sizeof *pin;
}

/* The index only keeps a scene from pinning an asset twice, so a pin works without it. */
static void gfi_pin_make_lasting(GfiStore *store, GfiPin *pin) {
    gfi_pin_unlink(pin, GFI_PINS_OF_PROMISER);
    pin->key.asset->pinned |= !pin->key.scene;
    if (gfi_is_pinned_for(store, pin->key.asset, pin->key.scene)) {
        gfi_pin_free(store, pin);
    } else {
        pin->indexed = gfi_names_add(&store->pins, &store->source.host, (const char *)&pin->key,
                                     sizeof pin->key, pin) == GF_OK;
    }
}

void gfi_pin_place(GfiStore *store, GfiPin *pin, GfiScene *scene, GfiAsset *promiser) {
    GfiAsset *asset = pin->key.asset;
    pin->key.scene = scene;
    gfi_pin_link(pin, GFI_PINS_OF_ASSET, &asset->pins);
    if (scene) {
        gfi_pin_link(pin, GFI_PINS_OF_SCENE, &scene->pins);
    }
    if (promiser) {
        gfi_pin_link(pin, GFI_PINS_OF_PROMISER, &promiser->promises);
    } else {
        gfi_pin_make_lasting(store, pin);
        gfi_pins_confirm(store, asset);
    }
}

GfResult gfi_pin(GfiStore *store, GfiAsset *asset, GfiScene *scene, GfiAsset *promiser) {
    asset->pinned |= !scene && !promiser;
    if (gfi_is_pinned_for(store, asset, scene)) {
        gfi_pins_confirm(store, asset);
        return GF_OK;
    }
    GfiPin *pin = gfi_pin_new(store, asset);
    if (pin) {
        gfi_pin_place(store, pin, scene, promiser);
    }
    return pin ? GF_OK : GF_ERR_OUT_OF_MEMORY;
}

static GfiAsset *gfi_push_if_tentative(GfiAsset *stack, GfiAsset *asset) {
    if (!asset->tentative) {
        return stack;
    }
    asset->tentative = false;
    asset->next_visit = stack;
    return asset;
}

void gfi_pins_confirm(GfiStore *store, GfiAsset *asset) {
    for (GfiAsset *stack = gfi_push_if_tentative(NULL, asset); stack;) {
        asset = stack;
        stack = asset->next_visit;
        for (const GfiDependency *link = asset->body.dependencies; link; link = link->next) {
            stack = gfi_push_if_tentative(stack, link->asset);
        }
        for (GfiPin *pin = asset->promises, *next; pin; pin = next) {
            next = pin->links[GFI_PINS_OF_PROMISER].next;
            stack = gfi_push_if_tentative(stack, pin->key.asset);
            gfi_pin_make_lasting(store, pin);
        }
    }
}

static bool gfi_has_lasting_pin(const GfiAsset *asset) {
    const GfiPin *pin = asset->pins;
    while (pin && pin->links[GFI_PINS_OF_PROMISER].from) {
        pin = pin->links[GFI_PINS_OF_ASSET].next;
    }
    return asset->pinned || pin;
}

static GfiAsset *gfi_push_as_kept(GfiAsset *stack, GfiAsset *asset) {
    if (asset->kept) {
        return stack;
    }
    asset->kept = true;
    asset->next_visit = stack;
    return asset;
}

void gfi_pins_mark_kept(GfiStore *store) {
    GfiAsset *stack = NULL;
    for (GfiAsset *asset = store->newest; asset; asset = asset->older) {
        asset->kept = false;
        stack = gfi_has_lasting_pin(asset) ? gfi_push_as_kept(stack, asset) : stack;
    }
    while (stack) {
        const GfiDependency *link = stack->body.dependencies;
        for (stack = stack->next_visit; link; link = link->next) {
            stack = gfi_push_as_kept(stack, link->asset);
        }
    }
}

static GfiAsset **gfi_pins_drop(GfiStore *store, GfiAsset **place, GfiPin *pin, int list) {
    for (GfiPin *next; pin; pin = next) {
        GfiAsset *asset = pin->key.asset;
        next = pin->links[list].next;
        gfi_pin_free(store, pin);
        place = gfi_orphan_if_unneeded(place, asset);
    }
    return place;
}

GfiAsset **gfi_pins_drop_all(GfiStore *store, GfiAsset **place, GfiAsset *asset) {
    asset->pinned = false;
    place = gfi_pins_drop(store, place, asset->pins, GFI_PINS_OF_ASSET);
    return gfi_orphan_if_unneeded(place, asset);
}

GfiAsset **gfi_pins_drop_promises(GfiStore *store, GfiAsset **place, GfiAsset *promiser) {
    return gfi_pins_drop(store, place, promiser->promises, GFI_PINS_OF_PROMISER);
}

void gfi_scene_end(GfiStore *store, uint32_t number) {
    GfiScene *scene = gfi_scene_find(store, number);
    if (!scene) {
        return;
    }
    scene->users++;
    if (scene == store->scene) {
        gfi_scene_set(store, 0);
    }
    gfi_scene_unlist(store, scene);
    gfi_pins_drop(store, &store->orphans, scene->pins, GFI_PINS_OF_SCENE);
    gfi_scene_release(store, scene);
}

void gfi_pins_destroy(GfiStore *store) {
    gfi_scene_set(store, 0);
    gfi_names_destroy(&store->scenes, &store->source.host);
    gfi_names_destroy(&store->pins, &store->source.host);
}
