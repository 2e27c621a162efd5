#include "gf_pool_member.h"

static void gfi_pool_member_end_clear(void *core) {
    gfi_slab_end_clear(core);
}

static void gfi_pool_member_snapshot(const void *core, const GfiMember *member, GfiTape *tape) {
    (void)member;
    gfi_slab_snapshot(core, tape);
}

static size_t gfi_pool_member_bound(const void *core) {
    return gfi_slab_snapshot_bound(core);
}

static void gfi_pool_member_restore(void *core, const GfiMember *member, GfiTape tape) {
    (void)member;
    gfi_slab_restore(core, &tape);
}

static uint64_t gfi_pool_member_checksum(const void *core, const GfiMember *member) {
    return member->hash(core);
}

static bool gfi_pool_member_save(const void *core, const GfiMember *member, GfiEncoder *encoder) {
    const GfiSlab *slab = core;
    gfi_put_map(&encoder->out, member->name, 2 + GFI_SLOT_KEYS);
    gfi_put_word(&encoder->out, "type", member->kind->type);
    GfiSlotArrays arrays = gfi_slab_put_slots(slab, &encoder->out, slab->free_count);
    gfi_slab_list_free(slab, arrays.free);
    gfi_slab_list_live(slab, arrays.live);
    GfiRows rows = gfi_slab_rows(slab, arrays.live, gfi_slab_live(slab));
    return gfi_encode_table(encoder, "objects", member->shape, &rows);
}

/* The pool keeps its capacity. Where that is mostly spare, the load builds a pool that only just
 * holds the save, and later copies it in, so that the cost does not follow the capacity. */
static bool gfi_pool_member_load(void *aside, const void *core, const GfiMember *member,
                                 GfiDecoder *decoder, const GfiCbor *saved) {
    const GfiSlab *running = core;
    GfPoolConfig config = gfi_aside_config(decoder, member);
    GfiSavedSlots slots = {0};
    if (saved && !gfi_decode_slots(decoder, saved, running->type->limit, NULL, &slots)) {
        return false;
    }
    size_t needed = slots.counts.touched, capacity = running->holes ? 0 : running->capacity;
    if (needed < capacity / 2) {
        config.capacity = capacity = needed + 1;
    }
    if (gfi_slab_init(aside, running->type, &config, running->kind) != GF_OK ||
        gfi_slab_provide(aside, needed > capacity ? needed : capacity) != GF_OK) {
        return gfi_decode_no_memory(decoder);
    }
    GfiRows rows = gfi_slab_rows(aside, slots.live, slots.counts.live);
    return !saved || (gfi_slab_load_slots(aside, decoder, &slots) &&
                      gfi_decode_table(decoder, saved, "objects", member->shape, &rows));
}

static void gfi_pool_member_discard(void *aside, const GfiMember *member) {
    (void)member;
    gfi_slab_destroy(aside);
}

static void gfi_pool_member_adopt(void *core, void *aside, const GfiMember *member) {
    GfiSlab *slab = core, *loaded = aside;
    (void)member;
    if (loaded->block_count == 1 && loaded->capacity < slab->capacity && !slab->holes) {
        gfi_slab_copy_in(slab, loaded);
    } else {
        gfi_slab_adopt(slab, loaded);
    }
}

static bool gfi_pool_member_plan(const void *core, const GfiMember *member, GfiDecoder *decoder,
                                 GfiRefill *refill) {
    const GfiSlab *slab = core;
    return slab->holes ||
           gfi_plan_pool_refill(member, decoder, slab->type->limit, slab->capacity, refill);
}

static void gfi_pool_member_refill(void *core, const GfiMember *member, GfiDecoder *decoder,
                                   const GfiRefill *refill) {
    GfiSlab *slab = core;
    GfiRows rows = gfi_slab_rows(slab, refill->slots.live, refill->slots.counts.live);
    (void)gfi_slab_load_slots(slab, decoder, &refill->slots);
    (void)gfi_decode_table(decoder, refill->saved, "objects", member->shape, &rows);
    gfi_slab_finish_load(slab);
}

const GfiMemberKind gfi_pool_member = {
    .type = "pool",
    .status = gfi_slab_member_status,
    .freeze = gfi_slab_member_freeze,
    .begin_clear = gfi_slab_member_begin_clear,
    .end_clear = gfi_pool_member_end_clear,
    .reseed = gfi_slab_member_reseed,
    .epoch = gfi_slab_member_epoch,
    .snapshot = gfi_pool_member_snapshot,
    .snapshot_bound = gfi_pool_member_bound,
    .restore = gfi_pool_member_restore,
    .checksum = gfi_pool_member_checksum,
    .save = gfi_pool_member_save,
    .check_types = gfi_check_object_types,
    .load = gfi_pool_member_load,
    .discard = gfi_pool_member_discard,
    .adopt = gfi_pool_member_adopt,
    .plan_refill = gfi_pool_member_plan,
    .refill = gfi_pool_member_refill,
};
