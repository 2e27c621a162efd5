#include "gf_load.h"

#include <stdio.h>

#include "gf_slots.h"

/* A refill counts towards the limit too, so that it matters little what the game held before. */
static bool gfi_plan_refill(GfiOpened *opened, const void *core, const GfiMember *member,
                            GfiRefill *refill) {
    if (!refill->saved || !member->kind->plan_refill || opened->type->on_check) {
        return true;
    }
    if (!member->kind->plan_refill(core, member, &opened->decoder, refill)) {
        return false;
    }
    uint64_t bytes = (uint64_t)refill->slots.counts.touched * member->shape->size;
    refill->fits = refill->fits && bytes <= opened->memory_left;
    opened->memory_left -= refill->fits ? (size_t)bytes : 0;
    return true;
}

static bool gfi_build_members(GfiOpened *opened, const void *world, GfiRefill *refills) {
    GfiDecoder *decoder = &opened->decoder;
    bool ok = true;
    for (size_t i = 0; ok && i < opened->type->member_count; i++) {
        const GfiMember *member = &opened->type->members[i];
        const void *core = gfi_member_in(world, member);
        GfiRefill *refill = &refills[i];
        if (member->shape) {
            gfi_trail_enter(&decoder->trail, member->name);
            ok = gfi_opened_find(opened, member, &refill->saved) &&
                 gfi_plan_refill(opened, core, member, refill) &&
                 (refill->fits || member->kind->load(gfi_member_in(opened->aside, member), core,
                                                     member, decoder, refill->saved));
            gfi_trail_leave(&decoder->trail, ok);
        }
    }
    return ok;
}

void gfi_state_refuse_load(const GfiState *loaded, const char *format, va_list arguments) {
    char cause[600];
    vsnprintf(cause, sizeof cause, format, arguments);
    if (loaded->trail) {
        gfi_trail_fail(loaded->trail, GF_ERR_HOOK, "%s", cause);
    } else {
        gfi_report(&loaded->host, GF_ERR_INVALID_ARGUMENT,
                   "only the check hook can refuse a load, with the state that it was given");
    }
}

static bool gfi_ask_the_game(GfiOpened *opened) {
    const GfiStateType *type = opened->type;
    GfiTrail *trail = &opened->decoder.trail;
    if (type->on_check && !type->on_check(opened->aside, opened->version, opened->host.context)) {
        gfi_trail_fail(trail, GF_ERR_HOOK, "its check hook refused the save");
    }
    return trail->result == GF_OK;
}

static void gfi_discard_loaded(GfiOpened *opened) {
    for (size_t i = 0; opened->aside && i < opened->type->member_count; i++) {
        const GfiMember *member = &opened->type->members[i];
        if (member->shape) {
            member->kind->discard(gfi_member_in(opened->aside, member), member);
        }
    }
}

/* An asset gains a pin unless others keep it already. To be in memory is not enough: an old
 * object's hook may have unloaded it, or a background load may hold it and then be cancelled. */
static void gfi_settle_assets(const GfiDecoder *decoder, bool keep) {
    const GfiAssetCalls *calls = decoder->asset_calls;
    if (keep && calls && decoder->content && decoder->asset_count) {
        calls->survey(decoder->content);
    }
    for (size_t i = 0; calls && i < decoder->asset_count; i++) {
        struct GfiPin *hold = decoder->assets[i].hold;
        if (hold) {
            calls->settle(decoder->content, hold, keep && !calls->was_kept(hold));
        }
    }
}

static void gfi_replace_state(GfiOpened *opened, void *world, const GfiRefill *refills) {
    const GfiStateType *type = opened->type;
    gfi_state_end_all(world, type, true);
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        void *core = gfi_member_in(world, member);
        if (refills[i].fits) {
            member->kind->refill(core, member, &opened->decoder, &refills[i]);
        } else if (member->shape) {
            member->kind->adopt(core, gfi_member_in(opened->aside, member), member);
        }
        if (!refills[i].saved) {
            member->kind->reseed(core, member->handle_seed ^ opened->crc);
        }
    }
    gfi_opened_copy_plain(opened, world);
    gfi_state_core(world, type)->loads++;
}

static void gfi_load_parsed(GfiOpened *opened, void *world, GfiRefill *refills) {
    gfi_state_freeze(world, opened->type, true);
    bool ok = gfi_opened_read_plain(opened) && gfi_build_members(opened, world, refills) &&
              gfi_ask_the_game(opened);
    if (!ok) {
        gfi_discard_loaded(opened);
        gfi_settle_assets(&opened->decoder, false);
    }
    gfi_state_freeze(world, opened->type, false);
    if (ok) {
        gfi_replace_state(opened, world, refills);
        gfi_settle_assets(&opened->decoder, true);
    }
}

void gfi_load_opened(GfiOpened *opened, void *world, const void *data, size_t size) {
    const GfiStateType *type = opened->type;
    size_t bytes = (type->member_count + 1) * sizeof(GfiRefill);
    if (!gfi_opened_parse(opened, data, size)) {
        return;
    }
    GfiRefill *refills = gfi_alloc(&opened->limited, bytes, _Alignof(GfiRefill));
    if (!refills) {
        gfi_decode_no_memory(&opened->decoder);
        return;
    }
    gfi_load_parsed(opened, world, memset(refills, 0, bytes));
    for (size_t i = 0; i < type->member_count; i++) {
        if (refills[i].scratch) {
            gfi_free(&opened->limited, refills[i].scratch, type->members[i].shape->size);
        }
    }
    gfi_free(&opened->limited, refills, bytes);
}

GfResult gfi_load_end(GfiOpened *opened, void *world) {
    GfResult result = gfi_opened_end(opened);
    if (result == GF_OK && opened->type->on_load) {
        opened->type->on_load(world, opened->version, opened->host.context);
    }
    return result;
}

GfResult gfi_state_load(void *world, const GfiStateType *type, const void *data, size_t size,
                        GfError *error) {
    GfResult result = gfi_state_check(world, type, "load", GFI_MEMBER_IDLE, error);
    if (result != GF_OK) {
        return result;
    }
    GfiOpened opened;
    gfi_opened_begin(&opened, type, gfi_state_core(world, type), error);
    gfi_load_opened(&opened, world, data, size);
    return gfi_load_end(&opened, world);
}

void gfi_peek_opened(GfiOpened *opened, void *world, const void *data, size_t size) {
    GfiDecoder *decoder = &opened->decoder;
    bool ok = gfi_opened_parse(opened, data, size) && gfi_opened_read_plain(opened);
    for (size_t i = 0; ok && i < opened->type->member_count; i++) {
        const GfiMember *member = &opened->type->members[i];
        const GfiCbor *saved;
        if (member->shape) {
            gfi_trail_enter(&decoder->trail, member->name);
            ok = gfi_opened_find(opened, member, &saved) &&
                 (!saved || member->kind->check_types(member, decoder, saved));
            gfi_trail_leave(&decoder->trail, ok);
        }
    }
    if (ok) {
        gfi_opened_copy_plain(opened, world);
    }
}

GfResult gfi_state_peek(void *world, const GfiStateType *type, const void *data, size_t size,
                        GfError *error) {
    GfiOpened opened;
    gfi_opened_begin(&opened, type, NULL, error);
    gfi_peek_opened(&opened, world, data, size);
    return gfi_opened_end(&opened);
}
