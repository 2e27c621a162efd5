#include "gf_decode.h"

#include "gf_renumber.h"

/* ---- Values of a map ---- */

bool gfi_decode_corrupt(GfiDecoder *decoder, const char *what) {
    return gfi_trail_fail(&decoder->trail, GF_ERR_CORRUPT, "the save is damaged: %s", what);
}

bool gfi_decode_no_memory(GfiDecoder *decoder) {
    return gfi_trail_fail(&decoder->trail, GF_ERR_OUT_OF_MEMORY, "out of memory");
}

static bool gfi_decode_bad_key(GfiDecoder *decoder, const char *key) {
    gfi_trail_fail(&decoder->trail, GF_ERR_CORRUPT,
                   "the save is damaged: \"%s\" is missing or malformed", key);
    return false;
}

const GfiCbor *gfi_decode_item(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                               GfiCborMajor major) {
    const GfiCbor *item = gfi_cbor_find(map, key);
    return (item && item->major == major) || gfi_decode_bad_key(decoder, key) ? item : NULL;
}

bool gfi_decode_uint(GfiDecoder *decoder, const GfiCbor *map, const char *key, uint64_t most,
                     uint64_t *out) {
    const GfiCbor *item = gfi_decode_item(decoder, map, key, GFI_CBOR_UNSIGNED);
    *out = item ? item->value : 0;
    return (item && *out <= most) || gfi_decode_bad_key(decoder, key);
}

bool gfi_decode_bool(GfiDecoder *decoder, const GfiCbor *map, const char *key, bool *out) {
    const GfiCbor *item = gfi_decode_item(decoder, map, key, GFI_CBOR_SIMPLE);
    *out = item && item->value == GFI_CBOR_TRUE;
    return *out || (item && item->value == GFI_CBOR_FALSE) || gfi_decode_bad_key(decoder, key);
}

bool gfi_decode_numbers(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                        GfiNumberType type, GfiSavedNumbers *out) {
    const GfiNumberFacts *facts = &gfi_number_facts[type];
    const GfiCbor *item = gfi_decode_item(decoder, map, key, GFI_CBOR_BYTES);
    if (!item || item->tag != facts->tag || item->value % facts->width) {
        *out = (GfiSavedNumbers){0};
        return gfi_decode_bad_key(decoder, key);
    }
    *out = (GfiSavedNumbers){item->data, (size_t)item->value / facts->width};
    return true;
}

const uint8_t *gfi_decode_exactly(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                                  GfiNumberType type, size_t count) {
    GfiSavedNumbers numbers;
    bool ok = gfi_decode_numbers(decoder, map, key, type, &numbers) && numbers.count == count;
    return ok || gfi_decode_bad_key(decoder, key) ? numbers.data : NULL;
}

/* ---- Names ---- */

bool gfi_is_saved_name(const GfiCbor *item) {
    return item && (item->major == GFI_CBOR_TEXT || item->major == GFI_CBOR_BYTES) &&
           !memchr(item->data, 0, (size_t)item->value);
}

bool gfi_is_or_was(const GfiCbor *text, const char *name, const char *was) {
    for (size_t length = strlen(name); length; length = gfi_next_old_name(&was, &name)) {
        if (gfi_cbor_is(text, name, length)) {
            return true;
        }
    }
    return false;
}

const GfiCbor *gfi_find_renamed(const GfiCbor *map, const char *name, const char *was,
                                const GfiCbor **hint) {
    const GfiCbor *found = NULL;
    for (size_t length = strlen(name); length && !found; length = gfi_next_old_name(&was, &name)) {
        found = gfi_cbor_search(map, name, length, hint);
    }
    return found;
}

/* ---- Types ---- */

static bool gfi_decode_mismatch(GfiDecoder *decoder, const GfiCbor *column, const char *type,
                                const char *name) {
    static const GfiCbor none = {.data = (const uint8_t *)""};
    const GfiCbor *saved = gfi_decode_item(decoder, column, "type", GFI_CBOR_TEXT);
    const GfiCbor *saved_name = gfi_cbor_find(column, "name");
    saved_name = gfi_is_saved_name(saved_name) ? saved_name : &none;
    return saved && gfi_trail_fail(&decoder->trail, GF_ERR_WRONG_TYPE,
                                   "it was saved as %.*s%s%.*s, and is now %s%s%s",
                                   GFI_SHOWN(saved), saved_name->value ? " " : "",
                                   GFI_SHOWN(saved_name), type, name ? " " : "", name ? name : "");
}

bool gfi_decode_type(GfiDecoder *decoder, const GfiCbor *column, const char *type) {
    return gfi_is_or_was(gfi_cbor_find(column, "type"), type, NULL) ||
           gfi_decode_mismatch(decoder, column, type, NULL);
}

static GfiNumberType gfi_number_type_named(const GfiCbor *word) {
    int type = 0;
    while (type < GFI_NUMBER_TYPES && !gfi_is_or_was(word, gfi_number_facts[type].name, NULL)) {
        type++;
    }
    return (GfiNumberType)type;
}

/* An enum has no `was` for its own name, so a name that no enum has any more counts as one. */
static bool gfi_is_same_enum(const GfiDecoder *decoder, const GfiCbor *name,
                             const GfiShape *shape) {
    for (size_t i = 0; i < decoder->enum_count; i++) {
        if (gfi_is_or_was(name, decoder->enums[i]->name, NULL)) {
            return decoder->enums[i] == shape;
        }
    }
    return true;
}

static bool gfi_check_shape(GfiDecoder *decoder, const GfiCbor *column, const GfiShape *shape) {
    const GfiCbor *type = gfi_cbor_find(column, "type");
    bool fits = shape->kind == GFI_SHAPE_NUMBER ? gfi_number_type_named(type) != GFI_NUMBER_TYPES
                                                : gfi_is_or_was(type, shape->type, NULL);
    if (fits && shape->name) {
        const GfiCbor *name = gfi_decode_item(decoder, column, "name", GFI_CBOR_TEXT);
        fits =
            name && (shape->kind == GFI_SHAPE_ENUM ? gfi_is_same_enum(decoder, name, shape)
                                                   : gfi_is_or_was(name, shape->name, shape->was));
    }
    return fits || gfi_decode_mismatch(decoder, column, shape->type, shape->name);
}

/* ---- Leaves ---- */

typedef struct GfiConversion {
    GfiDecoder *decoder;
    GfiNumberType from;
    GfiRenumbering renumbering;
} GfiConversion;

/* What an empty optional holds means nothing, so it cannot fail a load. */
static bool gfi_is_absent(const GfiDecoder *decoder, const GfiLeaf *leaf, size_t at) {
    for (const GfiPresence *each = decoder->presence; each; each = each->outer) {
        if (!each->flags[at / leaf->saved_size / (leaf->values / each->count)]) {
            return true;
        }
    }
    return false;
}

static bool gfi_scatter_converted(const GfiLeaf *leaf, GfiCells cells) {
    const GfiConversion *conversion = leaf->owner;
    GfiTrail *trail = &conversion->decoder->trail;
    const GfiShape *shape = leaf->shape;
    for (size_t i = 0; i < cells.count; i++) {
        GfiAnyNumber number =
            gfi_number_read(leaf->data + cells.at + i * cells.step, conversion->from);
        const GfiCbor *gone = gfi_renumber(&conversion->renumbering, shape, &number);
        bool fits =
            !gone && gfi_number_write(cells.objects[i] + cells.offset, shape->number, number);
        if (fits || gfi_is_absent(conversion->decoder, leaf, cells.at + i * cells.step)) {
            continue;
        }
        if (gone) {
            return gfi_trail_fail(trail, GF_ERR_WRONG_TYPE,
                                  "it was saved as %.*s, which %s no longer has", GFI_SHOWN(gone),
                                  shape->name);
        }
        GfiNumberText room;
        return gfi_trail_fail(trail, GF_ERR_WRONG_TYPE, "the saved %s does not fit in %s",
                              gfi_number_text(&room, number), gfi_number_facts[shape->number].name);
    }
    return true;
}

static bool gfi_scatter_text(const GfiLeaf *leaf, GfiCells cells) {
    GfiDecoder *decoder = leaf->owner;
    for (size_t i = 0; i < cells.count; i++) {
        const char *text = (const char *)leaf->data + cells.at + i * cells.step;
        size_t length = strlen(text);
        if (length >= leaf->size) {
            if (gfi_is_absent(decoder, leaf, cells.at + i * cells.step)) {
                continue;
            }
            return gfi_trail_fail(&decoder->trail, GF_ERR_LIMIT,
                                  "the saved text of %zu bytes does not fit in string<%zu>", length,
                                  leaf->size);
        }
        char *field = cells.objects[i] + cells.offset;
        memcpy(field, text, length + 1);
        memset(field + length, 0, leaf->size - length);
    }
    return true;
}

static bool gfi_scatter_assets(const GfiLeaf *leaf, GfiCells cells) {
    GfiDecoder *decoder = leaf->owner;
    for (size_t i = 0; i < cells.count; i++) {
        uint32_t number = gfi_u32_at(leaf->data + cells.at + i * cells.step, 0);
        if (number > decoder->asset_count) {
            return gfi_decode_corrupt(decoder, "it refers to an asset that is not listed");
        }
        void *root = NULL;
        if (number && decoder->asset_calls) {
            GfiSavedAsset *asset = &decoder->assets[number - 1];
            if (asset->shape != leaf->shape &&
                !decoder->asset_calls->hold(decoder->content, asset, leaf->shape,
                                            &decoder->trail)) {
                return false;
            }
            root = asset->root;
        }
        memcpy(cells.objects[i] + cells.offset, (const void *)&root, sizeof root);
    }
    return true;
}

/* An optional that starts empty holds zeros. Once it has a value, the fields that the save lacks
 * need their defaults. */
static bool gfi_scatter_presence(const GfiLeaf *leaf, GfiCells cells) {
    const GfiShapeField *value = leaf->owner;
    const GfiShape *held = value->shape;
    while (held->kind == GFI_SHAPE_ARRAY) {
        held = held->item;
    }
    for (size_t i = 0; i < cells.count; i++) {
        char *optional = cells.objects[i] + cells.offset;
        char has_value = (char)leaf->data[cells.at + i * cells.step];
        if (has_value && !*optional && held->set_defaults) {
            for (size_t at = 0; at < value->shape->size; at += held->size) {
                held->set_defaults(optional + value->offset + at);
            }
        }
        *optional = has_value;
    }
    return true;
}

/* ---- Columns ---- */

/* Finds a column's data, which must have a value of `saved_size` bytes for each one expected. */
static bool gfi_decode_data(GfiDecoder *decoder, const GfiCbor *column, uint8_t tag, GfiPlace place,
                            GfiLeaf *leaf) {
    const GfiCbor *data = gfi_decode_item(decoder, column, "data", GFI_CBOR_BYTES);
    if (!data || data->tag != tag || data->value % leaf->saved_size ||
        data->value / leaf->saved_size != place.values) {
        return gfi_decode_bad_key(decoder, "data");
    }
    leaf->data = (uint8_t *)data->data;
    leaf->values = place.values;
    return true;
}

static bool gfi_decode_length(GfiDecoder *decoder, const GfiCbor *column, size_t *length) {
    uint64_t saved;
    bool ok = gfi_decode_uint(decoder, column, "length", UINT32_MAX, &saved);
    *length = (size_t)saved;
    return (ok && saved) || gfi_decode_bad_key(decoder, "length");
}

static bool gfi_decode_text(GfiDecoder *decoder, GfiColumns *columns, const GfiCbor *column,
                            GfiPlace place, GfiLeaf leaf) {
    if (!gfi_decode_length(decoder, column, &leaf.saved_size) ||
        !gfi_decode_data(decoder, column, 0, place, &leaf)) {
        return false;
    }
    for (size_t i = 1; i <= place.values; i++) {
        if (leaf.data[i * leaf.saved_size - 1]) {
            return gfi_decode_corrupt(decoder, "a text does not end in NUL");
        }
    }
    leaf.run = gfi_scatter_text;
    leaf.may_fail = leaf.saved_size > leaf.shape->size;
    return gfi_columns_add(columns, place, leaf);
}

/* `value` is the other field of the optional that this column is the flag of, or NULL. */
static bool gfi_decode_bools(GfiDecoder *decoder, GfiColumns *columns, const GfiCbor *column,
                             GfiPlace place, GfiLeaf leaf, const GfiShapeField *value) {
    if (!gfi_decode_data(decoder, column, gfi_number_facts[GFI_NUMBER_U8].tag, place, &leaf)) {
        return false;
    }
    if (!gfi_are_bools(leaf.data, (size_t)place.values)) {
        return gfi_decode_corrupt(decoder, "a bool is neither 0 nor 1");
    }
    leaf.run = value ? gfi_scatter_presence : gfi_scatter_numbers;
    leaf.owner = (void *)value;
    leaf.joins = !value;
    return gfi_columns_add(columns, place, leaf);
}

/* For an enum, finds the saved integer type and what became of the saved names. */
static bool gfi_decode_enum(GfiDecoder *decoder, const GfiCbor *column, const GfiShape *shape,
                            GfiConversion *conversion) {
    const GfiCbor *name = gfi_cbor_find(column, "name"), *hint = NULL;
    const GfiCbor *data = gfi_cbor_find(column, "data");
    for (int type = 0; data && type < GFI_NUMBER_F32; type++) {
        if (gfi_number_facts[type].tag == data->tag) {
            conversion->from = (GfiNumberType)type;
        }
    }
    const GfiCbor *values =
        gfi_cbor_search(decoder->saved_enums, (const char *)name->data, (size_t)name->value, &hint);
    GfResult result = gfi_renumbering_init(&conversion->renumbering, decoder->host, values, shape);
    return result == GF_OK || (result == GF_ERR_CORRUPT ? gfi_decode_bad_key(decoder, "enums")
                                                        : gfi_decode_no_memory(decoder));
}

static bool gfi_decode_numeric(GfiDecoder *decoder, GfiColumns *columns, const GfiCbor *column,
                               GfiPlace place, GfiLeaf leaf) {
    const GfiShape *shape = leaf.shape;
    GfiConversion conversion = {.decoder = decoder, .from = shape->number};
    if (shape->kind == GFI_SHAPE_NUMBER) {
        conversion.from = gfi_number_type_named(gfi_cbor_find(column, "type"));
    } else if (shape->kind == GFI_SHAPE_ENUM &&
               !gfi_decode_enum(decoder, column, shape, &conversion)) {
        return false;
    }
    leaf.joins = conversion.from == shape->number && !conversion.renumbering.count;
    leaf.run = gfi_scatter_numbers;
    if (!leaf.joins) {
        leaf.run = gfi_scatter_converted;
        leaf.owner = &conversion;
        leaf.saved_size = gfi_number_facts[conversion.from].width;
        leaf.may_fail = true;
    }
    bool ok =
        gfi_decode_data(decoder, column, gfi_number_facts[conversion.from].tag, place, &leaf) &&
        gfi_columns_add(columns, place, leaf);
    gfi_renumbering_destroy(&conversion.renumbering, decoder->host);
    return ok;
}

static bool gfi_decode_column(GfiDecoder *decoder, GfiColumns *columns, const GfiCbor *column,
                              const GfiShape *shape, GfiPlace place, const GfiShapeField *value);

static bool gfi_decode_each_field(GfiDecoder *decoder, GfiColumns *columns, const GfiCbor *fields,
                                  const GfiShape *shape, GfiPlace place) {
    const GfiCbor *hint = NULL;
    GfiPresence presence = {.outer = decoder->presence, .count = place.values};
    bool ok = true;
    for (size_t i = 0; ok && i < shape->count; i++) {
        const GfiShapeField *field = &shape->fields[i];
        const GfiCbor *column = gfi_find_renamed(fields, field->name, field->was, &hint);
        if (column) {
            GfiLevel rows;
            bool is_flag = shape->kind == GFI_SHAPE_OPTIONAL && i == 0;
            gfi_trail_enter(&decoder->trail, field->name);
            ok = gfi_decode_column(decoder, columns, column, field->shape,
                                   gfi_columns_field(columns, place, field, &rows),
                                   is_flag ? field + 1 : NULL);
            gfi_trail_leave(&decoder->trail, ok);
            if (ok && is_flag && columns->rows) {
                presence.flags = gfi_cbor_find(column, "data")->data;
                decoder->presence = &presence;
            }
        }
    }
    decoder->presence = presence.outer;
    return ok;
}

static bool gfi_decode_array(GfiDecoder *decoder, GfiColumns *columns, const GfiCbor *column,
                             const GfiShape *shape, GfiPlace place) {
    GfiLevel level = {.outer = place.level, .stride = shape->item->size};
    const GfiCbor *items = gfi_decode_item(decoder, column, "items", GFI_CBOR_MAP);
    if (!items || !gfi_decode_length(decoder, column, &level.saved)) {
        return false;
    }
    level.count = level.saved < shape->count ? level.saved : shape->count;
    place.level = &level;
    /* No data is as long as a count that overflows. */
    place.values =
        place.values > UINT64_MAX / level.saved ? UINT64_MAX : place.values * level.saved;
    return gfi_decode_column(decoder, columns, items, shape->item, place, NULL);
}

static bool gfi_decode_column(GfiDecoder *decoder, GfiColumns *columns, const GfiCbor *column,
                              const GfiShape *shape, GfiPlace place, const GfiShapeField *value) {
    if (!gfi_check_shape(decoder, column, shape)) {
        return false;
    }
    if (shape->kind == GFI_SHAPE_STRUCT || shape->kind == GFI_SHAPE_OPTIONAL) {
        const GfiCbor *fields = gfi_decode_item(decoder, column, "fields", GFI_CBOR_MAP);
        columns->may_overlap = columns->may_overlap || shape->is_partial;
        return fields && gfi_decode_each_field(decoder, columns, fields, shape, place);
    }
    if (shape->kind == GFI_SHAPE_ARRAY) {
        return gfi_decode_array(decoder, columns, column, shape, place);
    }
    if (!columns->rows) {
        return true;
    }
    GfiLeaf leaf = {.owner = decoder, .shape = shape, .saved_size = shape->size};
    switch (shape->kind) {
    case GFI_SHAPE_TEXT:
        return gfi_decode_text(decoder, columns, column, place, leaf);
    case GFI_SHAPE_BOOL:
        return gfi_decode_bools(decoder, columns, column, place, leaf, value);
    case GFI_SHAPE_ASSET:
        leaf.run = gfi_scatter_assets;
        leaf.saved_size = sizeof(uint32_t);
        leaf.may_fail = true;
        return gfi_decode_data(decoder, column, gfi_number_facts[GFI_NUMBER_U32].tag, place,
                               &leaf) &&
               gfi_columns_add(columns, place, leaf);
    default:
        return gfi_decode_numeric(decoder, columns, column, place, leaf);
    }
}

bool gfi_decode_table(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                      const GfiShape *shape, const GfiRows *rows) {
    const GfiCbor *column = gfi_decode_item(decoder, map, key, GFI_CBOR_MAP);
    GfiColumns columns;
    gfi_columns_begin(&columns, rows, rows && !rows->are_made ? shape->set_defaults : NULL);
    GfiPlace place = {.values = rows ? rows->count : 0};
    if (!column || !gfi_decode_column(decoder, &columns, column, shape, place, NULL)) {
        return false;
    }
    if (!columns.may_overlap && gfi_columns_coverage(&columns) == shape->size) {
        columns.prepare = NULL; /* No default would last. */
    }
    return gfi_columns_run(&columns);
}

bool gfi_rehearse_table(GfiDecoder *decoder, const GfiCbor *map, const char *key,
                        const GfiShape *shape, size_t count, bool *is_certain) {
    const GfiCbor *column = gfi_decode_item(decoder, map, key, GFI_CBOR_MAP);
    GfiRows none = {0};
    GfiColumns columns;
    gfi_columns_begin(&columns, &none, NULL);
    bool ok = column && gfi_decode_column(decoder, &columns, column, shape,
                                          (GfiPlace){.values = count}, NULL);
    *is_certain = ok && !columns.may_fail;
    return ok;
}

bool gfi_decode_fields(GfiDecoder *decoder, const GfiCbor *fields, const GfiShape *shape,
                       const GfiRows *rows) {
    GfiColumns columns;
    gfi_columns_begin(&columns, rows, NULL);
    GfiPlace place = {.values = rows->count};
    return gfi_decode_each_field(decoder, &columns, fields, shape, place) &&
           gfi_columns_run(&columns);
}
