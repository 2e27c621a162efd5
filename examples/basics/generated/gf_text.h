/* gf_text.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: UTF-8, for names, messages and fonts. */
#ifndef GF_TEXT_H
#define GF_TEXT_H

#include "gf_core.h"

GFI_BEGIN_C

#define GFI_NOT_UTF8 UINT32_MAX

/* Decodes the sequence at `*at`, which is before `end`, and steps over it. A byte that starts no
 * sequence gives GFI_NOT_UTF8. Surrogates decode, as .NET stores them in a char. */
uint32_t gfi_utf8_next(const uint8_t **at, const uint8_t *end);

/* Replaces control characters and broken sequences with '?', in text that a file had a say in. */
void gfi_make_printable(char *text);

GFI_END_C

#endif
