/* Internal: the part of CBOR (RFC 8949) that saves use. Every length is definite, there are no
 * floats, and the only tags are those of typed arrays (RFC 8746). */
#ifndef GF_CBOR_H
#define GF_CBOR_H

#include "gf_shape.h"

GFI_BEGIN_C

enum { GFI_MAX_CBOR_DEPTH = 160, GFI_MAX_CBOR_ITEMS = 1 << 22 };

typedef enum GfiCborMajor {
    GFI_CBOR_UNSIGNED,
    GFI_CBOR_NEGATIVE, /* -1 - value */
    GFI_CBOR_BYTES,
    GFI_CBOR_TEXT,
    GFI_CBOR_ARRAY,
    GFI_CBOR_MAP,
    GFI_CBOR_TAG,
    GFI_CBOR_SIMPLE
} GfiCborMajor;

enum { GFI_CBOR_FALSE = 20, GFI_CBOR_TRUE = 21, GFI_CBOR_NULL = 22 };

/* ---- Writing ---- */

/* Without `data` it only measures. With it, there must be room for what was measured. */
typedef struct GfiCborWriter {
    uint8_t *data;
    uint64_t size;
    uint64_t items;
} GfiCborWriter;

/* Writes a number, or starts a map, an array or a string. */
void gfi_put_head(GfiCborWriter *out, GfiCborMajor major, uint64_t value);

/* Writes text that is known to be UTF-8, such as a map's key. */
void gfi_put_key(GfiCborWriter *out, const char *text);

/* For a name that the game chose: text if it is UTF-8, and otherwise bytes. */
void gfi_put_name(GfiCborWriter *out, const char *name);

/* Returns where the string's bytes go; NULL while measuring. */
uint8_t *gfi_put_bytes(GfiCborWriter *out, uint64_t size);

/* Each of these writes a map's key and its value. */
void gfi_put_uint(GfiCborWriter *out, const char *key, uint64_t value);
void gfi_put_bool(GfiCborWriter *out, const char *key, bool value);
void gfi_put_word(GfiCborWriter *out, const char *key, const char *text);
void gfi_put_map(GfiCborWriter *out, const char *key, size_t entries);

/* Returns where the typed array's numbers go; NULL while measuring. */
uint8_t *gfi_put_numbers(GfiCborWriter *out, const char *key, GfiNumberType type, uint64_t count);

/* ---- Reading ---- */

/* An item. What a map or an array holds comes right after it, a map's keys and values in turn. */
typedef struct GfiCbor {
    uint64_t value;      /* The number; or the count of bytes, items or pairs. */
    const uint8_t *data; /* Of a string. */
    uint32_t span;       /* This item and all within it. */
    uint8_t major;
    uint8_t tag; /* Of a typed array; otherwise 0. */
} GfiCbor;

/* Reads the one item that fills `size` bytes. Call it first without `items` for their count. Gives
 * GF_ERR_CORRUPT, or GF_ERR_LIMIT past the limits above. */
GfResult gfi_cbor_parse(const uint8_t *data, size_t size, GfiCbor *items, size_t *count);

GFI_INLINE const GfiCbor *gfi_cbor_next(const GfiCbor *item) {
    return item + item->span;
}

/* Whether the item, which may be NULL, is this text. */
bool gfi_cbor_is(const GfiCbor *item, const char *text, size_t length);

/* Returns a map's value, or NULL. `*hint` is NULL or a key to try first, and moves past a find. */
const GfiCbor *gfi_cbor_search(const GfiCbor *map, const char *key, size_t length,
                               const GfiCbor **hint);

const GfiCbor *gfi_cbor_find(const GfiCbor *map, const char *key);

GFI_END_C

#endif
