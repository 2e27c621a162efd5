/* Internal: reads a save into a state. */
#ifndef GF_LOAD_H
#define GF_LOAD_H

#include <stdarg.h>

#include "gf_opened.h"

GFI_BEGIN_C

GfResult gfi_state_load(void *world, const GfiStateType *type, const void *data, size_t size,
                        GfError *error);
GfResult gfi_state_peek(void *world, const GfiStateType *type, const void *data, size_t size,
                        GfError *error);

/* Gives the cause for which a check hook refuses `loaded`. */
void gfi_state_refuse_load(const GfiState *loaded, const char *format, va_list arguments)
    GFI_PRINTF(2, 0);

/* Their parts, for a caller that gets the bytes with `opened->limited`. */
void gfi_load_opened(GfiOpened *opened, void *world, const void *data, size_t size);
void gfi_peek_opened(GfiOpened *opened, void *world, const void *data, size_t size);

/* Ends `opened`, and runs the game's load hook if all went well. */
GfResult gfi_load_end(GfiOpened *opened, void *world);

GFI_END_C

#endif
