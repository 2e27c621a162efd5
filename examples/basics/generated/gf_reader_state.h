/* gf_reader_state.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: the state of one parse. A parse turns a payload into objects. It knows no manager: it
 * is handed the types, the memory, and a function that supplies other assets. */
#ifndef GF_READER_STATE_H
#define GF_READER_STATE_H

#include "gf_arena.h"
#include "gf_asset_name.h"
#include "gf_schema.h"
#include "gf_xnb.h"

GFI_BEGIN_C

/* A file's mention of another asset. It lasts for one call. */
typedef struct GfiReference {
    const GfiAssetName *name;
    const char *folder;    /* A static string, or NULL for the folder of the file itself. */
    GfString text;         /* As the file spells it, from that folder. */
    const GfiType *wanted; /* NULL for any type. */
    const char *field;
} GfiReference;

typedef struct GfiParse {
    /* What the caller gives. */
    const GfiHost *host;
    const GfiRules *rules;
    const char *name;
    GfiPayload *payload;
    GfiArena *root_arena, *arena; /* Where the root goes, and where all else does. */
    const GfiType *wanted;        /* NULL for any type. */
    size_t depth;                 /* Of the object that refers to this file. */
    /* Sets `*root`, or returns a failure whose message is in `error`. GF_OK with `*root` left null
     * means "not yet". */
    GfResult (*supply)(GfReader *reader, const GfiReference *reference, GfAny *root);
    void *supplier;
    GfError *error;
    bool is_trial; /* The objects will be thrown away, and the payload parsed again. */

    /* What it gets back. */
    GfAny root;         /* A root that is given is read into, and must be zeroed. */
    GfiHookCall *calls; /* In the order in which the load hooks are to run. */
    bool borrowed;      /* The objects point into the payload. */
    bool waiting;       /* A supply said "not yet", so neither objects nor a failure count. */
    bool guessed;       /* No type was wanted, and the root could have been read as another. */
} GfiParse;

struct GfReader {
    const uint8_t *at_, *end_;
    GfResult result_;
    GfiParse *parse_;
    GfiArena scratch_; /* Freed when the parse ends. */
    size_t depth_;
    size_t memory_;     /* Left of max_asset_memory. */
    size_t unclaimed_;  /* Bytes that no count has promised to items yet. */
    size_t free_items_; /* Left of the allowance for items that may take no bytes. */
    uint8_t *moved_;    /* The array that was aligned inside the payload, if any. */
    size_t moved_size_, moved_by_;
    struct GfiManifestEntry *manifest_;
    size_t manifest_count_, types_made_;
    bool has_external_reader_, has_string_reader_;
    size_t choice_;        /* Which to take of several types that a reader's name fits. */
    bool has_next_choice_; /* A higher choice would read the file in another way. */
    bool referred_;        /* It has asked for another asset. */
    struct GfiResource *resources_, *resource_; /* The root and the shared; the one being read. */
    size_t shared_count_;
    struct GfiLateCheck *late_checks_;
};

GFI_END_C

#endif
