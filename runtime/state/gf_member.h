/* Internal: what a state asks of each of its pools, caches and task pools.
 *
 * A kind of member is a table of functions in a file of its own, which only a state with such a
 * member links. `core` is the start of the generated struct, which is its `core_`. */
#ifndef GF_MEMBER_H
#define GF_MEMBER_H

#include "gf_decode.h"
#include "gf_encode.h"
#include "gf_hash.h"
#include "gf_tape.h"

GFI_BEGIN_C

typedef struct GfiMemberKind GfiMemberKind;
struct GfiRefill;

/* What the schema says about a member. */
typedef struct GfiMember {
    const char *name;
    const char *was;
    size_t offset; /* These two are within the state. */
    size_t size;
    const GfiMemberKind *kind;
    /* Of an object, or of a task's data. NULL with `saved = false`: the member is then in no save
     * or checksum, and a load only clears it. */
    const GfiShape *shape;
    uint32_t handle_seed;
    size_t capacity; /* 0: the type's own. */
    /* Sums gfi_hash_object over the live objects of a pool or a cache. */
    uint64_t (*hash)(const void *core);
    const void *details; /* Each kind has its own struct, or none. */
} GfiMember;

typedef enum GfiMemberStatus {
    GFI_MEMBER_IDLE,
    GFI_MEMBER_UNFLUSHED, /* Deferred releases are waiting. */
    GFI_MEMBER_IN_HOOK,
    GFI_MEMBER_UNREADY /* Before init, or after destroy. */
} GfiMemberStatus;

/* Only `status` and `checksum` are called on a member that is not idle. Those marked optional may
 * be NULL. */
struct GfiMemberKind {
    const char *type; /* What a save calls it. */
    GfiMemberStatus (*status)(const void *core);

    /* While hooks of a restore or a load run, the member can be read, and refuses any change with
     * GF_ERR_BUSY. A restore happens while it is frozen, and must leave it so. */
    void (*freeze)(void *core, bool frozen);

    /* Between these two, generated code ends every object or task with the typed calls. Nothing can
     * be added, and a second release is not reported. */
    void (*begin_clear)(void *core);
    void (*end_clear)(void *core);

    /* Optional. Ends what a clear keeps, with hooks, in a clear that a destroy or `adopt` follows.
     */
    void (*drain)(void *core);

    /* After a load has emptied a member that the save lacks, starts its generations anew, so that
     * no handle in the save comes to name a new object. */
    void (*reseed)(void *core, uint32_t handle_seed);

    /* ---- Snapshots ---- */

    /* A snapshot is stale once this differs. The state itself notices loads. */
    uint64_t (*epoch)(const void *core);

    /* Runs twice, the first time on a tape that only measures. */
    void (*snapshot)(const void *core, const GfiMember *member, GfiTape *tape);

    /* Optional. The most that `snapshot` can write until the member grows; 0 if that is unknown. */
    size_t (*snapshot_bound)(const void *core);

    /* The steps of a restore. Each runs on all members before the next, with the tape at the start
     * of what `snapshot` wrote. All but `restore` are optional. `reserve` gets any memory, changes
     * nothing that shows, and is false without it. The two around `restore` run hooks. */
    bool (*reserve)(void *core, const GfiMember *member, GfiTape tape);
    void (*before_restore)(void *core, const GfiMember *member, GfiTape tape);
    void (*restore)(void *core, const GfiMember *member, GfiTape tape);
    GfResult (*after_restore)(void *core, const GfiMember *member, GfiTape tape);

    /* ---- Checksums and saves, which are not called without a shape ---- */

    uint64_t (*checksum)(const void *core, const GfiMember *member);

    /* Writes the member's name as a key, and a map that starts with "type". It runs twice; see
     * gf_encode.h. */
    bool (*save)(const void *core, const GfiMember *member, GfiEncoder *encoder);

    /* For a peek: checks the types of the tables in the map that `save` wrote. */
    bool (*check_types)(const GfiMember *member, GfiDecoder *decoder, const GfiCbor *saved);

    /* Builds a whole member in `aside`, which is zeroed, with `decoder->host`. `core` is the
     * running one, for its settings. `saved` has the right "type", or is NULL for a member that the
     * save lacks, which starts as after init. The game's check hook may then read `aside`. */
    bool (*load)(void *aside, const void *core, const GfiMember *member, GfiDecoder *decoder,
                 const GfiCbor *saved);

    /* Frees an `aside` that is zeroed, half built or whole. */
    void (*discard)(void *aside, const GfiMember *member);

    /* Frees `core`, which has been cleared, and moves `aside` into its place with the host that
     * `core` had. It cannot fail, and `aside` is not used again. */
    void (*adopt)(void *core, void *aside, const GfiMember *member);

    /* Optional, in place of the last three: a load straight into the member's own memory, which
     * spares the system a fresh page for every 4 KiB. `plan_refill` checks all of `refill->saved`
     * and changes nothing. Only if it says that the save fits does `refill` follow, on the cleared
     * member, and that cannot fail. */
    bool (*plan_refill)(const void *core, const GfiMember *member, GfiDecoder *decoder,
                        struct GfiRefill *refill);
    void (*refill)(void *core, const GfiMember *member, GfiDecoder *decoder,
                   const struct GfiRefill *refill);
};

GFI_END_C

#endif
