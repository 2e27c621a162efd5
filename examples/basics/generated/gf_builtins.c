/* gf_builtins.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_builtins.h"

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
