/* Internal: reads the columns of a save into objects, and follows the changes of the schema.
 * Nothing in a save is trusted. A call that returns false or NULL has recorded why in the trail. */
#ifndef GF_DECODE_H
#define GF_DECODE_H

#include "gf_saved_assets.h"

GFI_BEGIN_C

/* The saved flags of an optional that the walk is inside. */
typedef struct GfiPresence {
    const struct GfiPresence *outer;
    const uint8_t *flags;
    uint64_t count;
} GfiPresence;

typedef struct GfiDecoder {
    GfiTrail trail;
    const GfiHost *host; /* Its allocator counts towards max_load_memory. */
    const GfiCbor *saved_enums;
    const GfiShape *const *enums; /* The schema's. */
    size_t enum_count;
    struct GfContent *content;
    const GfiAssetCalls *asset_calls; /* NULL in a peek, which leaves assets NULL. */
    GfiSavedAsset *assets;
    size_t asset_count;
    const GfiPresence *presence;
} GfiDecoder;

/* A typed array. Read it with gfi_u32_at and its like. */
typedef struct GfiSavedNumbers {
    const uint8_t *data;
    size_t count;
} GfiSavedNumbers;

/* Fails with GF_ERR_CORRUPT: "the save is damaged: `what`". */
bool gfi_decode_corrupt(GfiDecoder *decoder, const char *what);

/* Fails with GF_ERR_OUT_OF_MEMORY. */
bool gfi_decode_no_memory(GfiDecoder *decoder);

/* Each of these reads a value that the map must have. */
const GfiCbor *gfi_decode_item(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                               GfiCborMajor major);
bool gfi_decode_uint(GfiDecoder *decoder, const GfiCbor *map, const char *key, uint64_t most,
                     uint64_t *out);
bool gfi_decode_bool(GfiDecoder *decoder, const GfiCbor *map, const char *key, bool *out);
bool gfi_decode_numbers(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                        GfiNumberType type, GfiSavedNumbers *out);

/* As gfi_decode_numbers, for an array that must have `count` numbers. */
const uint8_t *gfi_decode_exactly(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                                  GfiNumberType type, size_t count);

/* Whether the item is a name that gfi_put_name could have written. */
bool gfi_is_saved_name(const GfiCbor *item);

/* Whether the text is this name, or one of the earlier ones. */
bool gfi_is_or_was(const GfiCbor *text, const char *name, const char *was);

/* The map's value for this name or an earlier one, or NULL. That is no failure. */
const GfiCbor *gfi_find_renamed(const GfiCbor *map, const char *name, const char *was,
                                const GfiCbor **hint);

/* Checks that a column's or a member's "type" is this word; else GF_ERR_WRONG_TYPE. */
bool gfi_decode_type(GfiDecoder *decoder, const GfiCbor *column, const char *type);

/* Reads the struct column under `key`. With NULL for `rows` it only checks the types. */
bool gfi_decode_table(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                      const GfiShape *shape, const GfiRows *rows);

/* Makes every check of gfi_decode_table that needs no objects. `*is_certain` says that there are no
 * others, so that reading the table will neither fail nor allocate. */
bool gfi_rehearse_table(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                        const GfiShape *shape, size_t count, bool *is_certain);

/* Reads each of the struct's fields that is in a map of columns. */
bool gfi_decode_fields(GfiDecoder *decoder, const GfiCbor *fields, const GfiShape *shape,
                       const GfiRows *rows);

GFI_END_C

#endif
