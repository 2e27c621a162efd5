/* Reflection: constant tables that describe a schema's types, so that one function can show or
 * edit an object of any of them. Every table, and every string in one, is static. */
#ifndef GF_REFLECT_H
#define GF_REFLECT_H

#include "gf_values.h"

GFI_BEGIN_C

/** What a value is in C. The numbers never change. */
typedef enum GfKind {
    GF_KIND_BOOL = 0,
    GF_KIND_I8 = 1,
    GF_KIND_I16 = 2,
    GF_KIND_I32 = 3,
    GF_KIND_I64 = 4,
    GF_KIND_U8 = 5,
    GF_KIND_U16 = 6,
    GF_KIND_U32 = 7,
    GF_KIND_U64 = 8,
    GF_KIND_F32 = 9,
    GF_KIND_F64 = 10,
    GF_KIND_CHAR = 11,         /**< A uint16_t that holds a UTF-16 unit. */
    GF_KIND_ENUM = 12,         /**< An integer of the type `element`, with named `values`. */
    GF_KIND_STRUCT = 13,       /**< A type of the schema, or a math type. It has `fields`. */
    GF_KIND_HANDLE = 14,       /**< A handle of any pool, cache or task pool. */
    GF_KIND_FIXED_STRING = 15, /**< `string<N>`: a char array of `size` bytes. */
    GF_KIND_CSTRING = 16,      /**< A `const char *`. */
    GF_KIND_STRING = 17,       /**< A GfString. */
    GF_KIND_ARRAY = 18,        /**< A row of a fixed array that has several dimensions. */
    GF_KIND_LIST = 19,         /**< `list<T>`, `array<T>` or `bytes`. */
    GF_KIND_MAP = 20,          /**< As a list, of structs with the fields `key` and `value`. */
    GF_KIND_OPTIONAL = 21,     /**< `optional<T>`. */
    GF_KIND_CLASS = 22,        /**< A pointer to a content class, which is the `element`. */
    GF_KIND_POINTER = 23,      /**< Any other pointer. The tables do not follow it. */
    GF_KIND_ANY = 24           /**< A GfAny. */
} GfKind;

typedef struct GfTypeInfo GfTypeInfo;

/** A field of a struct. It has `count` items, which are `type->size` bytes apart. */
typedef struct GfFieldInfo {
    const char *name;       /**< As in the schema. */
    const char *doc;        /**< The schema's `doc`, or "". */
    const GfTypeInfo *type; /**< The type of one item. Never NULL. */
    size_t offset;          /**< In bytes, from the start of the struct. 0 for a bit-field. */
    size_t count;           /**< N for `T[N]`, and otherwise 1. */
    GfKind kind;            /**< The same as `type->kind`. */
    bool is_array;          /**< Tells `T[1]` from `T`. */
    uint8_t bits;           /**< The width of a bit-field, which has no address; otherwise 0. */
    void (*get_)(const void *object, void *value);
    void (*set_)(void *object, const void *value);
} GfFieldInfo;

/** A named value of an enum. */
typedef struct GfEnumValue {
    const char *name; /**< As in the schema. */
    int64_t value;    /**< A `u64` above INT64_MAX keeps its bits, and so is negative. */
} GfEnumValue;

/** A type. Members that do not apply to its kind are NULL or 0. */
struct GfTypeInfo {
    const char *name;          /**< As the schema spells it: "Unit", "vec2" or "list<f32>". */
    const char *doc;           /**< The schema's `doc`, or "". */
    GfKind kind;               /**< Says which of the members below apply. */
    size_t size;               /**< Of one value, in bytes. */
    const char *builtin;       /**< The built-in type that it is or stands for, such as "color". */
    const GfFieldInfo *fields; /**< A struct's fields in order, after one for its `base`. */
    size_t field_count;        /**< How many `fields` there are. */
    const GfEnumValue *values; /**< An enum's values, in the schema's order. */
    size_t value_count;        /**< How many `values` there are. */
    const GfTypeInfo *element; /**< The type of what gf_value_items finds, or an enum's integer. */
    size_t value_offset_;
};

/** Returns the struct's field with this name, which is static, or NULL. */
const GfFieldInfo *gf_type_field(const GfTypeInfo *type, const char *name);

/** Returns the address of an item within the caller's object; NULL for a bit-field, or if `index`
 * is not below `field->count`. As with strchr, it is writable only if the object is. */
void *gf_field_at(const GfFieldInfo *field, const void *object, size_t index);

/** Copies an item into the caller's `value`, which has `field->type->size` bytes. It works for
 * bit-fields and packed structs too. Returns false if `index` is not below `field->count`. */
bool gf_field_get(const GfFieldInfo *field, const void *object, size_t index, void *value);

/** The reverse of gf_field_get. A bit-field keeps the low bits of the caller's value. */
bool gf_field_set(const GfFieldInfo *field, void *object, size_t index, const void *value);

/** Finds what an array, a list, a map, an optional or a class holds. Returns how many items there
 * are, and sets `*items` to the first, or to NULL. They belong to the value's owner, and are
 * `type->element->size` bytes apart. Any other kind has none. */
size_t gf_value_items(const GfTypeInfo *type, const void *value, void **items);

/** Returns the caller's bool, integer, char or enum as a number, or the bits of a handle. Any
 * other kind gives 0. */
int64_t gf_value_integer(const GfTypeInfo *type, const void *value);

/** Stores a number in the caller's bool, integer, char or enum. Returns false, and changes nothing,
 * if it does not fit or the kind is another. A `u64` takes the bits of any number. */
bool gf_value_set_integer(const GfTypeInfo *type, void *value, int64_t number);

/** Returns the enum's first name for this number, which is static, or NULL. */
const char *gf_enum_name(const GfTypeInfo *type, int64_t number);

/** Writes the caller's value as one line of JSON. As snprintf does, it writes at most `max` bytes
 * with the NUL, and returns the length of the whole text. `out` may be NULL if `max` is 0. */
size_t gf_value_format(const GfTypeInfo *type, const void *value, char *out, size_t max);

/* ---- Internal from here on. ---- */

extern const GfTypeInfo gfi_info_bool, gfi_info_i8, gfi_info_i16, gfi_info_i32, gfi_info_i64,
    gfi_info_u8, gfi_info_u16, gfi_info_u32, gfi_info_u64, gfi_info_f32, gfi_info_f64,
    gfi_info_char, gfi_info_string, gfi_info_cstring, gfi_info_bytes, gfi_info_any, gfi_info_vec2,
    gfi_info_vec3, gfi_info_vec4, gfi_info_quat, gfi_info_mat4, gfi_info_color, gfi_info_point,
    gfi_info_rect, gfi_info_plane, gfi_info_ray, gfi_info_box, gfi_info_sphere, gfi_info_timespan,
    gfi_info_datetime, gfi_info_decimal;

/* A type of the game's that stands for a math type shares its fields. */
extern const GfFieldInfo gfi_fields_vec2[], gfi_fields_vec3[], gfi_fields_vec4[], gfi_fields_quat[],
    gfi_fields_mat4[], gfi_fields_color[], gfi_fields_point[], gfi_fields_rect[],
    gfi_fields_plane[], gfi_fields_ray[], gfi_fields_box[], gfi_fields_sphere[],
    gfi_fields_timespan[], gfi_fields_datetime[], gfi_fields_decimal[];

GFI_END_C

#endif
