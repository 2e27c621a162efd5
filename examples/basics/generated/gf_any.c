/* gf_any.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_any.h"

#include <string.h>

static const GfAny gfi_any_null_any = {NULL, NULL};

GfAnyKind gf_any_kind(GfAny any) {
    return any.type_ ? any.type_->kind : GF_ANY_NULL;
}

const char *gf_any_type_name(GfAny any) {
    return any.type_ ? any.type_->name : "null";
}

static bool gfi_is_byte_array(const GfiType *type) {
    return type->kind == GF_ANY_BYTES ||
           (type->kind == GF_ANY_ARRAY && type->item->kind == GF_ANY_U8);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type. */
#define GFI_ANY_ACCESSOR(name, Type, kind)                   \
    Type *gf_any_##name(GfAny any) {                         \
        return gf_any_kind(any) == kind ? any.value_ : NULL; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
GFI_ANY_ACCESSOR(bool, bool, GF_ANY_BOOL)
GFI_ANY_ACCESSOR(i8, int8_t, GF_ANY_I8)
GFI_ANY_ACCESSOR(i16, int16_t, GF_ANY_I16)
GFI_ANY_ACCESSOR(i32, int32_t, GF_ANY_I32)
GFI_ANY_ACCESSOR(i64, int64_t, GF_ANY_I64)
GFI_ANY_ACCESSOR(u8, uint8_t, GF_ANY_U8)
GFI_ANY_ACCESSOR(u16, uint16_t, GF_ANY_U16)
GFI_ANY_ACCESSOR(u32, uint32_t, GF_ANY_U32)
GFI_ANY_ACCESSOR(u64, uint64_t, GF_ANY_U64)
GFI_ANY_ACCESSOR(f32, float, GF_ANY_F32)
GFI_ANY_ACCESSOR(f64, double, GF_ANY_F64)
GFI_ANY_ACCESSOR(char, uint16_t, GF_ANY_CHAR)
GFI_ANY_ACCESSOR(vec2, GfVec2, GF_ANY_VEC2)
GFI_ANY_ACCESSOR(vec3, GfVec3, GF_ANY_VEC3)
GFI_ANY_ACCESSOR(vec4, GfVec4, GF_ANY_VEC4)
GFI_ANY_ACCESSOR(quat, GfQuat, GF_ANY_QUAT)
GFI_ANY_ACCESSOR(mat4, GfMat4, GF_ANY_MAT4)
GFI_ANY_ACCESSOR(color, GfColor, GF_ANY_COLOR)
GFI_ANY_ACCESSOR(point, GfPoint, GF_ANY_POINT)
GFI_ANY_ACCESSOR(rect, GfRect, GF_ANY_RECT)
GFI_ANY_ACCESSOR(plane, GfPlane, GF_ANY_PLANE)
GFI_ANY_ACCESSOR(ray, GfRay, GF_ANY_RAY)
GFI_ANY_ACCESSOR(box, GfBox, GF_ANY_BOX)
GFI_ANY_ACCESSOR(sphere, GfSphere, GF_ANY_SPHERE)
GFI_ANY_ACCESSOR(timespan, GfTimeSpan, GF_ANY_TIMESPAN)
GFI_ANY_ACCESSOR(datetime, GfDateTime, GF_ANY_DATETIME)
GFI_ANY_ACCESSOR(decimal, GfDecimal, GF_ANY_DECIMAL)
GFI_ANY_ACCESSOR(string, GfString, GF_ANY_STRING)
GFI_ANY_ACCESSOR(curve, GfCurve, GF_ANY_CURVE)
GFI_ANY_ACCESSOR(frustum, GfFrustum, GF_ANY_FRUSTUM)
/* clang-format on */

GfBytes *gf_any_bytes(GfAny any) {
    return any.type_ && gfi_is_byte_array(any.type_) ? any.value_ : NULL;
}

static bool gfi_same_type(const GfiType *a, const GfiType *b) {
    if (a == b || (gfi_is_byte_array(a) && gfi_is_byte_array(b))) {
        return true;
    }
    if (a->kind != b->kind || a->kind == GF_ANY_OBJECT) {
        return false;
    }
    return !a->item ||
           (gfi_same_type(a->item, b->item) && (!a->key || gfi_same_type(a->key, b->key)));
}

bool gfi_type_is(const GfiType *type, const GfiType *wanted) {
    while (type && !gfi_same_type(type, wanted)) {
        type = type->base;
    }
    return type != NULL;
}

void *gfi_any_as(GfAny any, const GfiType *wanted) {
    return gfi_type_is(any.type_, wanted) ? any.value_ : NULL;
}

GfAny gfi_object_any(const void *object) {
    return object ? (GfAny){((const GfiType *const *)object)[-1], (void *)object}
                  : gfi_any_null_any;
}

static size_t gfi_round_up(size_t size, size_t align) {
    return (size + align - 1) & ~(align - 1);
}

static GfiPairLayout gfi_append_member(GfiPairLayout layout, const GfiType *type) {
    bool pointer = type->storage == GFI_POINTER;
    size_t align = pointer ? _Alignof(void *) : type->align;
    layout.value_offset = gfi_round_up(layout.size, align);
    layout.size = layout.value_offset + (pointer ? sizeof(void *) : type->size);
    layout.align = align > layout.align ? align : layout.align;
    return layout;
}

GfiPairLayout gfi_item_layout(GfAnyKind kind, const GfiType *key, const GfiType *item) {
    GfiPairLayout layout = {0, kind == GF_ANY_OPTIONAL ? sizeof(bool) : 0, 1};
    layout = gfi_append_member(key ? gfi_append_member(layout, key) : layout, item);
    layout.size = gfi_round_up(layout.size, layout.align);
    return layout;
}

static GfiItems gfi_items_of(GfAny any) {
    GfiItems items = {NULL, 0};
    if (gf_any_kind(any) == GF_ANY_OPTIONAL) {
        items = (GfiItems){any.value_, *(bool *)any.value_};
    } else if (any.type_ && any.type_->item) {
        memcpy(&items, any.value_, sizeof items);
    }
    return items;
}

static GfAny gfi_member_any(const GfiType *type, void *member) {
    if (type->storage == GFI_VALUE) {
        return (GfAny){type, member};
    }
    if (type->storage == GFI_ANY) {
        return *(GfAny *)member;
    }
    void *pointer;
    memcpy(&pointer, member, sizeof pointer);
    return type->storage == GFI_VIEW && pointer ? (GfAny){type, member} : gfi_object_any(pointer);
}

size_t gf_any_count(GfAny collection) {
    return gfi_items_of(collection).count;
}

static GfAny gfi_entry_member(GfAny collection, size_t index, bool want_key) {
    GfiItems items = gfi_items_of(collection);
    const GfiType *type = collection.type_;
    if (index >= items.count || (want_key && !type->key)) {
        return gfi_any_null_any;
    }
    GfiPairLayout layout = gfi_item_layout(type->kind, type->key, type->item);
    char *entry = (char *)items.items + index * layout.size;
    return want_key ? gfi_member_any(type->key, entry)
                    : gfi_member_any(type->item, entry + layout.value_offset);
}

GfAny gf_any_item(GfAny collection, size_t index) {
    return gfi_entry_member(collection, index, false);
}

const uint32_t *gf_any_extents(GfAny multi_array, size_t *rank) {
    const GfiMultiArray *array =
        gf_any_kind(multi_array) == GF_ANY_MULTI_ARRAY ? multi_array.value_ : NULL;
    *rank = array ? array->rank : 0;
    return array ? array->extents : NULL;
}

GfAny gf_any_key(GfAny map, size_t index) {
    return gfi_entry_member(map, index, true);
}

GfAny gf_any_find(GfAny map, const char *key) {
    size_t size = strlen(key);
    for (size_t i = 0, count = gf_any_count(map); i < count; i++) {
        const GfString *candidate = gf_any_string(gf_any_key(map, i));
        if (candidate && candidate->size == size && memcmp(candidate->data, key, size) == 0) {
            return gf_any_item(map, i);
        }
    }
    return gfi_any_null_any;
}
