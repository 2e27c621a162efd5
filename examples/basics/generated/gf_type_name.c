/* gf_type_name.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_type_name.h"

#include <string.h>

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

static bool gfi_pattern_matches(const char *pattern, const char *name, const char *end) {
    for (; *pattern && *pattern != '|'; pattern++) {
        if (name >= end || (*pattern != '*' && *pattern != *name)) {
            return false;
        }
        name += *pattern == '*' ? gfi_argument_length(name) : 1;
    }
    return name == end;
}

bool gfi_name_matches(const char *patterns, const char *name, size_t length) {
    while (patterns && !gfi_pattern_matches(patterns, name, name + length)) {
        patterns = strchr(patterns, '|');
        patterns = patterns ? patterns + 1 : NULL;
    }
    return patterns != NULL;
}
