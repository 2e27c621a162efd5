/* gf_folders.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: finds a file whose path is spelt in another case or Unicode form. Each folder is listed
 * once, and again only when it has changed. */
#ifndef GF_FOLDERS_H
#define GF_FOLDERS_H

#include "gf_names.h"
#include "gf_path.h"

GFI_BEGIN_C

/* Zeroed, it is empty and uses the C library's heap. Each thread needs its own. */
typedef struct GfiFolders {
    GfiHost host;
    GfiNames listings; /* By the folder's path. */
} GfiFolders;

/* Respells each part of `path` that does not exist as an entry of its folder. */
GfResult gfi_folders_respell(GfiFolders *folders, char path[GFI_MAX_PATH]);

/* How much it holds from the allocator. */
size_t gfi_folders_bytes(const GfiFolders *folders);

/* Frees the listings. It stays usable. */
void gfi_folders_clear(GfiFolders *folders);

GFI_END_C

#endif
