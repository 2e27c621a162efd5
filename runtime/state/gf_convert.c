#include "gf_convert.h"

#include <stdio.h>

#define GFI_F64_INFINITY UINT64_C(0x7FF0000000000000)

static bool gfi_is_signed_type(GfiNumberType type) {
    return type >= GFI_NUMBER_I8 && type <= GFI_NUMBER_I64;
}

/* By bits, so that it holds under -ffast-math too. */
static uint64_t gfi_magnitude_bits(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits & UINT64_MAX >> 1;
}

GfiAnyNumber gfi_number_read(const uint8_t *saved, GfiNumberType type) {
    GfiAnyNumber number = {.is_real = type >= GFI_NUMBER_F32};
    size_t width = gfi_number_facts[type].width;
    if (type == GFI_NUMBER_F32) {
        float real;
        gfi_copy_numbers(&real, saved, sizeof real, sizeof real);
        number.real = real;
    } else if (type == GFI_NUMBER_F64) {
        gfi_copy_numbers(&number.real, saved, sizeof number.real, sizeof number.real);
    } else {
        number.is_negative = gfi_is_signed_type(type) && saved[width - 1] >> 7;
        number.bits = number.is_negative ? UINT64_MAX : 0;
        while (width--) {
            number.bits = number.bits << 8 | saved[width];
        }
    }
    return number;
}

static void gfi_write_bits(void *field, uint64_t bits, size_t width) {
    uint8_t little[8];
    gfi_set_u64_at(little, 0, bits);
    gfi_copy_numbers(field, little, width, width);
}

static bool gfi_write_real(void *field, GfiNumberType type, GfiAnyNumber number) {
    bool is_single = type == GFI_NUMBER_F32;
    double real = number.real;
    if (!number.is_real) {
        uint64_t magnitude = number.is_negative ? 0 - number.bits : number.bits;
        uint64_t digits = magnitude ? magnitude / (magnitude & (0 - magnitude)) : 0;
        if (digits >> (is_single ? 24 : 53)) {
            return false;
        }
        real = number.is_negative ? -(double)magnitude : (double)magnitude;
    }
    uint64_t size = gfi_magnitude_bits(real);
    if (size > GFI_F64_INFINITY) { /* Processors disagree on the bits of a converted NaN. */
        gfi_write_bits(field, is_single ? 0x7FC00000 : UINT64_C(0x7FF8) << 48, is_single ? 4 : 8);
    } else if (!is_single) {
        memcpy(field, &real, sizeof real);
    } else if (size >= gfi_magnitude_bits(0x1.ffffffp127) && size != GFI_F64_INFINITY) {
        return false;
    } else {
        float single = (float)real;
        memcpy(field, &single, sizeof single);
    }
    return true;
}

bool gfi_number_write(void *field, GfiNumberType type, GfiAnyNumber number) {
    if (type >= GFI_NUMBER_F32) {
        return gfi_write_real(field, type, number);
    }
    if (number.is_real) {
        if (gfi_magnitude_bits(number.real) >= gfi_magnitude_bits(0x1p64) ||
            number.real < -0x1p63) {
            return false;
        }
        number.is_negative = number.real < 0;
        double size = number.is_negative ? -number.real : number.real;
        uint64_t magnitude = (uint64_t)size;
        if ((double)magnitude < size) {
            return false;
        }
        number.bits = number.is_negative ? 0 - magnitude : magnitude;
    }
    size_t width = gfi_number_facts[type].width;
    uint64_t most = UINT64_MAX >> (64 - 8 * width) >> gfi_is_signed_type(type);
    if (number.is_negative ? !gfi_is_signed_type(type) || ~number.bits > most
                           : number.bits > most) {
        return false;
    }
    gfi_write_bits(field, number.bits, width);
    return true;
}

const char *gfi_number_text(GfiNumberText *room, GfiAnyNumber number) {
    if (number.is_real) {
        snprintf(room->text, sizeof room->text, "%.17g", number.real);
    } else {
        snprintf(room->text, sizeof room->text, "%s%llu", number.is_negative ? "-" : "",
                 (unsigned long long)(number.is_negative ? 0 - number.bits : number.bits));
    }
    return room->text;
}
