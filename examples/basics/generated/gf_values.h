/* gf_values.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* The built-in field types of a schema. All are plain data; none owns what it points to. */
#ifndef GF_VALUES_H
#define GF_VALUES_H

#include "gf_core.h"

typedef struct GfVec2 {
    float x, y;
} GfVec2;

typedef struct GfVec3 {
    float x, y, z;
} GfVec3;

typedef struct GfVec4 {
    float x, y, z, w;
} GfVec4;

typedef struct GfQuat {
    float x, y, z, w;
} GfQuat;

/** Row by row, as in XNA: the translation is m[12], m[13], m[14]. */
typedef struct GfMat4 {
    float m[16];
} GfMat4;

typedef struct GfColor {
    uint8_t r, g, b, a;
} GfColor;

typedef struct GfPoint {
    int32_t x, y;
} GfPoint;

typedef struct GfRect {
    int32_t x, y, width, height;
} GfRect;

typedef struct GfPlane {
    GfVec3 normal;
    float d;
} GfPlane;

typedef struct GfRay {
    GfVec3 position, direction;
} GfRay;

typedef struct GfBox {
    GfVec3 min, max;
} GfBox;

typedef struct GfSphere {
    GfVec3 center;
    float radius;
} GfSphere;

/** A duration in ticks of 100 ns. */
typedef struct GfTimeSpan {
    int64_t ticks;
} GfTimeSpan;

/** Ticks of 100 ns since the year 1. `kind` is 0 (unspecified), 1 (UTC) or 2 (local). */
typedef struct GfDateTime {
    uint64_t ticks;
    uint8_t kind;
} GfDateTime;

/** A 96-bit magnitude, divided by ten to the power of `scale`. */
typedef struct GfDecimal {
    uint32_t low, middle, high;
    uint8_t scale;
    bool negative;
} GfDecimal;

/** UTF-8 with a NUL after `size` bytes; it may hold NULs too. `data` is NULL only for null. */
typedef struct GfString {
    const char *data;
    size_t size;
} GfString;

/** `data` is NULL only for null. */
typedef struct GfBytes {
    const uint8_t *data;
    size_t size;
} GfBytes;

typedef struct GfFrustum {
    GfMat4 matrix;
} GfFrustum;

/** What a curve does before its first key and after its last. */
typedef int32_t GfCurveLoop;
enum {
    GF_CURVE_LOOP_CONSTANT = 0,
    GF_CURVE_LOOP_CYCLE = 1,
    GF_CURVE_LOOP_CYCLE_OFFSET = 2,
    GF_CURVE_LOOP_OSCILLATE = 3,
    GF_CURVE_LOOP_LINEAR = 4
};

typedef int32_t GfCurveContinuity;
enum { GF_CURVE_CONTINUITY_SMOOTH = 0, GF_CURVE_CONTINUITY_STEP = 1 };

typedef struct GfCurveKey {
    float position, value, tangent_in, tangent_out;
    GfCurveContinuity continuity;
} GfCurveKey;

typedef struct GfCurveKeyList {
    GfCurveKey *items;
    size_t count;
} GfCurveKeyList;

typedef struct GfCurve {
    GfCurveLoop pre_loop, post_loop;
    GfCurveKeyList keys;
} GfCurve;

/* ---- Internal from here on. ---- */

/* Of the arguments that its own expand to, gives the second. */
#define GFI_SECOND(...) GFI_EXPAND(GFI_SECOND_OF(__VA_ARGS__, ~))
#define GFI_SECOND_OF(first, second, ...) second
#define GFI_EXPAND(x) x

/* GFI_STORE assigns to a member of the game's, which may be one of its own enums. */
#ifdef __cplusplus
extern "C++" {
template <class Type> Type gfi_value_of(Type value);
template <class Type> char gfi_same_type(Type *, Type *);
long gfi_same_type(...);
}
#define GFI_TYPE_OF(x) decltype(gfi_value_of(x))
#define GFI_HAS_TYPE(x, Type) (sizeof gfi_same_type((GFI_TYPE_OF(x) *)0, (Type *)0) == 1)
#define GFI_STORE(member, value) ((member) = (GFI_TYPE_OF(member))(value))
#else
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define GFI_HAS_TYPE(x, Type) _Generic((x), Type : 1, default : 0)
#define GFI_STORE(member, value) ((member) = (value))
#endif

/* Around code that stores into the game's bit-fields, which no cast can name the type of. */
#if defined(__GNUC__) || defined(__clang__)
#define GFI_BEGIN_NARROWING                                                           \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wconversion\"") \
        _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")
#define GFI_END_NARROWING _Pragma("GCC diagnostic pop")
#else
#define GFI_BEGIN_NARROWING
#define GFI_END_NARROWING
#endif

#endif
