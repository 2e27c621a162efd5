/* gf_text.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_text.h"

#include <string.h>

uint32_t gfi_utf8_next(const uint8_t **at, const uint8_t *end) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = *(*at)++;
    if (code < 0x80) {
        return code;
    }
    size_t more = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : 1;
    if (code < 0xC0 || code > 0xF4 || (size_t)(end - *at) < more) {
        return GFI_NOT_UTF8;
    }
    code &= 0x3FU >> more;
    for (size_t i = 0; i < more; i++) {
        if (((*at)[i] & 0xC0) != 0x80) {
            return GFI_NOT_UTF8;
        }
        code = code << 6 | ((*at)[i] & 0x3FU);
    }
    if (code < smallest[more] || code > 0x10FFFF) {
        return GFI_NOT_UTF8;
    }
    *at += more;
    return code;
}

void gfi_make_printable(char *text) {
    const uint8_t *end = (const uint8_t *)text + strlen(text);
    for (const uint8_t *at = (const uint8_t *)text; at < end;) {
        char *start = (char *)at;
        uint32_t code = gfi_utf8_next(&at, end);
        if (code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0xD800 && code < 0xE000) ||
            code == GFI_NOT_UTF8) {
            memset(start, '?', (size_t)((const char *)at - start));
        }
    }
}
