/* Caches: their public values, and the named pools behind generated code. */
#ifndef GF_CACHE_H
#define GF_CACHE_H

#include "gf_cursor.h"
#include "gf_names.h"
#include "gf_stable.h"

GFI_BEGIN_C

/** Zeroed, it gives the defaults. Init copies it. */
typedef struct GfCacheConfig {
    GfAllocator allocator;
    GfReportFn report;
    void *context;   /**< Passed to hooks and to `report`. */
    size_t max_idle; /**< For named pools that give none. 0: the schema's. */
    size_t capacity; /**< Room for this many objects at init, live or idle; it grows. 0: 256. */
} GfCacheConfig;

typedef struct GfCacheStats {
    size_t live;
    size_t idle;
    uint64_t created;
    uint64_t destroyed;
    uint64_t acquired; /**< Gets. */
    uint64_t released; /**< Puts, by removal too. */
    size_t bytes;      /**< Held from the allocator; for a named pool, by its objects and itself. */
} GfCacheStats;

/** A row of a cache's list of named pools. */
typedef struct GfNamedCacheStats {
    const char *name; /**< The cache's own copy, valid until that pool is removed. */
    GfCacheStats stats;
} GfNamedCacheStats;

/* ---- Internal from here on. ---- */

/* What the schema says about a cache. A slot is the object, then a pointer to its named pool. The
 * hooks, which may be NULL, serve the paths that make and end objects. */
typedef struct GfiCacheType {
    GfiPoolType slot;
    size_t object_size;
    size_t owner_offset;
    size_t max_idle;
    bool (*create)(void *object, void *parent, void *context);
    void (*put)(void *object, void *context);
    void (*destroy)(void *object, void *context);
} GfiCacheType;

typedef struct GfiCacheDesc {
    void *parent;
    uint32_t scene;
    size_t max_idle;
    float expire_seconds;
} GfiCacheDesc;

/* An object that exists and is not live. Its slot's generation is even. */
typedef struct GfiIdle {
    void *object;
    uint32_t *generation;
    double since;
} GfiIdle;

/* One block: this, the prefab, the name. */
typedef struct GfiNamedPool {
    GfiIdle *idle; /* A stack, so oldest first. */
    size_t idle_count;
    size_t idle_limit; /* Grows with the objects up to max_idle, so that put never allocates. */
    uint64_t acquired;
    uint64_t released;
    void *prefab;
    size_t idle_room;
    uint64_t created;
    uint64_t destroyed;
    size_t objects; /* Also counts those whose create hook is running. */
    GfiCacheDesc desc;
    const char *name;
    size_t name_length;
    size_t bytes;
    GfiHandle id;
    bool closing;
    struct GfiNamedPool *next_closing;
} GfiNamedPool;

typedef struct GfiCache {
    GfiSlab slab;         /* The objects of all named pools, and the host. */
    GfiNamedPool **pools; /* By an id's index; NULL where there is none. */
    size_t pool_room;
    size_t first_gap; /* No entry below it is NULL. */
    uint32_t last_serial;
    GfiNames names;
    double now;
    size_t max_idle;
    uint64_t created;
    uint64_t destroyed;
    bool closing;
    const GfiCacheType *type;
} GfiCache;

GfResult gfi_cache_init(GfiCache *cache, const GfiCacheType *type, const GfCacheConfig *config);
void gfi_cache_destroy(GfiCache *cache);

/* The caller then fills in the prefab, and calls gfi_cache_prewarm. */
GfResult gfi_cache_add(GfiCache *cache, const char *name, const GfiCacheDesc *desc,
                       GfiNamedPool **added);

/* Removes the pool if it fails. */
GfResult gfi_cache_prewarm(GfiCache *cache, GfiNamedPool *pool, size_t count);

GfResult gfi_cache_remove(GfiCache *cache, const char *name);
GfResult gfi_cache_end_scene(GfiCache *cache, uint32_t scene);
void gfi_cache_update(GfiCache *cache, float real_dt);
GfCacheStats gfi_cache_stats(const GfiCache *cache, const char *name);
size_t gfi_cache_list(const GfiCache *cache, GfNamedCacheStats *out, size_t max);

/* NULL if there is none; the second form reports that. */
GfiNamedPool *gfi_cache_find(const GfiCache *cache, const char *name);
GfiNamedPool *gfi_cache_named(const GfiCache *cache, const char *name);

GfiNamedPool *gfi_cache_refuse_id(const GfiCache *cache);

GFI_INLINE GfiNamedPool *gfi_cache_by_id(const GfiCache *cache, uint32_t index, uint32_t serial) {
    GfiNamedPool *pool = index < cache->pool_room ? cache->pools[index] : NULL;
    return GFI_LIKELY(pool && pool->id.generation == serial) ? pool : gfi_cache_refuse_id(cache);
}

/* Makes an object and runs its create hook. */
GfResult gfi_cache_create(GfiCache *cache, GfiNamedPool *pool, GfiIdle *made);

/* Makes an idle or a new object live. False if it cannot, or if `pool` is NULL. */
GFI_INLINE bool gfi_cache_take(GfiCache *cache, GfiNamedPool *pool, GfiIdle *taken) {
    if (GFI_LIKELY(pool && pool->idle_count)) {
        *taken = pool->idle[--pool->idle_count];
    } else {
        GfiIdle made;
        if (!pool || gfi_cache_create(cache, pool, &made) != GF_OK) {
            return false;
        }
        *taken = made;
    }
    gfi_slab_issue(&cache->slab, taken->generation, taken->object);
    pool->acquired++;
    return true;
}

uint32_t *gfi_cache_find_live_slowly(const GfiCache *cache, const void *object);

/* The generation of the live object at this address, or NULL. */
GFI_INLINE uint32_t *gfi_cache_find_live(const GfiCache *cache, const void *object, size_t stride) {
    const GfiChunk *first = &cache->slab.first;
    size_t offset = gfi_chunk_offset(first, object, stride);
    if (GFI_LIKELY(offset < first->used && (first->generations[offset] & 1))) {
        uint32_t *generation = &first->generations[offset];
        GFI_ASSUME(generation != NULL && object != NULL);
        return generation;
    }
    return gfi_cache_find_live_slowly(cache, object);
}

/* The halves of a put, before and after its hook. */
GFI_INLINE void gfi_cache_withdraw(GfiCache *cache, GfiNamedPool *pool, void *object,
                                   uint32_t *generation) {
    gfi_slab_expire(&cache->slab, generation, object);
    pool->released++;
}

void gfi_cache_discard(GfiCache *cache, GfiNamedPool *pool, void *object);

GFI_INLINE void gfi_cache_park(GfiCache *cache, GfiNamedPool *pool, void *object,
                               uint32_t *generation) {
    if (GFI_LIKELY(pool->idle_count < pool->idle_limit && *generation != GFI_RETIRED)) {
        GfiIdle idle = {object, generation, cache->now};
        pool->idle[pool->idle_count++] = idle;
    } else {
        gfi_cache_discard(cache, pool, object);
    }
}

GFI_END_C

#endif
