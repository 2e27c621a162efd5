#include "gf_members.h"

#include "gf_pool.h"

GfiPlainSpan gfi_plain_span(const GfiStateType *type, size_t number) {
    size_t start = number ? type->members[number - 1].offset + type->members[number - 1].size : 0;
    size_t end = number < type->member_count ? type->members[number].offset : type->core_offset;
    return (GfiPlainSpan){start, end - start};
}

void gfi_state_init(void *world, const GfiStateType *type, const GfStateConfig *config) {
    GfStateConfig given = config ? *config : (GfStateConfig){0};
    /* A save must not point into code that a reload replaces. */
    if (given.allocator.alloc == gf_default_allocator().alloc) {
        given.allocator = (GfAllocator){0};
    }
    type->shape->set_defaults(world);
    GfiState *state = gfi_state_core(world, type);
    *state = (GfiState){
        .host = {given.allocator, given.report, given.context},
        .content = given.content,
        .max_load_memory =
            given.max_load_memory ? given.max_load_memory : GFI_DEFAULT_MAX_LOAD_MEMORY,
        .identity = gfi_new_identity(world),
    };
}

static GfiMemberStatus gfi_member_status(const void *world, const GfiMember *member) {
    return member->kind->status(gfi_member_in(world, member));
}

static GfResult gfi_state_refuse(const void *world, const GfiStateType *type, const char *action,
                                 GfiMemberStatus status, const char *culprit, GfError *error) {
    static const char *const causes[][2] = {
        [GFI_MEMBER_UNFLUSHED] = {"", " has deferred releases; flush them first"},
        [GFI_MEMBER_IN_HOOK] = {"a hook of ", " is running"},
        [GFI_MEMBER_UNREADY] = {"", " is not set up, or was destroyed"},
    };
    GfError own;
    error = error ? error : &own;
    gfi_fail(error, status == GFI_MEMBER_UNREADY ? GF_ERR_INVALID_ARGUMENT : GF_ERR_BUSY,
             "cannot %s %s: %s%s%s", action, type->shape->name, causes[status][0], culprit,
             causes[status][1]);
    return gfi_report(&gfi_state_core(world, type)->host, error->code, "%s", error->message);
}

GfResult gfi_state_check(const void *world, const GfiStateType *type, const char *action,
                         GfiMemberStatus worst, GfError *error) {
    const GfiState *state = gfi_state_core(world, type);
    if (state->busy) {
        return gfi_state_refuse(world, type, action, GFI_MEMBER_IN_HOOK, "the state", error);
    }
    if (!state->identity && worst < GFI_MEMBER_UNREADY) {
        return gfi_state_refuse(world, type, action, GFI_MEMBER_UNREADY, "it", error);
    }
    for (size_t i = 0; i < type->member_count; i++) {
        GfiMemberStatus status = gfi_member_status(world, &type->members[i]);
        if (status > worst || status == GFI_MEMBER_IN_HOOK) {
            return gfi_state_refuse(world, type, action, status, type->members[i].name, error);
        }
    }
    return GF_OK;
}

void gfi_state_freeze(void *world, const GfiStateType *type, bool frozen) {
    gfi_state_core(world, type)->busy = frozen;
    for (size_t i = 0; i < type->member_count; i++) {
        type->members[i].kind->freeze(gfi_member_in(world, &type->members[i]), frozen);
    }
}

static void gfi_state_flush_now(void *world, const GfiStateType *type) {
    if (type->flush) {
        type->flush(world);
    }
}

/* All members are in the clear at once, as a hook of one may release objects of another. */
void gfi_state_end_all(void *world, const GfiStateType *type, bool drains) {
    GfiState *state = gfi_state_core(world, type);
    state->busy = true;
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (gfi_member_status(world, member) != GFI_MEMBER_UNREADY) {
            member->kind->begin_clear(gfi_member_in(world, member));
        }
    }
    gfi_state_flush_now(world, type);
    if (type->end_objects) {
        type->end_objects(world);
    }
    gfi_state_flush_now(world, type);
    for (size_t i = 0; drains && i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (member->kind->drain && gfi_member_status(world, member) != GFI_MEMBER_UNREADY) {
            member->kind->drain(gfi_member_in(world, member));
        }
    }
    gfi_state_flush_now(world, type);
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (gfi_member_status(world, member) != GFI_MEMBER_UNREADY) {
            member->kind->end_clear(gfi_member_in(world, member));
        }
    }
    state->busy = false;
}

GfResult gfi_state_clear(void *world, const GfiStateType *type) {
    GfResult result = gfi_state_check(world, type, "clear", GFI_MEMBER_UNFLUSHED, NULL);
    if (result == GF_OK) {
        gfi_state_end_all(world, type, false);
    }
    return result;
}

GfResult gfi_state_flush(void *world, const GfiStateType *type) {
    GfResult result = gfi_state_check(world, type, "flush", GFI_MEMBER_UNFLUSHED, NULL);
    if (result == GF_OK) {
        gfi_state_flush_now(world, type);
    }
    return result;
}

/* An identity comes from the clock, which on Windows and in browsers moves only every millisecond
 * or more. A state that ends in the tick that it began in waits that tick out, or the next one at
 * its address would accept its snapshots. The bound is for a clock that a test has stopped. */
static void gfi_outlive_identity(const void *world, uint64_t identity) {
    uint32_t tries = UINT32_C(1) << 24;
    while (tries && gfi_new_identity(world) == identity) {
        tries--;
    }
}

bool gfi_state_close(void *world, const GfiStateType *type) {
    GfiState *state = gfi_state_core(world, type);
    if (!state->identity ||
        gfi_state_check(world, type, "destroy", GFI_MEMBER_UNREADY, NULL) != GF_OK) {
        return false;
    }
    gfi_state_end_all(world, type, true);
    gfi_outlive_identity(world, state->identity);
    *state = (GfiState){.host = state->host};
    return true;
}

uint64_t gfi_state_checksum(const void *world, const GfiStateType *type) {
    uint64_t hash = gfi_hash_next(0, type->shape->hash(world));
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (member->shape && gfi_member_status(world, member) != GFI_MEMBER_UNREADY) {
            hash =
                gfi_hash_next(hash, member->kind->checksum(gfi_member_in(world, member), member));
        }
    }
    return hash;
}
