#include "gf_slab_state.h"

GfiMemberStatus gfi_slab_status(const GfiSlab *slab) {
    if (!slab->type) {
        return GFI_MEMBER_UNREADY;
    }
    if (slab->hook_depth || slab->clearing || slab->frozen) {
        return GFI_MEMBER_IN_HOOK;
    }
    return slab->deferred_count ? GFI_MEMBER_UNFLUSHED : GFI_MEMBER_IDLE;
}

GfiMemberStatus gfi_slab_member_status(const void *core) {
    return gfi_slab_status(core);
}

void gfi_slab_member_freeze(void *core, bool frozen) {
    gfi_slab_freeze(core, frozen);
}

void gfi_slab_member_begin_clear(void *core) {
    (void)gfi_slab_begin_clear(core);
}

void gfi_slab_member_reseed(void *core, uint32_t handle_seed) {
    GfiSlab *slab = core;
    slab->fresh_generation = gfi_first_generation(slab->type->name, handle_seed);
    for (size_t index = 0; index < slab->touched; index++) {
        if (slab->generations[index] != GFI_RETIRED) {
            slab->generations[index] = slab->fresh_generation;
        }
    }
}

uint64_t gfi_slab_member_epoch(const void *core) {
    return ((const GfiSlab *)core)->epoch;
}

/* ---- Snapshots ---- */

static bool gfi_slot_is_live(const GfiSlab *slab, size_t index) {
    return slab->generations[index] & 1;
}

/* The part of a block that is under a mark. It is empty for a hole. */
static GfiBlock gfi_block_under(const GfiSlab *slab, size_t number, size_t used, uint32_t holes) {
    GfiBlock block = gfi_slab_block(slab, number);
    size_t count = (holes >> number & 1) || used < block.first ? 0 : used - block.first;
    block.count = count < block.count ? count : block.count;
    return block;
}

static GfiSlabMarks gfi_slab_marks(const GfiSlab *slab) {
    return (GfiSlabMarks){slab->free_count, slab->used,   slab->withheld,         slab->touched,
                          slab->retired,    slab->lowest, slab->fresh_generation, slab->holes};
}

static void gfi_slab_set_marks(GfiSlab *slab, const GfiSlabMarks *marks) {
    slab->free_count = marks->free_count;
    slab->used = marks->used;
    slab->withheld = marks->withheld;
    slab->touched = marks->touched;
    slab->retired = marks->retired;
    slab->lowest = marks->lowest;
    slab->fresh_generation = marks->fresh_generation;
}

void gfi_slab_write_marks(const GfiSlab *slab, GfiTape *tape) {
    GfiSlabMarks marks = gfi_slab_marks(slab);
    gfi_tape_write(tape, &marks, sizeof marks);
    gfi_tape_write(tape, slab->generations, slab->touched * sizeof *slab->generations);
}

const GfiSlabMarks *gfi_slab_read_marks(GfiSlab *slab, GfiTape *tape) {
    const GfiSlabMarks *marks = gfi_tape_next(tape, sizeof *marks);
    gfi_slab_set_marks(slab, marks);
    gfi_tape_read(tape, slab->generations, slab->touched * sizeof *slab->generations);
    return marks;
}

char *gfi_slab_taped_objects(const GfiSlab *slab, size_t used, GfiTape *tape) {
    size_t align = slab->type->align, slack = align > GFI_TAPE_ALIGN ? align : 0;
    char *piece = gfi_tape_next(tape, used * slab->type->stride + slack);
    return piece ? piece + ((0 - (uintptr_t)piece) & (align - 1)) : NULL;
}

static void gfi_copy_block(const GfiSlab *slab, GfiBlock block, char *to, const char *from,
                           GfiHoldsFn holds) {
    size_t stride = slab->type->stride;
    if (!GFI_POISONING) {
        memcpy(to, from, block.count * stride);
        return;
    }
    for (size_t i = 0; i < block.count; i++) {
        if (holds(slab, block.first + i)) {
            memcpy(to + i * stride, from + i * stride, stride);
        }
    }
}

void gfi_slab_write_objects(const GfiSlab *slab, GfiTape *tape, GfiHoldsFn holds) {
    char *taped = gfi_slab_taped_objects(slab, slab->used, tape);
    for (size_t number = 0; taped && number < slab->block_count; number++) {
        GfiBlock block = gfi_block_under(slab, number, slab->used, slab->holes);
        if (block.count) {
            gfi_copy_block(slab, block, taped + block.first * slab->type->stride, block.objects,
                           holds);
        }
    }
}

void gfi_slab_read_objects(GfiSlab *slab, const GfiSlabMarks *marks, GfiTape *tape,
                           GfiHoldsFn holds) {
    const char *taped = gfi_slab_taped_objects(slab, marks->used, tape);
    for (size_t number = 0; number < slab->block_count; number++) {
        GfiBlock block = gfi_block_under(slab, number, marks->used, marks->holes);
        if (block.count) {
            gfi_copy_block(slab, block, block.objects, taped + block.first * slab->type->stride,
                           holds);
        }
    }
}

void gfi_slab_repoison(const GfiSlab *slab, size_t old_used, GfiHoldsFn holds) {
    for (size_t number = 0; GFI_POISONING && number < slab->block_count; number++) {
        size_t stride = slab->type->stride, most = old_used > slab->used ? old_used : slab->used;
        GfiBlock block = gfi_block_under(slab, number, most, slab->holes);
        GFI_POISON(block.objects, block.count * stride);
        for (size_t i = 0; i < block.count && block.first + i < slab->used; i++) {
            if (holds(slab, block.first + i)) {
                GFI_UNPOISON(block.objects + i * stride, stride);
            }
        }
    }
}

void gfi_slab_trace_all(const GfiSlab *slab, bool acquired) {
    for (size_t index = 0; GFI_TRACING && index < slab->used; index++) {
        if (gfi_slot_is_live(slab, index) && acquired) {
            GF_TRACE_ACQUIRE(gfi_slab_object(slab, index, slab->type->stride), slab->type->stride,
                             slab->type->name);
        }
        if (gfi_slot_is_live(slab, index) && !acquired) {
            GF_TRACE_RELEASE(gfi_slab_object(slab, index, slab->type->stride), slab->type->name);
        }
    }
}

static size_t gfi_bitmap_bytes(size_t bits) {
    return gfi_words_for(bits) * sizeof(uint64_t);
}

void gfi_slab_snapshot(const GfiSlab *slab, GfiTape *tape) {
    gfi_slab_write_marks(slab, tape);
    if (slab->kind == GFI_SLAB_NUMBERS) {
        gfi_tape_write(tape, slab->free, slab->free_count * sizeof *slab->free);
    } else {
        gfi_tape_write(tape, slab->reusable, gfi_bitmap_bytes(slab->used));
        gfi_tape_write(tape, slab->summary, gfi_bitmap_bytes(gfi_words_for(slab->used)));
    }
    gfi_slab_write_objects(slab, tape, gfi_slot_is_live);
}

void gfi_slab_restore(GfiSlab *slab, GfiTape *tape) {
    size_t old_used = slab->used;
    gfi_slab_note_peak(slab);
    gfi_slab_trace_all(slab, false);
    const GfiSlabMarks *marks = gfi_slab_read_marks(slab, tape);
    if (slab->kind == GFI_SLAB_NUMBERS) {
        gfi_tape_read(tape, slab->free, slab->free_count * sizeof *slab->free);
    } else {
        gfi_tape_read(tape, slab->reusable, gfi_bitmap_bytes(slab->used));
        gfi_tape_read(tape, slab->summary, gfi_bitmap_bytes(gfi_words_for(slab->used)));
    }
    gfi_slab_repoison(slab, old_used, gfi_slot_is_live);
    gfi_slab_read_objects(slab, marks, tape, gfi_slot_is_live);
    gfi_slab_settle(slab);
    gfi_slab_trace_all(slab, true);
}

size_t gfi_slab_snapshot_bound(const GfiSlab *slab) {
    GfiSlab full = *slab;
    GfiTape tape = {0};
    full.used = full.touched = full.free_count = slab->capacity;
    gfi_slab_snapshot(&full, &tape);
    return tape.size;
}

/* ---- Saves ---- */

GfiSlotArrays gfi_slab_put_slots(const GfiSlab *slab, GfiCborWriter *out, size_t free_count) {
    GfiSlotCounts counts = {slab->touched, slab->used, gfi_slab_live(slab), free_count,
                            slab->fresh_generation};
    GfiSlotArrays arrays = gfi_put_slots(out, counts);
    if (arrays.generations) {
        gfi_copy_numbers(arrays.generations, slab->generations, slab->touched * sizeof(uint32_t),
                         sizeof(uint32_t));
    }
    gfi_end_cleared_lives(arrays.generations, counts);
    return arrays;
}

void gfi_slab_list_live(const GfiSlab *slab, uint8_t *live) {
    for (size_t first = 0, used = slab->used; live && first < used; first += 64) {
        uint64_t bits =
            gfi_live_bits(slab->generations + first, used - first < 64 ? used - first : 64);
        if (bits == UINT64_MAX) {
            for (uint32_t i = 0; i < 64; i++) {
                gfi_set_u32_at(live, i, (uint32_t)first + i);
            }
            live += 64 * sizeof(uint32_t);
            continue;
        }
        for (; bits; bits &= bits - 1, live += sizeof(uint32_t)) {
            gfi_set_u32_at(live, 0, (uint32_t)first + gfi_lowest_bit(bits));
        }
    }
}

void gfi_slab_list_free(const GfiSlab *slab, uint8_t *free) {
    size_t left = free ? slab->free_count : 0;
    if (left && slab->kind == GFI_SLAB_NUMBERS) {
        gfi_copy_numbers(free, slab->free, left * sizeof(uint32_t), sizeof(uint32_t));
        return;
    }
    for (size_t word = 0; left; word++) {
        for (uint64_t bits = slab->reusable[word]; bits; bits &= bits - 1) {
            gfi_set_u32_at(free, --left, (uint32_t)(64 * word) + gfi_lowest_bit(bits));
        }
    }
}

static void gfi_list_live_objects(const GfiRows *rows, GfiRowCursor *cursor, size_t count,
                                  char **out) {
    const GfiSlab *slab = rows->source;
    for (size_t i = 0; i < count; cursor->at++) {
        if (gfi_slot_is_live(slab, cursor->at)) {
            out[i++] = gfi_slab_object(slab, cursor->at, slab->type->stride);
        }
    }
}

static void gfi_list_objects_in_slots(const GfiRows *rows, GfiRowCursor *cursor, size_t count,
                                      char **out) {
    const GfiSlab slab = *(const GfiSlab *)rows->source; /* A copy, which `out` cannot alias. */
    const uint8_t *slots = (const uint8_t *)rows->order + cursor->done * sizeof(uint32_t);
    size_t stride = slab.type->stride;
    for (size_t i = 0; i < count; i++) {
        out[i] = gfi_slab_object(&slab, gfi_u32_at(slots, i), stride);
    }
}

GfiRows gfi_slab_rows(const GfiSlab *slab, const uint8_t *slots, size_t count) {
    return (GfiRows){
        .count = count,
        .list = slots ? gfi_list_objects_in_slots : gfi_list_live_objects,
        .source = slab,
        .order = slots,
    };
}

bool gfi_slab_load_marks(GfiSlab *slab, GfiDecoder *decoder, const GfiSavedSlots *slots) {
    GfiSlotCounts counts = slots->counts;
    if (gfi_slab_provide(slab, counts.touched) != GF_OK) {
        return gfi_decode_no_memory(decoder);
    }
    gfi_copy_numbers(slab->generations, slots->generations, counts.touched * sizeof(uint32_t),
                     sizeof(uint32_t));
    slab->touched = counts.touched;
    slab->used = counts.used;
    slab->retired = slots->retired;
    slab->withheld = slots->retired_used;
    slab->free_count = counts.used - counts.live - slots->retired_used;
    slab->fresh_generation = counts.fresh_generation;
    gfi_slab_repoison(slab, 0, gfi_slot_is_live);
    gfi_slab_set_limits(slab);
    return true;
}

bool gfi_slab_load_slots(GfiSlab *slab, GfiDecoder *decoder, const GfiSavedSlots *slots) {
    if (!gfi_slab_load_marks(slab, decoder, slots)) {
        return false;
    }
    bool has_stack = slab->kind == GFI_SLAB_NUMBERS;
    if (!has_stack) {
        memset(slab->reusable, 0, gfi_bitmap_bytes(slab->used));
        memset(slab->summary, 0, gfi_bitmap_bytes(gfi_words_for(slab->used)));
    }
    for (size_t i = 0, depth = 0; i < slots->counts.free; i++) {
        uint32_t index = gfi_u32_at(slots->free, i);
        if (index < slab->used && has_stack) {
            slab->free[depth++] = index;
        } else if (index < slab->used) {
            slab->reusable[index / 64] |= gfi_bit(index);
            slab->summary[index / 64 / 64] |= gfi_bit(index / 64);
        }
    }
    return true;
}

/* The peak moves only with the mark, which the saved game has already moved. */
void gfi_slab_finish_load(GfiSlab *slab) {
    size_t reached = slab->used - slab->withheld;
    slab->peak = reached > slab->peak ? reached : slab->peak;
    gfi_slab_settle(slab);
    gfi_slab_trace_all(slab, true);
}

void gfi_slab_adopt(GfiSlab *slab, GfiSlab *aside) {
    aside->host = slab->host;
    aside->changes = slab->changes;
    aside->ignored = slab->ignored;
    aside->life = slab->life;
    aside->epoch = slab->epoch + 1;
    aside->peak = slab->peak;
    aside->refused = slab->refused;
    gfi_slab_destroy(slab);
    *slab = *aside;
    gfi_slab_finish_load(slab);
}

void gfi_slab_copy_in(GfiSlab *slab, GfiSlab *aside) {
    GfiSlabMarks marks = gfi_slab_marks(aside);
    gfi_slab_set_marks(slab, &marks);
    memcpy(slab->generations, aside->generations, slab->touched * sizeof *slab->generations);
    if (slab->kind == GFI_SLAB_NUMBERS) {
        memcpy(slab->free, aside->free, slab->free_count * sizeof *slab->free);
    } else {
        memcpy(slab->reusable, aside->reusable, gfi_bitmap_bytes(slab->used));
        memcpy(slab->summary, aside->summary, gfi_bitmap_bytes(gfi_words_for(slab->used)));
    }
    gfi_slab_repoison(slab, 0, gfi_slot_is_live);
    gfi_slab_read_objects(slab, &marks, &(GfiTape){aside->objects, 0}, gfi_slot_is_live);
    gfi_slab_destroy(aside);
    gfi_slab_finish_load(slab);
}
