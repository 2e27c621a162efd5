/* Internal: the field that a save or a load is at, and how it has fared. */
#ifndef GF_TRAIL_H
#define GF_TRAIL_H

#include "gf_cbor.h"
#include "gf_columns.h"

GFI_BEGIN_C

typedef struct GfiTrail {
    const char *action; /* "save" or "load" */
    GfResult result;
    GfError *error; /* May be NULL. */
    size_t depth;
    const char *names[GFI_MAX_COLUMN_DEPTH + 4]; /* The state's, then those of fields. */
} GfiTrail;

/* Also empties `error`. */
void gfi_trail_begin(GfiTrail *trail, const char *action, const char *state, GfError *error);

GFI_INLINE void gfi_trail_enter(GfiTrail *trail, const char *name) {
    trail->names[trail->depth++] = name;
}

/* Returns `ok`. */
GFI_INLINE bool gfi_trail_leave(GfiTrail *trail, bool ok) {
    trail->depth--;
    return ok;
}

/* Records the first failure as "cannot load World.ships.hull: cause". Returns false. */
bool gfi_trail_fail(GfiTrail *trail, GfResult code, const char *format, ...) GFI_PRINTF(3, 4);

/* The two arguments of "%.*s" for a string of the save, cut to a length that suits a message. */
#define GFI_SHOWN(item) (int)((item)->value < 200 ? (item)->value : 200), (const char *)(item)->data

GFI_END_C

#endif
