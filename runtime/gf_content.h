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
    struct GfiAsset *reloading_;
    GfReader *reader_; /* The innermost one at work. */
    bool unloading_;   /* Unload hooks are running. */
    GfError error_;
} GfContent;

/** Loads and pins an asset of any registered or built-in type. The manager owns it. Returns null
 *  on failure. */
GfAny gf_content_load_any(GfContent *content, const char *name);

/** Says how the last call on the manager ended. The next call overwrites it. */
const GfError *gf_content_error(const GfContent *content);

/** Reads a loaded asset's file again. Its root keeps its address, and every other pointer into it
 *  becomes invalid. On failure the old value stays. */
GfResult gf_content_reload(GfContent *content, const char *name);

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
    const char *functions; /* The game's names for them. */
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

GFI_END_C

#endif
