#include "gf_shape.h"

#include "gf_values.h"

const GfiNumberFacts gfi_number_facts[GFI_NUMBER_TYPES] = {
    {"u8", 1, 64},  {"u16", 2, 69}, {"u32", 4, 70}, {"u64", 8, 71}, {"i8", 1, 72},
    {"i16", 2, 77}, {"i32", 4, 78}, {"i64", 8, 79}, {"f32", 4, 85}, {"f64", 8, 86},
};

#define GFI_NUMBERS(word, shape_kind, Type, of)                        \
    const GfiShape gfi_shape_##word = {.kind = GFI_SHAPE_##shape_kind, \
                                       .type = #word,                  \
                                       .size = sizeof(Type),           \
                                       .number = GFI_NUMBER_##of}

const GfiShape gfi_shape_bool = {.kind = GFI_SHAPE_BOOL, .type = "bool", .size = 1};
GFI_NUMBERS(u8, NUMBER, uint8_t, U8);
GFI_NUMBERS(u16, NUMBER, uint16_t, U16);
GFI_NUMBERS(u32, NUMBER, uint32_t, U32);
GFI_NUMBERS(u64, NUMBER, uint64_t, U64);
GFI_NUMBERS(i8, NUMBER, int8_t, I8);
GFI_NUMBERS(i16, NUMBER, int16_t, I16);
GFI_NUMBERS(i32, NUMBER, int32_t, I32);
GFI_NUMBERS(i64, NUMBER, int64_t, I64);
GFI_NUMBERS(f32, NUMBER, float, F32);
GFI_NUMBERS(f64, NUMBER, double, F64);
GFI_NUMBERS(vec2, TUPLE, GfVec2, F32);
GFI_NUMBERS(vec3, TUPLE, GfVec3, F32);
GFI_NUMBERS(vec4, TUPLE, GfVec4, F32);
GFI_NUMBERS(quat, TUPLE, GfQuat, F32);
GFI_NUMBERS(mat4, TUPLE, GfMat4, F32);
GFI_NUMBERS(color, TUPLE, GfColor, U8);
GFI_NUMBERS(point, TUPLE, GfPoint, I32);
GFI_NUMBERS(rect, TUPLE, GfRect, I32);
GFI_NUMBERS(plane, TUPLE, GfPlane, F32);
GFI_NUMBERS(ray, TUPLE, GfRay, F32);
GFI_NUMBERS(box, TUPLE, GfBox, F32);
GFI_NUMBERS(sphere, TUPLE, GfSphere, F32);
GFI_NUMBERS(timespan, TUPLE, GfTimeSpan, I64);

static const GfiShapeField gfi_datetime_parts[] = {
    {.name = "ticks", .offset = offsetof(GfDateTime, ticks), .shape = &gfi_shape_u64},
    {.name = "kind", .offset = offsetof(GfDateTime, kind), .shape = &gfi_shape_u8},
};

const GfiShape gfi_shape_datetime = {
    .kind = GFI_SHAPE_STRUCT,
    .type = "datetime",
    .size = sizeof(GfDateTime),
    .count = 2,
    .fields = gfi_datetime_parts,
};

static const GfiShapeField gfi_decimal_parts[] = {
    {.name = "low", .offset = offsetof(GfDecimal, low), .shape = &gfi_shape_u32},
    {.name = "middle", .offset = offsetof(GfDecimal, middle), .shape = &gfi_shape_u32},
    {.name = "high", .offset = offsetof(GfDecimal, high), .shape = &gfi_shape_u32},
    {.name = "scale", .offset = offsetof(GfDecimal, scale), .shape = &gfi_shape_u8},
    {.name = "negative", .offset = offsetof(GfDecimal, negative), .shape = &gfi_shape_bool},
};

const GfiShape gfi_shape_decimal = {
    .kind = GFI_SHAPE_STRUCT,
    .type = "decimal",
    .size = sizeof(GfDecimal),
    .count = 5,
    .fields = gfi_decimal_parts,
};

size_t gfi_next_old_name(const char **was, const char **name) {
    if (!*was) {
        return 0;
    }
    *name = *was + strspn(*was, " ");
    size_t length = strcspn(*name, " ");
    *was = *name + length;
    return length;
}

bool gfi_are_bools(const uint8_t *bytes, size_t count) {
    uint64_t all = 0;
    for (size_t i = 0; i < count / 8; i++) {
        all |= gfi_u64_at(bytes, i);
    }
    for (size_t i = count / 8 * 8; i < count; i++) {
        all |= bytes[i];
    }
    return !(all & ~UINT64_C(0x0101010101010101));
}
