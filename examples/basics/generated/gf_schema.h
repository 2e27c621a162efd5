/* gf_schema.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: what generated code tells a manager about a schema. */
#ifndef GF_SCHEMA_H
#define GF_SCHEMA_H

#include "gf_any.h"

GFI_BEGIN_C

#define GFI_XNA "Microsoft.Xna.Framework."
#define GFI_XNA_READER "Microsoft.Xna.Framework.Content."

enum { GFI_MAX_SCHEMAS = 32 };

/* Either function may be NULL. */
typedef struct GfiHooks {
    const GfiType *type;
    bool (*load)(void *object, void *context);
    void (*unload)(void *object, void *context);
    const char *functions; /* For a stock asset, the game's names for them. */
} GfiHooks;

typedef struct GfiHookCall {
    const GfiHooks *hooks;
    void *object;
    struct GfiHookCall *next;
} GfiHookCall;

typedef struct GfiSchemaReader {
    const char *name;
    const GfiType *type;
} GfiSchemaReader;

typedef struct GfiSchema {
    const GfiSchemaReader *readers; /* In strcmp order. */
    size_t reader_count;
    /* The `is` entries that a reader's name does not identify. list<string<8>> has the name of
     * list<string>, and a list of items with no .NET name fits any list's. */
    const GfiType *const *lookalikes;
    size_t lookalike_count;
    const GfiHooks *stock_hooks;
    size_t stock_hook_count;
} GfiSchema;

/* The types that files may hold, and the limits for one file. */
typedef struct GfiRules {
    const GfiSchema *schemas[GFI_MAX_SCHEMAS];
    size_t schema_count;
    size_t max_asset_memory, max_depth;
} GfiRules;

GFI_END_C

#endif
