#include "gf_reflect.h"

#include <string.h>

#include "gf_json.h"

/* ---- The tables of the built-in types ---- */

#define GFI_SIMPLE_INFO(word, KIND, Type) \
    const GfTypeInfo gfi_info_##word = {  \
        .name = #word, .doc = "", .kind = GF_KIND_##KIND, .size = sizeof(Type), .builtin = #word}

GFI_SIMPLE_INFO(bool, BOOL, bool);
GFI_SIMPLE_INFO(i8, I8, int8_t);
GFI_SIMPLE_INFO(i16, I16, int16_t);
GFI_SIMPLE_INFO(i32, I32, int32_t);
GFI_SIMPLE_INFO(i64, I64, int64_t);
GFI_SIMPLE_INFO(u8, U8, uint8_t);
GFI_SIMPLE_INFO(u16, U16, uint16_t);
GFI_SIMPLE_INFO(u32, U32, uint32_t);
GFI_SIMPLE_INFO(u64, U64, uint64_t);
GFI_SIMPLE_INFO(f32, F32, float);
GFI_SIMPLE_INFO(f64, F64, double);
GFI_SIMPLE_INFO(char, CHAR, uint16_t);
GFI_SIMPLE_INFO(string, STRING, GfString);
GFI_SIMPLE_INFO(cstring, CSTRING, const char *);
GFI_SIMPLE_INFO(any, ANY, void *[2]);

const GfTypeInfo gfi_info_bytes = {.name = "bytes",
                                   .doc = "",
                                   .kind = GF_KIND_LIST,
                                   .size = sizeof(GfBytes),
                                   .builtin = "bytes",
                                   .element = &gfi_info_u8};

#define GFI_MATH_INFO(word, Type, ...)                               \
    const GfFieldInfo gfi_fields_##word[] = {__VA_ARGS__};           \
    const GfTypeInfo gfi_info_##word = {.name = #word,               \
                                        .doc = "",                   \
                                        .kind = GF_KIND_STRUCT,      \
                                        .size = sizeof(Type),        \
                                        .builtin = #word,            \
                                        .fields = gfi_fields_##word, \
                                        .field_count =               \
                                            sizeof gfi_fields_##word / sizeof(GfFieldInfo)}
#define GFI_PART(Type, member, KIND, word)                                            \
    {                                                                                 \
        .name = #member, .doc = "", .kind = GF_KIND_##KIND, .type = &gfi_info_##word, \
        .offset = offsetof(Type, member), .count = 1                                  \
    }
#define GFI_F32_PART(Type, member) GFI_PART(Type, member, F32, f32)
#define GFI_I32_PART(Type, member) GFI_PART(Type, member, I32, i32)
#define GFI_U32_PART(Type, member) GFI_PART(Type, member, U32, u32)
#define GFI_U8_PART(Type, member) GFI_PART(Type, member, U8, u8)
#define GFI_VEC3_PART(Type, member) GFI_PART(Type, member, STRUCT, vec3)
#define GFI_XYZ_PARTS(Type) GFI_F32_PART(Type, x), GFI_F32_PART(Type, y), GFI_F32_PART(Type, z)

GFI_MATH_INFO(vec2, GfVec2, GFI_F32_PART(GfVec2, x), GFI_F32_PART(GfVec2, y));
GFI_MATH_INFO(vec3, GfVec3, GFI_XYZ_PARTS(GfVec3));
GFI_MATH_INFO(vec4, GfVec4, GFI_XYZ_PARTS(GfVec4), GFI_F32_PART(GfVec4, w));
GFI_MATH_INFO(quat, GfQuat, GFI_XYZ_PARTS(GfQuat), GFI_F32_PART(GfQuat, w));
GFI_MATH_INFO(mat4, GfMat4,
              {.name = "m",
               .doc = "",
               .kind = GF_KIND_F32,
               .type = &gfi_info_f32,
               .count = 16,
               .is_array = true});
GFI_MATH_INFO(color, GfColor, GFI_U8_PART(GfColor, r), GFI_U8_PART(GfColor, g),
              GFI_U8_PART(GfColor, b), GFI_U8_PART(GfColor, a));
GFI_MATH_INFO(point, GfPoint, GFI_I32_PART(GfPoint, x), GFI_I32_PART(GfPoint, y));
GFI_MATH_INFO(rect, GfRect, GFI_I32_PART(GfRect, x), GFI_I32_PART(GfRect, y),
              GFI_I32_PART(GfRect, width), GFI_I32_PART(GfRect, height));
GFI_MATH_INFO(plane, GfPlane, GFI_VEC3_PART(GfPlane, normal), GFI_F32_PART(GfPlane, d));
GFI_MATH_INFO(ray, GfRay, GFI_VEC3_PART(GfRay, position), GFI_VEC3_PART(GfRay, direction));
GFI_MATH_INFO(box, GfBox, GFI_VEC3_PART(GfBox, min), GFI_VEC3_PART(GfBox, max));
GFI_MATH_INFO(sphere, GfSphere, GFI_VEC3_PART(GfSphere, center), GFI_F32_PART(GfSphere, radius));
GFI_MATH_INFO(timespan, GfTimeSpan, GFI_PART(GfTimeSpan, ticks, I64, i64));
GFI_MATH_INFO(datetime, GfDateTime, GFI_PART(GfDateTime, ticks, U64, u64),
              GFI_U8_PART(GfDateTime, kind));
GFI_MATH_INFO(decimal, GfDecimal, GFI_U32_PART(GfDecimal, low), GFI_U32_PART(GfDecimal, middle),
              GFI_U32_PART(GfDecimal, high), GFI_U8_PART(GfDecimal, scale),
              GFI_PART(GfDecimal, negative, BOOL, bool));

/* ---- Fields and values. They may lie in a packed struct, so each is copied before it is read. */

const GfFieldInfo *gf_type_field(const GfTypeInfo *type, const char *name) {
    for (size_t i = 0; i < type->field_count; i++) {
        if (strcmp(type->fields[i].name, name) == 0) {
            return &type->fields[i];
        }
    }
    return NULL;
}

void *gf_field_at(const GfFieldInfo *field, const void *object, size_t index) {
    if (field->bits || index >= field->count) {
        return NULL;
    }
    return (char *)object + field->offset + index * field->type->size;
}

bool gf_field_get(const GfFieldInfo *field, const void *object, size_t index, void *value) {
    if (index >= field->count) {
        return false;
    }
    if (field->bits) {
        field->get_(object, value);
    } else {
        memmove(value, gf_field_at(field, object, index), field->type->size);
    }
    return true;
}

bool gf_field_set(const GfFieldInfo *field, void *object, size_t index, const void *value) {
    if (index >= field->count) {
        return false;
    }
    if (field->bits) {
        field->set_(object, value);
    } else {
        memmove(gf_field_at(field, object, index), value, field->type->size);
    }
    return true;
}

typedef struct GfiItemRun {
    void *first;
    size_t count;
} GfiItemRun;

size_t gf_value_items(const GfTypeInfo *type, const void *value, void **items) {
    GfiItemRun run = {NULL, 0};
    switch (type->kind) {
    case GF_KIND_ARRAY:
        run = (GfiItemRun){(void *)value, type->size / type->element->size};
        break;
    case GF_KIND_LIST:
    case GF_KIND_MAP:
        memcpy(&run, value, sizeof run);
        break;
    case GF_KIND_OPTIONAL:
        run = (GfiItemRun){(char *)value + type->value_offset_, *(const uint8_t *)value != 0};
        break;
    case GF_KIND_CLASS:
        memcpy(&run.first, value, sizeof run.first);
        run.count = 1;
        break;
    default:
        break;
    }
    *items = run.count ? run.first : NULL;
    return *items ? run.count : 0;
}

typedef union GfiScalar {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint32_t halves[2];
    float f32;
    double f64;
    const void *pointers[2];
} GfiScalar;

static GfKind gfi_stored_kind(const GfTypeInfo *type) {
    return type->kind == GF_KIND_ENUM ? type->element->kind : type->kind;
}

static GfiScalar gfi_scalar_at(const GfTypeInfo *type, const void *value) {
    GfiScalar scalar;
    memset(&scalar, 0, sizeof scalar);
    memcpy(&scalar, value, type->size <= sizeof scalar ? type->size : 0);
    return scalar;
}

int64_t gf_value_integer(const GfTypeInfo *type, const void *value) {
    GfiScalar scalar = gfi_scalar_at(type, value);
    switch (gfi_stored_kind(type)) {
    case GF_KIND_BOOL:
        return scalar.u8 != 0;
    case GF_KIND_I8:
        return scalar.i8;
    case GF_KIND_I16:
        return scalar.i16;
    case GF_KIND_I32:
        return scalar.i32;
    case GF_KIND_U8:
        return scalar.u8;
    case GF_KIND_U16:
    case GF_KIND_CHAR:
        return scalar.u16;
    case GF_KIND_U32:
        return scalar.u32;
    case GF_KIND_I64:
    case GF_KIND_U64:
        return scalar.i64;
    case GF_KIND_HANDLE:
        return (int64_t)((uint64_t)scalar.halves[1] << 32 | scalar.halves[0]);
    default:
        return 0;
    }
}

bool gf_value_set_integer(const GfTypeInfo *type, void *value, int64_t number) {
    GfKind kind = gfi_stored_kind(type);
    if (kind > GF_KIND_U64 && kind != GF_KIND_CHAR) {
        return false;
    }
    GfiScalar scalar = {.i64 = number};
    if (type->size == 1) {
        scalar.u8 = (uint8_t)number;
    } else if (type->size == 2) {
        scalar.u16 = (uint16_t)number;
    } else if (type->size == 4) {
        scalar.u32 = (uint32_t)number;
    }
    if (gf_value_integer(type, &scalar) != number) {
        return false;
    }
    memcpy(value, &scalar, type->size);
    return true;
}

const char *gf_enum_name(const GfTypeInfo *type, int64_t number) {
    for (size_t i = 0; i < type->value_count; i++) {
        if (type->values[i].value == number) {
            return type->values[i].name;
        }
    }
    return NULL;
}

/* ---- JSON ---- */

enum { GFI_MAX_FORMAT_DEPTH = 128 };

/* A list, a map or a class that is being written. Only these can lead back to themselves. */
typedef struct GfiOpenItems {
    const struct GfiOpenItems *outer;
    const void *items;
    size_t bytes;
    const char *type_name;
    int depth;
} GfiOpenItems;

static void gfi_format_value(GfiJson *json, const GfTypeInfo *type, const void *value,
                             const GfiOpenItems *open);

static void gfi_format_run(GfiJson *json, const GfTypeInfo *type, const char *items, size_t count,
                           const GfiOpenItems *open) {
    gfi_json_raw(json, "[");
    for (size_t i = 0; i < count; i++) {
        gfi_json_raw(json, i ? ", " : "");
        gfi_format_value(json, type, items + i * type->size, open);
    }
    gfi_json_raw(json, "]");
}

static void gfi_format_struct(GfiJson *json, const GfTypeInfo *type, const char *object,
                              const GfiOpenItems *open) {
    gfi_json_raw(json, "{");
    for (size_t i = 0; i < type->field_count; i++) {
        const GfFieldInfo *field = &type->fields[i];
        gfi_json_raw(json, i ? ", \"" : "\"");
        gfi_json_raw(json, field->name);
        gfi_json_raw(json, "\": ");
        if (field->bits) {
            GfiScalar copy;
            field->get_(object, &copy);
            gfi_format_value(json, field->type, &copy, open);
        } else if (field->is_array) {
            gfi_format_run(json, field->type, object + field->offset, field->count, open);
        } else {
            gfi_format_value(json, field->type, object + field->offset, open);
        }
    }
    gfi_json_raw(json, "}");
}

static bool gfi_may_enter(const GfiOpenItems *entered) {
    for (const GfiOpenItems *open = entered->outer; open; open = open->outer) {
        if (open->items == entered->items && open->bytes == entered->bytes &&
            strcmp(open->type_name, entered->type_name) == 0) {
            return false;
        }
    }
    return entered->depth <= GFI_MAX_FORMAT_DEPTH;
}

/* Writes a list, a map or a class: each starts with a pointer to what it holds. */
static void gfi_format_pointed(GfiJson *json, const GfTypeInfo *type, const void *value,
                               const GfiOpenItems *open) {
    void *items;
    size_t count = gf_value_items(type, value, &items);
    const GfTypeInfo *element = type->element;
    GfiOpenItems entered = {open, items, count * element->size, element->name,
                            open ? open->depth + 1 : 1};
    if (!gfi_scalar_at(type, value).pointers[0]) {
        gfi_json_raw(json, "null");
    } else if (!gfi_may_enter(&entered)) {
        gfi_json_raw(json, "\"...\"");
    } else if (type->kind == GF_KIND_CLASS) {
        gfi_format_value(json, element, items, &entered);
    } else {
        gfi_format_run(json, element, items, count, &entered);
    }
}

static void gfi_format_integer(GfiJson *json, const GfTypeInfo *type, const void *value) {
    int64_t number = gf_value_integer(type, value);
    const char *name = gf_enum_name(type, number);
    if (name) {
        gfi_json_text(json, name, strlen(name));
    } else if (type->kind == GF_KIND_BOOL) {
        gfi_json_raw(json, number ? "true" : "false");
    } else if (type->kind == GF_KIND_CHAR) {
        gfi_json_char(json, (uint16_t)number);
    } else if (type->kind == GF_KIND_HANDLE && !number) {
        gfi_json_raw(json, "null");
    } else {
        bool is_signed = gfi_stored_kind(type) <= GF_KIND_I64;
        gfi_json_integer(json, (uint64_t)number, is_signed);
    }
}

static void gfi_format_text(GfiJson *json, const GfTypeInfo *type, const char *value) {
    GfString text = {value, type->size};
    if (type->kind == GF_KIND_STRING) {
        memcpy(&text, value, sizeof text);
    } else if (type->kind == GF_KIND_CSTRING) {
        memcpy(&text.data, value, sizeof text.data);
        text.size = text.data ? strlen(text.data) : 0;
    } else {
        const char *end = memchr(value, 0, type->size);
        text.size = end ? (size_t)(end - value) : type->size;
    }
    gfi_json_text(json, text.data, text.size);
}

static void gfi_format_value(GfiJson *json, const GfTypeInfo *type, const void *value,
                             const GfiOpenItems *open) {
    void *item;
    switch (type->kind) {
    case GF_KIND_F32:
        gfi_json_float(json, gfi_scalar_at(type, value).f32);
        break;
    case GF_KIND_F64:
        gfi_json_double(json, gfi_scalar_at(type, value).f64);
        break;
    case GF_KIND_STRUCT:
        gfi_format_struct(json, type, value, open);
        break;
    case GF_KIND_FIXED_STRING:
    case GF_KIND_CSTRING:
    case GF_KIND_STRING:
        gfi_format_text(json, type, value);
        break;
    case GF_KIND_ARRAY:
        gfi_format_run(json, type->element, value, type->size / type->element->size, open);
        break;
    case GF_KIND_LIST:
    case GF_KIND_MAP:
    case GF_KIND_CLASS:
        gfi_format_pointed(json, type, value, open);
        break;
    case GF_KIND_OPTIONAL:
        if (gf_value_items(type, value, &item)) {
            gfi_format_value(json, type->element, item, open);
        } else {
            gfi_json_raw(json, "null");
        }
        break;
    case GF_KIND_POINTER:
    case GF_KIND_ANY: /* Its second pointer leads to the value. */
        gfi_json_address(json, gfi_scalar_at(type, value).pointers[type->kind == GF_KIND_ANY]);
        break;
    default:
        gfi_format_integer(json, type, value);
        break;
    }
}

size_t gf_value_format(const GfTypeInfo *type, const void *value, char *out, size_t max) {
    GfiJson json = {out, max, 0};
    gfi_format_value(&json, type, value, NULL);
    return gfi_json_end(&json);
}
