#include "gf_asset.h"

#include <string.h>

#include "gf_parse.h"
#include "gf_text.h"

GfResult gfi_asset_fail(GfContent *content, GfResult code, const char *name, const char *cause) {
    gfi_fail(&content->error_, code, "'%s': %s", name, cause);
    gfi_make_printable(content->error_.message);
    return code;
}

GfResult gfi_asset_resolve(GfiAssetName *name, const char *text, GfError *error) {
    text = text ? text : "";
    const char *fault = gfi_asset_name(name, (GfString){"", 0}, text, strlen(text));
    if (!fault) {
        return GF_OK;
    }
    gfi_fail(error, GF_ERR_BAD_NAME, "'%.600s' is no asset name: %s", text, fault);
    gfi_make_printable(error->message);
    return GF_ERR_BAD_NAME;
}

GfiAsset *gfi_asset_find(const GfContent *content, const GfiAssetName *name) {
    return gfi_names_find(&content->assets_, name->key, name->length);
}

/* ---- Freeing. It goes through a list, as a chain of references can be of any length. ---- */

/* Returns the place for the next orphan, so that several keep their order. */
static GfiAsset **gfi_orphan_if_unneeded(GfiAsset **place, GfiAsset *asset) {
    if (asset->pinned || asset->references > 0 || asset->loading || asset->orphaned) {
        return place;
    }
    asset->orphaned = true;
    asset->next_orphan = *place;
    *place = asset;
    return &asset->next_orphan;
}

static void gfi_destroy_body(GfContent *content, GfiAssetBody *body) {
    const GfiHost *host = &content->source_.host;
    if (body->unload_calls) {
        GfError error = content->error_; /* What a hook does must not hide why a load failed. */
        content->unloading_ = true;
        for (const GfiHookCall *call = body->unload_calls; call; call = call->next) {
            call->hooks->unload(call->object, host->context);
        }
        content->unloading_ = false;
        content->error_ = error;
    }
    GfiAsset **place = &content->orphans_;
    for (const GfiDependency *link = body->dependencies; link; link = link->next) {
        link->asset->references--;
        place = gfi_orphan_if_unneeded(place, link->asset);
    }
    gfi_payload_free(&content->source_, &body->payload);
    gfi_arena_destroy(&body->arena, host);
}

static void gfi_destroy_asset(GfContent *content, GfiAsset *asset) {
    gfi_names_remove(&content->assets_, asset->key, asset->length);
    if (asset->older) {
        asset->older->newer = asset->newer;
    }
    if (asset->newer) {
        asset->newer->older = asset->older;
    } else if (content->newest_ == asset) {
        content->newest_ = asset->older;
    }
    gfi_destroy_body(content, &asset->body);
    gfi_arena_destroy(&asset->shell, &content->source_.host);
}

static void gfi_free_orphans(GfContent *content) {
    while (content->orphans_ && !content->unloading_) {
        GfiAsset *asset = content->orphans_;
        content->orphans_ = asset->next_orphan;
        gfi_destroy_asset(content, asset);
    }
}

void gfi_asset_release(GfContent *content, GfiAsset *asset) {
    asset->references--;
    gfi_orphan_if_unneeded(&content->orphans_, asset);
    gfi_free_orphans(content);
}

void gfi_asset_unpin(GfContent *content, GfiAsset *asset) {
    GfiAsset **place = &content->orphans_;
    for (GfiAsset *at = asset ? asset : content->newest_; at; at = asset ? NULL : at->older) {
        at->pinned = false;
        place = gfi_orphan_if_unneeded(place, at);
    }
    gfi_free_orphans(content);
}

/* ---- Loading. ---- */

static GfiAsset *gfi_new_asset(GfContent *content, const GfiAssetName *name) {
    const GfiHost *host = &content->source_.host;
    GfiArena shell = {0};
    size_t size = name->length + 1;
    GfiAsset *asset =
        gfi_arena_alloc(&shell, host, 0, sizeof *asset + 2 * size, _Alignof(GfiAsset), 0);
    if (asset) {
        char *path = memcpy(asset + 1, name->path, size);
        char *key = memcpy(path + size, name->key, size);
        *asset = (GfiAsset){
            .loading = true, .length = name->length, .path = path, .key = key, .shell = shell};
        if (gfi_names_add(&content->assets_, host, key, name->length, asset) == GF_OK) {
            return asset;
        }
    }
    gfi_arena_destroy(&shell, host);
    gfi_asset_fail(content, GF_ERR_OUT_OF_MEMORY, name->path, "no memory for the cache entry");
    return NULL;
}

static GfResult gfi_fill_body(GfContent *content, GfiAsset *asset, const GfiType *wanted,
                              GfiPayload *payload, GfiMissing *missing) {
    if (payload) {
        return gfi_parse(content, asset, wanted, payload, missing);
    }
    GfiPayload own;
    GfResult result = gfi_payload_read(&content->source_, asset->path, &own, &content->error_);
    if (result == GF_OK) {
        result = gfi_parse(content, asset, wanted, &own, missing);
    }
    gfi_payload_free(&content->source_, &own);
    return result;
}

/* Whether `start` is, or refers to, an asset that is being read. Only a reload can put such an
 * asset behind one that has loaded. */
static bool gfi_reaches_loading(const GfContent *content, GfiAsset *start) {
    if (start->loading || content->reloads_ == 0) {
        return start->loading;
    }
    bool found = false;
    GfiAsset *last = start;
    start->next_visit = NULL;
    for (const GfiAsset *at = start; at && !found; at = at->next_visit) {
        found = at->loading;
        for (const GfiDependency *link = at->body.dependencies; link; link = link->next) {
            if (!link->asset->visited && link->asset != start) {
                last = last->next_visit = link->asset;
                last->visited = true;
                last->next_visit = NULL;
            }
        }
    }
    for (GfiAsset *at = start; at; at = at->next_visit) {
        at->visited = false;
    }
    return found;
}

/* The caller holds the asset. */
static void gfi_asset_refresh(GfContent *content, GfiAsset *asset) {
    asset->outdated = false;
    if (gfi_asset_reload(content, asset) != GF_OK && content->reload_error_->code == GF_OK) {
        *content->reload_error_ = content->error_;
    }
}

static GfiAsset *gfi_hold_cached(GfContent *content, GfiAsset *asset, const GfiType *wanted) {
    asset->references++;
    const GfReader *outer = content->reader_;
    if (asset->outdated && outer && outer->file_depth_ < content->max_file_depth_) {
        gfi_asset_refresh(content, asset);
    }
    if (gfi_reaches_loading(content, asset)) {
        gfi_asset_fail(content, GF_ERR_CYCLE, asset->path, "the references form a cycle");
    } else if (wanted && !gfi_type_is(asset->root.type_, wanted)) {
        gfi_fail(&content->error_, GF_ERR_WRONG_TYPE, "'%s': it is loaded as %s, not %s",
                 asset->path, asset->root.type_->name, wanted->name);
        gfi_make_printable(content->error_.message);
    } else {
        return asset;
    }
    gfi_asset_release(content, asset);
    return NULL;
}

GfiAsset *gfi_asset_parse(GfContent *content, const GfiAssetName *name, const GfiType *wanted,
                          GfiPayload *payload, GfiMissing *missing) {
    if (missing) {
        missing->count = 0;
    }
    if (content->unloading_) {
        const char *cause = "an unload hook cannot load assets";
        gfi_report(&content->source_.host, GF_ERR_BUSY, "'%s': %s", name->path, cause);
        gfi_asset_fail(content, GF_ERR_BUSY, name->path, cause);
        return NULL;
    }
    GfiAsset *asset = gfi_asset_find(content, name);
    if (asset) {
        return gfi_hold_cached(content, asset, wanted);
    }
    asset = gfi_new_asset(content, name);
    if (!asset) {
        return NULL;
    }
    if (gfi_fill_body(content, asset, wanted, payload, missing) != GF_OK) {
        gfi_destroy_asset(content, asset);
        gfi_free_orphans(content);
        return NULL;
    }
    asset->loading = false;
    asset->references = 1;
    asset->older = content->newest_;
    if (asset->older) {
        asset->older->newer = asset;
    }
    content->newest_ = asset;
    return asset;
}

/* The new value is read into the root's own memory, so that hooks and whatever they store see the
 * final address. The old root is put back for as long as its unload hooks run. */
GfResult gfi_asset_reload(GfContent *content, GfiAsset *asset) {
    const GfiHost *host = &content->source_.host;
    void *root = asset->root.value_;
    size_t size = asset->root.type_->size;
    char *roots = gfi_alloc_array(host, 2, size, 1);
    if (!roots) {
        return gfi_asset_fail(content, GF_ERR_OUT_OF_MEMORY, asset->path, "no memory to reload");
    }
    char *old_root = memcpy(roots, root, size), *new_root = roots + size;
    GfiAssetBody old_body = asset->body;
    memset(&asset->body, 0, sizeof asset->body);
    memset(root, 0, size);
    asset->loading = true;
    content->reloads_++;
    GfResult result = gfi_fill_body(content, asset, asset->root.type_, NULL, NULL);
    content->reloads_--;
    if (result == GF_OK) {
        memcpy(new_root, root, size);
        memcpy(root, old_root, size);
        gfi_destroy_body(content, &old_body);
        memcpy(root, new_root, size);
    } else {
        gfi_destroy_body(content, &asset->body);
        asset->body = old_body;
        memcpy(root, old_root, size);
    }
    gfi_free(host, roots, 2 * size);
    asset->loading = false;
    gfi_orphan_if_unneeded(&content->orphans_, asset); /* A hook may have unloaded it. */
    gfi_free_orphans(content);
    return result;
}

static GfiAsset *gfi_asset_hold(GfiAsset *asset) {
    if (asset) {
        asset->references++;
    }
    return asset;
}

/* Oldest first. Holds keep the place in the list, whatever the reloads and their hooks free. */
static void gfi_refresh_each(GfContent *content, bool only_pinned) {
    GfiAsset *asset = content->newest_;
    while (asset && asset->older) {
        asset = asset->older;
    }
    for (gfi_asset_hold(asset); asset;) {
        if (asset->outdated && (asset->pinned || !only_pinned)) {
            gfi_asset_refresh(content, asset);
        }
        GfiAsset *done = asset;
        asset = gfi_asset_hold(asset->newer);
        gfi_asset_release(content, done);
    }
}

/* A dependency is reloaded when a new file or a hook asks for it, so the order follows the new
 * references, and what they no longer name is not read. The second pass takes what is left. */
void gfi_asset_reload_all(GfContent *content) {
    for (GfiAsset *asset = content->newest_; asset; asset = asset->older) {
        asset->outdated = true;
    }
    gfi_refresh_each(content, true);
    gfi_refresh_each(content, false);
}
