/* gf_slab.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: slots that never move, each with a generation. The layouts, caches and task pools keep
 * their objects here, and differ in how they choose a free slot.
 *
 * Slots are numbered from 0, whatever blocks of memory hold them, so handles do not depend on how a
 * slab grew. Only objects must stay put. All that is known about slots lies in flat arrays, which
 * move when the slab grows: keep a slot's number across a hook or an acquire, never a pointer into
 * them. Nothing is kept inside an object, so no write to a released one can do harm.
 *
 * With one block, a slot and its address follow from each other by arithmetic. With more, a
 * directory gives a slot's address, and a map gives an address's block.
 *
 * The mark parts the slots that have been used since the last clear from those that have not.
 *
 * Inline functions take the stride so that it is a constant in generated code. */
#ifndef GF_SLAB_H
#define GF_SLAB_H

#include "gf_block_map.h"
#include "gf_pool.h"

GFI_BEGIN_C

/* Keeps objects off their neighbours' cache lines where their size allows. */
#define GFI_BLOCK_ALIGN 64

/* The slots from `first` to before `first + count`. A block that trim has freed, with others after
 * it, is a hole: it has no objects, and its slots are free like any other. */
typedef struct GfiBlock {
    char *objects;
    size_t first;
    size_t count;
} GfiBlock;

/* What a layout keeps for each slot, besides its generation. */
typedef enum GfiSlabKind { GFI_SLAB_NUMBERS, GFI_SLAB_BITS } GfiSlabKind;

typedef struct GfiSlot {
    void *object;
    size_t index;
} GfiSlot;

typedef struct GfiSlab {
    /* The state: with the live objects, these decide every later handle and loop. */
    uint32_t *generations; /* Past the mark, an odd one is left from a clear, and is not live. */
    uint32_t *free;        /* GFI_SLAB_NUMBERS: stable's stack of free slots, or a cache's links. */
    size_t free_count;     /* Slots under the mark that an acquire may take. */
    size_t used;           /* The mark. Slots past it are free, whatever their generation. */
    size_t withheld; /* Under the mark, neither live nor free: retired, deferred, in a hook. */
    size_t touched;  /* The highest mark ever. Past it, generations are not set. */
    size_t retired;
    uint32_t fresh_generation; /* For untouched slots. Above all that trimmed slots ever had. */

    /* GFI_SLAB_BITS. These follow from the generations, and mean nothing past the mark. */
    uint64_t *reusable; /* A bit for each free slot. */
    uint64_t
        *summary;  /* A bit for each word of `reusable` that is not 0, and for some that were. */
    size_t lowest; /* Every word of `reusable` below this one is 0. */

    /* What the inline paths test in place of flags. Each is set so as to send them to a slow path
     * when they must not go on. */
    size_t direct;       /* The mark, or 0 if there is a map or the slab is frozen. */
    size_t floor;        /* An acquire needs more free slots than this. */
    size_t direct_floor; /* The same, but out of reach if there is a map. */
    size_t mark_room;    /* The end of the mark's block, or 0 if the mark cannot simply move. */
    size_t *marked;      /* What moves with the mark: `direct`, or its block's count in the map. */

    /* Where the objects are. */
    char *objects; /* The first block. */
    GfiBlockMap *map;
    uintptr_t *directory; /* For each granule of slots, where slot 0 would be in its block. */
    size_t lead;          /* Added to a slot's number, it makes every block end with a granule. */
    size_t first_count;
    size_t block_count;
    uint32_t holes;  /* A bit for each. */
    size_t capacity; /* Slots in all blocks, holes too. */
    size_t room;     /* Slots in the arrays. */
    void *arrays;    /* The one allocation that holds them, the map and the directory. */

    /* For loops; see gf_cursor.h. */
    uint64_t changes; /* Releases, plus `ignored`. */
    uint64_t ignored;
    uint64_t life; /* Differs after a clear, a destroy or a restore, which end loops. */

    /* Deferred releases; see gf_deferred.h. */
    uint32_t *deferred; /* 0 for a slot that is not waiting; otherwise the next one, plus 1. */
    size_t deferred_count;
    size_t deferred_first;
    size_t deferred_last;

    uint32_t *births; /* For a cache whose type asks for them; see gf_cache.h. */

    uint32_t hook_depth;
    uint32_t forgiving; /* In a bulk release, where a hook cannot know which siblings are gone. */
    bool clearing;
    bool frozen;
    GfiSlabKind kind;
    size_t peak;
    size_t bytes;
    uint64_t refused;
    uint64_t epoch; /* Differs after each init, and each change that no restore can undo. */
    const GfiPoolType *type; /* NULL before init and after destroy. */
    GfiHost host;
} GfiSlab;

/* ---- Setting up, growing and shrinking ---- */

/* After a failure the slab is as after destroy. */
GfResult gfi_slab_init(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config,
                       GfiSlabKind kind);
void gfi_slab_destroy(GfiSlab *slab);

/* For a pool with threads, which keeps its own blocks: a slab that has none, and their memory. */
void gfi_slab_init_empty(GfiSlab *slab, const GfiPoolType *type, const GfPoolConfig *config);
char *gfi_slab_alloc_objects(GfiSlab *slab, size_t count);
void gfi_slab_free_objects(GfiSlab *slab, char *objects, size_t count);

/* Gives memory to the slots below `count`. */
GfResult gfi_slab_provide(GfiSlab *slab, size_t count);
GfResult gfi_slab_reserve(GfiSlab *slab, size_t spare);

/* Whether this free slot may be acquired now. If it is in a hole, that gets memory. */
bool gfi_slab_reach(GfiSlab *slab, size_t index);

/* Moves the mark past the next slot that is not retired, growing if it must, and returns that slot
 * as withheld. No object: there is none to be had. */
GfiSlot gfi_slab_extend(GfiSlab *slab);

/* Frees each block of growth in which nothing is live or deferred. The layout must then gather its
 * free slots again. */
void gfi_slab_trim(GfiSlab *slab);

/* Between these two a pool runs its release hooks, while nothing can be acquired. Without
 * hooks, a slab that is idle needs only the second. */
GfResult gfi_slab_begin_clear(GfiSlab *slab);
void gfi_slab_end_clear(GfiSlab *slab);

/* Call it after writing the state from outside. It ends the loops that are running. */
void gfi_slab_settle(GfiSlab *slab);

/* While a slab is frozen, every call that would change it is refused with GF_ERR_BUSY. */
void gfi_slab_freeze(GfiSlab *slab, bool frozen);

/* Call it after changing the free stack of a slab with holes. */
void gfi_slab_set_limits(GfiSlab *slab);

GfPoolStats gfi_slab_stats(const GfiSlab *slab);

/* ---- Slow lookups and refusals, safe on any pointer ---- */

/* The slot at this address, even past the mark; or GFI_NO_SLOT. */
size_t gfi_slab_find(const GfiSlab *slab, const void *object);

/* The slot of the live object at this address, or GFI_NO_SLOT. */
size_t gfi_slab_find_live_slowly(const GfiSlab *slab, const void *object);

/* Makes the live object at this address stale, and returns its slot as withheld. It also mends the
 * map's guess for the address. GFI_NO_SLOT if there is no such object, or the slab is frozen. */
size_t gfi_slab_withdraw_slowly(GfiSlab *slab, void *object);

/* Reports that `action` was tried on what is no live object, and returns why. */
GfResult gfi_slab_refuse(const GfiSlab *slab, const void *object, const char *action);
GfResult gfi_slab_refuse_as(const GfiSlab *slab, GfResult code, const void *object,
                            const char *action);
GfResult gfi_slab_refuse_handle(const GfiSlab *slab);

/* GF_ERR_BUSY, reported, if a hook is running; in a clear, one of another pool too. */
GfResult gfi_slab_check_idle(const GfiSlab *slab, const char *action);

/* False in a clear, and with a report while frozen. */
bool gfi_slab_may_acquire(const GfiSlab *slab);

/* ---- Arithmetic ---- */

/* `bits` is not 0. */
GFI_INLINE unsigned gfi_lowest_bit(uint64_t bits) {
#if defined(__GNUC__) || defined(__clang__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned position = 0;
    for (unsigned width = 32; width; width /= 2) {
        if (!(bits << (64 - width))) {
            position += width;
            bits >>= width;
        }
    }
    return position;
#endif
}

/* `bits` is not 0. */
GFI_INLINE unsigned gfi_highest_bit(uint32_t bits) {
#if defined(__GNUC__) || defined(__clang__)
    return 31 - (unsigned)__builtin_clz(bits);
#else
    unsigned position = 0;
    while (bits >>= 1) {
        position++;
    }
    return position;
#endif
}

GFI_INLINE uint64_t gfi_bit(size_t position) {
    return UINT64_C(1) << (position % 64);
}

GFI_INLINE size_t gfi_words_for(size_t bits) {
    return (bits + 63) / 64;
}

/* The inverse, modulo the word size, of the stride's odd part. Each step doubles the good bits. */
GFI_INLINE uintptr_t gfi_stride_inverse(size_t stride) {
    uintptr_t odd = stride >> gfi_lowest_bit(stride);
    uintptr_t inverse = (3 * odd) ^ 2;
    inverse *= 2 - odd * inverse;
    inverse *= 2 - odd * inverse;
    inverse *= 2 - odd * inverse;
    return inverse * (2 - odd * inverse);
}

/* How many strides `object` is past `start` if that is exact, and otherwise more than any block
 * holds. So one comparison checks both that it is in range and that it is an object's start. */
GFI_INLINE size_t gfi_strides_from(const void *start, const void *object, size_t stride) {
    uintptr_t product = ((uintptr_t)object - (uintptr_t)start) * gfi_stride_inverse(stride);
    unsigned shift = gfi_lowest_bit(stride);
    return product >> shift | product << ((0 - shift) % (unsigned)(8 * sizeof product));
}

/* A slab grows by whole granules: of 64 slots, or of one if the objects are large. */
GFI_INLINE unsigned gfi_granule_bits(size_t stride) {
    return stride <= 4096 ? 6 : 0;
}

/* ---- Slots by number, which must be valid ---- */

GFI_INLINE GfiBlock gfi_slab_block(const GfiSlab *slab, size_t number) {
    const GfiBlockMap *map = slab->map;
    GfiBlock block = {slab->objects, 0, slab->first_count};
    if (number) {
        block.objects = map->objects[number];
        block.first = map->firsts[number];
        block.count = map->counts[number];
    }
    return block;
}

/* Searches from the end, where most slots are. */
GFI_INLINE size_t gfi_slab_block_number(const GfiSlab *slab, size_t index) {
    size_t number = slab->block_count - 1;
    while (number && index < slab->map->firsts[number]) {
        number--;
    }
    return number;
}

GFI_INLINE void *gfi_slab_mapped_object(const GfiSlab *slab, size_t index, size_t stride) {
    uintptr_t origin = slab->directory[(index + slab->lead) >> gfi_granule_bits(stride)];
    return (void *)(origin + index * stride); /* NOLINT(performance-no-int-to-ptr) */
}

GFI_INLINE void *gfi_slab_object(const GfiSlab *slab, size_t index, size_t stride) {
    void *object =
        slab->map ? gfi_slab_mapped_object(slab, index, stride) : slab->objects + index * stride;
    GFI_ASSUME(object != NULL);
    return object;
}

GFI_INLINE uint32_t *gfi_slab_generation(const GfiSlab *slab, size_t index) {
    return &slab->generations[index];
}

/* Whether a slot under the mark is free, outside hooks. */
GFI_INLINE bool gfi_slab_is_reusable(const GfiSlab *slab, size_t index) {
    uint32_t generation = slab->generations[index];
    return !(generation & 1) && generation != GFI_RETIRED &&
           !(slab->deferred && slab->deferred[index]);
}

/* Trim keeps older slots, so that new ones start with at least half of their generations ahead. */
GFI_INLINE bool gfi_is_trimmable(uint32_t generation) {
    return generation != GFI_RETIRED && generation <= UINT32_MAX / 2;
}

/* Makes new slots start past every handle that a trimmed one gave. */
GFI_INLINE void gfi_slab_outgrow(GfiSlab *slab, uint32_t generation) {
    generation += generation & 1;
    if (generation > slab->fresh_generation) {
        slab->fresh_generation = generation;
    }
}

GFI_INLINE size_t gfi_slab_live(const GfiSlab *slab) {
    return slab->used - slab->free_count - slab->withheld;
}

/* Makes a withheld slot live. */
GFI_INLINE void gfi_slab_issue(GfiSlab *slab, uint32_t *generation, void *object) {
    (void)object;
    ++*generation;
    slab->withheld--;
    GF_TRACE_ACQUIRE(object, slab->type->stride, slab->type->name);
}

/* Makes a live slot stale, and withholds it until its layout recycles it. */
GFI_INLINE void gfi_slab_expire(GfiSlab *slab, uint32_t *generation, void *object) {
    (void)object;
    ++*generation;
    slab->withheld++;
    slab->changes++;
    GF_TRACE_RELEASE(object, slab->type->name);
}

/* The start of a recycle. False if the slot has no life left, and so stays withheld. */
GFI_INLINE bool gfi_slab_reclaim(GfiSlab *slab, size_t index, size_t stride) {
    GFI_POISON(gfi_slab_object(slab, index, stride), stride);
    if (GFI_UNLIKELY(slab->generations[index] == GFI_RETIRED)) {
        slab->retired++;
        return false;
    }
    slab->withheld--;
    return true;
}

/* The peak moves only when the mark does, unless the mark moved while slots were withheld. */
GFI_INLINE void gfi_slab_note_peak(GfiSlab *slab) {
    size_t live = gfi_slab_live(slab);
    if (live > slab->peak) {
        slab->peak = live;
    }
}

/* Moves the mark past one slot, which becomes live. False, with nothing changed, if a slot under
 * the mark is free, and where only gfi_slab_extend can do it. */
GFI_INLINE bool gfi_slab_acquire_at_mark(GfiSlab *slab, size_t stride, GfiSlot *slot) {
    size_t index = slab->used;
    if (GFI_UNLIKELY(slab->free_count || index >= slab->mark_room)) {
        return false;
    }
    uint32_t generation = slab->fresh_generation + 1;
    if (index == slab->touched) {
        slab->touched++;
    } else {
        /* A clear leaves the generations of live slots odd. */
        generation = (slab->generations[index] + 1) | 1;
        if (GFI_UNLIKELY(generation == GFI_RETIRED + 1)) {
            return false;
        }
    }
    slab->generations[index] = generation;
    slab->used = index + 1;
    size_t live = index + 1 - slab->withheld;
    slab->peak = live > slab->peak ? live : slab->peak;
    ++*slab->marked;
    slot->index = index;
    slot->object = gfi_slab_mapped_object(slab, index, stride);
    GFI_ASSUME(slot->object != NULL);
    GFI_UNPOISON(slot->object, stride);
    GF_TRACE_ACQUIRE(slot->object, stride, slab->type->name);
    return true;
}

/* Makes running loops look at the slab again, for a change that they would not notice. The step is
 * more than any change of `free_count` can cancel. */
GFI_INLINE void gfi_slab_disturb(GfiSlab *slab) {
    uint64_t step = UINT64_C(8) * GFI_MAX_OBJECTS;
    slab->changes += step;
    slab->ignored += step;
}

/* ---- Lookups, safe on any pointer or handle ---- */

/* Finds the slot at this address, if it is under the mark. It may miss one, but never errs. */
GFI_INLINE bool gfi_slab_guess(const GfiSlab *slab, const void *object, size_t stride,
                               size_t *index) {
    const GfiBlockMap *map = slab->map;
    if (!map) {
        *index = gfi_strides_from(slab->objects, object, stride);
        return GFI_LIKELY(*index < slab->direct);
    }
    size_t number = map->arcs[gfi_map_arc(map, object)];
    size_t offset = gfi_strides_from(map->objects[number], object, stride);
    *index = map->firsts[number] + offset;
    return GFI_LIKELY(offset < map->marked[number]);
}

/* The whole of a release's check, and its step of the generation. False, with nothing changed, for
 * misuse, for a slot's last life, and where the guess missed. */
GFI_INLINE bool gfi_slab_end_life(GfiSlab *slab, void *object, size_t stride, size_t *index) {
    if (GFI_UNLIKELY(!gfi_slab_guess(slab, object, stride, index))) {
        return false;
    }
    uint32_t *generation = &slab->generations[*index];
    uint32_t next = *generation + 1;
    if (GFI_UNLIKELY(next == GFI_RETIRED) || GFI_UNLIKELY(next & 1)) {
        return false;
    }
    GFI_ASSUME(object != NULL);
    *generation = next;
    slab->changes++;
    GF_TRACE_RELEASE(object, slab->type->name);
    GFI_PREFETCH(object); /* Its slot is soon acquired again, and then written to. */
    return true;
}

/* The slot of the live object at this address, or GFI_NO_SLOT. */
GFI_INLINE size_t gfi_slab_find_live(const GfiSlab *slab, const void *object, size_t stride) {
    size_t index;
    if (GFI_LIKELY(gfi_slab_guess(slab, object, stride, &index) &&
                   (slab->generations[index] & 1))) {
        GFI_ASSUME(index < GFI_MAX_OBJECTS);
        return index;
    }
    return gfi_slab_find_live_slowly(slab, object);
}

/* The half of a release that comes before a hook; the layout's recycle is the other. */
GFI_INLINE GfResult gfi_slab_withdraw(GfiSlab *slab, void *object, size_t stride, size_t *index) {
    if (GFI_LIKELY(gfi_slab_end_life(slab, object, stride, index))) {
        slab->withheld++;
        return GF_OK;
    }
    *index = gfi_slab_withdraw_slowly(slab, object);
    return *index == GFI_NO_SLOT ? gfi_slab_refuse(slab, object, "release") : GF_OK;
}

/* NULL gives the zero handle. So does any other pointer that is not live, with a report. */
GFI_INLINE GfiHandle gfi_slab_handle(const GfiSlab *slab, const void *object, size_t stride) {
    GfiHandle handle = {0, 0};
    size_t index = gfi_slab_find_live(slab, object, stride);
    if (GFI_LIKELY(index != GFI_NO_SLOT)) {
        handle.index = (uint32_t)index;
        handle.generation = slab->generations[index];
    } else if (object) {
        gfi_slab_refuse(slab, object, "take a handle to");
    }
    return handle;
}

GFI_INLINE void *gfi_slab_resolve(const GfiSlab *slab, uint32_t index, uint32_t generation,
                                  size_t stride) {
    void *object;
    if (index < slab->direct) {
        object = slab->objects + index * stride;
    } else if (GFI_LIKELY(index < slab->used)) {
        object = gfi_slab_mapped_object(slab, index, stride);
    } else {
        return NULL;
    }
    if (GFI_UNLIKELY(slab->generations[index] != (generation | 1))) {
        return NULL;
    }
    GFI_ASSUME(object != NULL);
    return object;
}

/* ---- Hooks ---- */

/* Goes around each hook. Returns the context to pass to it. */
GFI_INLINE void *gfi_slab_enter_hook(GfiSlab *slab) {
    slab->hook_depth++;
    return slab->host.context;
}

GFI_INLINE void gfi_slab_leave_hook(GfiSlab *slab) {
    slab->hook_depth--;
}

GFI_END_C

#endif
