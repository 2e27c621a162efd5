/* gf_asset_name.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: the name of an asset, reduced to one spelling. */
#ifndef GF_ASSET_NAME_H
#define GF_ASSET_NAME_H

#include "gf_fold.h"
#include "gf_values.h"

GFI_BEGIN_C

enum { GFI_MAX_NAME = GFI_MAX_UNFOLDED };

typedef struct GfiAssetName {
    size_t length, key_length;
    char path[GFI_MAX_NAME + 1]; /* From the root, with forward slashes and no "." or "..". */
    char key[GFI_MAX_FOLDED];    /* The same folded, with no NUL. */
} GfiAssetName;

/* Returns the part of a name's path before its last slash. */
GfString gfi_asset_folder(const char *path);

/* Resolves `size` bytes of `text` from `folder`, which is spelt as a path is, and empty for the
 * root. Returns NULL, or what is wrong with the name. */
const char *gfi_asset_name(GfiAssetName *name, GfString folder, const char *text, size_t size);

/* The same from the root, with the message for GF_ERR_BAD_NAME. */
GfResult gfi_asset_resolve(GfiAssetName *name, GfString text, GfError *error);

bool gfi_same_name(const GfiAssetName *a, const GfiAssetName *b);

/* Sets `error` to "'path': cause", and returns `code`. */
GfResult gfi_asset_fail(GfError *error, GfResult code, const char *path, const char *format, ...)
    GFI_PRINTF(4, 5);

GFI_END_C

#endif
