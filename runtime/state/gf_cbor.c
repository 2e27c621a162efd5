#include "gf_cbor.h"

#include "gf_text.h"

/* A head's low five bits are its value, or from here on say how many bytes hold it. */
enum { GFI_CBOR_ONE_BYTE = 24, GFI_CBOR_EIGHT_BYTES = 27 };

static uint8_t *gfi_put_room(GfiCborWriter *out, uint64_t size) {
    uint8_t *at = out->data ? out->data + (size_t)out->size : NULL;
    out->size += size;
    return at;
}

void gfi_put_head(GfiCborWriter *out, GfiCborMajor major, uint64_t value) {
    unsigned low = (unsigned)value, bytes = 0;
    if (value >= GFI_CBOR_ONE_BYTE) {
        for (low = GFI_CBOR_ONE_BYTE, bytes = 1; bytes < 8 && value >> 8 * bytes; bytes *= 2) {
            low++;
        }
    }
    out->items += major != GFI_CBOR_TAG;
    uint8_t *at = gfi_put_room(out, 1 + bytes);
    if (at) {
        *at++ = (uint8_t)((unsigned)major << 5 | low);
        while (bytes--) {
            *at++ = (uint8_t)(value >> 8 * bytes);
        }
    }
}

static void gfi_put_string(GfiCborWriter *out, GfiCborMajor major, const char *text, size_t size) {
    gfi_put_head(out, major, size);
    uint8_t *at = gfi_put_room(out, size);
    if (at) {
        memcpy(at, text, size);
    }
}

void gfi_put_key(GfiCborWriter *out, const char *text) {
    gfi_put_string(out, GFI_CBOR_TEXT, text, strlen(text));
}

void gfi_put_name(GfiCborWriter *out, const char *name) {
    size_t size = strlen(name);
    bool is_text = true;
    for (const uint8_t *at = (const uint8_t *)name, *end = at + size; is_text && at < end;) {
        uint32_t code = gfi_utf8_next(&at, end);
        is_text = code != GFI_NOT_UTF8 && (code < 0xD800 || code > 0xDFFF);
    }
    gfi_put_string(out, is_text ? GFI_CBOR_TEXT : GFI_CBOR_BYTES, name, size);
}

uint8_t *gfi_put_bytes(GfiCborWriter *out, uint64_t size) {
    gfi_put_head(out, GFI_CBOR_BYTES, size);
    return gfi_put_room(out, size);
}

void gfi_put_uint(GfiCborWriter *out, const char *key, uint64_t value) {
    gfi_put_key(out, key);
    gfi_put_head(out, GFI_CBOR_UNSIGNED, value);
}

void gfi_put_bool(GfiCborWriter *out, const char *key, bool value) {
    gfi_put_key(out, key);
    gfi_put_head(out, GFI_CBOR_SIMPLE, value ? GFI_CBOR_TRUE : GFI_CBOR_FALSE);
}

void gfi_put_word(GfiCborWriter *out, const char *key, const char *text) {
    gfi_put_key(out, key);
    gfi_put_key(out, text);
}

void gfi_put_map(GfiCborWriter *out, const char *key, size_t entries) {
    gfi_put_key(out, key);
    gfi_put_head(out, GFI_CBOR_MAP, entries);
}

uint8_t *gfi_put_numbers(GfiCborWriter *out, const char *key, GfiNumberType type, uint64_t count) {
    gfi_put_key(out, key);
    gfi_put_head(out, GFI_CBOR_TAG, gfi_number_facts[type].tag);
    return gfi_put_bytes(out, count * gfi_number_facts[type].width);
}

typedef struct GfiCborParser {
    const uint8_t *at, *end;
    GfiCbor *items;
    size_t count;
} GfiCborParser;

static bool gfi_cbor_head(GfiCborParser *in, GfiCbor *item) {
    if (in->at == in->end) {
        return false;
    }
    unsigned low = *in->at & 31;
    item->major = *in->at++ >> 5;
    item->value = low;
    if (low < GFI_CBOR_ONE_BYTE) {
        return true;
    }
    size_t bytes = (size_t)1 << (low - GFI_CBOR_ONE_BYTE);
    if (low > GFI_CBOR_EIGHT_BYTES || item->major == GFI_CBOR_SIMPLE ||
        bytes > (size_t)(in->end - in->at)) {
        return false;
    }
    for (item->value = 0; bytes; bytes--) {
        item->value = item->value << 8 | *in->at++;
    }
    return true;
}

static GfResult gfi_cbor_item(GfiCborParser *in, size_t depth) {
    GfiCbor item = {0};
    if (!gfi_cbor_head(in, &item)) {
        return GF_ERR_CORRUPT;
    }
    if (item.major == GFI_CBOR_TAG) {
        item.tag = (uint8_t)item.value;
        if (!item.value || item.value > UINT8_MAX || !gfi_cbor_head(in, &item) ||
            item.major != GFI_CBOR_BYTES) {
            return GF_ERR_CORRUPT;
        }
    }
    size_t index = in->count++;
    if (depth > GFI_MAX_CBOR_DEPTH || in->count > GFI_MAX_CBOR_ITEMS) {
        return GF_ERR_LIMIT;
    }
    if (item.major >= GFI_CBOR_BYTES && item.major <= GFI_CBOR_MAP &&
        item.value > (uint64_t)(in->end - in->at)) {
        return GF_ERR_CORRUPT;
    }
    if (item.major == GFI_CBOR_BYTES || item.major == GFI_CBOR_TEXT) {
        item.data = in->at;
        in->at += item.value;
    } else if (item.major == GFI_CBOR_ARRAY || item.major == GFI_CBOR_MAP) {
        for (uint64_t left = item.value << (item.major == GFI_CBOR_MAP); left; left--) {
            GfResult result = gfi_cbor_item(in, depth + 1);
            if (result != GF_OK) {
                return result;
            }
        }
    }
    if (in->items) {
        item.span = (uint32_t)(in->count - index);
        in->items[index] = item;
    }
    return GF_OK;
}

GfResult gfi_cbor_parse(const uint8_t *data, size_t size, GfiCbor *items, size_t *count) {
    GfiCborParser in = {data, data + size, items, 0};
    GfResult result = gfi_cbor_item(&in, 1);
    *count = in.count;
    return result == GF_OK && in.at != in.end ? GF_ERR_CORRUPT : result;
}

bool gfi_cbor_is(const GfiCbor *item, const char *text, size_t length) {
    return item && item->major == GFI_CBOR_TEXT && item->value == length &&
           memcmp(item->data, text, length) == 0;
}

const GfiCbor *gfi_cbor_search(const GfiCbor *map, const char *key, size_t length,
                               const GfiCbor **hint) {
    const GfiCbor *at = *hint;
    for (uint64_t left = map->major == GFI_CBOR_MAP ? map->value : 0; left; left--) {
        at = at && at != gfi_cbor_next(map) ? at : map + 1;
        const GfiCbor *value = gfi_cbor_next(at);
        if (gfi_cbor_is(at, key, length)) {
            *hint = gfi_cbor_next(value);
            return value;
        }
        at = gfi_cbor_next(value);
    }
    return NULL;
}

const GfiCbor *gfi_cbor_find(const GfiCbor *map, const char *key) {
    const GfiCbor *hint = NULL;
    return gfi_cbor_search(map, key, strlen(key), &hint);
}
