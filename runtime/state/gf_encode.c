#include "gf_encode.h"

/* Any byte but 0 is true. Such bytes are rare, so this copies first and then looks for them. */
static bool gfi_gather_bools(const GfiLeaf *leaf, GfiCells cells) {
    uint8_t *data = leaf->data + cells.at;
    gfi_gather_numbers(leaf, cells);
    if (cells.step == leaf->size && gfi_are_bools(data, cells.count * leaf->size)) {
        return true;
    }
    for (size_t i = 0, size = leaf->size; i < cells.count; i++) {
        for (size_t at = i * cells.step; at < i * cells.step + size; at++) {
            data[at] = data[at] != 0;
        }
    }
    return true;
}

static bool gfi_gather_text(const GfiLeaf *leaf, GfiCells cells) {
    GfiEncoder *encoder = leaf->owner;
    for (size_t i = 0; i < cells.count; i++) {
        const char *text = cells.objects[i] + cells.offset, *end = memchr(text, 0, leaf->size);
        if (!end) {
            return gfi_trail_fail(&encoder->trail, GF_ERR_LIMIT,
                                  "its text has no NUL in its %zu bytes", leaf->size);
        }
        if (leaf->data) {
            uint8_t *data = leaf->data + cells.at + i * cells.step;
            size_t length = (size_t)(end - text);
            memcpy(data, text, length);
            memset(data + length, 0, leaf->size - length);
        }
    }
    return true;
}

static bool gfi_meet_asset(GfiEncoder *encoder, const void *root) {
    if (!encoder->content) {
        return gfi_trail_fail(&encoder->trail, GF_ERR_FOREIGN,
                              "it points to an asset, but the state's config has no content");
    }
    GfiListedAsset asset = {root, encoder->asset_calls->name_of(encoder->content, root)};
    if (!asset.name) {
        return gfi_trail_fail(&encoder->trail, GF_ERR_FOREIGN,
                              "%p is no asset that the content manager has loaded", root);
    }
    return gfi_asset_list_add(&encoder->assets, encoder->host, asset) ||
           gfi_trail_fail(&encoder->trail, GF_ERR_OUT_OF_MEMORY, "out of memory");
}

static bool gfi_gather_assets(const GfiLeaf *leaf, GfiCells cells) {
    GfiEncoder *encoder = leaf->owner;
    for (size_t i = 0; i < cells.count; i++) {
        const void *root;
        memcpy((void *)&root, cells.objects[i] + cells.offset, sizeof root);
        uint32_t number = root ? gfi_asset_list_find(&encoder->assets, root) : 0;
        if (leaf->data) {
            gfi_set_u32_at(leaf->data + cells.at + i * cells.step, 0, number);
        } else if (root && !number && !gfi_meet_asset(encoder, root)) {
            return false;
        }
    }
    return true;
}

static bool gfi_encode_data(GfiEncoder *encoder, GfiColumns *columns, const GfiShape *shape,
                            GfiPlace place) {
    GfiCborWriter *out = &encoder->out;
    GfiLeaf leaf = {.owner = encoder, .shape = shape, .saved_size = shape->size};
    bool must_check = shape->kind == GFI_SHAPE_TEXT || shape->kind == GFI_SHAPE_ASSET;
    if (shape->kind == GFI_SHAPE_TEXT) {
        gfi_put_uint(out, "length", shape->size);
        gfi_put_key(out, "data");
        leaf.data = gfi_put_bytes(out, place.values * shape->size);
        leaf.run = gfi_gather_text;
    } else if (shape->kind == GFI_SHAPE_ASSET) {
        leaf.data = gfi_put_numbers(out, "data", GFI_NUMBER_U32, place.values);
        leaf.saved_size = sizeof(uint32_t);
        leaf.run = gfi_gather_assets;
    } else {
        size_t numbers = shape->size / gfi_number_facts[shape->number].width;
        leaf.data = gfi_put_numbers(out, "data", shape->number, place.values * numbers);
        leaf.run = shape->kind == GFI_SHAPE_BOOL ? gfi_gather_bools : gfi_gather_numbers;
        leaf.joins = true;
    }
    leaf.may_fail = !out->data;
    return !(out->data || must_check) || gfi_columns_add(columns, place, leaf);
}

static bool gfi_encode_column(GfiEncoder *encoder, GfiColumns *columns, const char *key,
                              const GfiShape *shape, GfiPlace place);

static bool gfi_encode_each_field(GfiEncoder *encoder, GfiColumns *columns, const GfiShape *shape,
                                  GfiPlace place) {
    bool ok = true;
    for (size_t i = 0; ok && i < shape->count; i++) {
        const GfiShapeField *field = &shape->fields[i];
        GfiLevel rows;
        gfi_trail_enter(&encoder->trail, field->name);
        ok = gfi_encode_column(encoder, columns, field->name, field->shape,
                               gfi_columns_field(columns, place, field, &rows));
        gfi_trail_leave(&encoder->trail, ok);
    }
    return ok;
}

static bool gfi_encode_column(GfiEncoder *encoder, GfiColumns *columns, const char *key,
                              const GfiShape *shape, GfiPlace place) {
    GfiCborWriter *out = &encoder->out;
    bool has_length = shape->kind == GFI_SHAPE_ARRAY || shape->kind == GFI_SHAPE_TEXT;
    gfi_put_map(out, key, has_length || shape->name ? 3 : 2);
    gfi_put_word(out, "type", shape->type);
    if (shape->name) {
        gfi_put_word(out, "name", shape->name);
    }
    if (shape->kind == GFI_SHAPE_STRUCT || shape->kind == GFI_SHAPE_OPTIONAL) {
        gfi_put_map(out, "fields", shape->count);
        return gfi_encode_each_field(encoder, columns, shape, place);
    }
    if (shape->kind == GFI_SHAPE_ARRAY) {
        GfiLevel level = {place.level, shape->count, shape->count, shape->item->size};
        place.level = &level;
        place.values *= shape->count;
        gfi_put_uint(out, "length", shape->count);
        return gfi_encode_column(encoder, columns, "items", shape->item, place);
    }
    return gfi_encode_data(encoder, columns, shape, place);
}

bool gfi_encode_table(GfiEncoder *encoder, const char *key, const GfiShape *shape,
                      const GfiRows *rows) {
    GfiColumns columns;
    gfi_columns_begin(&columns, rows, NULL);
    return gfi_encode_column(encoder, &columns, key, shape, (GfiPlace){.values = rows->count}) &&
           gfi_columns_run(&columns);
}

bool gfi_encode_fields(GfiEncoder *encoder, const GfiShape *shape, const GfiRows *rows) {
    GfiColumns columns;
    gfi_columns_begin(&columns, rows, NULL);
    return gfi_encode_each_field(encoder, &columns, shape, (GfiPlace){.values = rows->count}) &&
           gfi_columns_run(&columns);
}
