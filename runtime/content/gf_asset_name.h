/* Internal: the two kinds of name in content, each reduced to one spelling. */
#ifndef GF_ASSET_NAME_H
#define GF_ASSET_NAME_H

#include "gf_values.h"

GFI_BEGIN_C

enum { GFI_MAX_NAME = 512 };

typedef struct GfiAssetName {
    size_t length;
    char path[GFI_MAX_NAME + 1]; /* From the root, with forward slashes and no "." or "..". */
    char key[GFI_MAX_NAME + 1];  /* The same in small letters. */
} GfiAssetName;

/* Returns the part of a name's path before its last slash. */
GfString gfi_asset_folder(const char *path);

/* Resolves `size` bytes of `text` from `folder`, which is spelt as a path is, and empty for the
 * root. Returns NULL, or what is wrong with the name. */
const char *gfi_asset_name(GfiAssetName *name, GfString folder, const char *text, size_t size);

/* Copies a .NET type name without assemblies or spaces, and adds NUL. `out` has size + 1 bytes. */
void gfi_strip_assemblies(char *out, const char *name, size_t size);

/* Returns the length of the generic argument at the start of `text`, up to its closing bracket. */
size_t gfi_argument_length(const char *text);

/* Whether `length` bytes of a stripped name fit a GfiType's `readers` or `dotnet`, or NULL. */
bool gfi_name_matches(const char *patterns, const char *name, size_t length);

GFI_END_C

#endif
