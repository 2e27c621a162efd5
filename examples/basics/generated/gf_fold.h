/* gf_fold.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: one spelling for names that differ only in case or in Unicode form. */
#ifndef GF_FOLD_H
#define GF_FOLD_H

#include "gf_core.h"

GFI_BEGIN_C

/* In bytes. A Hangul syllable grows most: it becomes three letters. */
enum { GFI_MAX_UNFOLDED = 512, GFI_MAX_FOLDED = 3 * GFI_MAX_UNFOLDED };

/* Writes the text decomposed (NFD) and with its case folded, and returns that length. Bytes that
 * are not UTF-8 stay as they are. `size` is at most GFI_MAX_UNFOLDED. */
size_t gfi_fold(char out[GFI_MAX_FOLDED], const char *text, size_t size);

GFI_END_C

#endif
