/* gf_reader.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_reader.h"

#include "gf_manifest.h"

enum { GFI_LONGEST_CAUSE = 640 };

static const GfAny gfi_no_object = {NULL, NULL};

void *gfi_new_object(GfReader *reader, GfiArena *arena, const GfiType *type, const char *field) {
    size_t align = type->align > _Alignof(GfiType *) ? type->align : _Alignof(GfiType *);
    const GfiType **object =
        gfi_reader_take(reader, arena, sizeof(GfiType *), 1, type->size, align, field);
    if (!object) {
        return NULL;
    }
    object[-1] = type;
    return memset(object, 0, type->size);
}

void *gfi_reader_new(GfReader *reader, const GfiType *type, const char *field) {
    return gfi_new_object(reader, reader->parse_->arena, type, field);
}

void *gfi_read_new(GfReader *reader, const GfiType *type, const char *field) {
    gfi_reader_enter(reader, field);
    void *object = gfi_reader_new(reader, type, field);
    if (object) {
        gfi_read_value(reader, type, object, field);
    }
    gfi_reader_leave(reader);
    return gf_reader_ok(reader) ? object : NULL;
}

/* ---- External references. ---- */

bool gfi_reader_name(GfReader *reader, const uint8_t *at, const char *folder, GfString text,
                     GfiAssetName *name, const char *field) {
    GfString start =
        folder ? (GfString){folder, strlen(folder)} : gfi_asset_folder(reader->parse_->name);
    const char *fault = gfi_asset_name(name, start, text.data, text.size);
    if (fault) {
        gfi_reader_fail_at(reader, at, GF_ERR_BAD_NAME, field, "'%.*s' is no asset name: %s",
                           text.size < 200 ? (int)text.size : 200, text.data ? text.data : "",
                           fault);
    }
    return !fault;
}

static void gfi_fail_with_cause(GfReader *reader, const uint8_t *at, GfResult code,
                                const char *field) {
    const GfError *error = reader->parse_->error;
    size_t length = strlen(error->message);
    /* The first cause comes last, so a long chain loses its middle. */
    size_t skip = length > GFI_LONGEST_CAUSE ? length - GFI_LONGEST_CAUSE : 0;
    gfi_reader_fail_at(reader, at, code, field, "needs %s%s", skip ? "..." : "",
                       error->message + skip);
}

GFI_NOINLINE GfAny gfi_read_named(GfReader *reader, const char *folder, const GfiType *wanted,
                                  const char *field) {
    const uint8_t *at = reader->at_;
    GfString text = gfi_read_text(reader, field);
    GfiAssetName name;
    if (text.size == 0 || !gfi_reader_name(reader, at, folder, text, &name, field)) {
        return gfi_no_object;
    }
    GfiReference reference = {&name, folder, text, wanted, field};
    GfAny root = gfi_no_object;
    reader->referred_ = true;
    GfResult result = reader->parse_->supply(reader, &reference, &root);
    if (result != GF_OK) {
        gfi_fail_with_cause(reader, at, result, field);
    } else if (!root.type_) {
        reader->parse_->waiting = true;
    }
    return root;
}

GfAny gfi_read_named_member(GfReader *reader, const char *folder, const GfiType *wanted,
                            const char *field) {
    bool present =
        !reader->has_string_reader_ || gfi_read_index_of(reader, &gfi_type_string, field);
    return present ? gfi_read_named(reader, folder, wanted, field) : gfi_no_object;
}

/* ---- Objects after an index. ---- */

GfAny gfi_read_indexed(GfReader *reader, const GfiType *wanted, const char *field) {
    const uint8_t *at = reader->at_;
    GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    if (!entry) {
        return gfi_no_object;
    }
    if (entry->external) {
        return gfi_read_named(reader, NULL, wanted, field);
    }
    const GfiType *type = gfi_manifest_type(reader, at, entry, wanted, false, field);
    return type ? gfi_object_any(gfi_read_new(reader, type, field)) : gfi_no_object;
}

GfAny gf_read_any(GfReader *reader, const char *field) {
    return gfi_read_indexed(reader, NULL, field);
}

GfAny gf_read_asset(GfReader *reader, const char *field) {
    return gfi_read_named(reader, NULL, NULL, field);
}

void gf_read_shared(GfReader *reader, GfAny *out, const char *field) {
    gfi_read_shared(reader, out, NULL, field);
}

const char *gf_read_index(GfReader *reader, const char *field) {
    const GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    return entry ? entry->name : NULL;
}

bool gfi_read_index_of(GfReader *reader, const GfiType *type, const char *field) {
    const uint8_t *at = reader->at_;
    GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    return entry && gfi_manifest_is(reader, at, entry, type, field);
}

GfString gfi_read_string_object(GfReader *reader, const char *field) {
    bool present = gfi_read_index_of(reader, &gfi_type_string, field);
    return present ? gf_read_string(reader, field) : (GfString){NULL, 0};
}

void *gfi_read_object(GfReader *reader, const GfiType *type, const char *field) {
    return gfi_read_indexed(reader, type, field).value_;
}

void *gfi_read_asset(GfReader *reader, const GfiType *type, const char *field) {
    return gfi_read_named(reader, NULL, type, field).value_;
}

void *gfi_read_asset_member(GfReader *reader, const GfiType *type, const char *field) {
    return reader->has_external_reader_ ? gfi_read_object(reader, type, field)
                                        : gfi_read_asset(reader, type, field);
}

GfAny gfi_read_any_asset_member(GfReader *reader, const char *field) {
    return reader->has_external_reader_ ? gf_read_any(reader, field) : gf_read_asset(reader, field);
}

/* ---- Values that no generated function reads. They may hold objects in turn. ---- */

static size_t gfi_member_min_bytes(const GfiType *type) {
    return !type ? 0 : type->storage == GFI_VALUE ? type->min_bytes : 1;
}

static void gfi_read_view(GfReader *reader, const GfiType *type, void *out, const char *field) {
    /* A collection inside another has no reader name to compare, so its type is looked up. */
    const void *view = type->readers ? NULL : gfi_read_object(reader, type, field);
    if (view) {
        memcpy(out, view, type->size);
    } else if (type->readers && gfi_read_index_of(reader, type, field)) {
        gfi_read_value(reader, type, out, field);
    }
}

static void gfi_read_member(GfReader *reader, const GfiType *type, void *out, const char *field) {
    if (type->storage == GFI_VALUE) {
        gfi_read_value(reader, type, out, field);
    } else if (type->storage == GFI_VIEW) {
        gfi_read_view(reader, type, out, field);
    } else if (type->storage == GFI_ANY) {
        *(GfAny *)out = gf_read_any(reader, field);
    } else {
        void *object = gfi_read_object(reader, type, field);
        memcpy(out, &object, sizeof object);
    }
}

/* Reads `count` items, which gfi_reader_claim has allowed. */
static GfiItems gfi_read_entries(GfReader *reader, const GfiType *type, size_t count,
                                 const char *field) {
    GfiPairLayout layout = gfi_item_layout(type->kind, type->key, type->item);
    gfi_reader_enter(reader, field);
    char *entries = gf_reader_alloc(reader, count, layout.size, layout.align, field);
    for (size_t i = 0; i < count && gf_reader_ok(reader); i++) {
        if (type->key) {
            gfi_read_member(reader, type->key, entries + i * layout.size, field);
        }
        gfi_read_member(reader, type->item, entries + i * layout.size + layout.value_offset, field);
    }
    gfi_reader_leave(reader);
    return (GfiItems){entries, entries ? count : 0};
}

static void gfi_read_collection(GfReader *reader, const GfiType *type, void *out,
                                const char *field) {
    const GfiType *key = type->key, *item = type->item;
    GfiItems all;
    if (!key && item->word && item->storage == GFI_VALUE) {
        all.items = gfi_read_plain(reader, &all.count, item->size, item->align, item->word, field);
    } else {
        size_t count =
            gf_read_count(reader, gfi_member_min_bytes(key) + gfi_member_min_bytes(item), field);
        all = gfi_read_entries(reader, type, count, field);
    }
    memcpy(out, &all, sizeof all);
}

static void gfi_read_multi_array(GfReader *reader, const GfiType *type, GfiMultiArray *array,
                                 const char *field) {
    const uint8_t *at = reader->at_;
    array->extents = gfi_read_plain(reader, &array->rank, 4, 4, 4, field);
    uint64_t count = array->rank > 0;
    for (size_t axis = 0; axis < array->rank; axis++) {
        count *= array->extents[axis];
        count = count > UINT32_MAX ? UINT32_MAX : count; /* Too many still, with no overflow. */
    }
    size_t claimed = gfi_reader_claim(reader, at, count, gfi_member_min_bytes(type->item), field);
    array->all = gfi_read_entries(reader, type, claimed, field);
}

static void gfi_read_optional(GfReader *reader, const GfiType *type, void *out, const char *field) {
    bool *has_value = out;
    *has_value = gf_read_bool(reader, field);
    if (*has_value) {
        size_t offset = gfi_item_layout(type->kind, NULL, type->item).value_offset;
        gfi_read_member(reader, type->item, (char *)out + offset, field);
    }
}

static void gfi_read_curve(GfReader *reader, GfCurve *curve, const char *field) {
    curve->pre_loop = gf_read_i32(reader, field);
    curve->post_loop = gf_read_i32(reader, field);
    curve->keys.items = gfi_read_plain(reader, &curve->keys.count, sizeof(GfCurveKey), 4, 4, field);
}

void gfi_read_value(GfReader *reader, const GfiType *type, void *out, const char *field) {
    if (type->read) {
        type->read(reader, out, field);
        return;
    }
    switch (type->kind) {
    case GF_ANY_LIST:
    case GF_ANY_ARRAY:
    case GF_ANY_MAP:
        gfi_read_collection(reader, type, out, field);
        break;
    case GF_ANY_MULTI_ARRAY:
        gfi_read_multi_array(reader, type, out, field);
        break;
    case GF_ANY_OPTIONAL:
        gfi_read_optional(reader, type, out, field);
        break;
    case GF_ANY_BOOL:
        *(bool *)out = gf_read_bool(reader, field);
        break;
    case GF_ANY_CHAR:
        *(uint16_t *)out = gf_read_char(reader, field);
        break;
    case GF_ANY_DATETIME:
        *(GfDateTime *)out = gf_read_datetime(reader, field);
        break;
    case GF_ANY_DECIMAL:
        *(GfDecimal *)out = gf_read_decimal(reader, field);
        break;
    case GF_ANY_STRING:
        *(GfString *)out = gf_read_string(reader, field);
        break;
    case GF_ANY_BYTES:
        *(GfBytes *)out = gf_read_bytes(reader, field);
        break;
    case GF_ANY_CURVE:
        gfi_read_curve(reader, out, field);
        break;
    default:
        gfi_read_words(reader, out, type->size, type->word, field);
    }
}
