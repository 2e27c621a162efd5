/* gf_wait.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: reading a file without loading others in the middle of it.
 *
 * The first parse only notes the assets that are missing, and is thrown away. The caller loads
 * those in order, as a direct load would have, and then parses again. If one has failed, that parse
 * fails where it names it, so the error is the direct load's too. */
#ifndef GF_WAIT_H
#define GF_WAIT_H

#include "gf_asset.h"
#include "gf_reader_state.h"

GFI_BEGIN_C

/* A missing asset. Its name follows, as short as the file has it. */
typedef struct GfiNeed {
    GfiDependency link;
    struct GfiNeed *next;
    const GfiType *wanted;
    const char *folder;
    void *user; /* The caller's. */
    size_t depth, size;
} GfiNeed;

typedef struct GfiWait {
    const char *path; /* Of the file that waits. */
    GfiNeed *needs;   /* Those still to load, in the order of the file. */
    GfiNeed *last;
    size_t count;         /* Of all that were ever noted. */
    GfiDependency *holds; /* On what has loaded. */
    const GfiNeed *failed;
    GfiArena notes;
    size_t note_bytes; /* Taken by this parse's needs. */
    GfiArena draft[2]; /* The first parse's memory, in which a `wanted` may lie. */
    uint64_t *seen;    /* A hash set of the names that this parse has noted. */
    size_t seen_count, seen_capacity;
    GfError failure;
} GfiWait;

void gfi_wait_init(GfiWait *wait, const char *path);

/* Notes a missing asset, unless it has been. */
GfResult gfi_wait_note(GfiWait *wait, GfiStore *store, const GfiReference *reference, size_t depth);

/* Returns the name's failure, or NULL. */
const GfError *gfi_wait_failure(const GfiWait *wait, const GfiAssetName *name);

/* Frees what the last parse left. Call it before each. */
void gfi_wait_begin_parse(GfiWait *wait, GfiStore *store);

/* Destroys the draft that a parse has left in `asset`, or with `is_new` the whole asset. The cached
 * assets that it named stay held. False when out of memory. */
bool gfi_wait_keep(GfiWait *wait, GfiStore *store, GfiAsset *asset, bool is_new);

void gfi_need_name(const GfiWait *wait, const GfiNeed *need, GfiAssetName *name);

/* Ends the first need, with the caller's hold on its asset. NULL takes the manager's error for its
 * failure, and ends the other needs too. */
void gfi_wait_answer(GfiWait *wait, const GfiStore *store, GfiAsset *asset);

/* It only queues orphans. */
void gfi_wait_drop_holds(GfiWait *wait, GfiStore *store);

/* Gives up the holds, which may run unload hooks. */
void gfi_wait_destroy(GfiWait *wait, GfiStore *store);

GFI_END_C

#endif
