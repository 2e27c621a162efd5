#include "gf_cache_member.h"

#include "gf_cache_load.h"
#include "gf_cache_snapshot.h"

static void gfi_cache_member_end_clear(void *core) {
    gfi_cache_end_clear(core);
}

/* In a clear no hook can get or put, so the stacks stay as they are while hooks run. */
static void gfi_cache_member_drain(void *core) {
    GfiCache *cache = core;
    for (size_t i = 0; i < cache->pool_room; i++) {
        GfiNamedPool *pool = cache->pools[i];
        size_t count = pool ? pool->idle_count : 0;
        for (size_t place = 0; place < count; place++) {
            pool->idle_count--;
            pool->withheld++;
            cache->slab.free_count--;
            cache->slab.withheld++;
            gfi_cache_discard(cache, pool, pool->idle[place]);
        }
    }
}

/* Pools count by name, since an older save or another order of adding may move them. */
static uint64_t gfi_cache_member_checksum(const void *core, const GfiMember *member) {
    const GfiCache *cache = core;
    uint64_t sum = member->hash(core);
    for (size_t i = 0; i < cache->pool_room; i++) {
        const GfiNamedPool *pool = cache->pools[i];
        size_t live = pool ? pool->objects - pool->idle_count - pool->withheld : 0;
        if (live) {
            GfiShape text = {.kind = GFI_SHAPE_TEXT, .size = pool->name_length + 1};
            sum += gfi_hash_pair(0, gfi_hash_value(pool->name, &text), live);
        }
    }
    return sum;
}

/* Returns how many objects are idle. */
static size_t gfi_put_named_pools(const GfiCache *cache, GfiCborWriter *out) {
    size_t count = cache->pool_room, idle = 0;
    while (count && !cache->pools[count - 1]) {
        count--;
    }
    gfi_put_key(out, "pools");
    gfi_put_head(out, GFI_CBOR_ARRAY, count);
    for (size_t i = 0; i < count; i++) {
        const GfiNamedPool *pool = cache->pools[i];
        if (pool) {
            gfi_put_head(out, GFI_CBOR_MAP, 2);
            gfi_put_key(out, "name");
            gfi_put_name(out, pool->name);
            gfi_put_uint(out, "idle", pool->idle_count);
            idle += pool->idle_count;
        } else {
            gfi_put_head(out, GFI_CBOR_SIMPLE, GFI_CBOR_NULL);
        }
    }
    return idle;
}

static void gfi_put_idle_objects(const GfiCache *cache, GfiCborWriter *out, size_t count) {
    uint8_t *clock = gfi_put_numbers(out, "clock", GFI_NUMBER_F64, 1);
    uint8_t *idle = gfi_put_numbers(out, "idle", GFI_NUMBER_U32, count);
    uint8_t *since = gfi_put_numbers(out, "idle_since", GFI_NUMBER_F64, count);
    if (!out->data) {
        return;
    }
    gfi_set_u64_at(clock, 0, gfi_bits64(&cache->now, 0));
    for (size_t i = 0, at = 0; i < cache->pool_room; i++) {
        const GfiNamedPool *pool = cache->pools[i];
        for (size_t place = 0; pool && place < pool->idle_count; place++, at++) {
            gfi_set_u32_at(idle, at, pool->idle[place]);
            gfi_set_u64_at(since, at,
                           gfi_bits64(pool->since ? &pool->since[place] : &cache->now, 0));
        }
    }
}

static bool gfi_cache_member_save(const void *core, const GfiMember *member, GfiEncoder *encoder) {
    const GfiCache *cache = core;
    const GfiSlab *slab = &cache->slab;
    GfiCborWriter *out = &encoder->out;
    gfi_put_map(out, member->name, 7 + GFI_SLOT_KEYS);
    gfi_put_word(out, "type", member->kind->type);
    size_t idle = gfi_put_named_pools(cache, out), vacant = slab->free_count - idle;
    gfi_put_idle_objects(cache, out, idle);
    GfiSlotArrays arrays = gfi_slab_put_slots(slab, out, vacant);
    for (uint32_t link = cache->vacancy; arrays.free && vacant;
         link = slab->free[link & ~GFI_VACANT]) {
        gfi_set_u32_at(arrays.free, --vacant, link & ~GFI_VACANT);
    }
    gfi_slab_list_live(slab, arrays.live);
    GfiRows rows = gfi_slab_rows(slab, arrays.live, gfi_slab_live(slab));
    uint8_t *owners = gfi_put_numbers(out, "owners", GFI_NUMBER_U32, rows.count);
    for (size_t row = 0; owners && row < rows.count; row++) {
        gfi_set_u32_at(owners, row, slab->free[gfi_u32_at(arrays.live, row)]);
    }
    return gfi_encode_table(encoder, "objects", member->shape, &rows);
}

const GfiMemberKind gfi_cache_member = {
    .type = "cache",
    .status = gfi_slab_member_status,
    .freeze = gfi_slab_member_freeze,
    .begin_clear = gfi_slab_member_begin_clear,
    .end_clear = gfi_cache_member_end_clear,
    .drain = gfi_cache_member_drain,
    .reseed = gfi_slab_member_reseed,
    .epoch = gfi_slab_member_epoch,
    .snapshot = gfi_cache_snapshot,
    .snapshot_bound = gfi_cache_snapshot_bound,
    .before_restore = gfi_cache_before_restore,
    .restore = gfi_cache_restore,
    .after_restore = gfi_cache_after_restore,
    .checksum = gfi_cache_member_checksum,
    .save = gfi_cache_member_save,
    .check_types = gfi_check_object_types,
    .load = gfi_cache_load,
    .discard = gfi_cache_discard_loaded,
    .adopt = gfi_cache_adopt,
};
