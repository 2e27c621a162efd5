/* Internal: a state as a whole. Each call goes through the members that its type lists. `world` is
 * the generated struct. */
#ifndef GF_MEMBERS_H
#define GF_MEMBERS_H

#include "gf_member.h"
#include "gf_state.h"

GFI_BEGIN_C

#define GFI_DEFAULT_MAX_LOAD_MEMORY ((size_t)512 << 20)

/* What the schema says about a state. Any of the functions may be NULL. */
typedef struct GfiStateType {
    const GfiShape *shape; /* The whole struct, with its saved plain fields. */
    size_t align;
    size_t core_offset;
    uint32_t version;
    const GfiMember *members; /* In order of offset. */
    size_t member_count;
    const GfiShape *const *enums; /* Those that a save holds. */
    size_t enum_count;
    const GfiAssetCalls *asset_calls;
    void (*flush)(void *world);       /* Finishes deferred releases, inside a clear too. */
    void (*end_objects)(void *world); /* Ends each object and task that a clear cannot just drop. */
    bool (*on_check)(const void *loaded, uint32_t saved_version, void *context);
    void (*on_load)(void *world, uint32_t saved_version, void *context);
} GfiStateType;

GFI_INLINE GfiState *gfi_state_core(const void *world, const GfiStateType *type) {
    return (GfiState *)(void *)((char *)world + type->core_offset);
}

GFI_INLINE void *gfi_member_in(const void *world, const GfiMember *member) {
    return (char *)world + member->offset;
}

/* The plain fields lie between the members: one span before each, and one after the last. */
typedef struct GfiPlainSpan {
    size_t offset, size;
} GfiPlainSpan;

GfiPlainSpan gfi_plain_span(const GfiStateType *type, size_t number);

/* Sets the plain fields and the core, and zeroes the members, which the caller then sets up. */
void gfi_state_init(void *world, const GfiStateType *type, const GfStateConfig *config);

/* The address of a config of any of the three kinds, for a GfiMember. */
#define GFI_MEMBER_CONFIG(Config, host, member) \
    (&(Config){.allocator = (host)->allocator,  \
               .report = (host)->report,        \
               .context = (host)->context,      \
               .capacity = (member).capacity,   \
               .handle_seed = (member).handle_seed})

/* Reports why `action` cannot be done now, also in `error` unless that is NULL. No call gets by a
 * running hook. `worst` is the worst status of a member that this one accepts otherwise. */
GfResult gfi_state_check(const void *world, const GfiStateType *type, const char *action,
                         GfiMemberStatus worst, GfError *error);

/* While a state is frozen, it and its members refuse every change. */
void gfi_state_freeze(void *world, const GfiStateType *type, bool frozen);

/* A clear, without its check. With `drains`, idle objects of caches end too. */
void gfi_state_end_all(void *world, const GfiStateType *type, bool drains);

GfResult gfi_state_clear(void *world, const GfiStateType *type);
GfResult gfi_state_flush(void *world, const GfiStateType *type);

/* Ends every object. If it is true, the caller destroys the members. */
bool gfi_state_close(void *world, const GfiStateType *type);

uint64_t gfi_state_checksum(const void *world, const GfiStateType *type);

GFI_END_C

#endif
