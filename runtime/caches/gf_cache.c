#include "gf_cache.h"

#include "gf_seconds.h"

enum { GFI_FIRST_ROOM = 8 };

static const char *gfi_cache_type_name(const GfiCache *cache) {
    return cache->type ? cache->type->slot.name : "object";
}

/* Zero of either sign, or more. False for a NaN. */
static bool gfi_is_duration(float seconds) {
    return gfi_seconds_positive(seconds) || !(gfi_seconds_bits(seconds) & INT32_MAX);
}

static bool gfi_is_closing(const GfiNamedPool *pool) {
    return pool->id.generation == GFI_CLOSING;
}

static size_t gfi_named_live(const GfiNamedPool *pool) {
    return pool->objects - pool->idle_count - pool->withheld;
}

GfResult gfi_cache_init(GfiCache *cache, const GfiCacheType *type, const GfCacheConfig *config) {
    GfCacheConfig given = config ? *config : (GfCacheConfig){0};
    GfPoolConfig slots = {given.allocator, given.report, given.context, given.capacity,
                          given.handle_seed};
    *cache = (GfiCache){
        .vacancy = GFI_NO_SLOT,
        .max_idle = given.max_idle ? given.max_idle : type->max_idle,
    };
    GfResult result = gfi_slab_init(&cache->slab, &type->slot, &slots, GFI_SLAB_NUMBERS);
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

GfiNamedPool *gfi_cache_by_serial(const GfiCache *cache, uint32_t serial) {
    for (size_t i = 0; serial && i < cache->pool_room; i++) {
        if (cache->pools[i] && cache->pools[i]->id.generation == serial) {
            return cache->pools[i];
        }
    }
    gfi_report(&cache->slab.host, GF_ERR_NOT_FOUND, "the %s cache has no pool with this id",
               gfi_cache_type_name(cache));
    return NULL;
}

/* ---- The stack of idle objects ---- */

/* An infinite time is never compared, since -ffast-math assumes that there is none. */
static bool gfi_expires(const GfiNamedPool *pool) {
    return gfi_seconds_positive(pool->desc.expire_seconds) &&
           gfi_seconds_bits(pool->desc.expire_seconds) != GFI_SECONDS_INFINITE;
}

/* `since` and `idle` are one block, in that order. */
static size_t gfi_idle_entry_bytes(const GfiNamedPool *pool) {
    return sizeof *pool->idle + (gfi_expires(pool) ? sizeof *pool->since : 0);
}

static void gfi_free_idle(const GfiCache *cache, const GfiNamedPool *pool) {
    void *block = pool->since ? (void *)pool->since : (void *)pool->idle;
    gfi_free(&cache->slab.host, block, pool->idle_room * gfi_idle_entry_bytes(pool));
}

/* The two places may overlap. */
static void gfi_move_idle(const GfiNamedPool *pool, size_t from, uint32_t *idle, double *since) {
    if (pool->idle_count) {
        memmove(idle, pool->idle + from, pool->idle_count * sizeof *idle);
        if (since) {
            memmove(since, pool->since + from, pool->idle_count * sizeof *since);
        }
    }
}

bool gfi_cache_make_idle_room(GfiCache *cache, GfiNamedPool *pool, size_t objects) {
    if (objects <= pool->idle_room || pool->idle_room == pool->desc.max_idle) {
        return true;
    }
    size_t room = pool->idle_room ? 2 * pool->idle_room : GFI_FIRST_ROOM;
    room = room > objects ? room : objects;
    room = room < pool->desc.max_idle ? room : pool->desc.max_idle;
    void *block =
        gfi_alloc_array(&cache->slab.host, room, gfi_idle_entry_bytes(pool), _Alignof(double));
    if (!block) {
        return false;
    }
    double *since = gfi_expires(pool) ? block : NULL;
    uint32_t *idle = since ? (void *)(since + room) : block;
    gfi_move_idle(pool, 0, idle, since);
    gfi_free_idle(cache, pool);
    pool->idle = idle;
    pool->since = since;
    pool->idle_room = pool->idle_limit = room;
    return true;
}

/* ---- Making and ending objects ---- */

static void *gfi_cache_object(const GfiCache *cache, size_t index) {
    return gfi_slab_object(&cache->slab, index, cache->type->slot.stride);
}

/* Takes a slot with no object, as withheld. */
static GfiSlot gfi_occupy(GfiCache *cache) {
    GfiSlab *slab = &cache->slab;
    if (cache->vacancy == GFI_NO_SLOT) {
        return gfi_slab_extend(slab);
    }
    size_t index = cache->vacancy & ~GFI_VACANT;
    GfiSlot slot = {gfi_cache_object(cache, index), index};
    cache->vacancy = slab->free[index];
    slab->free_count--;
    slab->withheld++;
    GFI_UNPOISON(slot.object, cache->type->slot.stride);
    return slot;
}

static void gfi_vacate(GfiCache *cache, size_t index) {
    GfiSlab *slab = &cache->slab;
    slab->free[index] = GFI_NO_SLOT;
    if (gfi_slab_reclaim(slab, index, cache->type->slot.stride)) {
        slab->free[index] = cache->vacancy;
        cache->vacancy = GFI_VACANT | (uint32_t)index;
        slab->free_count++;
    }
}

/* Makes a withheld object, and runs its create hook. */
static GfResult gfi_cache_create(GfiCache *cache, GfiNamedPool *pool, GfiSlot *made) {
    GfiSlab *slab = &cache->slab;
    if (!gfi_cache_make_idle_room(cache, pool, pool->objects + 1) ||
        !(*made = gfi_occupy(cache)).object) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    memcpy(made->object, pool->prefab, cache->type->slot.stride);
    slab->free[made->index] = pool->id.index;
    if (slab->births) {
        slab->births[made->index] = ++cache->last_birth;
    }
    pool->objects++;
    pool->withheld++;
    gfi_slab_disturb(slab); /* To a loop, a new idle object would hide a get. */
    if (cache->type->create) {
        bool created =
            cache->type->create(made->object, pool->desc.parent, gfi_slab_enter_hook(slab));
        gfi_slab_leave_hook(slab);
        if (!created) {
            pool->objects--;
            pool->withheld--;
            gfi_vacate(cache, made->index);
            return GF_ERR_HOOK;
        }
    }
    pool->created++;
    cache->created++;
    return GF_OK;
}

GfiSlot gfi_cache_take_slowly(GfiCache *cache, GfiNamedPool *pool) {
    GfiSlab *slab = &cache->slab;
    GfiSlot slot;
    if (!pool || !gfi_slab_may_acquire(slab) || gfi_cache_create(cache, pool, &slot) != GF_OK) {
        return (GfiSlot){NULL, GFI_NO_SLOT};
    }
    pool->withheld--;
    gfi_slab_issue(slab, &slab->generations[slot.index], slot.object);
    return slot;
}

void gfi_cache_discard(GfiCache *cache, GfiNamedPool *pool, size_t index) {
    pool->objects--;
    pool->withheld--;
    pool->destroyed++;
    cache->destroyed++;
    if (cache->type->destroy) {
        cache->type->destroy(gfi_cache_object(cache, index), gfi_slab_enter_hook(&cache->slab));
        gfi_slab_leave_hook(&cache->slab);
    }
    gfi_vacate(cache, index);
}

GfResult gfi_cache_put_slowly(GfiCache *cache, void *object) {
    GfiSlab *slab = &cache->slab;
    size_t index = gfi_slab_withdraw_slowly(slab, object);
    if (index == GFI_NO_SLOT) {
        return gfi_slab_refuse(slab, object, "put");
    }
    GfiNamedPool *pool = gfi_cache_owner(cache, index);
    pool->released++;
    pool->withheld++;
    if (cache->type->put) {
        cache->type->put(object, gfi_slab_enter_hook(slab));
        gfi_slab_leave_hook(slab);
    }
    if (slab->generations[index] == GFI_RETIRED) {
        gfi_cache_discard(cache, pool, index);
    } else {
        gfi_cache_park(cache, pool, index);
    }
    return GF_OK;
}

/* Puts the live objects of every pool, or only of those that are closing. */
static void gfi_put_live(GfiCache *cache, bool all) {
    const GfiSlab *slab = &cache->slab;
    for (size_t index = 0, end = slab->used; index < end; index++) {
        if ((slab->generations[index] & 1) &&
            (all || gfi_is_closing(gfi_cache_owner(cache, index)))) {
            void *object = gfi_cache_object(cache, index);
            if (cache->type->put) {
                gfi_cache_put_slowly(cache, object);
            } else {
                gfi_cache_put(cache, object, cache->type->slot.stride);
            }
        }
    }
}

GfResult gfi_cache_begin_clear(GfiCache *cache) {
    return gfi_slab_begin_clear(&cache->slab);
}

void gfi_cache_put_all(GfiCache *cache) {
    gfi_put_live(cache, true);
}

void gfi_cache_end_clear(GfiCache *cache) {
    cache->slab.clearing = false;
    gfi_slab_settle(&cache->slab);
}

/* All leave the stack before any hook runs, since a hook may get and put. Meanwhile their links
 * make them a list. */
static void gfi_discard_oldest(GfiCache *cache, GfiNamedPool *pool, size_t count) {
    GfiSlab *slab = &cache->slab;
    uint32_t next = GFI_NO_SLOT;
    if (!count) {
        return;
    }
    for (size_t place = count; place-- > 0;) {
        slab->free[pool->idle[place]] = next;
        next = pool->idle[place];
    }
    pool->idle_count -= count;
    pool->withheld += count;
    slab->free_count -= count;
    slab->withheld += count;
    gfi_move_idle(pool, count, pool->idle, pool->since);
    while (next != GFI_NO_SLOT) {
        size_t index = next;
        next = slab->free[index];
        gfi_cache_discard(cache, pool, index);
    }
}

static void gfi_keep_newest(GfiCache *cache, GfiNamedPool *pool, size_t keep) {
    if (pool && pool->idle_count > keep) {
        gfi_discard_oldest(cache, pool, pool->idle_count - keep);
    }
}

GfResult gfi_cache_trim(GfiCache *cache, const char *name, size_t keep) {
    if (gfi_slab_check_idle(&cache->slab, "trim the cache") != GF_OK) {
        return GF_ERR_BUSY;
    }
    if (name) {
        GfiNamedPool *pool = gfi_cache_named(cache, name);
        gfi_keep_newest(cache, pool, keep);
        return pool ? GF_OK : GF_ERR_NOT_FOUND;
    }
    for (size_t i = 0; i < cache->pool_room; i++) {
        gfi_keep_newest(cache, cache->pools[i], keep);
    }
    return GF_OK;
}

void gfi_cache_update(GfiCache *cache, float real_dt) {
    if (gfi_slab_check_idle(&cache->slab, "update the cache") != GF_OK) {
        return;
    }
    if (!gfi_is_duration(real_dt) || gfi_seconds_bits(real_dt) == GFI_SECONDS_INFINITE) {
        gfi_report(&cache->slab.host, GF_ERR_INVALID_ARGUMENT,
                   "the %s cache cannot advance by %g seconds", gfi_cache_type_name(cache),
                   (double)real_dt);
        return;
    }
    cache->now += real_dt;
    for (size_t i = 0; i < cache->pool_room; i++) {
        GfiNamedPool *pool = cache->pools[i];
        if (pool && pool->since) {
            size_t expired = 0;
            while (expired < pool->idle_count &&
                   cache->now - pool->since[expired] >= pool->desc.expire_seconds) {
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
    pool->id.generation = GFI_CLOSING;
    pool->idle_limit = 0;
    pool->next_closing = others;
    return pool;
}

static void gfi_finish_closing(GfiCache *cache, GfiNamedPool *closing) {
    GfiSlab *slab = &cache->slab;
    size_t live = 0;
    for (const GfiNamedPool *pool = closing; pool; pool = pool->next_closing) {
        live += gfi_named_live(pool);
    }
    cache->slab.epoch++;
    slab->forgiving++;
    if (live) {
        gfi_put_live(cache, false);
    }
    while (closing) {
        GfiNamedPool *pool = closing;
        closing = pool->next_closing;
        gfi_discard_oldest(cache, pool, pool->idle_count);
        cache->pools[pool->id.index] = NULL;
        cache->first_gap = pool->id.index < cache->first_gap ? pool->id.index : cache->first_gap;
        gfi_free_idle(cache, pool);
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
    if (cache->slab.clearing || cache->slab.frozen) {
        return gfi_slab_check_idle(&cache->slab, "add a named pool");
    }
    if (!name || !gfi_is_duration(desc->expire_seconds)) {
        return gfi_report(host, GF_ERR_INVALID_ARGUMENT,
                          "a pool of the %s cache needs a name, and expire_seconds of 0 or more",
                          gfi_cache_type_name(cache));
    }
    if (gfi_cache_find(cache, name)) {
        return gfi_report(host, GF_ERR_EXISTS, "the %s cache already has a pool named '%s'",
                          gfi_cache_type_name(cache), name);
    }
    return cache->last_serial + 1 == GFI_CLOSING ? GF_ERR_LIMIT : GF_OK;
}

static bool gfi_find_gap(GfiCache *cache) {
    while (cache->first_gap < cache->pool_room && cache->pools[cache->first_gap]) {
        cache->first_gap++;
    }
    if (cache->first_gap == cache->pool_room) {
        size_t room = cache->pool_room ? 2 * cache->pool_room : GFI_FIRST_ROOM;
        const GfiHost *host = &cache->slab.host;
        GfiNamedPool **pools = gfi_alloc_array(host, room, sizeof *pools, _Alignof(GfiNamedPool *));
        if (!pools) {
            return false;
        }
        for (size_t i = 0; i < room; i++) {
            pools[i] = i < cache->pool_room ? cache->pools[i] : NULL;
        }
        gfi_free(host, cache->pools, cache->pool_room * sizeof *pools);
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
    size_t prefab_at = gfi_prefab_offset(cache->type->slot.align);
    size_t name_at = prefab_at + cache->type->slot.stride;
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
    cache->slab.epoch++;
    *added = cache->pools[pool->id.index] = pool;
    return GF_OK;
}

GfResult gfi_cache_prewarm(GfiCache *cache, GfiNamedPool *pool, size_t count) {
    for (size_t i = 0; i < count && i < pool->desc.max_idle; i++) {
        GfiSlot made;
        GfResult result = gfi_cache_create(cache, pool, &made);
        if (result != GF_OK) {
            gfi_finish_closing(cache, gfi_begin_closing(cache, pool, NULL));
            return result;
        }
        gfi_cache_park(cache, pool, made.index);
    }
    return GF_OK;
}

/* ---- Statistics ---- */

static size_t gfi_own_bytes(const GfiNamedPool *pool) {
    return pool->bytes + pool->idle_room * gfi_idle_entry_bytes(pool);
}

static GfCacheStats gfi_named_stats(const GfiCache *cache, const GfiNamedPool *pool) {
    size_t live = gfi_named_live(pool);
    return (GfCacheStats){
        .live = live,
        .idle = pool->idle_count,
        .created = pool->created,
        .destroyed = pool->destroyed,
        .acquired = pool->released + live,
        .released = pool->released,
        .bytes = gfi_own_bytes(pool) + pool->objects * cache->type->slot.stride,
    };
}

GfCacheStats gfi_cache_stats(const GfiCache *cache, const char *name) {
    if (name) {
        const GfiNamedPool *pool = gfi_cache_find(cache, name);
        return pool ? gfi_named_stats(cache, pool) : (GfCacheStats){0};
    }
    GfPoolStats slots = gfi_slab_stats(&cache->slab);
    GfCacheStats stats = {
        .live = slots.live,
        .created = cache->created,
        .destroyed = cache->destroyed,
        .acquired = slots.acquired,
        .released = slots.released,
        .bytes = slots.bytes + cache->pool_room * sizeof *cache->pools +
                 cache->names.capacity * sizeof *cache->names.entries,
    };
    for (size_t i = 0; i < cache->pool_room; i++) {
        if (cache->pools[i]) {
            stats.idle += cache->pools[i]->idle_count;
            stats.bytes += gfi_own_bytes(cache->pools[i]);
        }
    }
    return stats;
}

size_t gfi_cache_list(const GfiCache *cache, GfNamedCacheStats *out, size_t max) {
    for (size_t i = 0, count = 0; i < cache->pool_room && count < max; i++) {
        const GfiNamedPool *pool = cache->pools[i];
        if (pool && !gfi_is_closing(pool)) {
            out[count++] = (GfNamedCacheStats){pool->name, gfi_named_stats(cache, pool)};
        }
    }
    return cache->names.count;
}
