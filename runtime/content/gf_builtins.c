#include "gf_builtins.h"

#include "gf_parse.h"

#define GFI_BUILTINS_SYSTEM "System."

#define GFI_BUILTINS_TYPE(stem, Type, KIND, space, dotnet_name)                                 \
    .name = #stem, .readers = GFI_XNA_READER dotnet_name "Reader", .dotnet = space dotnet_name, \
    .kind = GF_ANY_##KIND, .size = sizeof(Type), .align = _Alignof(Type)

#define GFI_BUILTINS_PLAIN(stem, Type, KIND, space, dotnet_name, word_size)                   \
    const GfiType gfi_type_##stem = {GFI_BUILTINS_TYPE(stem, Type, KIND, space, dotnet_name), \
                                     .min_bytes = sizeof(Type), .word = (word_size)}

GFI_BUILTINS_PLAIN(i8, int8_t, I8, GFI_BUILTINS_SYSTEM, "SByte", 1);
GFI_BUILTINS_PLAIN(i16, int16_t, I16, GFI_BUILTINS_SYSTEM, "Int16", 2);
GFI_BUILTINS_PLAIN(i32, int32_t, I32, GFI_BUILTINS_SYSTEM, "Int32", 4);
GFI_BUILTINS_PLAIN(i64, int64_t, I64, GFI_BUILTINS_SYSTEM, "Int64", 8);
GFI_BUILTINS_PLAIN(u8, uint8_t, U8, GFI_BUILTINS_SYSTEM, "Byte", 1);
GFI_BUILTINS_PLAIN(u16, uint16_t, U16, GFI_BUILTINS_SYSTEM, "UInt16", 2);
GFI_BUILTINS_PLAIN(u32, uint32_t, U32, GFI_BUILTINS_SYSTEM, "UInt32", 4);
GFI_BUILTINS_PLAIN(u64, uint64_t, U64, GFI_BUILTINS_SYSTEM, "UInt64", 8);
GFI_BUILTINS_PLAIN(f32, float, F32, GFI_BUILTINS_SYSTEM, "Single", 4);
GFI_BUILTINS_PLAIN(f64, double, F64, GFI_BUILTINS_SYSTEM, "Double", 8);
GFI_BUILTINS_PLAIN(timespan, GfTimeSpan, TIMESPAN, GFI_BUILTINS_SYSTEM, "TimeSpan", 8);
GFI_BUILTINS_PLAIN(vec2, GfVec2, VEC2, GFI_XNA, "Vector2", 4);
GFI_BUILTINS_PLAIN(vec3, GfVec3, VEC3, GFI_XNA, "Vector3", 4);
GFI_BUILTINS_PLAIN(vec4, GfVec4, VEC4, GFI_XNA, "Vector4", 4);
GFI_BUILTINS_PLAIN(quat, GfQuat, QUAT, GFI_XNA, "Quaternion", 4);
GFI_BUILTINS_PLAIN(mat4, GfMat4, MAT4, GFI_XNA, "Matrix", 4);
GFI_BUILTINS_PLAIN(point, GfPoint, POINT, GFI_XNA, "Point", 4);
GFI_BUILTINS_PLAIN(rect, GfRect, RECT, GFI_XNA, "Rectangle", 4);
GFI_BUILTINS_PLAIN(plane, GfPlane, PLANE, GFI_XNA, "Plane", 4);
GFI_BUILTINS_PLAIN(ray, GfRay, RAY, GFI_XNA, "Ray", 4);
GFI_BUILTINS_PLAIN(box, GfBox, BOX, GFI_XNA, "BoundingBox", 4);
GFI_BUILTINS_PLAIN(sphere, GfSphere, SPHERE, GFI_XNA, "BoundingSphere", 4);
/* XNA 3.1 has its Color among the graphics types. */
GFI_BUILTINS_PLAIN(color, GfColor, COLOR, GFI_XNA "Graphics.Color|" GFI_XNA, "Color", 1);

const GfiType gfi_type_bool = {GFI_BUILTINS_TYPE(bool, bool, BOOL, GFI_BUILTINS_SYSTEM, "Boolean"),
                               .min_bytes = 1};
const GfiType gfi_type_char = {GFI_BUILTINS_TYPE(char, uint16_t, CHAR, GFI_BUILTINS_SYSTEM, "Char"),
                               .min_bytes = 1};
const GfiType gfi_type_datetime = {
    GFI_BUILTINS_TYPE(datetime, GfDateTime, DATETIME, GFI_BUILTINS_SYSTEM, "DateTime"),
    .min_bytes = 8};
const GfiType gfi_type_decimal = {
    GFI_BUILTINS_TYPE(decimal, GfDecimal, DECIMAL, GFI_BUILTINS_SYSTEM, "Decimal"),
    .min_bytes = 16};
const GfiType gfi_type_string = {
    GFI_BUILTINS_TYPE(string, GfString, STRING, GFI_BUILTINS_SYSTEM, "String"),
    .storage = GFI_VIEW};
const GfiType gfi_type_curve = {GFI_BUILTINS_TYPE(curve, GfCurve, CURVE, GFI_XNA, "Curve"),
                                .storage = GFI_POINTER};
const GfiType gfi_type_frustum = {
    GFI_BUILTINS_TYPE(frustum, GfFrustum, FRUSTUM, GFI_XNA, "BoundingFrustum"),
    .storage = GFI_POINTER, .word = 4};

const GfiType gfi_type_bytes = {
    .name = "bytes",
    .readers = GFI_XNA_READER "ArrayReader`1[[System.Byte]]",
    .dotnet = "System.Byte[]",
    .kind = GF_ANY_BYTES,
    .storage = GFI_VIEW,
    .size = sizeof(GfBytes),
    .align = _Alignof(GfBytes),
    .item = &gfi_type_u8,
};

/* No index selects it. It is also what a collection of XNA's abstract Texture holds. */
const GfiType gfi_type_any = {
    .name = "any",
    .dotnet = "System.Object|" GFI_XNA "Graphics.Texture",
    .kind = GF_ANY_OBJECT,
    .storage = GFI_ANY,
    .size = sizeof(GfAny),
    .align = _Alignof(GfAny),
};

const GfiType *const gfi_builtin_types[] = {
    &gfi_type_string,   &gfi_type_i32,      &gfi_type_f32,
    &gfi_type_bool,     &gfi_type_i8,       &gfi_type_i16,
    &gfi_type_i64,      &gfi_type_u8,       &gfi_type_u16,
    &gfi_type_u32,      &gfi_type_u64,      &gfi_type_f64,
    &gfi_type_char,     &gfi_type_vec2,     &gfi_type_vec3,
    &gfi_type_vec4,     &gfi_type_quat,     &gfi_type_mat4,
    &gfi_type_color,    &gfi_type_point,    &gfi_type_rect,
    &gfi_type_plane,    &gfi_type_ray,      &gfi_type_box,
    &gfi_type_sphere,   &gfi_type_timespan, &gfi_type_decimal,
    &gfi_type_bytes,    &gfi_type_curve,    &gfi_type_frustum,
    &gfi_type_datetime, &gfi_type_any,      NULL,
};

GfiType *gfi_make_collection(GfReader *reader, GfiArena *arena, GfAnyKind kind, const GfiType *key,
                             const GfiType *item, const char *field) {
    static const char *const words[] = {"list", "array", "map", "optional", "multi_array"};
    size_t name_size =
        sizeof "multi_array<, >" + (key ? strlen(key->name) : 0) + strlen(item->name);
    GfiType *type =
        gfi_reader_take(reader, arena, 0, 1, sizeof *type + name_size, _Alignof(GfiType), field);
    if (!type) {
        return NULL;
    }
    char *name = (char *)(type + 1);
    snprintf(name, name_size, "%s<%s%s%s>", words[kind - GF_ANY_LIST], key ? key->name : "",
             key ? ", " : "", item->name);
    bool optional = kind == GF_ANY_OPTIONAL;
    size_t view_size = kind == GF_ANY_MULTI_ARRAY ? sizeof(GfiMultiArray) : sizeof(GfiItems);
    GfiPairLayout layout = gfi_item_layout(kind, key, item);
    *type = (GfiType){
        .name = name,
        .kind = kind,
        .storage = optional ? GFI_VALUE : GFI_VIEW,
        .size = optional ? layout.size : view_size,
        .align = optional ? layout.align : _Alignof(GfiItems),
        .min_bytes = 1,
        .key = key,
        .item = item,
    };
    return type;
}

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
