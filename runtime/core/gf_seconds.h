/* Internal: checks of a time that the game passes in. They read the float's bits, because
 * -ffast-math lets a compiler assume that no comparison meets a NaN. */
#ifndef GF_SECONDS_H
#define GF_SECONDS_H

#include <string.h>

#include "gf_core.h"

#define GFI_SECONDS_INFINITE UINT32_C(0x7F800000)

GFI_INLINE uint32_t gfi_seconds_bits(float seconds) {
    uint32_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    volatile uint32_t opaque = bits; /* Or a compiler may turn the test back into a comparison. */
    return opaque;
}

/* True above zero, infinity included. False for a NaN. */
GFI_INLINE bool gfi_seconds_positive(float seconds) {
    return gfi_seconds_bits(seconds) - 1 < GFI_SECONDS_INFINITE;
}

GFI_INLINE bool gfi_seconds_nan(float seconds) {
    return (gfi_seconds_bits(seconds) & INT32_MAX) > GFI_SECONDS_INFINITE;
}

#endif
