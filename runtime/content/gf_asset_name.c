#include "gf_asset_name.h"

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
    gfi_fold_case(name->key, name->path, name->length);
    name->path[name->length] = name->key[name->length] = '\0';
    return name->length > 0 ? NULL : "it is empty";
}

void gfi_strip_assemblies(char *out, const char *name, size_t size) {
    for (size_t at = 0; at < size; at++) {
        size_t next = at + 1;
        while (name[at] == ',' && next < size && name[next] == ' ') {
            next++;
        }
        /* The other commas lie between arguments, "],[", or in an array's rank, "[,]". */
        if (name[at] == ',' && next < size && !strchr("[],", name[next])) {
            while (at + 1 < size && name[at + 1] != ']') {
                at++;
            }
        } else if (name[at] != ' ') {
            *out++ = (char)(name[at] ? name[at] : '?');
        }
    }
    *out = '\0';
}

size_t gfi_argument_length(const char *text) {
    size_t length = 0;
    for (size_t open = 0; text[length] && (open > 0 || text[length] != ']'); length++) {
        open += text[length] == '[';
        open -= text[length] == ']';
    }
    return length;
}

static bool gfi_asset_name_matches(const char *pattern, const char *name, const char *end) {
    for (; *pattern && *pattern != '|'; pattern++) {
        if (name >= end || (*pattern != '*' && *pattern != *name)) {
            return false;
        }
        name += *pattern == '*' ? gfi_argument_length(name) : 1;
    }
    return name == end;
}

bool gfi_name_matches(const char *patterns, const char *name, size_t length) {
    while (patterns && !gfi_asset_name_matches(patterns, name, name + length)) {
        patterns = strchr(patterns, '|');
        patterns = patterns ? patterns + 1 : NULL;
    }
    return patterns != NULL;
}
