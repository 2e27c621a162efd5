/* Caches: their public values, and the named pools behind generated code. */
#ifndef GF_CACHE_H
#define GF_CACHE_H

#include <string.h>

#include "gf_cursor.h"
#include "gf_names.h"

GFI_BEGIN_C

/** How to set a cache up. Zeroed, it gives the defaults. Init copies it. */
typedef struct GfCacheConfig {
    GfAllocator allocator; /**< Where the cache gets its memory. Zeroed: the C library's heap. */
    GfReportFn report;     /**< Hears of misuse. NULL: one line on stderr. */
    void *context;         /**< Passed to hooks and to `report`. */
    size_t max_idle;       /**< For named pools that give none. 0: the schema's. */
    size_t capacity;       /**< Room made at init for objects, live or idle. It grows. 0: 256. */
    uint32_t handle_seed;  /**< Caches of one type tell their handles apart if this differs. */
} GfCacheConfig;

/** A copy of the counters of a cache, or of one named pool. */
typedef struct GfCacheStats {
    size_t live;        /**< Objects that were got and are not yet put. */
    size_t idle;        /**< Objects that are kept for the next get. */
    uint64_t created;   /**< Objects made, by prewarming too. */
    uint64_t destroyed; /**< Objects ended for good. */
    uint64_t acquired;  /**< Gets. */
    uint64_t released;  /**< Puts, by removal too. */
    size_t bytes; /**< Held from the allocator; for a named pool, by itself and its objects. */
} GfCacheStats;

/** A row of a cache's list of named pools. */
typedef struct GfNamedCacheStats {
    const char *name;   /**< The cache's own copy, valid until that pool is removed. */
    GfCacheStats stats; /**< That pool's counters. */
} GfNamedCacheStats;

/* ---- Internal from here on. ----
 *
 * All named pools share one slab, whose `free` array holds a link for each slot. For a slot with an
 * object, that is the index of its named pool. For a vacant slot, it is GFI_VACANT and the next
 * vacant slot. The slab counts idle and vacant slots as free.
 *
 * Where the type asks for them, the slab's `births` number the objects as they are made. A restore
 * tells by these which objects have been made or destroyed since its snapshot. */

#define GFI_VACANT (UINT32_C(1) << 31)

/* The serial of a pool that is being removed. No id has it. */
#define GFI_CLOSING UINT32_MAX

/* What the schema says about a cache. The hooks may be NULL. */
typedef struct GfiCacheType {
    GfiPoolType slot;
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

/* One block: this, the prefab, the name. */
typedef struct GfiNamedPool {
    uint32_t *idle; /* A stack of slots, so oldest first. */
    double *since;  /* When each of those was put. NULL unless they expire. */
    size_t idle_count;
    size_t idle_limit; /* Grows with the objects up to max_idle, so that put never allocates. */
    uint64_t released;
    void *prefab;
    GfiHandle id;
    size_t idle_room;
    size_t objects;
    size_t withheld; /* Objects that are neither live nor idle, because a hook is due. */
    uint64_t created;
    uint64_t destroyed;
    GfiCacheDesc desc;
    const char *name;
    size_t name_length;
    size_t bytes;
    struct GfiNamedPool *next_closing;
} GfiNamedPool;

typedef struct GfiCache {
    GfiSlab slab;         /* The objects of all named pools, and the host. */
    GfiNamedPool **pools; /* By an id's index; NULL where there is none. */
    size_t pool_room;
    double now;
    uint32_t vacancy; /* The link to the first vacant slot, or GFI_NO_SLOT. */
    uint32_t last_serial;
    size_t first_gap; /* No entry of `pools` below it is NULL. */
    GfiNames names;
    size_t max_idle;
    uint64_t created;
    uint64_t destroyed;
    uint32_t last_birth;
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
GfResult gfi_cache_trim(GfiCache *cache, const char *name, size_t keep);
void gfi_cache_update(GfiCache *cache, float real_dt);
GfCacheStats gfi_cache_stats(const GfiCache *cache, const char *name);
size_t gfi_cache_list(const GfiCache *cache, GfNamedCacheStats *out, size_t max);

/* A clear that spans other pools. From begin to end, a get returns NULL. The named pools and their
 * idle objects stay. */
GfResult gfi_cache_begin_clear(GfiCache *cache);
void gfi_cache_put_all(GfiCache *cache);
void gfi_cache_end_clear(GfiCache *cache);

GFI_INLINE void gfi_cache_freeze(GfiCache *cache, bool frozen) {
    gfi_slab_freeze(&cache->slab, frozen);
}

/* Makes room for as many of this many objects as may be idle. */
bool gfi_cache_make_idle_room(GfiCache *cache, GfiNamedPool *pool, size_t objects);

/* NULL if there is none; the second form reports that. */
GfiNamedPool *gfi_cache_find(const GfiCache *cache, const char *name);
GfiNamedPool *gfi_cache_named(const GfiCache *cache, const char *name);

/* A load may move a pool to another index. NULL, with a report, if none has this serial. */
GfiNamedPool *gfi_cache_by_serial(const GfiCache *cache, uint32_t serial);

GfiSlot gfi_cache_take_slowly(GfiCache *cache, GfiNamedPool *pool);
GfResult gfi_cache_put_slowly(GfiCache *cache, void *object);

/* Destroys the object in a withheld slot. */
void gfi_cache_discard(GfiCache *cache, GfiNamedPool *pool, size_t index);

GFI_INLINE GfiNamedPool *gfi_cache_by_id(const GfiCache *cache, uint32_t index, uint32_t serial) {
    GfiNamedPool *pool = GFI_LIKELY(index < cache->pool_room) ? cache->pools[index] : NULL;
    return GFI_LIKELY(pool && pool->id.generation == serial) ? pool
                                                             : gfi_cache_by_serial(cache, serial);
}

GFI_INLINE GfiNamedPool *gfi_cache_owner(const GfiCache *cache, size_t index) {
    return cache->pools[cache->slab.free[index]];
}

GFI_INLINE size_t gfi_prefab_offset(size_t align) {
    return (sizeof(GfiNamedPool) + align - 1) / align * align;
}

/* The same as `pool->prefab`, with no load. */
GFI_INLINE const void *gfi_cache_prefab(const GfiNamedPool *pool, size_t align) {
    return (const char *)pool + gfi_prefab_offset(align);
}

/* Makes an idle or a new object live. No object if it cannot, or if `pool` is NULL. */
GFI_INLINE GfiSlot gfi_cache_take(GfiCache *cache, GfiNamedPool *pool, size_t stride) {
    GfiSlab *slab = &cache->slab;
    GfiSlot slot;
    size_t depth = GFI_LIKELY(pool) ? pool->idle_count : 0;
    if (depth > slab->direct_floor) {
        slot.index = pool->idle[depth - 1];
        slot.object = slab->objects + slot.index * stride;
    } else if (GFI_LIKELY(depth > slab->floor)) {
        slot.index = pool->idle[depth - 1];
        slot.object = gfi_slab_mapped_object(slab, slot.index, stride);
    } else {
        return gfi_cache_take_slowly(cache, pool);
    }
    GFI_ASSUME(slot.object != NULL);
    pool->idle_count = depth - 1;
    slab->free_count--;
    slab->generations[slot.index]++;
    GF_TRACE_ACQUIRE(slot.object, stride, slab->type->name);
    return slot;
}

/* There must be room. */
GFI_INLINE void gfi_cache_push_idle(GfiCache *cache, GfiNamedPool *pool, size_t index) {
    size_t place = pool->idle_count++;
    pool->idle[place] = (uint32_t)index;
    if (GFI_UNLIKELY(pool->since)) {
        pool->since[place] = cache->now;
    }
    cache->slab.free_count++;
}

/* The start of a put. NULL, with nothing changed, where gfi_cache_put_slowly must do it all. */
GFI_INLINE GfiNamedPool *gfi_cache_end_life(GfiCache *cache, void *object, size_t stride,
                                            size_t *index) {
    if (GFI_UNLIKELY(!gfi_slab_end_life(&cache->slab, object, stride, index))) {
        return NULL;
    }
    GfiNamedPool *pool = gfi_cache_owner(cache, *index);
    GFI_ASSUME(pool != NULL);
    pool->released++;
    return pool;
}

/* These two go around a put hook. */
GFI_INLINE void gfi_cache_withhold(GfiCache *cache, GfiNamedPool *pool) {
    cache->slab.withheld++;
    pool->withheld++;
}

GFI_INLINE void gfi_cache_park(GfiCache *cache, GfiNamedPool *pool, size_t index) {
    if (GFI_LIKELY(pool->idle_count < pool->idle_limit)) {
        cache->slab.withheld--;
        pool->withheld--;
        gfi_cache_push_idle(cache, pool, index);
    } else {
        gfi_cache_discard(cache, pool, index);
    }
}

/* The whole of a put that has no hook. */
GFI_INLINE GfResult gfi_cache_put(GfiCache *cache, void *object, size_t stride) {
    size_t index;
    GfiNamedPool *pool = gfi_cache_end_life(cache, object, stride, &index);
    if (GFI_UNLIKELY(!pool)) {
        return gfi_cache_put_slowly(cache, object);
    }
    if (GFI_LIKELY(pool->idle_count < pool->idle_limit)) {
        gfi_cache_push_idle(cache, pool, index);
    } else {
        gfi_cache_withhold(cache, pool);
        gfi_cache_discard(cache, pool, index);
    }
    return GF_OK;
}

GFI_END_C

#endif
