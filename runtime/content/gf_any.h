/* The schema type `any`: a value whose type a content file chooses. */
#ifndef GF_ANY_H
#define GF_ANY_H

#include "gf_values.h"

GFI_BEGIN_C

typedef struct GfReader GfReader;
typedef struct GfiType GfiType;

/** A tagged pointer into an asset, which owns the value. Zeroed, it is null. */
typedef struct GfAny {
    const GfiType *type_;
    void *value_;
} GfAny;

/** What a GfAny holds. The numbers never change. */
typedef enum GfAnyKind {
    GF_ANY_NULL,
    GF_ANY_OBJECT, /**< A stock asset, or a type or enum of a schema: use its `_from_any`. */
    GF_ANY_LIST,
    GF_ANY_ARRAY,
    GF_ANY_MAP,
    GF_ANY_OPTIONAL,    /**< A collection of one item or none. */
    GF_ANY_MULTI_ARRAY, /**< MonoGame's T[,]: its items are in one run, first index fastest. */
    GF_ANY_BOOL,
    GF_ANY_I8,
    GF_ANY_I16,
    GF_ANY_I32,
    GF_ANY_I64,
    GF_ANY_U8,
    GF_ANY_U16,
    GF_ANY_U32,
    GF_ANY_U64,
    GF_ANY_F32,
    GF_ANY_F64,
    GF_ANY_CHAR,
    GF_ANY_VEC2,
    GF_ANY_VEC3,
    GF_ANY_VEC4,
    GF_ANY_QUAT,
    GF_ANY_MAT4,
    GF_ANY_COLOR,
    GF_ANY_POINT,
    GF_ANY_RECT,
    GF_ANY_PLANE,
    GF_ANY_RAY,
    GF_ANY_BOX,
    GF_ANY_SPHERE,
    GF_ANY_TIMESPAN,
    GF_ANY_DATETIME,
    GF_ANY_DECIMAL,
    GF_ANY_STRING,
    GF_ANY_BYTES,
    GF_ANY_CURVE,
    GF_ANY_FRUSTUM
} GfAnyKind;

/** Says which accessor fits. */
GfAnyKind gf_any_kind(GfAny any);

/** Returns the type as a schema spells it, or "null". The asset owns the string. */
const char *gf_any_type_name(GfAny any);

/** Each returns the value, which the asset owns, or NULL if `any` holds something else. */
bool *gf_any_bool(GfAny any);
int8_t *gf_any_i8(GfAny any);
int16_t *gf_any_i16(GfAny any);
int32_t *gf_any_i32(GfAny any);
int64_t *gf_any_i64(GfAny any);
uint8_t *gf_any_u8(GfAny any);
uint16_t *gf_any_u16(GfAny any);
uint32_t *gf_any_u32(GfAny any);
uint64_t *gf_any_u64(GfAny any);
float *gf_any_f32(GfAny any);
double *gf_any_f64(GfAny any);
uint16_t *gf_any_char(GfAny any);
GfVec2 *gf_any_vec2(GfAny any);
GfVec3 *gf_any_vec3(GfAny any);
GfVec4 *gf_any_vec4(GfAny any);
GfQuat *gf_any_quat(GfAny any);
GfMat4 *gf_any_mat4(GfAny any);
GfColor *gf_any_color(GfAny any);
GfPoint *gf_any_point(GfAny any);
GfRect *gf_any_rect(GfAny any);
GfPlane *gf_any_plane(GfAny any);
GfRay *gf_any_ray(GfAny any);
GfBox *gf_any_box(GfAny any);
GfSphere *gf_any_sphere(GfAny any);
GfTimeSpan *gf_any_timespan(GfAny any);
GfDateTime *gf_any_datetime(GfAny any);
GfDecimal *gf_any_decimal(GfAny any);
GfString *gf_any_string(GfAny any);
GfBytes *gf_any_bytes(GfAny any);
GfCurve *gf_any_curve(GfAny any);
GfFrustum *gf_any_frustum(GfAny any);

/** Returns the number of items in a collection; 0 for anything else. */
size_t gf_any_count(GfAny collection);

/** Returns an item, or a map's value; null past the end. Numbers and math types lie side by side,
 *  so `gf_any_f32(gf_any_item(weights, 0))` is the whole array. */
GfAny gf_any_item(GfAny collection, size_t index);

/** Returns a multi-array's size on each axis, which the asset owns, and sets `*rank`. For anything
 *  else, NULL and 0. */
const uint32_t *gf_any_extents(GfAny multi_array, size_t *rank);

/** Returns a map's key; null past the end. */
GfAny gf_any_key(GfAny map, size_t index);

/** Returns the value of a string key, or null. It searches in file order. */
GfAny gf_any_find(GfAny map, const char *key);

/* ---- Internal from here on. ---- */

/* How a field or an item of a type is kept, and whether a reader index comes before it. */
typedef enum GfiStorage {
    GFI_VALUE,   /* In place, with no index. */
    GFI_VIEW,    /* In place, after an index. It starts with a pointer, which is NULL for null. */
    GFI_POINTER, /* Behind a pointer, after an index. */
    GFI_ANY      /* As a GfAny, after an index. */
} GfiStorage;

/* What the content manager knows of a type. Names are .NET's, without assemblies; '|' separates
 * alternatives, and '*' stands for any one generic argument. */
struct GfiType {
    const char *name;
    const char *readers;
    const char *dotnet; /* NULL if unknown. */
    GfAnyKind kind;
    GfiStorage storage;
    bool stock;
    size_t size, align;
    size_t min_bytes; /* The least that a value takes in a file, without an index. */
    size_t word;      /* For a value that is stored as it lies in memory, the size of a number. */
    const GfiType *base;
    const GfiType *key, *item;
    /* Reads a value into zeroed memory. NULL: the runtime goes by `kind`. */
    void (*read)(GfReader *reader, void *out, const char *field);
};

/* A list, an array or a map, whatever its items. */
typedef struct GfiItems {
    void *items;
    size_t count;
} GfiItems;

typedef struct GfiMultiArray {
    GfiItems all;
    uint32_t *extents;
    size_t rank;
} GfiMultiArray;

/* Where the two members of a map's entry or of an optional lie, as C lays them out. */
typedef struct GfiPairLayout {
    size_t value_offset, size, align;
} GfiPairLayout;

/* With no key, a list's item is the value. */
GfiPairLayout gfi_item_layout(GfAnyKind kind, const GfiType *key, const GfiType *item);

/* Whether a `type` can be used as a `wanted`. Two schemas' collections of one type are equal. */
bool gfi_type_is(const GfiType *type, const GfiType *wanted);

void *gfi_any_as(GfAny any, const GfiType *wanted);

/* Every object that the manager hands out by pointer has its type just before it. */
GfAny gfi_object_any(const void *object);

GFI_END_C

#endif
