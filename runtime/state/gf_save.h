/* Internal: writes a state as a save. */
#ifndef GF_SAVE_H
#define GF_SAVE_H

#include "gf_members.h"

GFI_BEGIN_C

/* Every format starts with a map whose first pair is "gfgen": "save", and ends with the CRC-32 of
 * all before it, highest byte first. */
enum { GFI_SAVE_FORMAT = 1, GFI_SAVE_CRC_BYTES = 4 };

GfResult gfi_state_save(const void *world, const GfiStateType *type, GfSave *save, GfError *error);

GFI_END_C

#endif
