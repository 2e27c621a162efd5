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

/* Only letters whose two cases both take two bytes, so that folding keeps a name's length. */
static uint32_t gfi_text_small_letter(uint32_t code) {
    static const struct {
        uint16_t first, last, step;
        int16_t distance;
    } capitals[] = {
        {0xC0, 0xD6, 1, 32},   {0xD8, 0xDE, 1, 32},   {0x100, 0x12E, 2, 1},
        {0x132, 0x136, 2, 1},  {0x139, 0x147, 2, 1},  {0x14A, 0x176, 2, 1},
        {0x179, 0x17D, 2, 1},  {0x386, 0x386, 1, 38}, {0x178, 0x178, 1, -121},
        {0x388, 0x38A, 1, 37}, {0x38C, 0x38C, 1, 64}, {0x38E, 0x38F, 1, 63},
        {0x391, 0x3AB, 1, 32}, {0x3C2, 0x3C2, 1, 1},  {0x400, 0x40F, 1, 80},
        {0x410, 0x42F, 1, 32}, {0x460, 0x480, 2, 1},  {0x48A, 0x4BE, 2, 1},
    };
    for (size_t i = 0; i < sizeof capitals / sizeof *capitals; i++) {
        if (code >= capitals[i].first && code <= capitals[i].last &&
            (code - capitals[i].first) % capitals[i].step == 0) {
            return (uint32_t)((int32_t)code + capitals[i].distance);
        }
    }
    return code;
}

void gfi_fold_case(char *out, const char *text, size_t size) {
    const uint8_t *in = (const uint8_t *)text;
    for (size_t i = 0; i < size; i++) {
        if (GFI_UNLIKELY((in[i] & 0xE0) == 0xC0) && i + 1 < size && (in[i + 1] & 0xC0) == 0x80) {
            uint32_t code = gfi_text_small_letter((in[i] & 0x1FU) << 6 | (in[i + 1] & 0x3FU));
            out[i++] = (char)(0xC0 | code >> 6);
            out[i] = (char)(0x80 | (code & 0x3F));
        } else {
            out[i] = (char)(in[i] >= 'A' && in[i] <= 'Z' ? in[i] + 32 : in[i]);
        }
    }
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
