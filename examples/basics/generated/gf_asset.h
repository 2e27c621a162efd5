/* gf_asset.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: what a manager holds. An asset stays while it has a pin or a reference. */
#ifndef GF_ASSET_H
#define GF_ASSET_H

#include "gf_arena.h"
#include "gf_names.h"
#include "gf_schema.h"
#include "gf_xnb.h"

GFI_BEGIN_C

typedef struct GfiAsset GfiAsset;
typedef struct GfiPin GfiPin;
typedef struct GfiScene GfiScene;

/* One of an asset's `references`. */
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
    bool pinned;    /* For scene 0. */
    bool tentative; /* No load that needs it has succeeded yet. */
    bool loading, orphaned, visited;
    bool outdated;    /* gf_content_reload_all has yet to reach it. */
    bool guessed;     /* Its file would load as another type too. */
    bool kept;        /* At the last gfi_pins_mark_kept, a pin kept it or an asset that needs it. */
    GfiPin *pins;     /* For the other scenes, and those that hooks have promised. */
    GfiPin *promises; /* The pins that its own hooks have promised. */
    size_t references; /* From other assets, and from loads that are under way. */
    uint64_t acyclic;  /* The stamp of a search that found no cycle through it. */
    size_t key_length;
    const char *path, *key;
    GfiArena shell; /* What a reload keeps: this struct, the names, the root and its type. */
    GfiAssetBody body;
    GfiAsset *variant; /* The same file as another type, if this one's was guessed. */
    GfiAsset *older, *newer, *next_orphan, *next_visit;
};

/* Something that holds assets from outside, and must let go before the manager is destroyed. */
typedef struct GfiWatcher {
    void (*let_go)(struct GfiWatcher *watcher); /* It stops watching, too. */
    struct GfiWatcher *previous, *next;
} GfiWatcher;

typedef struct GfiStore {
    GfiSource source;
    GfiRules rules;
    size_t max_file_depth;
    GfiFolders folders;
    GfiNames assets;   /* By folded name. */
    GfiNames roots;    /* The same by the root's address. */
    GfiAsset *newest;  /* Of those that have loaded. */
    GfiAsset *orphans; /* To be freed. */
    GfiScene *scene;   /* The current one. NULL is scene 0. */
    GfiNames scenes;   /* By number. */
    GfiNames pins;     /* By asset and scene. */
    size_t pin_bytes;  /* Of scenes and pins. */
    GfiWatcher *watchers;
    struct GfiVisit *visit; /* The innermost asset that is being read, or whose load hooks run. */
    bool unloading;         /* Unload hooks are running. */
    size_t reloads;         /* In progress, within each other. */
    uint64_t lasting_stamp, passing_stamp; /* See gf_cycles.c. */
    GfError *reload_error;                 /* The first failure of gf_content_reload_all. */
    GfError error;
} GfiStore;

/* Queues the asset at `place` in the list of orphans if nothing needs it. Returns the place for
 * the next, so that several keep their order. */
GFI_INLINE GfiAsset **gfi_orphan_if_unneeded(GfiAsset **place, GfiAsset *asset) {
    if (asset->pinned || asset->pins || asset->references || asset->loading || asset->orphaned) {
        return place;
    }
    asset->orphaned = true;
    asset->next_orphan = *place;
    *place = asset;
    return &asset->next_orphan;
}

GFI_END_C

#endif
