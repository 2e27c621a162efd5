/* gf_store.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: a manager's table of assets, and freeing those that nothing needs. */
#ifndef GF_STORE_H
#define GF_STORE_H

#include "gf_asset.h"
#include "gf_asset_name.h"

GFI_BEGIN_C

/* Returns the cached asset that a load of `wanted` would meet, or NULL. It may have another type.
 * `wanted` may be NULL. */
GfiAsset *gfi_store_find(const GfiStore *store, const GfiAssetName *name, const GfiType *wanted);

GfiAsset *gfi_store_find_root(const GfiStore *store, const void *root);

/* Returns an empty asset that is `loading`, or NULL when out of memory. */
GfiAsset *gfi_store_add(GfiStore *store, const GfiAssetName *name);

/* Gives a new asset its root. False when out of memory. */
bool gfi_store_set_root(GfiStore *store, GfiAsset *asset, GfAny root);

/* Notes that a new asset has loaded. The caller holds it. */
void gfi_store_finish(GfiStore *store, GfiAsset *asset);

/* These run unload hooks, and queue orphans for the caller to sweep. */
void gfi_store_destroy_body(GfiStore *store, GfiAssetBody *body);
void gfi_store_destroy_asset(GfiStore *store, GfiAsset *asset);

/* Gives up a list of references, and queues orphans. Returns the place for the next. */
GfiAsset **gfi_store_drop(GfiStore *store, const GfiDependency *links);

/* Frees the orphans, and what only they needed. From an unload hook, it leaves them for the sweep
 * that is under way. */
void gfi_store_sweep(GfiStore *store);

/* Gives up one hold, and sweeps. */
void gfi_store_release(GfiStore *store, GfiAsset *asset);

void gfi_store_watch(GfiStore *store, GfiWatcher *watcher);
void gfi_store_unwatch(GfiStore *store, GfiWatcher *watcher);

GFI_END_C

#endif
