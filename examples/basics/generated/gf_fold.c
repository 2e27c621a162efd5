/* gf_fold.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_fold.h"

#include <stdlib.h>

#include "gf_fold_tables.h"
#include "gf_text.h"

enum {
    GFI_HANGUL_FIRST = 0xAC00,
    GFI_HANGUL_LAST = 0xD7A3,
    GFI_HANGUL_VOWELS = 21,
    GFI_HANGUL_ENDINGS = 28
};

typedef struct GfiFolding {
    char *out;
    size_t mark_count;
    uint16_t marks[GFI_MAX_UNFOLDED]; /* The accents of the last letter, in their proper order. */
} GfiFolding;

/* Every row of the tables starts with the first and the last code that it covers. */
static int gfi_compare_range(const void *code, const void *row) {
    const uint32_t *range = row;
    return (*(const uint32_t *)code > range[1]) - (*(const uint32_t *)code < range[0]);
}

static int gfi_compare_composed(const void *code, const void *row) {
    const uint16_t *composed = row;
    return (*(const uint32_t *)code > *composed) - (*(const uint32_t *)code < *composed);
}

#define GFI_FOLD_SEARCH(table, code, compare) \
    bsearch(&(code), table, sizeof(table) / sizeof *(table), sizeof *(table), compare)

static uint32_t gfi_mark_class(uint32_t code) {
    const uint32_t *row = GFI_FOLD_SEARCH(gfi_mark_classes, code, gfi_compare_range);
    return row ? row[2] : 0;
}

static void gfi_put_folded(GfiFolding *folding, uint32_t code) {
    const uint32_t *row = GFI_FOLD_SEARCH(gfi_case_folds, code, gfi_compare_range);
    if (row && (code - row[0]) % row[2] == 0) {
        code = code - row[0] + row[3];
    }
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *folding->out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0) {
        *folding->out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    }
}

static void gfi_put_marks(GfiFolding *folding) {
    for (size_t i = 0; i < folding->mark_count; i++) {
        gfi_put_folded(folding, folding->marks[i]);
    }
    folding->mark_count = 0;
}

static void gfi_put_simple(GfiFolding *folding, uint32_t code) {
    uint32_t rank = gfi_mark_class(code);
    if (rank == 0) {
        gfi_put_marks(folding);
        gfi_put_folded(folding, code);
        return;
    }
    size_t at = folding->mark_count++;
    for (; at > 0 && gfi_mark_class(folding->marks[at - 1]) > rank; at--) {
        folding->marks[at] = folding->marks[at - 1];
    }
    folding->marks[at] = (uint16_t)code;
}

static void gfi_put_decomposed(GfiFolding *folding, uint32_t code) {
    if (code >= GFI_HANGUL_FIRST && code <= GFI_HANGUL_LAST) {
        uint32_t syllable = code - GFI_HANGUL_FIRST, open = syllable / GFI_HANGUL_ENDINGS;
        gfi_put_simple(folding, 0x1100 + open / GFI_HANGUL_VOWELS);
        gfi_put_simple(folding, 0x1161 + open % GFI_HANGUL_VOWELS);
        if (syllable % GFI_HANGUL_ENDINGS) {
            gfi_put_simple(folding, 0x11A7 + syllable % GFI_HANGUL_ENDINGS);
        }
        return;
    }
    const uint16_t *row = GFI_FOLD_SEARCH(gfi_decompositions, code, gfi_compare_composed);
    if (!row) {
        gfi_put_simple(folding, code);
        return;
    }
    gfi_put_decomposed(folding, row[1]);
    if (row[2]) {
        gfi_put_decomposed(folding, row[2]);
    }
}

size_t gfi_fold(char out[GFI_MAX_FOLDED], const char *text, size_t size) {
    const uint8_t *at = (const uint8_t *)text, *end = at + size;
    char *start = out;
    for (; at < end && *at < 0x80; at++) {
        *out++ = (char)(*at >= 'A' && *at <= 'Z' ? *at + 32 : *at);
    }
    GfiFolding folding;
    folding.out = out;
    folding.mark_count = 0;
    while (at < end) {
        uint32_t code = gfi_utf8_next(&at, end);
        if (code == GFI_NOT_UTF8) {
            gfi_put_marks(&folding);
            *folding.out++ = (char)at[-1];
        } else {
            gfi_put_decomposed(&folding, code);
        }
    }
    gfi_put_marks(&folding);
    return (size_t)(folding.out - start);
}
