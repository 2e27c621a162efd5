/* Internal: constant tables that describe what a state saves. Generated code defines a shape for
 * each type, and saves and loads walk them. */
#ifndef GF_SHAPE_H
#define GF_SHAPE_H

#include <string.h>

#include "gf_core.h"

GFI_BEGIN_C

#define GFI_FIELD_SIZE(Type, field) sizeof(((Type *)0)->field)

/* A number for a range of bytes. Ranges that fill a struct add up to its own number. Unlike sizes,
 * these do not let two members of a union make up for a member that is missing. */
#define GFI_CUBE(n) ((uint64_t)(n) * (n) * (n))
#define GFI_RANGE_SHARE(start, size) (GFI_CUBE((start) + (size)) - GFI_CUBE(start) + (size))
#define GFI_WHOLE_SHARE(Type) GFI_RANGE_SHARE(0, sizeof(Type))
#define GFI_FIELD_SHARE(Type, field) \
    GFI_RANGE_SHARE(offsetof(Type, field), GFI_FIELD_SIZE(Type, field))

typedef enum GfiNumberType {
    GFI_NUMBER_U8,
    GFI_NUMBER_U16,
    GFI_NUMBER_U32,
    GFI_NUMBER_U64,
    GFI_NUMBER_I8,
    GFI_NUMBER_I16,
    GFI_NUMBER_I32,
    GFI_NUMBER_I64,
    GFI_NUMBER_F32,
    GFI_NUMBER_F64,
    GFI_NUMBER_TYPES
} GfiNumberType;

typedef struct GfiNumberFacts {
    const char *name;
    uint8_t width;
    uint8_t tag; /* Of its little-endian typed array, in RFC 8746. */
} GfiNumberFacts;

extern const GfiNumberFacts gfi_number_facts[GFI_NUMBER_TYPES];

typedef enum GfiShapeKind {
    GFI_SHAPE_NUMBER,
    GFI_SHAPE_TUPLE, /* Numbers that never convert: a math type or a handle. */
    GFI_SHAPE_BOOL,
    GFI_SHAPE_ENUM,
    GFI_SHAPE_TEXT,
    GFI_SHAPE_ASSET,
    GFI_SHAPE_ARRAY,
    GFI_SHAPE_STRUCT,
    GFI_SHAPE_OPTIONAL /* A struct of has_value and value. */
} GfiShapeKind;

typedef struct GfiShape GfiShape;

typedef struct GfiShapeField {
    const char *name;
    size_t offset;
    const GfiShape *shape;
    const char *was; /* Earlier names with spaces between, or NULL. */
    size_t column;   /* In the type's soa pool. */
} GfiShapeField;

typedef struct GfiShapeConstant {
    const char *name;
    uint64_t bits; /* Sign-extended. */
    bool is_alias; /* A second or an earlier name: loads accept it, and saves never hold it. */
} GfiShapeConstant;

struct GfiShape {
    GfiShapeKind kind;
    const char *type; /* What a save calls it: "f32", "vec3", "handle", "struct". */
    const char *name; /* Of the struct or the enum; or of what a handle or an asset points to. */
    const char *was;
    size_t size;
    GfiNumberType number;
    bool is_partial; /* A struct of the game's, whose fields may overlap or leave gaps. */
    size_t count;    /* Of an array's items, the fields or the constants. */
    const GfiShape *item;
    const GfiShapeField *fields;       /* Those that are saved. */
    const GfiShapeConstant *constants; /* In strcmp order. */
    void (*set_defaults)(void *object);
    uint64_t (*hash)(const void *object);
    const struct GfiType *const *asset_type;
};

/* The built-in types. `char` is a u16. */
extern const GfiShape gfi_shape_bool, gfi_shape_u8, gfi_shape_u16, gfi_shape_u32, gfi_shape_u64,
    gfi_shape_i8, gfi_shape_i16, gfi_shape_i32, gfi_shape_i64, gfi_shape_f32, gfi_shape_f64,
    gfi_shape_vec2, gfi_shape_vec3, gfi_shape_vec4, gfi_shape_quat, gfi_shape_mat4, gfi_shape_color,
    gfi_shape_point, gfi_shape_rect, gfi_shape_plane, gfi_shape_ray, gfi_shape_box,
    gfi_shape_sphere, gfi_shape_timespan, gfi_shape_datetime, gfi_shape_decimal;

GFI_INLINE bool gfi_constant_is_negative(const GfiShape *shape, const GfiShapeConstant *constant) {
    return shape->number >= GFI_NUMBER_I8 && constant->bits >> 63;
}

/* Steps over the next of the names in a `was`, and returns its length; 0 at the end. */
size_t gfi_next_old_name(const char **was, const char **name);

/* ---- Numbers in a save, which are little-endian and not aligned ---- */

GFI_INLINE bool gfi_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const unsigned char *)&one == 1;
}

/* Copies numbers of `width` bytes from memory to a save, or back. */
GFI_INLINE void gfi_copy_numbers(void *to, const void *from, size_t bytes, size_t width) {
    if (gfi_is_little_endian()) {
        memcpy(to, from, bytes);
        return;
    }
    for (size_t i = 0; i < bytes; i++) {
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i ^ (width - 1)];
    }
}

GFI_INLINE uint32_t gfi_u32_at(const uint8_t *numbers, size_t index) {
    uint32_t value;
    gfi_copy_numbers(&value, numbers + index * sizeof value, sizeof value, sizeof value);
    return value;
}

GFI_INLINE uint64_t gfi_u64_at(const uint8_t *numbers, size_t index) {
    uint64_t value;
    gfi_copy_numbers(&value, numbers + index * sizeof value, sizeof value, sizeof value);
    return value;
}

GFI_INLINE void gfi_set_u32_at(uint8_t *numbers, size_t index, uint32_t value) {
    gfi_copy_numbers(numbers + index * sizeof value, &value, sizeof value, sizeof value);
}

GFI_INLINE void gfi_set_u64_at(uint8_t *numbers, size_t index, uint64_t value) {
    gfi_copy_numbers(numbers + index * sizeof value, &value, sizeof value, sizeof value);
}

/* Whether each byte is 0 or 1. */
bool gfi_are_bools(const uint8_t *bytes, size_t count);

GFI_END_C

#endif
