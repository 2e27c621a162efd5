/* gf_pool.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* What the pools of every layout share: their config and their statistics. */
#ifndef GF_POOL_H
#define GF_POOL_H

#include "gf_core.h"

/* For a profiler, compile everything with -DGF_TRACE_HEADER='"my_trace.h"', and define there
 *     GF_TRACE_ACQUIRE(object, size, type_name)  and  GF_TRACE_RELEASE(object, type_name).
 * Every acquire is matched by one release, and a type's name is always the same pointer. */
#ifdef GF_TRACE_HEADER
#include GF_TRACE_HEADER
#endif

GFI_BEGIN_C

/** How to set a pool up. Zeroed, it gives the defaults. Init copies it. */
typedef struct GfPoolConfig {
    GfAllocator allocator; /**< Where the pool gets its memory. Zeroed: the C library's heap. */
    GfReportFn report;     /**< Hears of misuse. NULL: one line on stderr. */
    void *context;         /**< Passed to hooks and to `report`. */
    size_t capacity;       /**< Slots made at init, up to the schema's limit. 0: the schema's. */
    uint32_t handle_seed;  /**< Pools of one type tell their handles apart if this differs. */
} GfPoolConfig;

/** A copy of a pool's counters. */
typedef struct GfPoolStats {
    size_t live;       /**< Objects that are acquired and not released. */
    size_t spare;      /**< How many more can be acquired before the pool allocates. */
    size_t peak;       /**< The most that were live at once. */
    size_t capacity;   /**< live + spare */
    uint64_t acquired; /**< Since init. */
    uint64_t released; /**< Since init, by clear too. */
    size_t bytes;      /**< Held from the allocator. */
    uint64_t refused;  /**< Acquires that failed, at the limit or for lack of memory. */
} GfPoolStats;

/** A row of the table that the schema's pools give. */
typedef struct GfNamedPoolStats {
    const char *name;  /**< The type's name in the schema; a static string. */
    GfPoolStats stats; /**< That pool's counters. */
} GfNamedPoolStats;

/* ---- Internal from here on. ---- */

#define GFI_MAX_OBJECTS (UINT32_C(1) << 27)
#define GFI_NO_SLOT UINT32_MAX

/* A slot's generation is odd while it is live, and steps at each acquire and release. When it wraps
 * around, the slot is retired for good. No slot ever has generation 1, so a lookup can compare with
 * `generation | 1`: neither a zeroed handle nor a made-up one reaches a free slot. */
#define GFI_FIRST_GENERATION 2
#define GFI_RETIRED 0

typedef struct GfiHandle {
    uint32_t index;
    uint32_t generation;
} GfiHandle;

/* What the schema says about a pool. */
typedef struct GfiPoolType {
    const char *name;
    size_t stride;
    size_t align;
    size_t capacity;
    size_t limit;
    bool deferred; /* These two each ask the slab for one more array. */
    bool births;
} GfiPoolType;

#define GFI_DEFAULT_CAPACITY 256

#define GFI_GROWING_POOL(name, Type) \
    { name, sizeof(Type), GFI_ALIGNOF(Type), GFI_DEFAULT_CAPACITY, GFI_MAX_OBJECTS, false, false }

/* The host and the first capacity that a config, which may be NULL, asks for. */
GfiHost gfi_pool_host(const GfPoolConfig *config);
size_t gfi_pool_first_capacity(const GfPoolConfig *config, const GfiPoolType *type);

/* The generation that a pool's slots start from: even, not 0, and below 2^30. */
uint32_t gfi_first_generation(const char *type_name, uint32_t handle_seed);

/* A number, never 0, that tells what is set up now at `address` from what was there before. Init
 * may not read the old bytes, so it comes from the clock, and a count where that is coarse. Nothing
 * that a game can store or compare depends on it. */
uint64_t gfi_new_identity(const void *address);

/* Reports a use before init or after destroy. */
GfResult gfi_pool_refuse_unready(const GfiHost *host);

/* Reports a change that a hook tried while a state was being restored. */
GfResult gfi_pool_refuse_frozen(const GfiHost *host, const char *type_name, const char *action);

GFI_END_C

#ifdef GF_TRACE_RELEASE
#define GFI_TRACING 1
#else
#define GFI_TRACING 0
#define GF_TRACE_ACQUIRE(object, size, type_name) ((void)0)
#define GF_TRACE_RELEASE(object, type_name) ((void)0)
#endif

#if defined(__SANITIZE_ADDRESS__)
#define GFI_UNDER_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GFI_UNDER_ASAN
#endif
#endif

/* Define GF_NO_POISON if only some of the files that use a pool are built with the sanitizer. */
#if defined(GFI_UNDER_ASAN) && !defined(GF_NO_POISON)
#include <sanitizer/asan_interface.h>
#define GFI_POISONING 1
#define GFI_POISON(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define GFI_UNPOISON(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define GFI_POISONING 0
#define GFI_POISON(start, size) ((void)(start), (void)(size))
#define GFI_UNPOISON(start, size) ((void)(start), (void)(size))
#endif

#endif
