/* gf_file.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Where content comes from: the game's callbacks, or the file system. Paths are UTF-8. */
#ifndef GF_FILE_H
#define GF_FILE_H

#include "gf_folders.h"

GFI_BEGIN_C

/** Reads content from an archive or from memory. Zeroed, it is the file system. */
typedef struct GfFiles {
    /** Opens `path`, which is borrowed for the call, and sets `*file` to anything and `*size` to
     *  its length. Returns GF_OK, GF_ERR_NOT_FOUND, or another code, which fails the load. */
    GfResult (*open)(void *user, const char *path, void **file, uint64_t *size);
    /** Copies exactly `size` bytes from `offset`. Calls go in order from 0, within the length. */
    GfResult (*read)(void *user, void *file, uint64_t offset, void *buffer, size_t size);
    /** Follows every successful open. May be NULL. */
    void (*close)(void *user, void *file);
    /** Passed to all three. */
    void *user;
} GfFiles;

/* ---- Internal from here on. ---- */

/* Opens a regular file for unbuffered reading. If nothing has exactly that path, it looks for one
 * that differs only in case or Unicode form, and corrects `path`. GF_ERR_IO leaves the cause in
 * errno. */
GfResult gfi_file_open(GfiFolders *folders, char path[GFI_MAX_PATH], FILE **file, uint64_t *size);

GFI_END_C

#endif
