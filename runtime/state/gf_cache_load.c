#include "gf_cache_load.h"

/* A saved cache, checked. The lists of idle objects go pool by pool, oldest first. */
typedef struct GfiSavedCache {
    GfiSavedSlots slots;
    const GfiCbor *pools;
    GfiSavedNumbers idle;
    const uint8_t *since;
    const uint8_t *owners;
    uint64_t clock_bits;
} GfiSavedCache;

static double gfi_time_from_bits(uint64_t bits) {
    double time;
    memcpy(&time, &bits, sizeof time);
    return time;
}

static bool gfi_check_saved_pools(GfiDecoder *decoder, const GfiSavedCache *saved) {
    size_t left = saved->idle.count;
    for (const GfiCbor *pool = saved->pools + 1; pool != gfi_cbor_next(saved->pools);
         pool = gfi_cbor_next(pool)) {
        uint64_t idle;
        if (pool->major == GFI_CBOR_SIMPLE && pool->value == GFI_CBOR_NULL) {
            continue;
        }
        if (!gfi_is_saved_name(gfi_cbor_find(pool, "name"))) {
            return gfi_decode_corrupt(decoder, "a named pool is malformed");
        }
        if (!gfi_decode_uint(decoder, pool, "idle", left, &idle)) {
            return false;
        }
        left -= (size_t)idle;
    }
    return !left || gfi_decode_corrupt(decoder, "an idle object is in no named pool");
}

/* Times that are not negative are in the order of their bits. */
static bool gfi_check_saved_times(GfiDecoder *decoder, const GfiSavedCache *saved) {
    bool ok = saved->clock_bits < UINT64_C(0x7FF0000000000000);
    for (size_t i = 0; ok && i < saved->idle.count; i++) {
        ok = gfi_u64_at(saved->since, i) <= saved->clock_bits;
    }
    return ok || gfi_decode_corrupt(decoder, "its clock or an idle object's time is impossible");
}

static bool gfi_decode_cache(GfiDecoder *decoder, const GfiCbor *map, GfiSavedCache *saved) {
    if (!gfi_decode_numbers(decoder, map, "idle", GFI_NUMBER_U32, &saved->idle) ||
        !gfi_decode_slots(decoder, map, GFI_MAX_OBJECTS, &saved->idle, &saved->slots)) {
        return false;
    }
    const uint8_t *clock = gfi_decode_exactly(decoder, map, "clock", GFI_NUMBER_F64, 1);
    saved->pools = gfi_decode_item(decoder, map, "pools", GFI_CBOR_ARRAY);
    saved->since =
        gfi_decode_exactly(decoder, map, "idle_since", GFI_NUMBER_F64, saved->idle.count);
    saved->owners =
        gfi_decode_exactly(decoder, map, "owners", GFI_NUMBER_U32, saved->slots.counts.live);
    if (!clock || !saved->pools || !saved->since || !saved->owners) {
        return false;
    }
    saved->clock_bits = gfi_u64_at(clock, 0);
    return gfi_check_saved_pools(decoder, saved) && gfi_check_saved_times(decoder, saved);
}

/* ---- Named pools ---- */

/* Adds an empty copy of a running pool, in the first gap from `cache->first_gap` on. */
static bool gfi_copy_named_pool(GfiCache *cache, const GfiNamedPool *running, GfiDecoder *decoder) {
    GfiNamedPool *pool;
    if (gfi_cache_add(cache, running->name, &running->desc, &pool) != GF_OK) {
        return gfi_decode_no_memory(decoder);
    }
    memcpy(pool->prefab, running->prefab, cache->type->slot.stride);
    pool->id.generation = running->id.generation;
    return true;
}

/* Each saved pool takes its old place, since the order of pools decides that of expiry. */
static bool gfi_copy_saved_pools(GfiCache *cache, const GfiCache *running, GfiDecoder *decoder,
                                 const GfiCbor *pools) {
    if (!pools->value) {
        return true;
    }
    cache->pools = gfi_alloc_array(decoder->host, (size_t)pools->value, sizeof(GfiNamedPool *),
                                   _Alignof(GfiNamedPool *));
    if (!cache->pools) {
        return gfi_decode_no_memory(decoder);
    }
    for (; cache->pool_room < pools->value; cache->pool_room++) {
        cache->pools[cache->pool_room] = NULL;
    }
    const GfiCbor *item = pools + 1;
    for (size_t i = 0; i < pools->value; i++, item = gfi_cbor_next(item)) {
        const GfiCbor *name = gfi_cbor_find(item, "name");
        const GfiNamedPool *pool =
            name ? gfi_names_find(&running->names, (const char *)name->data, (size_t)name->value)
                 : NULL;
        if (pool && gfi_cache_find(cache, pool->name)) {
            return gfi_decode_corrupt(decoder, "two named pools have one name");
        }
        cache->first_gap = i;
        if (pool && !gfi_copy_named_pool(cache, pool, decoder)) {
            return false;
        }
    }
    cache->first_gap = 0;
    return true;
}

static bool gfi_copy_other_pools(GfiCache *cache, const GfiCache *running, GfiDecoder *decoder) {
    for (size_t i = 0; i < running->pool_room; i++) {
        const GfiNamedPool *pool = running->pools[i];
        if (pool && !gfi_cache_find(cache, pool->name) &&
            !gfi_copy_named_pool(cache, pool, decoder)) {
            return false;
        }
    }
    cache->last_serial = running->last_serial;
    return true;
}

static bool gfi_refuse_owner(GfiDecoder *decoder, const GfiCbor *pools, size_t owner) {
    const GfiCbor *name = NULL, *item = pools + 1;
    for (size_t i = 0; i <= owner && owner < pools->value; i++, item = gfi_cbor_next(item)) {
        name = gfi_cbor_find(item, "name");
    }
    if (!name) {
        return gfi_decode_corrupt(decoder, "a live object is in no named pool");
    }
    return gfi_trail_fail(&decoder->trail, GF_ERR_NOT_FOUND,
                          "the named pool '%.*s' has live objects; add it before loading",
                          GFI_SHOWN(name));
}

static bool gfi_count_live_objects(GfiCache *cache, GfiDecoder *decoder,
                                   const GfiSavedCache *saved) {
    for (size_t row = 0; row < saved->slots.counts.live; row++) {
        uint32_t owner = gfi_u32_at(saved->owners, row);
        if (owner >= saved->pools->value || !cache->pools[owner]) {
            return gfi_refuse_owner(decoder, saved->pools, owner);
        }
        cache->pools[owner]->objects++;
    }
    return true;
}

/* ---- Objects ---- */

/* A slot gets its link only once its object is made, which tells a discard what to destroy. */
static void gfi_note_loaded(GfiCache *cache, GfiNamedPool *pool, size_t index) {
    cache->slab.free[index] = pool->id.index;
    if (cache->slab.births) {
        cache->slab.births[index] = ++cache->last_birth;
    }
    pool->created++;
    cache->created++;
}

static bool gfi_make_loaded(GfiCache *cache, GfiNamedPool *pool, size_t index,
                            GfiDecoder *decoder) {
    if (!gfi_cache_make_in(cache, pool, index)) {
        return gfi_trail_fail(&decoder->trail, GF_ERR_HOOK,
                              "the create hook failed for an object of '%.200s'", pool->name);
    }
    gfi_note_loaded(cache, pool, index);
    return true;
}

/* The oldest give way if the pool is gone, or now keeps fewer. */
static bool gfi_load_idle(GfiCache *cache, GfiNamedPool *pool, GfiDecoder *decoder,
                          const GfiSavedCache *saved, size_t first, size_t count) {
    size_t most = pool ? pool->desc.max_idle : 0, kept = count < most ? count : most;
    for (size_t i = first; i < first + count - kept; i++) {
        gfi_cache_push_vacant(cache, gfi_u32_at(saved->idle.data, i));
    }
    if (!pool) {
        return true;
    }
    pool->objects += kept;
    if (!gfi_cache_make_idle_room(cache, pool, pool->objects)) {
        return gfi_decode_no_memory(decoder);
    }
    for (size_t i = first + count - kept; i < first + count; i++) {
        uint32_t index = gfi_u32_at(saved->idle.data, i);
        if (!gfi_make_loaded(cache, pool, index, decoder)) {
            return false;
        }
        if (pool->since) {
            pool->since[pool->idle_count] = gfi_time_from_bits(gfi_u64_at(saved->since, i));
        }
        pool->idle[pool->idle_count++] = index;
    }
    return true;
}

static bool gfi_load_spare_slots(GfiCache *cache, GfiDecoder *decoder, const GfiSavedCache *saved) {
    for (size_t i = 0; i < saved->slots.counts.free; i++) {
        gfi_cache_push_vacant(cache, gfi_u32_at(saved->slots.free, i));
    }
    const GfiCbor *item = saved->pools + 1;
    for (size_t i = 0, first = 0; i < saved->pools->value; i++, item = gfi_cbor_next(item)) {
        const GfiCbor *idle = gfi_cbor_find(item, "idle");
        size_t count = idle ? (size_t)idle->value : 0;
        if (!gfi_load_idle(cache, cache->pools[i], decoder, saved, first, count)) {
            return false;
        }
        first += count;
    }
    return true;
}

/* It reads over prefabs, before any create hook: filling an optional would reset kept fields. */
static bool gfi_read_live_fields(GfiCache *cache, const GfiMember *member, GfiDecoder *decoder,
                                 const GfiCbor *map, const GfiSavedCache *saved) {
    size_t stride = cache->type->slot.stride;
    for (size_t row = 0; row < saved->slots.counts.live; row++) {
        memcpy(gfi_slab_object(&cache->slab, gfi_u32_at(saved->slots.live, row), stride),
               cache->pools[gfi_u32_at(saved->owners, row)]->prefab, stride);
    }
    GfiRows rows = gfi_slab_rows(&cache->slab, saved->slots.live, saved->slots.counts.live);
    rows.are_made = true;
    return gfi_decode_table(decoder, map, "objects", member->shape, &rows);
}

/* Each object is made from its prefab, and then gets back the fields that were read. */
static bool gfi_make_live_objects(GfiCache *cache, const GfiMember *member, GfiDecoder *decoder,
                                  const GfiSavedCache *saved) {
    size_t stride = cache->type->slot.stride;
    void *fields = gfi_alloc(decoder->host, stride, cache->type->slot.align);
    bool ok = fields || gfi_decode_no_memory(decoder);
    for (size_t row = 0; fields && ok && row < saved->slots.counts.live; row++) {
        GfiNamedPool *pool = cache->pools[gfi_u32_at(saved->owners, row)];
        size_t index = gfi_u32_at(saved->slots.live, row);
        void *object = gfi_slab_object(&cache->slab, index, stride);
        if (cache->type->create || member->details) {
            memcpy(fields, object, stride);
            ok = gfi_make_loaded(cache, pool, index, decoder);
            gfi_cache_copy_unkept(cache, member, object, fields);
        } else {
            gfi_note_loaded(cache, pool, index);
        }
    }
    gfi_free(decoder->host, fields, stride);
    return ok;
}

static bool gfi_load_saved_cache(GfiCache *cache, const GfiCache *running, const GfiMember *member,
                                 GfiDecoder *decoder, const GfiCbor *map) {
    GfiSavedCache saved;
    if (!gfi_decode_cache(decoder, map, &saved) || !gfi_check_object_types(member, decoder, map) ||
        !gfi_copy_saved_pools(cache, running, decoder, saved.pools) ||
        !gfi_count_live_objects(cache, decoder, &saved) ||
        !gfi_slab_load_marks(&cache->slab, decoder, &saved.slots)) {
        return false;
    }
    memset(cache->slab.free, 0xFF, cache->slab.used * sizeof *cache->slab.free);
    cache->now = gfi_time_from_bits(saved.clock_bits);
    return gfi_read_live_fields(cache, member, decoder, map, &saved) &&
           gfi_load_spare_slots(cache, decoder, &saved) &&
           gfi_make_live_objects(cache, member, decoder, &saved);
}

bool gfi_cache_load(void *aside, const void *core, const GfiMember *member, GfiDecoder *decoder,
                    const GfiCbor *saved) {
    const GfiCache *running = core;
    const GfiHost *host = decoder->host;
    GfCacheConfig config = {host->allocator,   host->report,     host->context,
                            running->max_idle, member->capacity, member->handle_seed};
    if (gfi_cache_init(aside, running->type, &config) != GF_OK) {
        return gfi_decode_no_memory(decoder);
    }
    return (!saved || gfi_load_saved_cache(aside, running, member, decoder, saved)) &&
           gfi_copy_other_pools(aside, running, decoder);
}

void gfi_cache_discard_loaded(void *aside, const GfiMember *member) {
    GfiCache *cache = aside;
    (void)member;
    if (!cache->type) {
        return;
    }
    for (size_t index = 0; index < cache->slab.used; index++) {
        if (gfi_cache_slot_is_occupied(&cache->slab, index)) {
            gfi_cache_unmake_in(cache, index);
        }
    }
    for (size_t i = 0; i < cache->pool_room; i++) {
        if (cache->pools[i]) {
            cache->pools[i]->objects = cache->pools[i]->idle_count = 0;
        }
    }
    gfi_cache_destroy(cache);
}

/* The running block stays, since the game may hold its name. It trades stacks with the copy. */
static void gfi_take_over_pool(GfiNamedPool *running, GfiNamedPool *copy) {
    GfiNamedPool old = *running;
    running->idle = copy->idle;
    running->since = copy->since;
    running->idle_room = copy->idle_room;
    running->idle_limit = copy->idle_limit;
    running->idle_count = copy->idle_count;
    running->objects = copy->objects;
    running->created += copy->created;
    running->id = copy->id;
    copy->idle = old.idle;
    copy->since = old.since;
    copy->idle_room = old.idle_room;
    copy->idle_count = copy->objects = 0;
    copy->id = old.id;
}

void gfi_cache_adopt(void *core, void *aside, const GfiMember *member) {
    GfiCache *cache = core, *loaded = aside;
    (void)member;
    GfiNamedPool **pools = loaded->pools;
    size_t pool_room = loaded->pool_room;
    for (size_t i = 0; i < pool_room; i++) {
        GfiNamedPool *copy = pools[i];
        if (copy) {
            pools[i] = gfi_cache_find(cache, copy->name);
            gfi_take_over_pool(pools[i], copy);
            cache->pools[copy->id.index] = copy;
        }
    }
    loaded->pools = cache->pools;
    loaded->pool_room = cache->pool_room;
    cache->pools = pools;
    cache->pool_room = pool_room;
    cache->first_gap = 0;
    cache->now = loaded->now;
    cache->vacancy = loaded->vacancy;
    cache->created += loaded->created;
    cache->last_birth = loaded->last_birth;
    gfi_slab_adopt(&cache->slab, &loaded->slab);
    loaded->slab = (GfiSlab){.host = cache->slab.host};
    gfi_cache_destroy(loaded);
}
