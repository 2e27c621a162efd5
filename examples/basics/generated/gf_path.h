/* gf_path.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: paths are UTF-8 everywhere, which Windows' own calls do not take. */
#ifndef GF_PATH_H
#define GF_PATH_H

#include <stdio.h>

#include "gf_core.h"

GFI_BEGIN_C

enum { GFI_MAX_PATH = 2048 };

/* fopen for a UTF-8 path. Any thread may call it. */
FILE *gfi_fopen(const char *path, const char *mode);

#ifdef _WIN32
typedef struct GfiWidePath {
    wchar_t text[GFI_MAX_PATH];
} GfiWidePath;

/* Converts into `wide`. A path that does not convert becomes empty, which every call refuses. */
const wchar_t *gfi_widen(GfiWidePath *wide, const char *path);
#endif

GFI_END_C

#endif
