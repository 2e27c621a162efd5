/* Internal: a copy of a whole state, and the way back to it. */
#ifndef GF_SNAPSHOT_H
#define GF_SNAPSHOT_H

#include "gf_members.h"

GFI_BEGIN_C

GfResult gfi_state_snapshot(const void *world, const GfiStateType *type, GfiSnapshot *snapshot);
GfResult gfi_state_restore(void *world, const GfiStateType *type, const GfiSnapshot *snapshot);
void gfi_snapshot_destroy(GfiSnapshot *snapshot);

GFI_END_C

#endif
