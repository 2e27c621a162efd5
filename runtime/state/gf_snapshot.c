#include "gf_snapshot.h"

/* A member that is no larger than this when full gets all of its room at once. */
#define GFI_SMALL_MEMBER_BYTES ((size_t)512 << 10)

/* A tape starts with one of these for each member. The plain fields follow, then the members. */
typedef struct GfiTapedMember {
    uint64_t epoch;
    size_t at;
} GfiTapedMember;

static void gfi_tape_plain_fields(const void *world, const GfiStateType *type, GfiTape *tape) {
    for (size_t i = 0; i <= type->member_count; i++) {
        GfiPlainSpan span = gfi_plain_span(type, i);
        gfi_tape_write(tape, (const char *)world + span.offset, span.size);
    }
}

static size_t gfi_tape_state(const void *world, const GfiStateType *type, GfiTape tape) {
    GfiTapedMember *taped = gfi_tape_next(&tape, type->member_count * sizeof *taped);
    gfi_tape_plain_fields(world, type, &tape);
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        const void *core = gfi_member_in(world, member);
        if (taped) {
            taped[i] = (GfiTapedMember){member->kind->epoch(core), tape.size};
        }
        member->kind->snapshot(core, member, &tape);
    }
    return tape.size;
}

/* Room for members to fill up, so that a game that keeps snapshots soon stops allocating. */
static uint64_t gfi_snapshot_headroom(const void *world, const GfiStateType *type) {
    uint64_t headroom = 0;
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        const void *core = gfi_member_in(world, member);
        GfiTape tape = {0};
        member->kind->snapshot(core, member, &tape);
        size_t bound = member->kind->snapshot_bound ? member->kind->snapshot_bound(core) : 0;
        bool is_near = bound <= GFI_SMALL_MEMBER_BYTES || bound / 2 <= tape.size;
        headroom += bound >= tape.size && is_near ? bound - tape.size : tape.size;
    }
    return headroom;
}

void gfi_snapshot_destroy(GfiSnapshot *snapshot) {
    GfiHost host = {.allocator = snapshot->allocator};
    gfi_free(&host, snapshot->data, snapshot->room);
    *snapshot = (GfiSnapshot){0};
}

GfResult gfi_state_snapshot(const void *world, const GfiStateType *type, GfiSnapshot *snapshot) {
    const GfiState *state = gfi_state_core(world, type);
    GfResult result = gfi_state_check(world, type, "take a snapshot of", GFI_MEMBER_IDLE, NULL);
    if (result != GF_OK) {
        return result;
    }
    size_t size = gfi_tape_state(world, type, (GfiTape){0});
    if (size > snapshot->room || !snapshot->data) {
        uint64_t room = size + gfi_snapshot_headroom(world, type) + GFI_TAPE_ALIGN;
        char *data =
            room == (size_t)room ? gfi_alloc(&state->host, (size_t)room, GFI_TAPE_ALIGN) : NULL;
        if (!data) {
            return GF_ERR_OUT_OF_MEMORY;
        }
        gfi_snapshot_destroy(snapshot);
        *snapshot =
            (GfiSnapshot){.data = data, .room = (size_t)room, .allocator = state->host.allocator};
    }
    snapshot->identity = state->identity;
    snapshot->loads = state->loads;
    gfi_tape_state(world, type, (GfiTape){snapshot->data, 0});
    return GF_OK;
}

static GfResult gfi_check_snapshot(const void *world, const GfiStateType *type,
                                   const GfiSnapshot *snapshot) {
    const GfiState *state = gfi_state_core(world, type);
    const char *name = type->shape->name;
    if (snapshot->identity != state->identity) {
        return gfi_report(&state->host, GF_ERR_FOREIGN, "cannot restore %s: the snapshot is %s",
                          name, snapshot->data ? "another one's, or from before init" : "empty");
    }
    if (snapshot->loads != state->loads) {
        return gfi_report(&state->host, GF_ERR_STALE,
                          "cannot restore %s: the snapshot is from before a load", name);
    }
    const GfiTapedMember *taped = (const void *)snapshot->data;
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (taped[i].epoch != member->kind->epoch(gfi_member_in(world, member))) {
            return gfi_report(&state->host, GF_ERR_STALE,
                              "cannot restore %s: since the snapshot, %s was trimmed or set up "
                              "again, or its named pools changed",
                              name, member->name);
        }
    }
    return GF_OK;
}

static GfiTape gfi_member_tape(const GfiSnapshot *snapshot, size_t number) {
    const GfiTapedMember *taped = (const void *)snapshot->data;
    return (GfiTape){snapshot->data, taped[number].at};
}

static bool gfi_reserve_for_restore(void *world, const GfiStateType *type,
                                    const GfiSnapshot *snapshot) {
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (member->kind->reserve && !member->kind->reserve(gfi_member_in(world, member), member,
                                                            gfi_member_tape(snapshot, i))) {
            return false;
        }
    }
    return true;
}

static void gfi_restore_plain_fields(void *world, const GfiStateType *type,
                                     const GfiSnapshot *snapshot) {
    GfiTape tape = {snapshot->data, 0};
    gfi_tape_next(&tape, type->member_count * sizeof(GfiTapedMember));
    for (size_t i = 0; i <= type->member_count; i++) {
        GfiPlainSpan span = gfi_plain_span(type, i);
        gfi_tape_read(&tape, (char *)world + span.offset, span.size);
    }
}

static GfResult gfi_restore_frozen(void *world, const GfiStateType *type,
                                   const GfiSnapshot *snapshot) {
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (member->kind->before_restore) {
            member->kind->before_restore(gfi_member_in(world, member), member,
                                         gfi_member_tape(snapshot, i));
        }
    }
    gfi_restore_plain_fields(world, type, snapshot);
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        member->kind->restore(gfi_member_in(world, member), member, gfi_member_tape(snapshot, i));
    }
    GfResult result = GF_OK;
    for (size_t i = 0; i < type->member_count; i++) {
        const GfiMember *member = &type->members[i];
        if (member->kind->after_restore &&
            member->kind->after_restore(gfi_member_in(world, member), member,
                                        gfi_member_tape(snapshot, i)) != GF_OK) {
            result = GF_ERR_HOOK;
        }
    }
    return result;
}

GfResult gfi_state_restore(void *world, const GfiStateType *type, const GfiSnapshot *snapshot) {
    GfResult result = gfi_state_check(world, type, "restore", GFI_MEMBER_IDLE, NULL);
    result = result == GF_OK ? gfi_check_snapshot(world, type, snapshot) : result;
    if (result != GF_OK) {
        return result;
    }
    if (!gfi_reserve_for_restore(world, type, snapshot)) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    gfi_state_freeze(world, type, true);
    result = gfi_restore_frozen(world, type, snapshot);
    gfi_state_freeze(world, type, false);
    return result;
}
