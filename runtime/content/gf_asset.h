/* Internal: an asset's life in the cache. A load is gfi_payload_read, which any thread may call,
 * and then gfi_asset_parse. These calls leave their failures in the manager's error. */
#ifndef GF_ASSET_H
#define GF_ASSET_H

#include "gf_arena.h"
#include "gf_asset_name.h"
#include "gf_content.h"

GFI_BEGIN_C

typedef struct GfiAsset GfiAsset;

typedef struct GfiHookCall {
    const GfiHooks *hooks;
    void *object;
    struct GfiHookCall *next;
} GfiHookCall;

typedef struct GfiDependency {
    GfiAsset *asset;
    struct GfiDependency *next;
} GfiDependency;

/* What a reload replaces. The lists are newest first. */
typedef struct GfiAssetBody {
    GfiArena arena;
    GfiPayload payload;
    GfiHookCall *unload_calls;
    GfiDependency *dependencies;
} GfiAssetBody;

struct GfiAsset {
    GfAny root;
    bool pinned, loading, orphaned, visited;
    bool outdated;     /* gf_content_reload_all has yet to reach it. */
    size_t references; /* From other assets, and holds. */
    size_t length;
    const char *path, *key;
    GfiArena shell; /* What a reload keeps: this struct, the names, the root and its type. */
    GfiAssetBody body;
    GfiAsset *older, *newer, *next_orphan, *next_visit;
};

/* Hears of the external references that are not in the cache. */
typedef struct GfiMissing {
    /* Runs once for each such reference, repeats included. It must not call the manager. */
    void (*add)(void *user, const GfiAssetName *name, const GfiType *wanted);
    void *user;
    size_t count; /* Set by gfi_asset_parse. */
} GfiMissing;

/* Like gfi_asset_name from the root, with the message for GF_ERR_BAD_NAME. */
GfResult gfi_asset_resolve(GfiAssetName *name, const char *text, GfError *error);

/* Returns the cached asset, or NULL. */
GfiAsset *gfi_asset_find(const GfContent *content, const GfiAssetName *name);

/* Returns the named asset with a hold on it, or NULL. `wanted` may be NULL, for any type.
 *
 * An asset that is not cached is parsed from `payload`, or read if that is NULL. The caller
 * frees the payload in every case; an asset that needs its bytes has taken them.
 *
 * With `missing`, no other file is read. If the asset refers to any that is not cached, the parse
 * goes on to report them all and then undoes itself: no hook has run, the payload is as it was,
 * the result is NULL, and `missing->count` is not 0. After any other failure it is 0. */
GfiAsset *gfi_asset_parse(GfContent *content, const GfiAssetName *name, const GfiType *wanted,
                          GfiPayload *payload, GfiMissing *missing);

/* Gives up a hold, which frees an asset that is neither pinned nor referred to; so set `pinned`
 * first to keep it. Holds outlast gf_content_unload_all, and must end before gf_content_destroy. */
void gfi_asset_release(GfContent *content, GfiAsset *asset);

GfResult gfi_asset_reload(GfContent *content, GfiAsset *asset);

/* Leaves the first failure in `content->reload_error_`. */
void gfi_asset_reload_all(GfContent *content);

/* Unpins one asset, or all with NULL, and frees what that leaves unneeded. */
void gfi_asset_unpin(GfContent *content, GfiAsset *asset);

/* Sets the manager's error to "'name': cause", and returns `code`. */
GfResult gfi_asset_fail(GfContent *content, GfResult code, const char *name, const char *cause);

GFI_END_C

#endif
