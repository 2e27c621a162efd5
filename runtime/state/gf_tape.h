/* Internal: the bytes of a snapshot, which are read in the order that they were written. */
#ifndef GF_TAPE_H
#define GF_TAPE_H

#include <string.h>

#include "gf_core.h"

GFI_BEGIN_C

/* A copy is fastest between whole cache lines. */
enum { GFI_TAPE_ALIGN = 64 };

/* Without `data` it only measures. */
typedef struct GfiTape {
    char *data;
    size_t size;
} GfiTape;

/* Steps over the next piece, and returns where it is; NULL while measuring. */
GFI_INLINE void *gfi_tape_next(GfiTape *tape, size_t bytes) {
    size_t at = tape->size;
    tape->size += (bytes + GFI_TAPE_ALIGN - 1) / GFI_TAPE_ALIGN * GFI_TAPE_ALIGN;
    return tape->data ? tape->data + at : NULL;
}

GFI_INLINE void gfi_tape_write(GfiTape *tape, const void *from, size_t bytes) {
    void *piece = gfi_tape_next(tape, bytes);
    if (piece && bytes) {
        memcpy(piece, from, bytes);
    }
}

GFI_INLINE void gfi_tape_read(GfiTape *tape, void *to, size_t bytes) {
    const void *piece = gfi_tape_next(tape, bytes);
    if (piece && bytes) {
        memcpy(to, piece, bytes);
    }
}

GFI_END_C

#endif
