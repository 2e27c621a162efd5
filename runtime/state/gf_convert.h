/* Internal: a saved number, for a field whose type or enum has changed since. */
#ifndef GF_CONVERT_H
#define GF_CONVERT_H

#include "gf_shape.h"

GFI_BEGIN_C

typedef struct GfiAnyNumber {
    bool is_real;
    bool is_negative; /* These two are for an integer. */
    uint64_t bits;    /* Sign-extended. */
    double real;
} GfiAnyNumber;

GfiAnyNumber gfi_number_read(const uint8_t *saved, GfiNumberType type);

/* False if the type cannot hold the number exactly. Only f64 to f32 rounds. */
bool gfi_number_write(void *field, GfiNumberType type, GfiAnyNumber number);

typedef struct GfiNumberText {
    char text[32];
} GfiNumberText;

const char *gfi_number_text(GfiNumberText *room, GfiAnyNumber number);

GFI_END_C

#endif
