#include "gf_cache.h"

enum { GFI_FIRST_ROOM = 8 };

static void *gfi_owner_address(const GfiCache *cache, void *object) {
    return (char *)object + cache->type->owner_offset;
}

static GfiNamedPool *gfi_owner_of(const GfiCache *cache, void *object) {
    return *(GfiNamedPool **)gfi_owner_address(cache, object);
}

static const char *gfi_cache_type_name(const GfiCache *cache) {
    return cache->type ? cache->type->slot.name : "object";
}

/* Moves an array into a larger one, which is zeroed past the old items. */
static void *gfi_cache_enlarged(const GfiCache *cache, void *items, size_t room, size_t new_room,
                                size_t size) {
    char *larger = gfi_alloc_array(&cache->slab.host, new_room, size, _Alignof(GfiIdle));
    if (larger) {
        memset(larger + room * size, 0, (new_room - room) * size);
        if (items) {
            memcpy(larger, items, room * size);
            gfi_free(&cache->slab.host, items, room * size);
        }
    }
    return larger;
}

GfResult gfi_cache_init(GfiCache *cache, const GfiCacheType *type, const GfCacheConfig *config) {
    GfCacheConfig given = config ? *config : (GfCacheConfig){0};
    GfPoolConfig slots = {given.allocator, given.report, given.context, given.capacity};
    *cache = (GfiCache){.max_idle = given.max_idle ? given.max_idle : type->max_idle};
    GfResult result = gfi_stable_init(&cache->slab, &type->slot, &slots);
    cache->type = result == GF_OK ? type : NULL;
    return result;
}

/* ---- Finding pools ---- */

GfiNamedPool *gfi_cache_find(const GfiCache *cache, const char *name) {
    return name ? gfi_names_find(&cache->names, name, strlen(name)) : NULL;
}

GfiNamedPool *gfi_cache_named(const GfiCache *cache, const char *name) {
    GfiNamedPool *pool = gfi_cache_find(cache, name);
    if (GFI_UNLIKELY(!pool)) {
        gfi_report(&cache->slab.host, GF_ERR_NOT_FOUND, "the %s cache has no pool named '%s'",
                   gfi_cache_type_name(cache), name ? name : "(null)");
    }
    return pool;
}

GfiNamedPool *gfi_cache_refuse_id(const GfiCache *cache) {
    gfi_report(&cache->slab.host, GF_ERR_NOT_FOUND, "the %s cache has no pool with this id",
               gfi_cache_type_name(cache));
    return NULL;
}

/* ---- Making and ending objects ---- */

uint32_t *gfi_cache_find_live_slowly(const GfiCache *cache, const void *object) {
    size_t index = gfi_slab_find_live_slowly(&cache->slab, object);
    return index != GFI_NO_SLOT ? gfi_slab_generation(&cache->slab, index) : NULL;
}

static bool gfi_make_idle_room(GfiCache *cache, GfiNamedPool *pool) {
    if (pool->objects < pool->idle_room || pool->idle_room == pool->desc.max_idle) {
        return true;
    }
    size_t room = pool->idle_room ? 2 * pool->idle_room : GFI_FIRST_ROOM;
    room = room < pool->desc.max_idle ? room : pool->desc.max_idle;
    GfiIdle *idle = gfi_cache_enlarged(cache, pool->idle, pool->idle_room, room, sizeof *idle);
    if (!idle) {
        return false;
    }
    pool->idle = idle;
    pool->idle_room = pool->idle_limit = room;
    return true;
}

GfResult gfi_cache_create(GfiCache *cache, GfiNamedPool *pool, GfiIdle *made) {
    GfiSlab *slab = &cache->slab;
    size_t stride = cache->type->slot.stride;
    GfiSlot slot = gfi_make_idle_room(cache, pool) ? gfi_stable_take(slab) : (GfiSlot){0};
    void *object = slot.object;
    if (!object) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    memcpy(object, pool->prefab, cache->type->object_size);
    *(GfiNamedPool **)gfi_owner_address(cache, object) = pool;
    pool->objects++;
    if (cache->type->create) {
        bool created = cache->type->create(object, pool->desc.parent, gfi_slab_enter_hook(slab));
        gfi_slab_leave_hook(slab);
        if (!created) {
            pool->objects--;
            gfi_stable_recycle(slab, slot.index, stride);
            return GF_ERR_HOOK;
        }
    }
    pool->created++;
    cache->created++;
    *made = (GfiIdle){object, gfi_slab_generation(slab, slot.index), cache->now};
    return GF_OK;
}

void gfi_cache_discard(GfiCache *cache, GfiNamedPool *pool, void *object) {
    GfiSlab *slab = &cache->slab;
    pool->objects--;
    pool->destroyed++;
    cache->destroyed++;
    if (cache->type->destroy) {
        cache->type->destroy(object, gfi_slab_enter_hook(slab));
        gfi_slab_leave_hook(slab);
    }
    gfi_stable_recycle(slab, gfi_slab_find(slab, object), cache->type->slot.stride);
}

/* All leave the stack before any hook runs, since a hook may get and put. Meanwhile they are a list
 * through their owner pointers. */
static void gfi_discard_oldest(GfiCache *cache, GfiNamedPool *pool, size_t count) {
    void *next = NULL;
    for (size_t i = count; i-- > 0;) {
        memcpy(gfi_owner_address(cache, pool->idle[i].object), &next, sizeof next);
        next = pool->idle[i].object;
    }
    if (count) {
        pool->idle_count -= count;
        memmove(pool->idle, pool->idle + count, pool->idle_count * sizeof *pool->idle);
    }
    while (next) {
        void *object = next;
        memcpy(&next, gfi_owner_address(cache, object), sizeof next);
        gfi_cache_discard(cache, pool, object);
    }
}

void gfi_cache_update(GfiCache *cache, float real_dt) {
    if (gfi_slab_check_idle(&cache->slab, "update the cache") != GF_OK) {
        return;
    }
    if (!(real_dt >= 0 && real_dt < GFI_INFINITY)) {
        gfi_report(&cache->slab.host, GF_ERR_INVALID_ARGUMENT,
                   "the %s cache cannot advance by %g seconds", gfi_cache_type_name(cache),
                   (double)real_dt);
        return;
    }
    cache->now += real_dt;
    for (size_t i = 0; i < cache->pool_room; i++) {
        GfiNamedPool *pool = cache->pools[i];
        if (pool && pool->desc.expire_seconds > 0) {
            size_t expired = 0;
            while (expired < pool->idle_count &&
                   cache->now - pool->idle[expired].since >= pool->desc.expire_seconds) {
                expired++;
            }
            gfi_discard_oldest(cache, pool, expired);
        }
    }
}

/* ---- Removing pools ---- */

/* Frees the name and the id at once, so that no hook can get from the pool any more. */
static GfiNamedPool *gfi_begin_closing(GfiCache *cache, GfiNamedPool *pool, GfiNamedPool *others) {
    gfi_names_remove(&cache->names, pool->name, pool->name_length);
    cache->pools[pool->id.index] = NULL;
    cache->first_gap = pool->id.index < cache->first_gap ? pool->id.index : cache->first_gap;
    pool->closing = true;
    pool->idle_limit = 0;
    pool->next_closing = others;
    return pool;
}

static void gfi_put_and_discard(GfiCache *cache, GfiNamedPool *pool, void *object) {
    gfi_cache_withdraw(cache, pool, object,
                       gfi_cache_find_live(cache, object, cache->type->slot.stride));
    if (cache->type->put) {
        cache->type->put(object, gfi_slab_enter_hook(&cache->slab));
        gfi_slab_leave_hook(&cache->slab);
    }
    gfi_cache_discard(cache, pool, object);
}

static void gfi_finish_closing(GfiCache *cache, GfiNamedPool *closing) {
    GfiSlab *slab = &cache->slab;
    uint64_t live = 0;
    for (const GfiNamedPool *pool = closing; pool; pool = pool->next_closing) {
        live += pool->acquired - pool->released;
    }
    slab->forgiving++;
    if (live) {
        GFI_EACH(char, object, cursor, gfi_cursor_begin(slab), cache->type->slot.stride,
                 gfi_slab_scan) {
            if (gfi_owner_of(cache, object)->closing) {
                gfi_put_and_discard(cache, gfi_owner_of(cache, object), object);
            }
        }
    }
    while (closing) {
        GfiNamedPool *pool = closing;
        closing = pool->next_closing;
        gfi_discard_oldest(cache, pool, pool->idle_count);
        gfi_free(&slab->host, pool->idle, pool->idle_room * sizeof *pool->idle);
        gfi_free(&slab->host, pool, pool->bytes);
    }
    slab->forgiving--;
}

/* Scene 0 stands for every pool here. */
static void gfi_close_scene(GfiCache *cache, uint32_t scene) {
    GfiNamedPool *closing = NULL;
    for (size_t i = cache->pool_room; i-- > 0;) {
        if (cache->pools[i] && (!scene || cache->pools[i]->desc.scene == scene)) {
            closing = gfi_begin_closing(cache, cache->pools[i], closing);
        }
    }
    gfi_finish_closing(cache, closing);
}

GfResult gfi_cache_remove(GfiCache *cache, const char *name) {
    if (gfi_slab_check_idle(&cache->slab, "remove a named pool") != GF_OK) {
        return GF_ERR_BUSY;
    }
    GfiNamedPool *pool = gfi_cache_named(cache, name);
    if (!pool) {
        return GF_ERR_NOT_FOUND;
    }
    gfi_finish_closing(cache, gfi_begin_closing(cache, pool, NULL));
    return GF_OK;
}

GfResult gfi_cache_end_scene(GfiCache *cache, uint32_t scene) {
    if (gfi_slab_check_idle(&cache->slab, "end a scene") != GF_OK) {
        return GF_ERR_BUSY;
    }
    if (!scene) {
        return gfi_report(&cache->slab.host, GF_ERR_INVALID_ARGUMENT,
                          "scene 0 of the %s cache never ends; number scenes from 1",
                          gfi_cache_type_name(cache));
    }
    gfi_close_scene(cache, scene);
    return GF_OK;
}

void gfi_cache_destroy(GfiCache *cache) {
    if (gfi_slab_check_idle(&cache->slab, "destroy the cache") != GF_OK) {
        return;
    }
    cache->closing = true;
    gfi_close_scene(cache, 0);
    gfi_names_destroy(&cache->names, &cache->slab.host);
    gfi_free(&cache->slab.host, cache->pools, cache->pool_room * sizeof *cache->pools);
    gfi_slab_destroy(&cache->slab);
    *cache = (GfiCache){.slab = cache->slab};
}

/* ---- Adding pools ---- */

static GfResult gfi_check_add(const GfiCache *cache, const char *name, const GfiCacheDesc *desc) {
    const GfiHost *host = &cache->slab.host;
    if (!cache->type) {
        return gfi_pool_refuse_unready(host);
    }
    if (cache->closing) {
        return gfi_report(host, GF_ERR_BUSY, "cannot add to the %s cache while it is destroyed",
                          gfi_cache_type_name(cache));
    }
    if (!name || !(desc->expire_seconds >= 0)) {
        return gfi_report(host, GF_ERR_INVALID_ARGUMENT,
                          "a pool of the %s cache needs a name, and expire_seconds of 0 or more",
                          gfi_cache_type_name(cache));
    }
    if (gfi_cache_find(cache, name)) {
        return gfi_report(host, GF_ERR_EXISTS, "the %s cache already has a pool named '%s'",
                          gfi_cache_type_name(cache), name);
    }
    return cache->last_serial == UINT32_MAX ? GF_ERR_LIMIT : GF_OK;
}

static bool gfi_find_gap(GfiCache *cache) {
    while (cache->first_gap < cache->pool_room && cache->pools[cache->first_gap]) {
        cache->first_gap++;
    }
    if (cache->first_gap == cache->pool_room) {
        size_t room = cache->pool_room ? 2 * cache->pool_room : GFI_FIRST_ROOM;
        GfiNamedPool **pools =
            gfi_cache_enlarged(cache, cache->pools, cache->pool_room, room, sizeof *pools);
        if (!pools) {
            return false;
        }
        cache->pools = pools;
        cache->pool_room = room;
    }
    return true;
}

GfResult gfi_cache_add(GfiCache *cache, const char *name, const GfiCacheDesc *desc,
                       GfiNamedPool **added) {
    GfResult result = gfi_check_add(cache, name, desc);
    if (result != GF_OK) {
        return result;
    }
    const GfiHost *host = &cache->slab.host;
    size_t align = cache->type->slot.align > _Alignof(GfiNamedPool) ? cache->type->slot.align
                                                                    : _Alignof(GfiNamedPool);
    size_t length = strlen(name);
    size_t prefab_at = (sizeof(GfiNamedPool) + align - 1) / align * align;
    size_t name_at = prefab_at + cache->type->object_size;
    size_t bytes = name_at + length + 1;
    char *block = gfi_find_gap(cache) ? gfi_alloc(host, bytes, align) : NULL;
    if (!block) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    GfiNamedPool *pool = (void *)block;
    *pool = (GfiNamedPool){
        .prefab = block + prefab_at,
        .desc = *desc,
        .name = memcpy(block + name_at, name, length + 1),
        .name_length = length,
        .bytes = bytes,
        .id = {(uint32_t)cache->first_gap, ++cache->last_serial},
    };
    pool->desc.max_idle = desc->max_idle ? desc->max_idle : cache->max_idle;
    if (gfi_names_add(&cache->names, host, pool->name, length, pool) != GF_OK) {
        gfi_free(host, block, bytes);
        return GF_ERR_OUT_OF_MEMORY;
    }
    *added = cache->pools[pool->id.index] = pool;
    return GF_OK;
}

GfResult gfi_cache_prewarm(GfiCache *cache, GfiNamedPool *pool, size_t count) {
    for (size_t i = 0; i < count && i < pool->desc.max_idle; i++) {
        GfiIdle made;
        GfResult result = gfi_cache_create(cache, pool, &made);
        if (result != GF_OK) {
            gfi_finish_closing(cache, gfi_begin_closing(cache, pool, NULL));
            return result;
        }
        gfi_cache_park(cache, pool, made.object, made.generation);
    }
    return GF_OK;
}

/* ---- Statistics ---- */

static GfCacheStats gfi_stats_from(uint64_t created, uint64_t destroyed, uint64_t acquired,
                                   uint64_t released, size_t bytes) {
    size_t live = (size_t)(acquired - released);
    size_t idle = (size_t)(created - destroyed) - live;
    return (GfCacheStats){live, idle, created, destroyed, acquired, released, bytes};
}

static size_t gfi_own_bytes(const GfiNamedPool *pool) {
    return pool->bytes + pool->idle_room * sizeof *pool->idle;
}

static GfCacheStats gfi_pool_stats(const GfiCache *cache, const GfiNamedPool *pool) {
    size_t bytes = gfi_own_bytes(pool) + pool->objects * cache->type->slot.stride;
    return gfi_stats_from(pool->created, pool->destroyed, pool->acquired, pool->released, bytes);
}

GfCacheStats gfi_cache_stats(const GfiCache *cache, const char *name) {
    if (name) {
        const GfiNamedPool *pool = gfi_cache_find(cache, name);
        return pool ? gfi_pool_stats(cache, pool) : (GfCacheStats){0};
    }
    const GfiSlab *slab = &cache->slab;
    size_t bytes = slab->bytes + cache->pool_room * sizeof *cache->pools +
                   cache->names.capacity * sizeof *cache->names.entries;
    for (size_t i = 0; i < cache->pool_room; i++) {
        bytes += cache->pools[i] ? gfi_own_bytes(cache->pools[i]) : 0;
    }
    return gfi_stats_from(cache->created, cache->destroyed, slab->acquired, slab->released, bytes);
}

size_t gfi_cache_list(const GfiCache *cache, GfNamedCacheStats *out, size_t max) {
    for (size_t i = 0, count = 0; i < cache->pool_room && count < max; i++) {
        if (cache->pools[i]) {
            out[count++] =
                (GfNamedCacheStats){cache->pools[i]->name, gfi_pool_stats(cache, cache->pools[i])};
        }
    }
    return cache->names.count;
}
