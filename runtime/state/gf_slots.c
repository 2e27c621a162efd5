#include "gf_slots.h"

/* Trim never raises the generation of new slots past this. */
#define GFI_MAX_FRESH_GENERATION (UINT32_C(1) << 31)

GfPoolConfig gfi_aside_config(const GfiDecoder *decoder, const GfiMember *member) {
    const GfiHost *host = decoder->host;
    return (GfPoolConfig){host->allocator, host->report, host->context, member->capacity,
                          member->handle_seed};
}

GfiSlotArrays gfi_put_slots(GfiCborWriter *out, GfiSlotCounts counts) {
    GfiSlotArrays arrays;
    gfi_put_uint(out, "used", counts.used);
    gfi_put_uint(out, "first_generation", counts.fresh_generation);
    arrays.generations = gfi_put_numbers(out, "generations", GFI_NUMBER_U32, counts.touched);
    arrays.free = gfi_put_numbers(out, "free", GFI_NUMBER_U32, counts.free);
    arrays.live = gfi_put_numbers(out, "live", GFI_NUMBER_U32, counts.live);
    return arrays;
}

void gfi_end_cleared_lives(uint8_t *generations, GfiSlotCounts counts) {
    for (size_t index = counts.used; generations && index < counts.touched; index++) {
        uint32_t generation = gfi_u32_at(generations, index);
        gfi_set_u32_at(generations, index, generation + (generation & 1));
    }
}

/* What a slot's generation says about it, until a list claims it. */
enum { GFI_SLOT_FREE, GFI_SLOT_LIVE, GFI_SLOT_CLAIMED };

static bool gfi_claim_slots(uint8_t *claims, size_t used, const uint8_t *list, size_t count,
                            uint8_t expected) {
    for (size_t i = 0; i < count; i++) {
        uint32_t index = gfi_u32_at(list, i);
        if (index >= used || claims[index] != expected) {
            return false;
        }
        claims[index] = GFI_SLOT_CLAIMED;
    }
    return true;
}

/* Fills in `claims` and counts the retired slots. False if a generation cannot be. */
static bool gfi_survey_slots(GfiSavedSlots *slots, uint8_t *claims) {
    const uint8_t *generations = slots->generations;
    size_t used = slots->counts.used;
    for (size_t index = 0; index < used; index++) {
        uint32_t generation = gfi_u32_at(generations, index);
        claims[index] = generation & 1;
        if (GFI_UNLIKELY(generation < GFI_FIRST_GENERATION)) {
            if (generation != GFI_RETIRED) {
                return false;
            }
            claims[index] = GFI_SLOT_CLAIMED;
            slots->retired_used++;
        }
    }
    slots->retired = slots->retired_used;
    for (size_t index = used; index < slots->counts.touched; index++) {
        uint32_t generation = gfi_u32_at(generations, index);
        if (generation & 1) {
            return false;
        }
        slots->retired += generation == GFI_RETIRED;
    }
    return true;
}

/* Returns what is wrong, or NULL. */
static const char *gfi_slots_fault(GfiSavedSlots *slots, GfiSavedNumbers idle, uint8_t *claims) {
    GfiSlotCounts counts = slots->counts;
    if (!gfi_survey_slots(slots, claims)) {
        return "a slot has an impossible generation";
    }
    if (!gfi_claim_slots(claims, counts.used, slots->live, counts.live, GFI_SLOT_LIVE)) {
        return "an object's slot is repeated, or is not live";
    }
    if (!gfi_claim_slots(claims, counts.used, slots->free, counts.free, GFI_SLOT_FREE) ||
        !gfi_claim_slots(claims, counts.used, idle.data, idle.count, GFI_SLOT_FREE)) {
        return "a free or idle slot is repeated, or is not free";
    }
    if (counts.live + counts.free + idle.count + slots->retired_used != counts.used) {
        return "a slot is neither live nor free";
    }
    return NULL;
}

static bool gfi_drop_slots_past(GfiDecoder *decoder, GfiSavedSlots *slots, size_t limit) {
    GfiSlotCounts *counts = &slots->counts;
    for (size_t index = limit; index < counts->touched; index++) {
        uint32_t generation = gfi_u32_at(slots->generations, index);
        if (generation & 1) {
            return gfi_trail_fail(&decoder->trail, GF_ERR_LIMIT,
                                  "it has a live object in slot %zu, past the limit of %zu", index,
                                  limit);
        }
        slots->retired -= generation == GFI_RETIRED;
        slots->retired_used -= generation == GFI_RETIRED && index < counts->used;
        /* A later schema may bring the slot back, and its old handles must stay stale. */
        if (generation > counts->fresh_generation && generation <= GFI_MAX_FRESH_GENERATION) {
            counts->fresh_generation = generation;
        }
    }
    counts->touched = counts->touched < limit ? counts->touched : limit;
    counts->used = counts->used < limit ? counts->used : limit;
    return true;
}

bool gfi_decode_slots(GfiDecoder *decoder, const GfiCbor *saved, size_t limit,
                      const GfiSavedNumbers *idle, GfiSavedSlots *slots) {
    GfiSavedNumbers generations, spare, live;
    uint64_t used, fresh;
    if (!gfi_decode_numbers(decoder, saved, "generations", GFI_NUMBER_U32, &generations) ||
        !gfi_decode_numbers(decoder, saved, "free", GFI_NUMBER_U32, &spare) ||
        !gfi_decode_numbers(decoder, saved, "live", GFI_NUMBER_U32, &live) ||
        !gfi_decode_uint(decoder, saved, "used", generations.count, &used) ||
        !gfi_decode_uint(decoder, saved, "first_generation", GFI_MAX_FRESH_GENERATION, &fresh)) {
        return false;
    }
    if (fresh < GFI_FIRST_GENERATION || fresh & 1) {
        return gfi_decode_corrupt(decoder, "new slots would have an impossible generation");
    }
    if (generations.count > GFI_MAX_OBJECTS) {
        return gfi_decode_corrupt(decoder, "it has more slots than any pool can");
    }
    *slots = (GfiSavedSlots){
        .counts = {generations.count, (size_t)used, live.count, spare.count, (uint32_t)fresh},
        .generations = generations.data,
        .free = spare.data,
        .live = live.data,
    };
    uint8_t *claims = gfi_alloc(decoder->host, (size_t)used + 1, 1);
    if (!claims) {
        return gfi_decode_no_memory(decoder);
    }
    const char *fault = gfi_slots_fault(slots, idle ? *idle : (GfiSavedNumbers){0}, claims);
    gfi_free(decoder->host, claims, (size_t)used + 1);
    return fault ? gfi_decode_corrupt(decoder, fault) : gfi_drop_slots_past(decoder, slots, limit);
}

bool gfi_check_object_types(const GfiMember *member, GfiDecoder *decoder, const GfiCbor *saved) {
    return gfi_decode_table(decoder, saved, "objects", member->shape, NULL);
}

bool gfi_plan_pool_refill(const GfiMember *member, GfiDecoder *decoder, size_t limit,
                          size_t capacity, GfiRefill *refill) {
    if (!gfi_decode_slots(decoder, refill->saved, limit, NULL, &refill->slots)) {
        return false;
    }
    return refill->slots.counts.touched > capacity ||
           gfi_rehearse_table(decoder, refill->saved, "objects", member->shape,
                              refill->slots.counts.live, &refill->fits);
}
