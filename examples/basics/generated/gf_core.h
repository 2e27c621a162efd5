/* gf_core.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Results, allocators and error reports: what every part of the runtime shares.
 *
 * Names that start with gf_, Gf or GF_ are public and stay. Names that start with gfi_, Gfi or
 * GFI_, and struct members that end in an underscore, are internal and may change. */
#ifndef GF_CORE_H
#define GF_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define GFI_BEGIN_C extern "C" {
#define GFI_END_C }
#else
#define GFI_BEGIN_C
#define GFI_END_C
#endif
/* clang-format on */

GFI_BEGIN_C

/** What a call that can fail returns. The numbers never change. */
typedef enum GfResult {
    GF_OK = 0,
    GF_ERR_OUT_OF_MEMORY = 1,    /**< The allocator refused; nothing was changed. */
    GF_ERR_INVALID_ARGUMENT = 2, /**< An argument or a config value makes no sense. */
    GF_ERR_LIMIT = 3,            /**< A stated or configured limit would be passed. */
    GF_ERR_DOUBLE_RELEASE = 4,   /**< The object was already given back. */
    GF_ERR_FOREIGN = 5,          /**< The pointer is not an object of this pool. */
    GF_ERR_STALE = 6,            /**< The handle no longer names an object. */
    GF_ERR_BUSY = 7,             /**< The call is not allowed from a hook. */
    GF_ERR_EXISTS = 8,           /**< The name is taken. */
    GF_ERR_NOT_FOUND = 9,        /**< Nothing has that name. */
    GF_ERR_HOOK = 10,            /**< One of the game's hooks returned false. */
    GF_ERR_WRONG_TYPE = 11,      /**< The asset is of another type. */
    GF_ERR_NULL_ASSET = 12,      /**< The file holds null. */
    GF_ERR_CORRUPT = 13,         /**< The file breaks its format. */
    GF_ERR_UNKNOWN_READER = 14,  /**< The file uses a reader that no schema lists. */
    GF_ERR_UNSUPPORTED = 15,     /**< The input is valid, but this build cannot use it. */
    GF_ERR_BAD_NAME = 16,        /**< The asset name is empty, too long or leaves the root. */
    GF_ERR_CYCLE = 17,           /**< Assets refer to each other in a cycle. */
    GF_ERR_IO = 18,              /**< A file could not be read or written. */
    GF_ERR_NETWORK = 19,         /**< A connection failed or broke. */
    GF_ERR_HTTP = 20,            /**< The server answered with an error status. */
    GF_ERR_TIMEOUT = 21          /**< The server took too long. */
} GfResult;

/** Returns the constant's name, such as "GF_ERR_STALE". The string is static. */
const char *gf_result_name(GfResult result);

/** A failure and its cause in words. The message is UTF-8, and empty with GF_OK. */
typedef struct GfError {
    GfResult code;      /**< What the call returned. */
    char message[1024]; /**< Names what failed, and why. */
} GfError;

/** Where an object gets its memory. Zeroed, it is the C library's heap. */
typedef struct GfAllocator {
    /** Returns `size` bytes aligned to `align`, a power of two, or NULL. */
    void *(*alloc)(void *user, size_t size, size_t align);
    /** Takes back a block with the size that it was asked for. May be NULL, for an arena. */
    void (*free)(void *user, void *ptr, size_t size);
    /** Passed to both. */
    void *user;
} GfAllocator;

/** Returns what a zeroed allocator stands for, to wrap. The caller frees what it allocates. */
GfAllocator gf_default_allocator(void);

/** Hears of misuse. The message is borrowed for the call. NULL prints one line on stderr. */
typedef void (*GfReportFn)(void *context, GfResult code, const char *message);

/* ---- Internal from here on. ---- */

/* Generated code refuses to compile against any other revision. */
#define GFI_REVISION 2

#ifdef __cplusplus
#define GFI_STATIC_ASSERT(condition, message) static_assert(condition, message)
#define GFI_ALIGNAS(bytes) alignas(bytes)
#define GFI_ALIGNOF(type) alignof(type)
#define GFI_GLOBAL ::/* Reaches a type past a struct member of the same name. */
#else
#define GFI_STATIC_ASSERT(condition, message) _Static_assert(condition, message)
#define GFI_ALIGNAS(bytes) _Alignas(bytes)
#define GFI_ALIGNOF(type) _Alignof(type)
#define GFI_GLOBAL
#endif

#if defined(__GNUC__) || defined(__clang__)
#define GFI_INLINE static inline __attribute__((always_inline, unused))
#define GFI_NOINLINE __attribute__((noinline))
#define GFI_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GFI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define GFI_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define GFI_PREFETCH(address) __builtin_prefetch(address)
#define GFI_INFINITY __builtin_inff()
#define GFI_NAN __builtin_nanf("")
#else
#define GFI_INLINE static inline
#define GFI_NOINLINE
#define GFI_LIKELY(condition) (condition)
#define GFI_UNLIKELY(condition) (condition)
#define GFI_ASSUME(condition) ((void)0)
#define GFI_PREFETCH(address) ((void)(address))
#define GFI_INFINITY ((float)(1e300 * 1e300))
#define GFI_NAN (GFI_INFINITY * 0.0f)
#endif

/* For a generated call that is just too long for compilers to inline, and much faster if they do.
 */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define GFI_HOT GFI_INLINE
#else
#define GFI_HOT static inline
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define GFI_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__) || defined(__clang__)
#define GFI_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define GFI_PRINTF(text, first)
#endif

/* The three members that every config has. */
typedef struct GfiHost {
    GfAllocator allocator;
    GfReportFn report;
    void *context;
} GfiHost;

void *gfi_alloc(const GfiHost *host, size_t size, size_t align);

/* Like gfi_alloc for count * size bytes; NULL if the product overflows. */
void *gfi_alloc_array(const GfiHost *host, size_t count, size_t size, size_t align);

/* Does nothing with NULL. */
void gfi_free(const GfiHost *host, void *block, size_t size);

/* Sends misuse to the game's report function, and returns `code`. */
GfResult gfi_report(const GfiHost *host, GfResult code, const char *format, ...) GFI_PRINTF(3, 4);

/* Fills in `error`, and returns `code`. No argument may point into `error`. */
GfResult gfi_fail(GfError *error, GfResult code, const char *format, ...) GFI_PRINTF(3, 4);

GFI_END_C

#endif
