/* Internal: what waits until a whole file is read: shared references, late checks and hooks. */
#ifndef GF_RESOURCES_H
#define GF_RESOURCES_H

#include "gf_reader.h"

GFI_BEGIN_C

/* The root, at index 0, or a shared resource. */
typedef struct GfiResource {
    GfAny value;
    const GfiType *wanted; /* By the first reference to it, in `field`. */
    const char *field;
    struct GfiSharedReference *references, *last_reference; /* Those that it holds. */
    GfiHookCall *calls, *last_call;
    struct GfiResource *waiting; /* While hooks run: the one whose turn comes after this one's. */
    bool reached;
} GfiResource;

/* Sets shared references, then runs late checks and load hooks. Does nothing after a failure. */
void gfi_resources_finish(GfReader *reader);

GFI_END_C

#endif
