#include "gf_cache_snapshot.h"

typedef struct GfiCacheMarks {
    double now;
    size_t used;
    uint32_t vacancy;
} GfiCacheMarks;

typedef struct GfiNamedMarks {
    size_t objects, idle_count;
} GfiNamedMarks;

/* The start of a tape, which the hooks of a restore need. The slab and the named pools follow. */
typedef struct GfiTapedCache {
    const GfiCacheMarks *marks;
    const uint32_t *links;
    const uint32_t *births;
    GfiTape objects;
} GfiTapedCache;

static void gfi_tape_named_pool(const GfiNamedPool *pool, size_t idle_count, GfiTape *tape) {
    GfiNamedMarks marks = {pool->objects, idle_count};
    gfi_tape_write(tape, &marks, sizeof marks);
    gfi_tape_write(tape, pool->idle, idle_count * sizeof *pool->idle);
    gfi_tape_write(tape, pool->since, pool->since ? idle_count * sizeof *pool->since : 0);
}

static void gfi_tape_cache_slots(const GfiCache *cache, const GfiSlab *slab, GfiTape *tape) {
    GfiCacheMarks marks = {cache->now, slab->used, cache->vacancy};
    gfi_tape_write(tape, &marks, sizeof marks);
    gfi_tape_write(tape, slab->free, slab->used * sizeof *slab->free);
    gfi_tape_write(tape, slab->births, slab->births ? slab->used * sizeof *slab->births : 0);
    gfi_slab_write_objects(slab, tape, gfi_cache_slot_is_occupied);
    gfi_slab_write_marks(slab, tape);
}

void gfi_cache_snapshot(const void *core, const GfiMember *member, GfiTape *tape) {
    const GfiCache *cache = core;
    (void)member;
    gfi_tape_cache_slots(cache, &cache->slab, tape);
    for (size_t i = 0; i < cache->pool_room; i++) {
        if (cache->pools[i]) {
            gfi_tape_named_pool(cache->pools[i], cache->pools[i]->idle_count, tape);
        }
    }
}

size_t gfi_cache_snapshot_bound(const void *core) {
    const GfiCache *cache = core;
    GfiSlab full = cache->slab;
    GfiTape tape = {0};
    full.used = full.touched = full.capacity;
    gfi_tape_cache_slots(cache, &full, &tape);
    for (size_t i = 0; i < cache->pool_room; i++) {
        if (cache->pools[i]) {
            gfi_tape_named_pool(cache->pools[i], cache->pools[i]->idle_room, &tape);
        }
    }
    return tape.size;
}

static GfiTapedCache gfi_read_taped_cache(const GfiSlab *slab, GfiTape *tape) {
    GfiTapedCache taped;
    taped.marks = gfi_tape_next(tape, sizeof *taped.marks);
    size_t bytes = taped.marks->used * sizeof(uint32_t);
    taped.links = gfi_tape_next(tape, bytes);
    taped.births = gfi_tape_next(tape, slab->births ? bytes : 0);
    taped.objects = *tape;
    gfi_slab_taped_objects(slab, taped.marks->used, tape);
    return taped;
}

static bool gfi_was_occupied(const GfiTapedCache *taped, size_t index) {
    return index < taped->marks->used && gfi_link_is_occupied(taped->links[index]);
}

/* Leaves only the objects that the snapshot has too. */
void gfi_cache_before_restore(void *core, const GfiMember *member, GfiTape tape) {
    GfiCache *cache = core;
    GfiSlab *slab = &cache->slab;
    (void)member;
    GfiTapedCache taped = gfi_read_taped_cache(slab, &tape);
    for (size_t index = 0; slab->births && index < slab->used; index++) {
        if (!gfi_cache_slot_is_occupied(slab, index) ||
            (gfi_was_occupied(&taped, index) && taped.births[index] == slab->births[index])) {
            continue;
        }
        GfiNamedPool *pool = gfi_cache_owner(cache, index);
        if (slab->generations[index] & 1) {
            gfi_slab_expire(slab, &slab->generations[index],
                            gfi_slab_object(slab, index, cache->type->slot.stride));
            slab->ignored++; /* It is no put. */
            pool->withheld++;
        }
        gfi_cache_unmake_in(cache, index);
        slab->free[index] = GFI_NO_SLOT;
        pool->destroyed++;
        cache->destroyed++;
    }
}

/* Gives each slot that has lost its object a birth that is not the snapshot's. */
static void gfi_mark_lost_objects(GfiSlab *slab, const GfiTapedCache *taped) {
    for (size_t index = 0; index < taped->marks->used; index++) {
        if (index >= slab->used || !gfi_cache_slot_is_occupied(slab, index)) {
            slab->births[index] = gfi_was_occupied(taped, index) ? ~taped->births[index] : 0;
        }
    }
}

static void gfi_restore_named_pool(GfiCache *cache, GfiNamedPool *pool, GfiTape *tape) {
    const GfiNamedMarks *marks = gfi_tape_next(tape, sizeof *marks);
    if (!cache->slab.births) {
        size_t kept = marks->objects < pool->objects ? marks->objects : pool->objects;
        pool->created += marks->objects - kept;
        cache->created += marks->objects - kept;
        pool->destroyed += pool->objects - kept;
        cache->destroyed += pool->objects - kept;
    }
    pool->objects = marks->objects;
    pool->idle_count = marks->idle_count;
    pool->withheld = 0;
    gfi_tape_read(tape, pool->idle, pool->idle_count * sizeof *pool->idle);
    /* A pool with no object yet has no block, and so no times either. */
    gfi_tape_read(tape, pool->since, pool->since ? pool->idle_count * sizeof *pool->since : 0);
}

static void gfi_restore_around_kept(GfiCache *cache, const GfiMember *member,
                                    GfiTapedCache *taped) {
    const GfiSlab *slab = &cache->slab;
    size_t stride = cache->type->slot.stride;
    const char *objects = gfi_slab_taped_objects(slab, slab->used, &taped->objects);
    for (size_t index = 0; index < slab->used; index++) {
        if (gfi_was_occupied(taped, index)) {
            void *object = gfi_slab_object(slab, index, stride);
            if (slab->births[index] != taped->births[index]) {
                memcpy(object, gfi_cache_owner(cache, index)->prefab, stride);
            }
            gfi_cache_copy_unkept(cache, member, object, objects + index * stride);
        }
    }
}

void gfi_cache_restore(void *core, const GfiMember *member, GfiTape tape) {
    GfiCache *cache = core;
    GfiSlab *slab = &cache->slab;
    size_t old_used = slab->used;
    GfiTapedCache taped = gfi_read_taped_cache(slab, &tape);
    gfi_slab_trace_all(slab, false);
    if (slab->births) {
        gfi_mark_lost_objects(slab, &taped);
    }
    const GfiSlabMarks *marks = gfi_slab_read_marks(slab, &tape);
    memcpy(slab->free, taped.links, slab->used * sizeof *slab->free);
    cache->now = taped.marks->now;
    cache->vacancy = taped.marks->vacancy;
    for (size_t i = 0; i < cache->pool_room; i++) {
        if (cache->pools[i]) {
            gfi_restore_named_pool(cache, cache->pools[i], &tape);
        }
    }
    gfi_slab_repoison(slab, old_used, gfi_cache_slot_is_occupied);
    if (member->details) {
        gfi_restore_around_kept(cache, member, &taped);
    } else {
        gfi_slab_read_objects(slab, marks, &taped.objects, gfi_cache_slot_is_occupied);
    }
    gfi_slab_settle(slab);
    gfi_slab_trace_all(slab, true);
}

/* An idle one stays in its pool's stack until gfi_drop_vacant_from_idle. */
static void gfi_do_without(GfiCache *cache, size_t index) {
    GfiSlab *slab = &cache->slab;
    size_t stride = cache->type->slot.stride;
    gfi_cache_owner(cache, index)->objects--;
    if (slab->generations[index] & 1) {
        gfi_slab_expire(slab, &slab->generations[index], gfi_slab_object(slab, index, stride));
        slab->ignored++;
    } else {
        slab->free_count--;
        slab->withheld++;
    }
    slab->free[index] = GFI_NO_SLOT;
    if (gfi_slab_reclaim(slab, index, stride)) {
        slab->free_count++;
        gfi_cache_push_vacant(cache, index);
    }
}

static void gfi_drop_vacant_from_idle(const GfiSlab *slab, GfiNamedPool *pool) {
    size_t kept = 0;
    for (size_t place = 0; place < pool->idle_count; place++) {
        if (gfi_cache_slot_is_occupied(slab, pool->idle[place])) {
            if (pool->since) {
                pool->since[kept] = pool->since[place];
            }
            pool->idle[kept++] = pool->idle[place];
        }
    }
    pool->idle_count = kept;
}

GfResult gfi_cache_after_restore(void *core, const GfiMember *member, GfiTape tape) {
    GfiCache *cache = core;
    GfiSlab *slab = &cache->slab;
    size_t stride = cache->type->slot.stride;
    GfiTapedCache taped = gfi_read_taped_cache(slab, &tape);
    const char *objects = gfi_slab_taped_objects(slab, slab->used, &taped.objects);
    GfResult result = GF_OK;
    for (size_t index = 0; slab->births && index < slab->used; index++) {
        if (!gfi_was_occupied(&taped, index) || slab->births[index] == taped.births[index]) {
            continue;
        }
        GfiNamedPool *pool = gfi_cache_owner(cache, index);
        if (gfi_cache_make_in(cache, pool, index)) {
            gfi_cache_copy_unkept(cache, member, gfi_slab_object(slab, index, stride),
                                  objects + index * stride);
            slab->births[index] = taped.births[index];
            pool->created++;
            cache->created++;
        } else {
            gfi_do_without(cache, index);
            result = GF_ERR_HOOK;
        }
    }
    for (size_t i = 0; result != GF_OK && i < cache->pool_room; i++) {
        if (cache->pools[i]) {
            gfi_drop_vacant_from_idle(slab, cache->pools[i]);
        }
    }
    gfi_slab_settle(slab);
    return result;
}
