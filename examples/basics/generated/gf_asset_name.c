/* gf_asset_name.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_asset_name.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "gf_text.h"

static bool gfi_is_slash(char letter) {
    return letter == '/' || letter == '\\';
}

static size_t gfi_folder_length(const char *path, size_t length) {
    while (length > 0 && path[--length] != '/') {
    }
    return length;
}

static const char *gfi_add_part(GfiAssetName *name, const char *part, size_t size) {
    if (size == 0 || (size == 1 && part[0] == '.')) {
        return NULL;
    }
    if (size == 2 && part[0] == '.' && part[1] == '.') {
        bool at_root = name->length == 0;
        name->length = gfi_folder_length(name->path, name->length);
        return at_root ? "it leaves the content root" : NULL;
    }
    /* Windows drops trailing dots and spaces, and so could take these for "..". */
    size_t filler = 0;
    while (filler < size && (part[filler] == '.' || part[filler] == ' ')) {
        filler++;
    }
    if (filler == size) {
        return "a part of it is only dots and spaces";
    }
    if (size + (name->length > 0) > GFI_MAX_NAME - name->length) {
        return "it is longer than 512 bytes";
    }
    if (name->length > 0) {
        name->path[name->length++] = '/';
    }
    memcpy(name->path + name->length, part, size);
    name->length += size;
    return NULL;
}

GfString gfi_asset_folder(const char *path) {
    return (GfString){path, gfi_folder_length(path, strlen(path))};
}

const char *gfi_asset_name(GfiAssetName *name, GfString folder, const char *text, size_t size) {
    if (size > 0 && gfi_is_slash(text[0])) {
        return "it is absolute, and names start from the content root";
    }
    name->length = folder.size;
    memcpy(name->path, folder.data, name->length);
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        for (; end < size && !gfi_is_slash(text[end]); end++) {
            if (text[end] == ':' || (unsigned char)text[end] < ' ') {
                return "it holds a colon or a control character";
            }
        }
        const char *fault = gfi_add_part(name, text + start, end - start);
        if (fault) {
            return fault;
        }
    }
    name->key_length = gfi_fold(name->key, name->path, name->length);
    name->path[name->length] = '\0';
    return name->length > 0 ? NULL : "it is empty";
}

GfResult gfi_asset_resolve(GfiAssetName *name, GfString text, GfError *error) {
    const char *fault = gfi_asset_name(name, (GfString){"", 0}, text.data, text.size);
    if (!fault) {
        return GF_OK;
    }
    gfi_fail(error, GF_ERR_BAD_NAME, "'%.*s' is no asset name: %s",
             text.size < 600 ? (int)text.size : 600, text.data ? text.data : "", fault);
    gfi_make_printable(error->message);
    return GF_ERR_BAD_NAME;
}

bool gfi_same_name(const GfiAssetName *a, const GfiAssetName *b) {
    return a->key_length == b->key_length && memcmp(a->key, b->key, a->key_length) == 0;
}

GfResult gfi_asset_fail(GfError *error, GfResult code, const char *path, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gfi_fail(error, code, "'%s': %s", path, cause);
    gfi_make_printable(error->message);
    return code;
}
