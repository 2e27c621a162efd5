/* gf_resources.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: what waits until a whole file is read: shared references, late checks and hooks. */
#ifndef GF_RESOURCES_H
#define GF_RESOURCES_H

#include "gf_read_values.h"

GFI_BEGIN_C

/* The root, at index 0, or a shared resource. */
typedef struct GfiResource {
    GfAny value;
    const GfiType *wanted; /* By the first reference to it, in `field`. */
    const char *field;
    struct GfiSharedReference *references, *last_reference; /* Those that it holds. */
    GfiHookCall *calls, *last_call;
    struct GfiResource *waiting; /* The one whose hook calls come after this one's. */
    bool reached;
} GfiResource;

/* Reads a shared reference, to be stored later in the pointer at `slot`, which must not move. */
void gfi_read_shared(GfReader *reader, void *slot, const GfiType *type, const char *field);

/* Notes that an object is complete, so that its hooks run when the whole file is. */
void gfi_reader_hook(GfReader *reader, const GfiHooks *hooks, void *object);

/* The same for a stock asset, with the hooks that the registered schemas have for it. */
void gfi_reader_stock_hook(GfReader *reader, const GfiType *type, void *object);

/* Has `check` run once shared references are set, with the reader back at `at`. */
void gfi_reader_check_later(GfReader *reader, const uint8_t *at,
                            void (*check)(GfReader *reader, const void *object),
                            const void *object);

/* Sets shared references, runs late checks, and lists the hook calls. Does nothing after a
 * failure. */
void gfi_resources_finish(GfReader *reader);

GFI_END_C

#endif
