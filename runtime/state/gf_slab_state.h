/* Internal: a slab in snapshots, checksums and saves, for the kinds of member that have one. */
#ifndef GF_SLAB_STATE_H
#define GF_SLAB_STATE_H

#include "gf_cursor.h"
#include "gf_slots.h"

GFI_BEGIN_C

GfiMemberStatus gfi_slab_status(const GfiSlab *slab);

/* These suit the GfiMemberKind of any member that starts with its slab. */
GfiMemberStatus gfi_slab_member_status(const void *core);
void gfi_slab_member_freeze(void *core, bool frozen);
void gfi_slab_member_begin_clear(void *core);
void gfi_slab_member_reseed(void *core, uint32_t handle_seed);
uint64_t gfi_slab_member_epoch(const void *core);

/* ---- Snapshots of a slab in which each slot is live, free or retired ---- */

/* They hold the slots and the objects. A restore needs no memory, and ends running loops. */
void gfi_slab_snapshot(const GfiSlab *slab, GfiTape *tape);
void gfi_slab_restore(GfiSlab *slab, GfiTape *tape);

/* The most that a snapshot takes until the slab grows. */
size_t gfi_slab_snapshot_bound(const GfiSlab *slab);

/* ---- Their parts, for a cache ---- */

typedef struct GfiSlabMarks {
    size_t free_count, used, withheld, touched, retired, lowest;
    uint32_t fresh_generation;
    uint32_t holes;
} GfiSlabMarks;

/* The counters and the generations. */
void gfi_slab_write_marks(const GfiSlab *slab, GfiTape *tape);
const GfiSlabMarks *gfi_slab_read_marks(GfiSlab *slab, GfiTape *tape);

/* One piece, with the object of each slot under the mark at its stride, and aligned as it was.
 * `holds` tells which slots have an object, since AddressSanitizer forbids touching the rest. */
typedef bool (*GfiHoldsFn)(const GfiSlab *slab, size_t index);
void gfi_slab_write_objects(const GfiSlab *slab, GfiTape *tape, GfiHoldsFn holds);
char *gfi_slab_taped_objects(const GfiSlab *slab, size_t used, GfiTape *tape);

/* Call it once `holds` tells what the snapshot did. */
void gfi_slab_read_objects(GfiSlab *slab, const GfiSlabMarks *marks, GfiTape *tape,
                           GfiHoldsFn holds);

/* Tells AddressSanitizer which slots have an object, among those under this mark or the slab's. */
void gfi_slab_repoison(const GfiSlab *slab, size_t old_used, GfiHoldsFn holds);

/* Tells a profiler that every live object has come or gone. */
void gfi_slab_trace_all(const GfiSlab *slab, bool acquired);

/* ---- Saves ---- */

/* Writes the keys of gfi_put_slots and the generations, and leaves the two lists to the caller. */
GfiSlotArrays gfi_slab_put_slots(const GfiSlab *slab, GfiCborWriter *out, size_t free_count);

/* Fill in those lists: the live slots in slot order, and the free ones of stable or compact. They
 * do nothing with NULL. */
void gfi_slab_list_live(const GfiSlab *slab, uint8_t *live);
void gfi_slab_list_free(const GfiSlab *slab, uint8_t *free);

/* The objects in these `count` slots, a typed array. While measuring, NULL stands for the live ones
 * in slot order. */
GfiRows gfi_slab_rows(const GfiSlab *slab, const uint8_t *slots, size_t count);

/* Gives a slab that is as after init the saved generations and marks, and memory for them. Live
 * objects are unpoisoned and not set. The second also orders the free slots of stable or compact.
 */
bool gfi_slab_load_marks(GfiSlab *slab, GfiDecoder *decoder, const GfiSavedSlots *slots);
bool gfi_slab_load_slots(GfiSlab *slab, GfiDecoder *decoder, const GfiSavedSlots *slots);

/* The last step of a load, once the slab holds the saved objects. */
void gfi_slab_finish_load(GfiSlab *slab);

/* Destroys `slab`, and moves `aside` there with the old host and statistics. */
void gfi_slab_adopt(GfiSlab *slab, GfiSlab *aside);

/* In place of that, copies an `aside` of one block into a cleared slab that has room for it and no
 * holes, and destroys `aside`. */
void gfi_slab_copy_in(GfiSlab *slab, GfiSlab *aside);

/* ---- Checksums ---- */

/* Generated code passes constants, so that `hash` is inlined. */
GFI_INLINE uint64_t gfi_slab_hash(const GfiSlab *slab, size_t stride,
                                  uint64_t (*hash)(const void *object)) {
    const uint32_t *generations = slab->generations;
    uint64_t sum = 0;
    for (size_t number = 0; number < slab->block_count; number++) {
        GfiBlock block = gfi_slab_block(slab, number);
        size_t end =
            block.first + block.count < slab->used ? block.first + block.count : slab->used;
        if (!slab->free_count && !slab->withheld) {
            const char *object = block.objects;
            for (size_t index = block.first; index < end; index++, object += stride) {
                sum += gfi_hash_object(hash(object), (uint32_t)index, generations[index]);
            }
            continue;
        }
        for (size_t first = block.first; first < end; first += 64) {
            uint64_t bits = gfi_live_bits(generations + first, end - first < 64 ? end - first : 64);
            for (; bits; bits &= bits - 1) {
                size_t index = first + gfi_lowest_bit(bits);
                sum += gfi_hash_object(hash(block.objects + (index - block.first) * stride),
                                       (uint32_t)index, generations[index]);
            }
        }
    }
    return sum;
}

GFI_END_C

#endif
