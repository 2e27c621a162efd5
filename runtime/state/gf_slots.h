/* Internal: the slots of a pool, a cache or a task pool in a save. They do not depend on the
 * layout, so any layout loads what another saved. */
#ifndef GF_SLOTS_H
#define GF_SLOTS_H

#include "gf_member.h"
#include "gf_pool.h"

GFI_BEGIN_C

/* How many keys gfi_put_slots writes. */
enum { GFI_SLOT_KEYS = 5 };

typedef struct GfiSlotCounts {
    size_t touched; /* Slots that have a generation. */
    size_t used;
    size_t live;
    size_t free;
    uint32_t fresh_generation;
} GfiSlotCounts;

/* Typed arrays of a save, for gfi_set_u32_at. They are NULL while measuring. */
typedef struct GfiSlotArrays {
    uint8_t *generations;
    uint8_t *free; /* The next to be taken is last. */
    uint8_t *live; /* The slot of each row of the member's tables. */
} GfiSlotArrays;

/* The config that builds a member aside. */
GfPoolConfig gfi_aside_config(const GfiDecoder *decoder, const GfiMember *member);

/* Writes the keys, and leaves their arrays to the caller. */
GfiSlotArrays gfi_put_slots(GfiCborWriter *out, GfiSlotCounts counts);

/* Steps the odd generations that a clear left past the mark, once the caller has written them. */
void gfi_end_cleared_lives(uint8_t *generations, GfiSlotCounts counts);

typedef struct GfiSavedSlots {
    GfiSlotCounts counts; /* `touched` and `used` are cut to the limit. */
    size_t retired;
    size_t retired_used; /* Those of them under the mark. */
    const uint8_t *generations;
    const uint8_t *free; /* It may list slots past `used`, which the limit drops. */
    const uint8_t *live;
} GfiSavedSlots;

/* Reads those keys, and checks that each slot under the mark is exactly one of live, free, retired
 * and idle. `idle` lists the slots of a cache's idle objects, and is otherwise NULL. */
bool gfi_decode_slots(GfiDecoder *decoder, const GfiCbor *saved, size_t limit,
                      const GfiSavedNumbers *idle, GfiSavedSlots *slots);

/* What a member keeps between `plan_refill` and `refill`. */
typedef struct GfiRefill {
    const GfiCbor *saved;
    GfiSavedSlots slots;
    bool fits;
    void *scratch; /* NULL, or a block of the shape's size, which the load frees. */
} GfiRefill;

/* The plan of a pool that has memory for `capacity` slots. */
bool gfi_plan_pool_refill(const GfiMember *member, GfiDecoder *decoder, size_t limit,
                          size_t capacity, GfiRefill *refill);

/* For a member whose one table is "objects". */
bool gfi_check_object_types(const GfiMember *member, GfiDecoder *decoder, const GfiCbor *saved);

GFI_END_C

#endif
