/* Internal: lets the C compiler check what a schema says about the game's own types. Only generated
 * sources include it. Nothing here runs, and no argument is evaluated. */
#ifndef GF_CHECKS_H
#define GF_CHECKS_H

#include "gf_values.h"

/* A number's type is these flags, plus its size. */
enum { GFI_AS_SIGNED = 0x100, GFI_AS_UNSIGNED = 0x200, GFI_AS_FLOAT = 0x400, GFI_AS_BOOL = 0x800 };
enum { GFI_AS_INTEGER = GFI_AS_SIGNED | GFI_AS_UNSIGNED };

/* 0 for anything but a number. Plain char counts as signed and as unsigned. */
/* clang-format off */
#define GFI_NUMBER_TYPE(x)                                                                         \
    _Generic((x),                                                                                  \
        bool: GFI_AS_BOOL | sizeof(bool),                                                          \
        char: GFI_AS_INTEGER | sizeof(char),                                                       \
        signed char: GFI_AS_SIGNED | sizeof(char),                                                 \
        short: GFI_AS_SIGNED | sizeof(short),                                                      \
        int: GFI_AS_SIGNED | sizeof(int),                                                          \
        long: GFI_AS_SIGNED | sizeof(long),                                                        \
        long long: GFI_AS_SIGNED | sizeof(long long),                                              \
        unsigned char: GFI_AS_UNSIGNED | sizeof(char),                                             \
        unsigned short: GFI_AS_UNSIGNED | sizeof(short),                                           \
        unsigned: GFI_AS_UNSIGNED | sizeof(int),                                                   \
        unsigned long: GFI_AS_UNSIGNED | sizeof(long),                                             \
        unsigned long long: GFI_AS_UNSIGNED | sizeof(long long),                                   \
        float: GFI_AS_FLOAT | sizeof(float),                                                       \
        double: GFI_AS_FLOAT | sizeof(double),                                                     \
        long double: GFI_AS_FLOAT | sizeof(long double),                                           \
        default: (size_t)0)
/* clang-format on */

/* An enum matches its integer type, but only that integer matches other enums too. */
enum GfiOtherEnum { GFI_OTHER_ENUM };
#define GFI_IS_ENUM(x) (GFI_HAS_TYPE(x, unsigned) && !GFI_HAS_TYPE(x, enum GfiOtherEnum))

/* Whether `x` has this size and one of these flags. The compiler picks an enum's sign, not the
 * game, so an enum may be listed with either. */
#define GFI_IS_NUMBER(x, flags, size)         \
    ((GFI_NUMBER_TYPE(x) & 0xFF) == (size) && \
     ((GFI_NUMBER_TYPE(x) & (flags)) != 0 || (GFI_IS_ENUM(x) && ((flags)&GFI_AS_INTEGER) != 0)))

/* Unlike GFI_HAS_TYPE, it works for a typedef of an array. */
#define GFI_HAS_QUALIFIED_TYPE(x, Type)                                \
    (GFI_HAS_TYPE(&(x), Type *) || GFI_HAS_TYPE(&(x), const Type *) || \
     GFI_HAS_TYPE(&(x), volatile Type *))

/* Whether `part` of the struct at `place` is as in the built-in type. */
#define GFI_HAS_PART(Type, place, Builtin, part)                                           \
    (GFI_IS_NUMBER(((Type *)0)->place.part, GFI_NUMBER_TYPE(((Builtin *)0)->part) & 0xF00, \
                   sizeof(((Builtin *)0)->part)) &&                                        \
     offsetof(Type, place.part) == offsetof(Type, place) + offsetof(Builtin, part))

#define GFI_IS_ALIGNED(Type, place, Member) \
    (_Alignof(Type) >= _Alignof(Member) && offsetof(Type, place) % _Alignof(Member) == 0)

/* Whether it takes exactly this many numbers to fill the type. One more starts a second item. */
#define GFI_TAKES(Type, ...)                          \
    (sizeof((Type[]){__VA_ARGS__}) == sizeof(Type) && \
     sizeof((Type[]){__VA_ARGS__, 0}) > sizeof(Type))

/* Picks a value by a constant. The two may differ in type. */
#define GFI_PICK(condition, yes, no) \
    _Generic((char(*)[(condition) ? 1 : 2])0, char(*)[1] : (yes), default : (no))

#if defined(__GNUC__) || defined(__clang__)

#define GFI_CHECKS static inline __attribute__((unused))
#define GFI_IS_ARRAY(x) (!__builtin_types_compatible_p(__typeof__(x), __typeof__((void)0, (x))))
#define GFI_IS_POINTER(x) (__builtin_classify_type(x) == 5 && !GFI_IS_ARRAY(x))

/* Only a union's first member can be seen, and a lone number there may be the raw bits. */
#define GFI_IS_RAW_UNION(Type) (__builtin_classify_type(*(Type *)0) == 13 && GFI_TAKES(Type, 0))

/* The type to try numbers on: the game's, unless there is nothing to learn from that. */
#define GFI_TRIED(Type, is_known, Builtin) \
    __typeof__(*GFI_PICK((is_known) || GFI_IS_RAW_UNION(Type), (Builtin *)0, (Type *)0))

/* Finds most bit-fields. GCC gives one a type of its own, unless it is as wide as a usual one.
 * Clang gives it the declared type, but an unsigned one still becomes an int in arithmetic. */
#ifdef __clang__
#define GFI_IS_BIT_FIELD(x, size)                                                      \
    (GFI_NUMBER_TYPE(x) >= GFI_AS_UNSIGNED + sizeof(int) && GFI_HAS_TYPE(+(x), int) && \
     GFI_NUMBER_TYPE(x) < GFI_AS_INTEGER)
#else
#define GFI_IS_BIT_FIELD(x, size) \
    (GFI_NUMBER_TYPE(x) == 0 && __builtin_classify_type(x) == 1 && sizeof((void)0, (x)) <= (size))
#endif

#else

#define GFI_CHECKS static inline
#define GFI_IS_ARRAY(x) (GFI_NUMBER_TYPE(x) == 0)
#define GFI_IS_POINTER(x) (GFI_NUMBER_TYPE(x) == 0 && sizeof(x) == sizeof(void *))
#define GFI_TRIED(Type, is_known, Builtin) Builtin
#define GFI_IS_BIT_FIELD(x, size) 0

#endif

/* For a member that the schema lists as an integer, an enum or a bool. */
#define GFI_IS_INTEGER(x, flags, size) (GFI_IS_NUMBER(x, flags, size) || GFI_IS_BIT_FIELD(x, size))

/* For one that the schema says is a bit-field. */
#define GFI_IS_BITS(x) \
    ((GFI_NUMBER_TYPE(x) & (GFI_AS_INTEGER | GFI_AS_BOOL)) != 0 || GFI_IS_BIT_FIELD(x, 8))

#endif
