/* The content manager: loads .xnb files by name, caches them, and frees what nothing needs. */
#ifndef GF_CONTENT_H
#define GF_CONTENT_H

#include "gf_any.h"
#include "gf_names.h"
#include "gf_xnb.h"

GFI_BEGIN_C

/** Zeroed, it is the defaults. The strings are copied. */
typedef struct GfContentConfig {
    const char *root;     /**< The folder that names start from. Default: the working directory. */
    const char *language; /**< Such as "en-US": tries name.en-US, name.en, then name. */
    GfFiles files;
    size_t max_file_size;    /**< Before and after decompression. Default: 256 MiB. */
    size_t max_asset_memory; /**< For one asset's objects, pixels aside. Default: 512 MiB. */
    size_t max_depth;        /**< Objects and collections within each other. Default: 256. */
    size_t max_file_depth;   /**< Files that one load has open within each other. Default: 32. */
    GfAllocator allocator;
    GfReportFn report;
    void *context; /**< Passed to hooks and to `report`. */
} GfContentConfig;

typedef struct GfContentStats {
    size_t assets;
    size_t pinned; /**< The rest are loaded only because others refer to them. */
    size_t bytes;  /**< Held from the allocator. */
} GfContentStats;

enum { GFI_MAX_SCHEMAS = 32 };

/** Single-threaded. Set it up with a schema's NAME_content_init. */
typedef struct GfContent {
    GfiSource source_;
    size_t max_asset_memory_, max_depth_, max_file_depth_;
    const struct GfiSchema *schemas_[GFI_MAX_SCHEMAS];
    size_t schema_count_;
    GfiNames assets_;
    struct GfiAsset *newest_;  /* Of those that have loaded. */
    struct GfiAsset *orphans_; /* To be freed. */
    size_t reloads_;           /* In progress, within each other. */
    GfError *reload_error_;    /* The first failure of gf_content_reload_all. */
    GfReader *reader_;         /* The innermost one at work. */
    bool unloading_;           /* Unload hooks are running. */
    GfError error_;
} GfContent;

/** Loads and pins an asset of any registered or built-in type. The manager owns it. Returns null
 *  on failure. */
GfAny gf_content_load_any(GfContent *content, const char *name);

/** Says how the last call on the manager ended. The next call overwrites it. */
const GfError *gf_content_error(const GfContent *content);

/** For a load hook to return: gives false, and puts the cause, a printf format, into the message
 *  of GF_ERR_HOOK. The text is copied. */
bool gf_content_fail(GfContent *content, const char *format, ...) GFI_PRINTF(2, 3);

/** Returns the name of the asset whose root this is, or NULL. The asset owns the string. It looks
 *  through every asset. */
const char *gf_content_name(const GfContent *content, const void *root);

/** Returns a copy of the counts. It looks through every asset. */
GfContentStats gf_content_stats(const GfContent *content);

/** Reads a loaded asset's file again. Its root keeps its address, and every other pointer into it
 *  becomes invalid. On failure the old value stays. */
GfResult gf_content_reload(GfContent *content, const char *name);

/** Reloads every asset once, each after those that it needs. One that fails keeps its old value,
 *  and the rest go on; the first failure is the result and the manager's error. */
GfResult gf_content_reload_all(GfContent *content);

/** Unpins an asset, however often it was loaded. It is freed once no other asset refers to it.
 *  Returns GF_ERR_NOT_FOUND if it is not loaded. */
GfResult gf_content_unload(GfContent *content, const char *name);

/** Frees every asset, each before those that it refers to. The manager stays usable. */
void gf_content_unload_all(GfContent *content);

/** Frees every asset and the manager's own memory. */
void gf_content_destroy(GfContent *content);

typedef struct GfXnbReader {
    const char *name;        /**< Without assemblies, as a schema spells it. */
    const char *stored_name; /**< As in the file. */
    int32_t version;
} GfXnbReader;

typedef struct GfXnbInfo {
    GfXnbHeader header;
    const GfXnbReader *readers;
    size_t reader_count;
    size_t shared_count;
    const GfXnbReader *root_reader; /**< NULL if the file holds null. */
} GfXnbInfo;

/** Reads the header and the readers of any file, and lends them to `visit` for one call. */
GfResult gf_content_inspect(GfContent *content, const char *name,
                            void (*visit)(const GfXnbInfo *info, void *user), void *user);

/* ---- Internal from here on. ---- */

#define GFI_XNA "Microsoft.Xna.Framework."
#define GFI_XNA_READER "Microsoft.Xna.Framework.Content."

/* Either function may be NULL. */
typedef struct GfiHooks {
    const GfiType *type;
    bool (*load)(void *object, void *context);
    void (*unload)(void *object, void *context);
    const char *functions; /* For a stock asset, the game's names for them. */
} GfiHooks;

typedef struct GfiSchemaReader {
    const char *name;
    const GfiType *type;
} GfiSchemaReader;

typedef struct GfiSchema {
    const GfiSchemaReader *readers; /* In strcmp order. */
    size_t reader_count;
    const GfiHooks *stock_hooks;
    size_t stock_hook_count;
} GfiSchema;

/* `schema` may be NULL. */
GfResult gfi_content_init(GfContent *content, const GfContentConfig *config,
                          const GfiSchema *schema);
GfResult gfi_content_register(GfContent *content, const GfiSchema *schema);
void *gfi_content_load(GfContent *content, const char *name, const GfiType *wanted);

/* For a save that names assets. These take names that need not end in NUL. */
typedef struct GfiPin GfiPin;

bool gfi_content_has(const GfContent *content, GfString name);

/* Loads an asset, sets `*root`, and keeps it without a pin. NULL on failure: see gf_content_error.
 * `wanted` may be NULL, for any type. */
GfiPin *gfi_content_hold(GfContent *content, GfString name, const GfiType *wanted, GfAny *root);

/* Ends a hold, and cannot fail. With `pin`, it pins the asset for the current scene. Otherwise an
 * asset that nothing else needs is freed. */
void gfi_content_settle(GfContent *content, GfiPin *hold, bool pin);

GFI_END_C

#endif
