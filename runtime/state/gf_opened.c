#include "gf_opened.h"

#include "gf_crc.h"
#include "gf_save.h"

static void *gfi_limited_alloc(void *user, size_t size, size_t align) {
    GfiOpened *opened = user;
    if (size > opened->memory_left) {
        gfi_trail_fail(&opened->decoder.trail, GF_ERR_LIMIT,
                       "it needs more than max_load_memory, which is %zu bytes",
                       opened->memory_limit);
        return NULL;
    }
    void *block = gfi_alloc(&opened->host, size, align);
    opened->memory_left -= block ? size : 0;
    return block;
}

static void gfi_limited_free(void *user, void *block, size_t size) {
    GfiOpened *opened = user;
    opened->memory_left += size;
    gfi_free(&opened->host, block, size);
}

void gfi_opened_begin(GfiOpened *opened, const GfiStateType *type, const GfiState *state,
                      GfError *error) {
    *opened = (GfiOpened){
        .decoder = {.host = &opened->limited, .enums = type->enums, .enum_count = type->enum_count},
        .type = type,
        .memory_limit = GFI_DEFAULT_MAX_LOAD_MEMORY,
    };
    if (state) {
        opened->host = opened->limited = state->host;
        opened->memory_limit = state->max_load_memory;
        opened->decoder.content = state->content;
        opened->decoder.asset_calls = type->asset_calls;
    }
    opened->memory_left = opened->memory_limit;
    opened->limited.allocator = (GfAllocator){gfi_limited_alloc, gfi_limited_free, opened};
    gfi_trail_begin(&opened->decoder.trail, "load", type->shape->name, error);
}

static bool gfi_check_envelope(GfiOpened *opened, const uint8_t *data, size_t size) {
    static const char start[] = "\x65gfgen\x64save"; /* After the head of the map. */
    GfiDecoder *decoder = &opened->decoder;
    if (!data || size < sizeof start + GFI_SAVE_CRC_BYTES ||
        memcmp(data + 1, start, sizeof start - 1) != 0) {
        return gfi_trail_fail(&decoder->trail, GF_ERR_CORRUPT,
                              size ? "this is not a gfgen save, or its start is damaged"
                                   : "the save is empty");
    }
    for (size_t at = size - GFI_SAVE_CRC_BYTES; at < size; at++) {
        opened->crc = opened->crc << 8 | data[at];
    }
    return opened->crc == gfi_crc32(data, size - GFI_SAVE_CRC_BYTES) ||
           gfi_decode_corrupt(decoder, "its CRC-32 is wrong, so it was cut short or changed");
}

/* It comes second in every format, so that a later one may hold CBOR that this parser refuses. */
static bool gfi_check_format(GfiOpened *opened, const uint8_t *data, size_t size) {
    static const char key[] = "\x66"
                              "format";
    size_t at = sizeof "\x65gfgen\x64save", value = at + sizeof key - 1;
    if (size <= value || memcmp(data + at, key, sizeof key - 1) != 0 || !data[value] ||
        data[value] >> 5 != GFI_CBOR_UNSIGNED) {
        return gfi_decode_corrupt(&opened->decoder, "\"format\" is missing or malformed");
    }
    return data[value] == GFI_SAVE_FORMAT ||
           gfi_trail_fail(&opened->decoder.trail, GF_ERR_UNSUPPORTED,
                          "the save is in a later format than %d; it needs a newer gfgen",
                          GFI_SAVE_FORMAT);
}

static bool gfi_parse_items(GfiOpened *opened, const uint8_t *data, size_t size) {
    GfiDecoder *decoder = &opened->decoder;
    GfResult result = gfi_cbor_parse(data, size, NULL, &opened->item_count);
    if (result == GF_ERR_LIMIT) {
        return gfi_trail_fail(&decoder->trail, result,
                              "the save has more than %d CBOR items, or nests more than %d deep",
                              GFI_MAX_CBOR_ITEMS, GFI_MAX_CBOR_DEPTH);
    }
    if (result != GF_OK) {
        return gfi_decode_corrupt(decoder, "its CBOR is malformed");
    }
    opened->items =
        gfi_alloc_array(decoder->host, opened->item_count, sizeof(GfiCbor), _Alignof(GfiCbor));
    if (!opened->items) {
        return gfi_decode_no_memory(decoder);
    }
    return gfi_cbor_parse(data, size, opened->items, &opened->item_count) == GF_OK;
}

static bool gfi_check_state_and_version(GfiOpened *opened) {
    GfiDecoder *decoder = &opened->decoder;
    const GfiStateType *type = opened->type;
    const GfiCbor *name = gfi_decode_item(decoder, opened->items, "state", GFI_CBOR_TEXT);
    uint64_t version;
    if (!name || !gfi_decode_uint(decoder, opened->items, "version", UINT32_MAX, &version)) {
        return false;
    }
    if (!gfi_is_or_was(name, type->shape->name, type->shape->was)) {
        return gfi_trail_fail(&decoder->trail, GF_ERR_WRONG_TYPE, "the save is of the state %.*s",
                              GFI_SHOWN(name));
    }
    opened->version = (uint32_t)version;
    return version <= type->version ||
           gfi_trail_fail(&decoder->trail, GF_ERR_UNSUPPORTED,
                          "the save has version %lu, and this build knows none above %lu",
                          (unsigned long)version, (unsigned long)type->version);
}

static bool gfi_list_saved_assets(GfiOpened *opened) {
    GfiDecoder *decoder = &opened->decoder;
    const GfiCbor *names = gfi_decode_item(decoder, opened->items, "assets", GFI_CBOR_ARRAY);
    if (!names || !names->value) {
        return names != NULL;
    }
    decoder->assets = gfi_alloc_array(decoder->host, (size_t)names->value, sizeof(GfiSavedAsset),
                                      _Alignof(GfiSavedAsset));
    if (!decoder->assets) {
        return gfi_decode_no_memory(decoder);
    }
    decoder->asset_count = (size_t)names->value;
    memset(decoder->assets, 0, decoder->asset_count * sizeof(GfiSavedAsset));
    for (size_t i = 0; i < decoder->asset_count; i++) {
        const GfiCbor *name = decoder->assets[i].name = names + 1 + i;
        if (!gfi_is_saved_name(name)) {
            return gfi_decode_corrupt(decoder, "an asset's name is malformed");
        }
    }
    return true;
}

bool gfi_opened_parse(GfiOpened *opened, const uint8_t *data, size_t size) {
    GfiDecoder *decoder = &opened->decoder;
    if (!gfi_check_envelope(opened, data, size) || !gfi_check_format(opened, data, size) ||
        !gfi_parse_items(opened, data, size) || !gfi_check_state_and_version(opened)) {
        return false;
    }
    decoder->saved_enums = gfi_decode_item(decoder, opened->items, "enums", GFI_CBOR_MAP);
    opened->fields = gfi_decode_item(decoder, opened->items, "fields", GFI_CBOR_MAP);
    return decoder->saved_enums && opened->fields && gfi_list_saved_assets(opened);
}

bool gfi_opened_read_plain(GfiOpened *opened) {
    const GfiShape *shape = opened->type->shape;
    opened->aside = gfi_alloc(&opened->limited, shape->size, opened->type->align);
    if (!opened->aside) {
        return gfi_decode_no_memory(&opened->decoder);
    }
    shape->set_defaults(opened->aside);
    *gfi_state_core(opened->aside, opened->type) =
        (GfiState){.host = opened->host, .trail = &opened->decoder.trail, .busy = true};
    GfiRows row = gfi_one_row(opened->aside);
    return gfi_decode_fields(&opened->decoder, opened->fields, shape, &row);
}

bool gfi_opened_find(GfiOpened *opened, const GfiMember *member, const GfiCbor **saved) {
    *saved = gfi_find_renamed(opened->fields, member->name, member->was, &opened->hint);
    return !*saved || gfi_decode_type(&opened->decoder, *saved, member->kind->type);
}

void gfi_opened_copy_plain(const GfiOpened *opened, void *world) {
    for (size_t i = 0; i <= opened->type->member_count; i++) {
        GfiPlainSpan span = gfi_plain_span(opened->type, i);
        memcpy((char *)world + span.offset, opened->aside + span.offset, span.size);
    }
}

GfResult gfi_opened_end(GfiOpened *opened) {
    GfiDecoder *decoder = &opened->decoder;
    gfi_free(&opened->host, opened->aside, opened->type->shape->size);
    gfi_free(&opened->host, decoder->assets, decoder->asset_count * sizeof(GfiSavedAsset));
    gfi_free(&opened->host, opened->items, opened->item_count * sizeof(GfiCbor));
    return decoder->trail.result;
}
