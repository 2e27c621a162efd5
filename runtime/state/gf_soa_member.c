#include "gf_soa_member.h"

static GfiMemberStatus gfi_soa_member_status(const void *core) {
    const GfiSoa *soa = core;
    if (!soa->type) {
        return GFI_MEMBER_UNREADY;
    }
    return soa->clearing || soa->frozen ? GFI_MEMBER_IN_HOOK : GFI_MEMBER_IDLE;
}

static void gfi_soa_member_freeze(void *core, bool frozen) {
    gfi_soa_freeze(core, frozen);
}

static void gfi_soa_member_begin_clear(void *core) {
    (void)gfi_soa_begin_clear(core);
}

static void gfi_soa_member_end_clear(void *core) {
    gfi_soa_end_clear(core);
}

static void gfi_soa_member_reseed(void *core, uint32_t handle_seed) {
    GfiSoa *soa = core;
    soa->fresh_generation = gfi_first_generation(soa->type->pool.name, handle_seed);
    soa->slots_touched = soa->retired = 0;
    gfi_soa_settle(soa, 0);
}

/* ---- Snapshots ---- */

typedef struct GfiSoaMarks {
    size_t count, vacancy, slots_used, slots_touched, retired;
} GfiSoaMarks;

static GfiSoaMarks gfi_soa_marks(const GfiSoa *soa) {
    return (GfiSoaMarks){soa->count, soa->vacancy, soa->slots_used, soa->slots_touched,
                         soa->retired};
}

static void gfi_soa_set_marks(GfiSoa *soa, const GfiSoaMarks *marks) {
    size_t old_count = soa->count;
    soa->count = marks->count;
    soa->vacancy = marks->vacancy;
    soa->slots_used = marks->slots_used;
    soa->slots_touched = marks->slots_touched;
    soa->retired = marks->retired;
    gfi_soa_settle(soa, old_count);
}

static uint64_t gfi_soa_member_epoch(const void *core) {
    return ((const GfiSoa *)core)->epoch;
}

static void gfi_soa_member_snapshot(const void *core, const GfiMember *member, GfiTape *tape) {
    const GfiSoa *soa = core;
    (void)member;
    GfiSoaMarks marks = gfi_soa_marks(soa);
    gfi_tape_write(tape, &marks, sizeof marks);
    gfi_tape_write(tape, soa->slots, soa->slots_touched * sizeof *soa->slots);
    gfi_tape_write(tape, soa->rows, soa->count * sizeof *soa->rows);
    for (size_t i = 0; i < soa->type->column_count; i++) {
        gfi_tape_write(tape, soa->columns[i], soa->count * soa->type->column_sizes[i]);
    }
}

static size_t gfi_soa_member_bound(const void *core) {
    GfiSoa full = *(const GfiSoa *)core;
    GfiTape tape = {0};
    full.count = full.row_capacity;
    full.slots_touched = full.slot_capacity;
    gfi_soa_member_snapshot(&full, NULL, &tape);
    return tape.size;
}

/* Only a trim takes memory away, and that makes a snapshot stale. */
static void gfi_soa_member_restore(void *core, const GfiMember *member, GfiTape tape) {
    GfiSoa *soa = core;
    (void)member;
    gfi_soa_set_marks(soa, gfi_tape_next(&tape, sizeof(GfiSoaMarks)));
    gfi_tape_read(&tape, soa->slots, soa->slots_touched * sizeof *soa->slots);
    gfi_tape_read(&tape, soa->rows, soa->count * sizeof *soa->rows);
    for (size_t i = 0; i < soa->type->column_count; i++) {
        gfi_tape_read(&tape, soa->columns[i], soa->count * soa->type->column_sizes[i]);
    }
}

/* ---- Checksums and saves ---- */

static uint64_t gfi_soa_member_checksum(const void *core, const GfiMember *member) {
    return member->hash(core);
}

static GfiRows gfi_soa_rows(const GfiSoa *soa) {
    return (GfiRows){.count = soa->count, .columns = soa->columns, .are_made = true};
}

static void gfi_soa_put_slots(const GfiSoa *soa, GfiCborWriter *out) {
    GfiSlotCounts counts = {soa->slots_touched, soa->slots_used, soa->count,
                            soa->slots_used - soa->count, soa->fresh_generation};
    for (size_t index = 0; soa->retired && index < soa->slots_used; index++) {
        counts.free -= soa->slots[index].generation == GFI_RETIRED;
    }
    GfiSlotArrays arrays = gfi_put_slots(out, counts);
    if (!out->data) {
        return;
    }
    const GfiSoaSlot *slots = soa->slots;
    const GfiHandle *rows = soa->rows;
    for (size_t index = 0; index < counts.touched; index++) {
        gfi_set_u32_at(arrays.generations, index, slots[index].generation);
    }
    gfi_end_cleared_lives(arrays.generations, counts);
    for (size_t left = counts.free, index = soa->vacancy; left; index = slots[index].row) {
        gfi_set_u32_at(arrays.free, --left, (uint32_t)index);
    }
    for (size_t row = 0; row < counts.live; row++) {
        gfi_set_u32_at(arrays.live, row, rows[row].index);
    }
}

static bool gfi_soa_member_save(const void *core, const GfiMember *member, GfiEncoder *encoder) {
    gfi_put_map(&encoder->out, member->name, 2 + GFI_SLOT_KEYS);
    gfi_put_word(&encoder->out, "type", member->kind->type);
    gfi_soa_put_slots(core, &encoder->out);
    GfiRows rows = gfi_soa_rows(core);
    return gfi_encode_table(encoder, "objects", member->shape, &rows);
}

/* The peak moves only with the mark, which the saved game has already moved. */
static void gfi_soa_raise_peak(GfiSoa *soa, size_t reached) {
    soa->peak = reached > soa->peak ? reached : soa->peak;
}

static void gfi_soa_load_slots(GfiSoa *soa, const GfiSavedSlots *saved) {
    GfiSlotCounts counts = saved->counts;
    GfiSoaSlot *slots = soa->slots;
    GfiHandle *rows = soa->rows;
    const uint8_t *generations = saved->generations, *live = saved->live;
    for (size_t index = 0; index < counts.touched; index++) {
        slots[index] = (GfiSoaSlot){gfi_u32_at(generations, index), GFI_NO_SLOT};
    }
    for (size_t i = 0; i < counts.free; i++) {
        uint32_t index = gfi_u32_at(saved->free, i);
        if (index < counts.used) {
            slots[index].row = (uint32_t)soa->vacancy;
            soa->vacancy = index;
        }
    }
    for (size_t row = 0; row < counts.live; row++) {
        uint32_t index = gfi_u32_at(live, row);
        slots[index].row = (uint32_t)row;
        rows[row] = (GfiHandle){index, slots[index].generation};
    }
    soa->count = counts.live;
    soa->slots_used = counts.used;
    soa->slots_touched = counts.touched;
    soa->retired = saved->retired;
    soa->fresh_generation = counts.fresh_generation;
    gfi_soa_raise_peak(soa, counts.used - saved->retired_used);
    gfi_soa_settle(soa, 0);
}

/* `defaults` is room for one object. */
static bool gfi_soa_load_rows(GfiSoa *soa, const GfiMember *member, GfiDecoder *decoder,
                              const GfiCbor *saved, char *defaults) {
    const size_t *offsets = member->details;
    member->shape->set_defaults(defaults);
    for (size_t i = 0; soa->count && i < soa->type->column_count; i++) {
        size_t filled = soa->type->column_sizes[i], bytes = soa->count * filled;
        char *column = memcpy(soa->columns[i], defaults + offsets[i], filled);
        for (; filled < bytes; filled *= 2) {
            memcpy(column + filled, column, filled < bytes - filled ? filled : bytes - filled);
        }
    }
    GfiRows rows = gfi_soa_rows(soa);
    return gfi_decode_table(decoder, saved, "objects", member->shape, &rows);
}

/* The array of columns lies in the generated struct, after the core. */
static void **gfi_columns_beside(GfiSoa *soa, const GfiSoa *like) {
    return like->columns ? (void *)((char *)soa + ((char *)like->columns - (const char *)like))
                         : NULL;
}

/* The pool keeps its capacity, in the same two ways as the other layouts do. */
static bool gfi_soa_member_load(void *aside, const void *core, const GfiMember *member,
                                GfiDecoder *decoder, const GfiCbor *saved) {
    const GfiSoa *running = core;
    GfPoolConfig config = gfi_aside_config(decoder, member);
    GfiSavedSlots slots = {0};
    if (saved && !gfi_decode_slots(decoder, saved, running->type->pool.limit, NULL, &slots)) {
        return false;
    }
    size_t needed = slots.counts.touched, capacity = running->row_capacity;
    config.capacity = needed < capacity / 2 || needed >= capacity ? needed + !needed : capacity;
    if (gfi_soa_init(aside, running->type, gfi_columns_beside(aside, running), &config) != GF_OK) {
        return gfi_decode_no_memory(decoder);
    }
    if (!saved) {
        return true;
    }
    gfi_soa_load_slots(aside, &slots);
    void *defaults = gfi_alloc(decoder->host, member->shape->size, running->type->pool.align);
    bool ok = defaults ? gfi_soa_load_rows(aside, member, decoder, saved, defaults)
                       : gfi_decode_no_memory(decoder);
    gfi_free(decoder->host, defaults, member->shape->size);
    return ok;
}

static void gfi_soa_member_discard(void *aside, const GfiMember *member) {
    (void)member;
    gfi_soa_destroy(aside);
}

static void gfi_soa_copy_in(GfiSoa *soa, GfiSoa *loaded) {
    GfiSoaMarks marks = gfi_soa_marks(loaded);
    gfi_soa_set_marks(soa, &marks);
    soa->fresh_generation = loaded->fresh_generation;
    gfi_soa_raise_peak(soa, loaded->peak);
    memcpy(soa->slots, loaded->slots, soa->slots_touched * sizeof *soa->slots);
    memcpy(soa->rows, loaded->rows, soa->count * sizeof *soa->rows);
    for (size_t i = 0; i < soa->type->column_count; i++) {
        memcpy(soa->columns[i], loaded->columns[i], soa->count * soa->type->column_sizes[i]);
    }
    gfi_soa_destroy(loaded);
}

static void gfi_soa_member_adopt(void *core, void *aside, const GfiMember *member) {
    GfiSoa *soa = core, *loaded = aside;
    if (loaded->row_capacity < soa->row_capacity) {
        gfi_soa_copy_in(soa, loaded);
        return;
    }
    loaded->first_capacity = soa->first_capacity;
    loaded->columns = soa->columns;
    loaded->host = soa->host;
    loaded->acquired += soa->acquired;
    gfi_soa_raise_peak(loaded, soa->peak);
    loaded->refused = soa->refused;
    loaded->epoch = soa->epoch + 1;
    gfi_soa_destroy(soa);
    memcpy(core, aside, member->size);
}

static bool gfi_soa_member_plan(const void *core, const GfiMember *member, GfiDecoder *decoder,
                                GfiRefill *refill) {
    const GfiSoa *soa = core;
    refill->scratch = gfi_alloc(decoder->host, member->shape->size, soa->type->pool.align);
    return refill->scratch ? gfi_plan_pool_refill(member, decoder, soa->type->pool.limit,
                                                  soa->row_capacity, refill)
                           : gfi_decode_no_memory(decoder);
}

static void gfi_soa_member_refill(void *core, const GfiMember *member, GfiDecoder *decoder,
                                  const GfiRefill *refill) {
    gfi_soa_load_slots(core, &refill->slots);
    (void)gfi_soa_load_rows(core, member, decoder, refill->saved, refill->scratch);
}

const GfiMemberKind gfi_soa_member = {
    .type = "pool",
    .status = gfi_soa_member_status,
    .freeze = gfi_soa_member_freeze,
    .begin_clear = gfi_soa_member_begin_clear,
    .end_clear = gfi_soa_member_end_clear,
    .reseed = gfi_soa_member_reseed,
    .epoch = gfi_soa_member_epoch,
    .snapshot = gfi_soa_member_snapshot,
    .snapshot_bound = gfi_soa_member_bound,
    .restore = gfi_soa_member_restore,
    .checksum = gfi_soa_member_checksum,
    .save = gfi_soa_member_save,
    .check_types = gfi_check_object_types,
    .load = gfi_soa_member_load,
    .discard = gfi_soa_member_discard,
    .adopt = gfi_soa_member_adopt,
    .plan_refill = gfi_soa_member_plan,
    .refill = gfi_soa_member_refill,
};
