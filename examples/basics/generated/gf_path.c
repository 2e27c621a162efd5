/* gf_path.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_path.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <share.h>
#include <windows.h>

const wchar_t *gfi_widen(GfiWidePath *wide, const char *path) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, GFI_MAX_PATH)) {
        wide->text[0] = 0;
    }
    return wide->text;
}

FILE *gfi_fopen(const char *path, const char *mode) {
    GfiWidePath wide_path, wide_mode;
    if (!*gfi_widen(&wide_path, path) && *path) {
        errno = EINVAL;
        return NULL;
    }
    FILE *file = _wfsopen(wide_path.text, gfi_widen(&wide_mode, mode), _SH_DENYNO);
    if (!file && errno == EACCES) { /* Which is also how Windows refuses a folder. */
        DWORD kind = GetFileAttributesW(wide_path.text);
        if (kind != INVALID_FILE_ATTRIBUTES && (kind & FILE_ATTRIBUTE_DIRECTORY)) {
            errno = EISDIR;
        }
    }
    return file;
}
#else
FILE *gfi_fopen(const char *path, const char *mode) {
    return fopen(path, mode);
}
#endif
