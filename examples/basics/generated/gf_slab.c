/* gf_slab.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_slab.h"

#include <string.h>

static const char *gfi_slab_type_name(const GfiSlab *slab) {
    return slab->type ? slab->type->name : "object";
}

/* ---- Finding and refusing ---- */

static size_t gfi_slab_search(const GfiSlab *slab, const void *object, size_t *number) {
    for (*number = 0; *number < slab->block_count; ++*number) {
        GfiBlock block = gfi_slab_block(slab, *number);
        size_t stride = slab->type->stride;
        uintptr_t distance = (uintptr_t)object - (uintptr_t)block.objects;
        if (distance < block.count * stride && block.objects) {
            return distance % stride ? GFI_NO_SLOT : block.first + distance / stride;
        }
    }
    return GFI_NO_SLOT;
}

static bool gfi_slab_is_live(const GfiSlab *slab, size_t index) {
    return index < slab->used && (slab->generations[index] & 1);
}

size_t gfi_slab_find(const GfiSlab *slab, const void *object) {
    size_t number;
    return gfi_slab_search(slab, object, &number);
}

size_t gfi_slab_find_live_slowly(const GfiSlab *slab, const void *object) {
    size_t index = gfi_slab_find(slab, object);
    return gfi_slab_is_live(slab, index) ? index : GFI_NO_SLOT;
}

size_t gfi_slab_withdraw_slowly(GfiSlab *slab, void *object) {
    size_t number, index = gfi_slab_search(slab, object, &number);
    if (!gfi_slab_is_live(slab, index) || slab->frozen) {
        return GFI_NO_SLOT;
    }
    if (slab->map) {
        slab->map->arcs[gfi_map_arc(slab->map, object)] = (uint8_t)number;
    }
    gfi_slab_expire(slab, &slab->generations[index], object);
    return index;
}

GfResult gfi_slab_refuse(const GfiSlab *slab, const void *object, const char *action) {
    size_t index = gfi_slab_find(slab, object);
    if (slab->frozen && gfi_slab_is_live(slab, index)) {
        return gfi_slab_check_idle(slab, action);
    }
    GfResult code = index == GFI_NO_SLOT ? GF_ERR_FOREIGN : GF_ERR_DOUBLE_RELEASE;
    return gfi_slab_refuse_as(slab, code, object, action);
}

GfResult gfi_slab_refuse_as(const GfiSlab *slab, GfResult code, const void *object,
                            const char *action) {
    if (code == GF_ERR_FOREIGN) {
        return gfi_report(&slab->host, GF_ERR_FOREIGN, "cannot %s %p: it is no %s of this pool",
                          action, object, gfi_slab_type_name(slab));
    }
    return slab->clearing || slab->forgiving
               ? GF_ERR_DOUBLE_RELEASE
               : gfi_report(&slab->host, GF_ERR_DOUBLE_RELEASE,
                            "cannot %s the %s at %p: it was already given back", action,
                            gfi_slab_type_name(slab), object);
}

GfResult gfi_slab_refuse_handle(const GfiSlab *slab) {
    return slab->clearing || slab->forgiving
               ? GF_ERR_STALE
               : gfi_report(&slab->host, GF_ERR_STALE, "cannot release by a stale %s handle",
                            gfi_slab_type_name(slab));
}

GfResult gfi_slab_check_idle(const GfiSlab *slab, const char *action) {
    if (GFI_UNLIKELY(slab->frozen)) {
        return gfi_pool_refuse_frozen(&slab->host, gfi_slab_type_name(slab), action);
    }
    if (GFI_UNLIKELY(slab->hook_depth || slab->clearing)) {
        return gfi_report(&slab->host, GF_ERR_BUSY, "cannot %s from a hook of %s", action,
                          gfi_slab_type_name(slab));
    }
    return GF_OK;
}

bool gfi_slab_may_acquire(const GfiSlab *slab) {
    return slab->frozen ? gfi_slab_check_idle(slab, "acquire") == GF_OK : !slab->clearing;
}

/* ---- The directory, and the limits of the inline paths ---- */

static void gfi_slab_list_block(GfiSlab *slab, size_t number) {
    GfiBlock block = gfi_slab_block(slab, number);
    size_t stride = slab->type->stride;
    unsigned bits = gfi_granule_bits(stride);
    size_t last = (block.first + block.count - 1 + slab->lead) >> bits;
    for (size_t granule = (block.first + slab->lead) >> bits; granule <= last; granule++) {
        slab->directory[granule] = (uintptr_t)block.objects - block.first * stride;
    }
}

static bool gfi_slab_is_in_hole(const GfiSlab *slab, size_t index) {
    return slab->holes >> gfi_slab_block_number(slab, index) & 1;
}

/* Trim stacks the slots of holes lowest, so the inline path can have those above them. */
static size_t gfi_slab_floor_over_holes(const GfiSlab *slab) {
    if (slab->kind == GFI_SLAB_BITS) {
        return SIZE_MAX;
    }
    size_t depth = slab->free_count;
    while (depth && !gfi_slab_is_in_hole(slab, slab->free[depth - 1])) {
        depth--;
    }
    return depth;
}

static size_t gfi_slab_marked_in(const GfiSlab *slab, GfiBlock block) {
    size_t count = slab->used > block.first && block.objects ? slab->used - block.first : 0;
    return count < block.count ? count : block.count;
}

static void gfi_slab_close(GfiSlab *slab) {
    slab->floor = slab->direct_floor = SIZE_MAX;
    slab->mark_room = 0;
}

static GFI_NOINLINE void gfi_slab_set_mapped_limits(GfiSlab *slab) {
    GfiBlockMap *map = slab->map;
    slab->direct = 0;
    slab->direct_floor = SIZE_MAX;
    slab->floor = slab->holes ? gfi_slab_floor_over_holes(slab) : 0;
    for (size_t number = 0; number < slab->block_count; number++) {
        GfiBlock block = gfi_slab_block(slab, number);
        map->marked[number] = slab->frozen ? 0 : gfi_slab_marked_in(slab, block);
        if (block.first <= slab->used) {
            slab->marked = &map->marked[number];
            slab->mark_room = block.objects ? block.first + block.count : 0;
        }
    }
}

GFI_INLINE void gfi_slab_open(GfiSlab *slab) {
    if (slab->map) {
        gfi_slab_set_mapped_limits(slab);
    } else {
        slab->direct = slab->used;
        slab->floor = slab->direct_floor = 0;
        slab->marked = &slab->direct;
        slab->mark_room = slab->capacity;
    }
}

void gfi_slab_set_limits(GfiSlab *slab) {
    gfi_slab_open(slab);
    if (slab->clearing || slab->frozen) {
        slab->direct = slab->frozen ? 0 : slab->direct;
        gfi_slab_close(slab);
    }
}

void gfi_slab_freeze(GfiSlab *slab, bool frozen) {
    slab->frozen = frozen;
    gfi_slab_set_limits(slab);
}

/* Call it after any change to the blocks. */
static void gfi_slab_remap(GfiSlab *slab) {
    if (slab->map) {
        gfi_map_draw(slab->map, slab->block_count, slab->type->stride);
    }
    for (size_t number = 0; number < slab->block_count; number++) {
        gfi_slab_list_block(slab, number);
    }
    gfi_slab_set_limits(slab);
}

/* ---- The arrays ---- */

/* Where each array starts in the one allocation. The widest items come first. */
typedef struct GfiArrayPlan {
    size_t summary, map, directory, generations, free, deferred, births, bytes;
} GfiArrayPlan;

static GfiArrayPlan gfi_plan_arrays(const GfiSlab *slab, size_t room) {
    bool has_map = room > slab->first_count;
    size_t words = slab->kind == GFI_SLAB_BITS ? gfi_words_for(room) : 0;
    size_t granules = ((room - 1 + slab->lead) >> gfi_granule_bits(slab->type->stride)) + 1;
    GfiArrayPlan plan;
    plan.summary = words * sizeof(uint64_t);
    plan.map = plan.summary + gfi_words_for(words) * sizeof(uint64_t);
    plan.directory = plan.map + (has_map ? sizeof(GfiBlockMap) : 0);
    plan.generations = plan.directory + granules * sizeof(uintptr_t);
    plan.free = plan.generations + room * sizeof(uint32_t);
    plan.deferred = plan.free + (slab->kind == GFI_SLAB_NUMBERS ? room * sizeof(uint32_t) : 0);
    plan.births = plan.deferred + (slab->type->deferred ? room * sizeof(uint32_t) : 0);
    plan.bytes = plan.births + (slab->type->births ? room * sizeof(uint32_t) : 0);
    return plan;
}

static void gfi_free_arrays(GfiSlab *slab) {
    if (slab->arrays) {
        size_t bytes = gfi_plan_arrays(slab, slab->room).bytes;
        gfi_free(&slab->host, slab->arrays, bytes);
        slab->bytes -= bytes;
    }
}

static void *gfi_moved_array(char *to, const void *from, size_t bytes) {
    return bytes ? memcpy(to, from, bytes) : to;
}

static GfiBlockMap *gfi_moved_map(const GfiSlab *slab, GfiBlockMap *map) {
    if (slab->map) {
        *map = *slab->map;
    } else {
        *map = (GfiBlockMap){.objects = {slab->objects}, .counts = {slab->first_count}};
    }
    return map;
}

/* Follow it with gfi_slab_remap. */
static bool gfi_move_arrays(GfiSlab *slab, size_t room) {
    GfiArrayPlan plan = gfi_plan_arrays(slab, room);
    char *arrays = gfi_alloc(&slab->host, plan.bytes, sizeof(uint64_t));
    if (!arrays) {
        return false;
    }
    size_t numbers = slab->used * sizeof(uint32_t), words = gfi_words_for(slab->used);
    slab->generations = gfi_moved_array(arrays + plan.generations, slab->generations,
                                        slab->touched * sizeof(uint32_t));
    if (slab->kind == GFI_SLAB_NUMBERS) {
        memset(arrays + plan.free, 0, plan.deferred - plan.free); /* A release reads it. */
        slab->free = gfi_moved_array(arrays + plan.free, slab->free, numbers);
    } else {
        slab->reusable = gfi_moved_array(arrays, slab->reusable, words * sizeof(uint64_t));
        slab->summary = gfi_moved_array(arrays + plan.summary, slab->summary,
                                        gfi_words_for(words) * sizeof(uint64_t));
    }
    if (slab->type->deferred) {
        memset(arrays + plan.deferred, 0, plan.births - plan.deferred);
        slab->deferred = gfi_moved_array(arrays + plan.deferred, slab->deferred, numbers);
    }
    if (slab->type->births) {
        slab->births = gfi_moved_array(arrays + plan.births, slab->births, numbers);
    }
    bool has_map = plan.directory != plan.map;
    slab->map = has_map ? gfi_moved_map(slab, (void *)(arrays + plan.map)) : NULL;
    slab->directory = (void *)(arrays + plan.directory);
    gfi_free_arrays(slab);
    slab->arrays = arrays;
    slab->room = room;
    slab->bytes += plan.bytes;
    return true;
}

/* ---- Blocks ---- */

static uint64_t gfi_slab_block_bytes(const GfiSlab *slab, size_t count) {
    uint64_t exact = (uint64_t)count * slab->type->stride;
    return (exact + GFI_BLOCK_ALIGN - 1) / GFI_BLOCK_ALIGN * GFI_BLOCK_ALIGN;
}

char *gfi_slab_alloc_objects(GfiSlab *slab, size_t count) {
    uint64_t bytes = gfi_slab_block_bytes(slab, count);
    size_t align = slab->type->align > GFI_BLOCK_ALIGN ? slab->type->align : GFI_BLOCK_ALIGN;
    char *objects = bytes == (size_t)bytes ? gfi_alloc(&slab->host, (size_t)bytes, align) : NULL;
    if (objects) {
        GFI_POISON(objects, (size_t)bytes);
        slab->bytes += (size_t)bytes;
    }
    return objects;
}

void gfi_slab_free_objects(GfiSlab *slab, char *objects, size_t count) {
    if (objects) {
        size_t bytes = (size_t)gfi_slab_block_bytes(slab, count);
        GFI_UNPOISON(objects, bytes);
        gfi_free(&slab->host, objects, bytes);
        slab->bytes -= bytes;
    }
}

void gfi_slab_init_empty(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config) {
    uint64_t life = gfi_new_identity(slab);
    *slab = (GfiSlab){
        .fresh_generation = gfi_first_generation(type->name, config ? config->handle_seed : 0),
        .changes = life,
        .ignored = life,
        .life = life,
        .epoch = life,
        .type = type,
        .host = gfi_pool_host(config),
    };
}

GfResult gfi_slab_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config,
                       GfiSlabKind kind) {
    size_t count = gfi_pool_first_capacity(config, type);
    gfi_slab_init_empty(slab, type, config);
    slab->kind = kind;
    slab->capacity = slab->first_count = count;
    slab->lead = (0 - count) % ((size_t)1 << gfi_granule_bits(type->stride));
    slab->block_count = 1;
    slab->objects = gfi_slab_alloc_objects(slab, count);
    if (!slab->objects || !gfi_move_arrays(slab, count)) {
        gfi_slab_destroy(slab);
        return GF_ERR_OUT_OF_MEMORY;
    }
    gfi_slab_remap(slab);
    return GF_OK;
}

void gfi_slab_destroy(GfiSlab *slab) {
    for (size_t number = 0; number < slab->block_count; number++) {
        GfiBlock block = gfi_slab_block(slab, number);
        gfi_slab_free_objects(slab, block.objects, block.count);
    }
    gfi_free_arrays(slab);
    *slab = (GfiSlab){.host = slab->host};
}

/* Adds a block of at least `count` slots. */
static GfResult gfi_slab_grow(GfiSlab *slab, size_t count) {
    if (!slab->type) {
        return gfi_pool_refuse_unready(&slab->host);
    }
    size_t most = slab->type->limit - slab->capacity;
    if (count > most) {
        return GF_ERR_LIMIT;
    }
    size_t granule = (size_t)1 << gfi_granule_bits(slab->type->stride);
    count = count > slab->capacity ? count : slab->capacity;
    count = (count + granule - 1) / granule * granule;
    count = count < most ? count : most;
    char *objects = gfi_slab_alloc_objects(slab, count);
    size_t capacity = slab->capacity + count;
    if (!objects || (capacity > slab->room && !gfi_move_arrays(slab, capacity))) {
        gfi_slab_free_objects(slab, objects, count);
        return GF_ERR_OUT_OF_MEMORY;
    }
    size_t number = slab->block_count++;
    slab->map->objects[number] = objects;
    slab->map->firsts[number] = slab->capacity;
    slab->map->counts[number] = count;
    slab->capacity = capacity;
    gfi_slab_remap(slab);
    return GF_OK;
}

static bool gfi_slab_fill_hole(GfiSlab *slab, size_t number) {
    slab->map->objects[number] = gfi_slab_alloc_objects(slab, slab->map->counts[number]);
    if (!slab->map->objects[number]) {
        return false;
    }
    slab->holes &= ~(UINT32_C(1) << number);
    gfi_slab_remap(slab);
    return true;
}

/* Follow it with gfi_slab_remap. */
static void gfi_slab_make_holes(GfiSlab *slab, uint32_t blocks) {
    slab->holes |= blocks;
    for (; blocks; blocks &= blocks - 1) {
        unsigned number = gfi_lowest_bit(blocks);
        gfi_slab_free_objects(slab, slab->map->objects[number], slab->map->counts[number]);
        slab->map->objects[number] = NULL;
    }
}

bool gfi_slab_reach(GfiSlab *slab, size_t index) {
    if (!gfi_slab_may_acquire(slab)) {
        return false;
    }
    if (slab->holes && gfi_slab_is_in_hole(slab, index) &&
        !gfi_slab_fill_hole(slab, gfi_slab_block_number(slab, index))) {
        slab->refused++;
        return false;
    }
    return true;
}

GfResult gfi_slab_provide(GfiSlab *slab, size_t count) {
    while (slab->holes && slab->map->firsts[gfi_lowest_bit(slab->holes)] < count) {
        if (!gfi_slab_fill_hole(slab, gfi_lowest_bit(slab->holes))) {
            return GF_ERR_OUT_OF_MEMORY;
        }
    }
    return count > slab->capacity ? gfi_slab_grow(slab, count - slab->capacity) : GF_OK;
}

/* ---- Spare slots ---- */

/* How many acquires take a free slot before one comes to a hole. */
static size_t gfi_slab_spare_before_hole(const GfiSlab *slab) {
    size_t count = 0, hole = slab->map->firsts[gfi_lowest_bit(slab->holes)];
    if (slab->kind == GFI_SLAB_NUMBERS) {
        size_t depth = slab->floor == SIZE_MAX ? gfi_slab_floor_over_holes(slab) : slab->floor;
        count = slab->free_count - depth;
        if (depth) {
            return count;
        }
    } else {
        for (size_t index = 0; index < hole && index < slab->used; index++) {
            count += gfi_slab_is_reusable(slab, index);
        }
    }
    for (size_t index = slab->used; index < hole; index++) {
        count += index >= slab->touched || slab->generations[index] != GFI_RETIRED;
    }
    return count;
}

static size_t gfi_slab_spare(const GfiSlab *slab) {
    return slab->holes
               ? gfi_slab_spare_before_hole(slab)
               : slab->capacity - slab->retired - slab->deferred_count - gfi_slab_live(slab);
}

GfResult gfi_slab_reserve(GfiSlab *slab, size_t spare) {
    uint32_t holes = slab->holes;
    GfResult result = slab->frozen ? gfi_slab_check_idle(slab, "reserve") : GF_OK;
    while (result == GF_OK && spare > gfi_slab_spare(slab)) {
        if (!slab->holes) {
            result = gfi_slab_grow(slab, spare - gfi_slab_spare(slab));
        } else if (!gfi_slab_fill_hole(slab, gfi_lowest_bit(slab->holes))) {
            result = GF_ERR_OUT_OF_MEMORY;
        }
    }
    if (result != GF_OK && holes != slab->holes) {
        gfi_slab_make_holes(slab, holes & ~slab->holes);
        gfi_slab_remap(slab);
    }
    return result;
}

static GFI_NOINLINE bool gfi_slab_make_room_at_mark(GfiSlab *slab) {
    if (slab->used < slab->capacity) {
        gfi_slab_set_limits(slab); /* The mark may have come to another block. */
        return gfi_slab_reach(slab, slab->used);
    }
    if (!gfi_slab_may_acquire(slab)) {
        return false;
    }
    GfResult result = gfi_slab_grow(slab, 1);
    slab->refused += result == GF_ERR_LIMIT || result == GF_ERR_OUT_OF_MEMORY;
    return result == GF_OK;
}

GfiSlot gfi_slab_extend(GfiSlab *slab) {
    while (GFI_LIKELY(slab->used < slab->mark_room) || gfi_slab_make_room_at_mark(slab)) {
        size_t index = slab->used++;
        ++*slab->marked;
        slab->withheld++;
        if (GFI_UNLIKELY(index % 64 == 0) && slab->kind == GFI_SLAB_BITS) {
            slab->reusable[index / 64] = 0;
            if (index / 64 % 64 == 0) {
                slab->summary[index / 64 / 64] = 0;
            }
        }
        uint32_t *generation = &slab->generations[index];
        if (index == slab->touched) {
            slab->touched++;
            *generation = slab->fresh_generation;
        }
        /* A clear leaves the generations of live slots odd. */
        slab->retired += *generation == UINT32_MAX;
        *generation += *generation & 1;
        if (GFI_LIKELY(*generation != GFI_RETIRED)) {
            GfiSlot slot = {gfi_slab_object(slab, index, slab->type->stride), index};
            GFI_UNPOISON(slot.object, slab->type->stride);
            return slot;
        }
    }
    return (GfiSlot){NULL, GFI_NO_SLOT};
}

/* ---- Trimming and clearing ---- */

static size_t gfi_slab_touched_end(const GfiSlab *slab, GfiBlock block) {
    return block.first + block.count < slab->touched ? block.first + block.count : slab->touched;
}

static bool gfi_slab_may_trim(const GfiSlab *slab, GfiBlock block) {
    for (size_t index = block.first; index < gfi_slab_touched_end(slab, block); index++) {
        if (!gfi_is_trimmable(slab->generations[index]) ||
            (index < slab->used && !gfi_slab_is_reusable(slab, index))) {
            return false;
        }
    }
    return block.objects != NULL;
}

/* Forgets the slots of the last block, which is a hole. None of their handles may come back. */
static void gfi_slab_drop_last_block(GfiSlab *slab) {
    GfiBlock block = gfi_slab_block(slab, --slab->block_count);
    for (size_t index = block.first; index < slab->touched; index++) {
        gfi_slab_outgrow(slab, slab->generations[index]);
    }
    slab->holes &= ~(UINT32_C(1) << slab->block_count);
    slab->capacity = block.first;
    slab->touched = slab->touched < block.first ? slab->touched : block.first;
    slab->used = slab->used < block.first ? slab->used : block.first;
}

void gfi_slab_trim(GfiSlab *slab) {
    uint32_t idle = 0;
    for (size_t number = 1; number < slab->block_count; number++) {
        idle |= (uint32_t)gfi_slab_may_trim(slab, gfi_slab_block(slab, number)) << number;
    }
    slab->free_count = 0;
    gfi_slab_make_holes(slab, idle);
    while (slab->block_count > 1 && slab->holes >> (slab->block_count - 1)) {
        gfi_slab_drop_last_block(slab);
    }
    if (slab->capacity < slab->room) {
        (void)gfi_move_arrays(slab, slab->capacity); /* Without memory, the larger ones serve. */
    }
    gfi_slab_remap(slab);
    gfi_slab_disturb(slab);
    slab->epoch++;
}

static void gfi_slab_end_loops(GfiSlab *slab) {
    gfi_slab_disturb(slab);
    slab->life++;
}

GfResult gfi_slab_begin_clear(GfiSlab *slab) {
    GfResult result = gfi_slab_check_idle(slab, "clear or destroy the pool");
    if (result == GF_OK) {
        slab->clearing = true;
        gfi_slab_close(slab);
    }
    return result;
}

void gfi_slab_end_clear(GfiSlab *slab) {
    for (size_t index = 0; GFI_TRACING && index < slab->used; index++) {
        if (slab->generations[index] & 1) {
            GF_TRACE_RELEASE(gfi_slab_object(slab, index, slab->type->stride), slab->type->name);
        }
    }
    for (size_t number = 0; GFI_POISONING && number < slab->block_count; number++) {
        GfiBlock block = gfi_slab_block(slab, number);
        GFI_POISON(block.objects, gfi_slab_marked_in(slab, block) * slab->type->stride);
    }
    slab->changes += gfi_slab_live(slab);
    slab->used = slab->free_count = slab->withheld = slab->lowest = 0;
    slab->clearing = false;
    gfi_slab_open(slab);
    gfi_slab_end_loops(slab);
}

void gfi_slab_settle(GfiSlab *slab) {
    gfi_slab_set_limits(slab);
    gfi_slab_end_loops(slab);
}

GfPoolStats gfi_slab_stats(const GfiSlab *slab) {
    size_t live = gfi_slab_live(slab), spare = gfi_slab_spare(slab);
    uint64_t released = slab->changes - slab->ignored;
    return (GfPoolStats){
        .live = live,
        .spare = spare,
        .peak = slab->peak > live ? slab->peak : live,
        .capacity = live + spare,
        .acquired = released + live,
        .released = released,
        .bytes = slab->bytes,
        .refused = slab->refused,
    };
}
