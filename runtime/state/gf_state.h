/* What every state shares: its config, and the bytes of a save. */
#ifndef GF_STATE_H
#define GF_STATE_H

#include "gf_core.h"

GFI_BEGIN_C

/** How to set a state up. Zeroed, it gives the defaults. Init copies it. */
typedef struct GfStateConfig {
    GfAllocator allocator; /**< For members, snapshots and saves. Zeroed: the C library's heap. */
    GfReportFn report;     /**< Hears of misuse. NULL: one line on stderr. */
    void *context;         /**< Passed to hooks and to `report`. */
    struct GfContent *content; /**< Names and loads the assets of a save. It is borrowed. */
    size_t max_load_memory;    /**< The most that one load may hold. 0: 512 MiB. */
} GfStateConfig;

/** A save in memory. Zeroed, it is empty. It owns its bytes, and a later save reuses them. */
typedef struct GfSave {
    uint8_t *data; /**< One item of CBOR. */
    size_t size;   /**< In bytes. */
    size_t room_;
    GfAllocator allocator_;
} GfSave;

/** Frees the bytes, and leaves the save zeroed. It may outlive its state, but not its allocator. */
void gf_save_destroy(GfSave *save);

/* ---- Internal from here on. ---- */

/* The last member of every state. */
typedef struct GfiState {
    GfiHost host;
    struct GfContent *content;
    size_t max_load_memory;
    uint64_t identity; /* Differs after each init; 0 before it and after destroy. */
    uint64_t loads;
    struct GfiTrail *trail; /* Of the load that this state is built for; otherwise NULL. */
    bool busy;              /* A clear, a restore or a load is under way. */
} GfiState;

typedef struct GfiSnapshot {
    char *data;
    size_t room;
    uint64_t identity;
    uint64_t loads;
    GfAllocator allocator;
} GfiSnapshot;

GFI_END_C

#endif
