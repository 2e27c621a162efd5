/* gf_file.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_file.h"

#include <errno.h>
#include <sys/stat.h>

#ifdef _WIN32
static bool gfi_regular_file_size(FILE *file, uint64_t *size) {
    struct _stat64 status = {0};
    bool known = _fstat64(_fileno(file), &status) == 0;
    *size = (uint64_t)status.st_size;
    return known && (status.st_mode & _S_IFMT) == _S_IFREG;
}
#else
static bool gfi_regular_file_size(FILE *file, uint64_t *size) {
    struct stat status = {0};
    bool known = fstat(fileno(file), &status) == 0;
    *size = (uint64_t)status.st_size;
    return known && S_ISREG(status.st_mode);
}
#endif

static bool gfi_is_missing(void) {
    return errno == ENOENT || errno == ENOTDIR || errno == EISDIR || errno == ENAMETOOLONG;
}

GfResult gfi_file_open(GfiFolders *folders, char path[GFI_MAX_PATH], FILE **file, uint64_t *size) {
    *file = gfi_fopen(path, "rb");
    if (!*file && gfi_is_missing()) {
        GfResult result = gfi_folders_respell(folders, path);
        if (result != GF_OK) {
            return result;
        }
        *file = gfi_fopen(path, "rb");
    }
    if (!*file) {
        return gfi_is_missing() ? GF_ERR_NOT_FOUND : GF_ERR_IO;
    }
    if (!gfi_regular_file_size(*file, size)) {
        fclose(*file);
        return GF_ERR_NOT_FOUND;
    }
    setvbuf(*file, NULL, _IONBF, 0);
    return GF_OK;
}
