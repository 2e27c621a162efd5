/* gf_content.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* The content manager: loads .xnb files by name, caches them, and frees what nothing needs.
 *
 * A load pins its asset for the current scene. An asset stays while it has a pin, or while another
 * asset depends on it. */
#ifndef GF_CONTENT_H
#define GF_CONTENT_H

#include "gf_asset.h"

GFI_BEGIN_C

/** Zeroed, it is the defaults. The strings are copied. */
typedef struct GfContentConfig {
    const char *root;     /**< The folder that names start from. Default: the working directory. */
    const char *language; /**< Such as "en-US": tries name.en-US, name.en, then name. */
    GfFiles files;        /**< Where files come from. Default: the file system. */
    size_t max_file_size; /**< Before and after decompression. Default: 256 MiB. */
    size_t max_asset_memory; /**< For one asset's objects, pixels aside. Default: 512 MiB. */
    size_t max_depth;        /**< Objects and collections within each other. Default: 256. */
    size_t max_file_depth;   /**< Files that one load has open within each other. Default: 32. */
    GfAllocator allocator;   /**< Default: the C library's heap. */
    GfReportFn report;       /**< Hears of misuse. Default: one line on stderr. */
    void *context;           /**< Passed to hooks and to `report`. */
} GfContentConfig;

/** What a manager holds. */
typedef struct GfContentStats {
    size_t assets; /**< All that are loaded. */
    size_t pinned; /**< The rest are loaded only because others depend on them. */
    size_t bytes;  /**< Held from the allocator. */
} GfContentStats;

/** One thread uses it at a time. Set it up with a schema's NAME_content_init. */
typedef struct GfContent {
    GfiStore store_;
} GfContent;

/* ---- Loading. Each type also has a `_load` of its own, such as gf_texture2d_load. ---- */

/** Loads and pins an asset of any registered or built-in type. The manager owns it. Returns null
 *  on failure. */
GfAny gf_content_load_any(GfContent *content, const char *name);

/** Says how the last call on the manager ended. The next call overwrites it. */
const GfError *gf_content_error(const GfContent *content);

/** For a load hook to return: gives false, and puts the cause, a printf format, into the message
 *  of GF_ERR_HOOK. The text is copied. */
bool gf_content_fail(GfContent *content, const char *format, ...) GFI_PRINTF(2, 3);

/* ---- Scenes. ---- */

/** Makes later loads, and background loads that are added later, pin for this scene. A manager
 *  starts in scene 0. */
GfResult gf_content_set_scene(GfContent *content, uint32_t scene);

/** Drops a scene's pins, and frees the assets that nothing else keeps. Its background loads fail
 *  with GF_ERR_STALE. If it was the current scene, scene 0 becomes current. Scene 0 cannot end. */
GfResult gf_content_end_scene(GfContent *content, uint32_t scene);

/* ---- Reloading and unloading. ---- */

/** Reads a loaded asset's file again. Its root keeps its address, and every other pointer into it
 *  becomes invalid. On failure the old value stays. */
GfResult gf_content_reload(GfContent *content, const char *name);

/** Reloads every asset once, each after those that it needs. One that fails keeps its old value,
 *  and the rest go on; the first failure is the result and the manager's error. */
GfResult gf_content_reload_all(GfContent *content);

/** Drops every scene's pin on an asset, however often it was loaded. It is freed once no other
 * asset depends on it. Returns GF_ERR_NOT_FOUND if it is not loaded. */
GfResult gf_content_unload(GfContent *content, const char *name);

/** Drops every pin, and frees each asset before those that it depends on. Background loads go on,
 *  and keep what they need. The manager stays usable, in the same scene. */
void gf_content_unload_all(GfContent *content);

/** Frees every asset and the manager's own memory. Its background loads fail with GF_ERR_STALE. */
void gf_content_destroy(GfContent *content);

/* ---- Looking inside. ---- */

/** Returns the name of the asset whose root this is, or NULL. The asset owns the string. */
const char *gf_content_name(const GfContent *content, const void *root);

/** Returns a copy of the counts. It looks through every asset. */
GfContentStats gf_content_stats(const GfContent *content);

/** Reads the header and the readers of any file, and lends them to `visit` for one call. */
GfResult gf_content_inspect(GfContent *content, const char *name,
                            void (*visit)(const GfXnbInfo *info, void *user), void *user);

/* ---- Internal from here on. ---- */

/* `schema` may be NULL. */
GfResult gfi_content_init(GfContent *content, const GfContentConfig *config,
                          const GfiSchema *schema);
GfResult gfi_content_register(GfContent *content, const GfiSchema *schema);
void *gfi_content_load(GfContent *content, const char *name, const GfiType *wanted);
void *gfi_content_need(GfContent *content, const char *name, const GfiType *wanted);

/* For a save that names assets. Loads one, sets `*root`, and keeps it without a pin. NULL on
 * failure: see gf_content_error. `wanted` may be NULL, for any type. */
GfiPin *gfi_content_hold(GfContent *content, GfString name, const GfiType *wanted, GfAny *root);

/* The first notes which assets the pins keep, directly or as dependencies. The second tells
 * whether a hold's asset was among them. */
void gfi_content_survey(GfContent *content);
bool gfi_content_was_kept(const GfiPin *hold);

/* Ends a hold, and cannot fail. With `pin`, it pins the asset for the current scene. Otherwise an
 * asset that nothing else needs is freed. */
void gfi_content_settle(GfContent *content, GfiPin *hold, bool pin);

GFI_END_C

#endif
