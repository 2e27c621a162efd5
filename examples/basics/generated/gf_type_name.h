/* gf_type_name.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: the .NET names of types and readers, as files list them. */
#ifndef GF_TYPE_NAME_H
#define GF_TYPE_NAME_H

#include "gf_core.h"

GFI_BEGIN_C

/* Copies a .NET type name without assemblies or spaces, and adds NUL. `out` has size + 1 bytes. */
void gfi_strip_assemblies(char *out, const char *name, size_t size);

/* Returns the length of the generic argument at the start of `text`, up to its closing bracket. */
size_t gfi_argument_length(const char *text);

/* Whether `length` bytes of a stripped name fit a GfiType's `readers` or `dotnet`, or NULL. */
bool gfi_name_matches(const char *patterns, const char *name, size_t length);

GFI_END_C

#endif
