/* gf_store.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_store.h"

#include <string.h>

#include "gf_pins.h"

GfiAsset *gfi_store_find(const GfiStore *store, const GfiAssetName *name, const GfiType *wanted) {
    GfiAsset *first = gfi_names_find(&store->assets, name->key, name->key_length);
    if (!first || !wanted || !(first->guessed || first->variant)) {
        return first;
    }
    GfiAsset *asset = first;
    while (asset && asset->root.type_ && !gfi_type_is(asset->root.type_, wanted)) {
        asset = asset->variant;
    }
    return asset || first->guessed ? asset : first;
}

GfiAsset *gfi_store_find_root(const GfiStore *store, const void *root) {
    return gfi_names_find(&store->roots, (const char *)&root, sizeof root);
}

GfiAsset *gfi_store_add(GfiStore *store, const GfiAssetName *name) {
    const GfiHost *host = &store->source.host;
    GfiArena shell = {0};
    size_t size = name->length + 1;
    GfiAsset *asset = gfi_arena_alloc(&shell, host, 0, sizeof *asset + size + name->key_length,
                                      _Alignof(GfiAsset), 0);
    if (!asset) {
        return NULL;
    }
    char *path = memcpy(asset + 1, name->path, size);
    *asset = (GfiAsset){.tentative = true,
                        .loading = true,
                        .key_length = name->key_length,
                        .path = path,
                        .key = memcpy(path + size, name->key, name->key_length),
                        .shell = shell};
    GfiAsset *first = gfi_store_find(store, name, NULL);
    if (first) {
        asset->variant = first->variant;
        first->variant = asset;
    } else if (gfi_names_add(&store->assets, host, asset->key, asset->key_length, asset) != GF_OK) {
        gfi_arena_destroy(&shell, host);
        return NULL;
    }
    return asset;
}

bool gfi_store_set_root(GfiStore *store, GfiAsset *asset, GfAny root) {
    asset->root = root;
    if (gfi_names_add(&store->roots, &store->source.host, (const char *)&asset->root.value_,
                      sizeof root.value_, asset) != GF_OK) {
        asset->root = (GfAny){NULL, NULL};
    }
    return asset->root.value_ != NULL;
}

void gfi_store_finish(GfiStore *store, GfiAsset *asset) {
    asset->loading = false;
    asset->references = 1;
    asset->older = store->newest;
    if (asset->older) {
        asset->older->newer = asset;
    }
    store->newest = asset;
}

/* ---- Freeing. It goes through a list, as a chain of references can be of any length. ---- */

GfiAsset **gfi_store_drop(GfiStore *store, const GfiDependency *links) {
    GfiAsset **place = &store->orphans;
    for (; links; links = links->next) {
        links->asset->references--;
        place = gfi_orphan_if_unneeded(place, links->asset);
    }
    return place;
}

void gfi_store_destroy_body(GfiStore *store, GfiAssetBody *body) {
    const GfiHost *host = &store->source.host;
    if (body->unload_calls) {
        GfError error = store->error; /* What a hook does must not hide why a load failed. */
        store->unloading = true;
        for (const GfiHookCall *call = body->unload_calls; call; call = call->next) {
            call->hooks->unload(call->object, host->context);
        }
        store->unloading = false;
        store->error = error;
    }
    gfi_store_drop(store, body->dependencies);
    gfi_payload_free(&store->source, &body->payload);
    gfi_arena_destroy(&body->arena, host);
}

static void gfi_store_unname(GfiStore *store, GfiAsset *asset) {
    GfiAsset *before = gfi_names_find(&store->assets, asset->key, asset->key_length);
    GfiAsset *next = asset->variant;
    if (before != asset) {
        while (before->variant != asset) {
            before = before->variant;
        }
        before->variant = next;
        return;
    }
    gfi_names_remove(&store->assets, asset->key, asset->key_length);
    if (next) { /* The table has room, as it has just lost an entry. */
        gfi_names_add(&store->assets, &store->source.host, next->key, next->key_length, next);
    }
}

void gfi_store_destroy_asset(GfiStore *store, GfiAsset *asset) {
    gfi_store_unname(store, asset);
    if (asset->root.value_) {
        gfi_names_remove(&store->roots, (const char *)&asset->root.value_, sizeof(void *));
    }
    if (asset->older) {
        asset->older->newer = asset->newer;
    }
    if (asset->newer) {
        asset->newer->older = asset->older;
    } else if (store->newest == asset) {
        store->newest = asset->older;
    }
    gfi_store_destroy_body(store, &asset->body);
    gfi_pins_drop_promises(store, &store->orphans, asset);
    gfi_arena_destroy(&asset->shell, &store->source.host);
}

void gfi_store_sweep(GfiStore *store) {
    while (store->orphans && !store->unloading) {
        GfiAsset *asset = store->orphans;
        store->orphans = asset->next_orphan;
        gfi_store_destroy_asset(store, asset);
    }
}

void gfi_store_release(GfiStore *store, GfiAsset *asset) {
    gfi_store_drop(store, &(GfiDependency){asset, NULL});
    gfi_store_sweep(store);
}

/* ---- Watchers. ---- */

void gfi_store_watch(GfiStore *store, GfiWatcher *watcher) {
    watcher->previous = NULL;
    watcher->next = store->watchers;
    if (watcher->next) {
        watcher->next->previous = watcher;
    }
    store->watchers = watcher;
}

void gfi_store_unwatch(GfiStore *store, GfiWatcher *watcher) {
    *(watcher->previous ? &watcher->previous->next : &store->watchers) = watcher->next;
    if (watcher->next) {
        watcher->next->previous = watcher->previous;
    }
}
