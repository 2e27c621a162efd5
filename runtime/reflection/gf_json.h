/* Internal: writes JSON's values into a buffer that may be too small, and counts them all. */
#ifndef GF_JSON_H
#define GF_JSON_H

#include "gf_core.h"

GFI_BEGIN_C

typedef struct GfiJson {
    char *out;
    size_t max;
    size_t length; /* Of the whole text so far, whether or not it fitted. */
} GfiJson;

/* Copies punctuation or a word as it is. */
void gfi_json_raw(GfiJson *json, const char *text);

/* Writes a string, with U+FFFD for each byte that is not UTF-8; null for NULL. */
void gfi_json_text(GfiJson *json, const char *text, size_t size);

/* Writes a string of one UTF-16 unit. */
void gfi_json_char(GfiJson *json, uint16_t unit);

void gfi_json_integer(GfiJson *json, uint64_t bits, bool is_signed);

/* These write digits that read back as the same number, in any locale. JSON has no infinity and no
 * NaN, so those are the strings "inf", "-inf" and "nan". */
void gfi_json_float(GfiJson *json, float number);
void gfi_json_double(GfiJson *json, double number);

/* Writes a string such as "0x7f00"; null for NULL. */
void gfi_json_address(GfiJson *json, const void *address);

/* Adds the NUL, and returns the length. */
size_t gfi_json_end(GfiJson *json);

GFI_END_C

#endif
