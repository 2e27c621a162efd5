/* Internal: saves in files. Paths are UTF-8. */
#ifndef GF_SAVE_FILE_H
#define GF_SAVE_FILE_H

#include "gf_members.h"

GFI_BEGIN_C

GfResult gfi_state_save_file(const void *world, const GfiStateType *type, const char *path,
                             GfError *error);
GfResult gfi_state_load_file(void *world, const GfiStateType *type, const char *path,
                             GfError *error);
GfResult gfi_state_peek_file(void *world, const GfiStateType *type, const char *path,
                             GfError *error);

GFI_END_C

#endif
