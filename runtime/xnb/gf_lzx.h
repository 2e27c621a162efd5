/* The LZX decoder for XNB files. Internal. It keeps no state, so any thread may call it. */
#ifndef GF_LZX_H
#define GF_LZX_H

#include "gf_core.h"

GFI_BEGIN_C

/* Why decoding failed. `offset` counts from `in`, and `cause` is a static string. */
typedef struct GfiLzxFault {
    size_t offset;
    const char *cause;
} GfiLzxFault;

/* Checks, from the chunk headers alone, that `in` can yield `out_size` bytes. Call it before
 * allocating the output. Returns GF_OK or GF_ERR_CORRUPT. */
GfResult gfi_lzx_check(const uint8_t *in, size_t in_size, size_t out_size, GfiLzxFault *fault);

/* Decodes `in`, a file from offset 14 on, into exactly `out_size` bytes. Its tables are one
 * allocation, freed before it returns. After GF_ERR_CORRUPT or GF_ERR_OUT_OF_MEMORY, `fault` is
 * filled in and `out` holds nothing of use. */
GfResult gfi_lzx_decode(const GfiHost *host, const uint8_t *in, size_t in_size, uint8_t *out,
                        size_t out_size, GfiLzxFault *fault);

GFI_END_C

#endif
