/* SHA-256, the hash that a download can be checked against. */
#ifndef GF_SHA256_H
#define GF_SHA256_H

#include "gf_core.h"

GFI_BEGIN_C

/** A hash as text: 64 small hex digits and a NUL. */
typedef struct GfSha256 {
    char hex[65];
} GfSha256;

/** Returns the SHA-256 of some bytes, which it only borrows. Any thread may call it. */
GfSha256 gf_sha256(const void *data, size_t size);

/* ---- Internal from here on. ---- */

enum { GFI_SHA256_BLOCK = 64 };

typedef struct GfiHasher {
    uint32_t state[8];
    uint64_t size;
} GfiHasher;

GfiHasher gfi_hasher_begin(void);

/* `size` is a multiple of GFI_SHA256_BLOCK. */
void gfi_hasher_add(GfiHasher *hasher, const void *data, size_t size);

/* Adds the last bytes, however many. */
GfSha256 gfi_hasher_end(GfiHasher *hasher, const void *data, size_t size);

GFI_END_C

#endif
