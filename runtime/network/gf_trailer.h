/* Internal: tells whether a compressed body was whole.
 *
 * libcurl checks the trailer that ends a gzip or zlib stream, but does not miss one that never
 * came. So the last bytes that the server sent must be the trailer of what was decoded. */
#ifndef GF_TRAILER_H
#define GF_TRAILER_H

#include "gf_core.h"

GFI_BEGIN_C

typedef enum GfiTrailerKind {
    GFI_TRAILER_NONE,
    GFI_TRAILER_GZIP, /* RFC 1952: it ends with the length. */
    GFI_TRAILER_ZLIB  /* RFC 1950: it is the Adler-32 sum. */
} GfiTrailerKind;

typedef enum GfiChunkPart {
    GFI_CHUNK_SIZE,
    GFI_CHUNK_EXTENSION,
    GFI_CHUNK_DATA,
    GFI_CHUNK_LINE_END,
    GFI_CHUNK_NO_MORE
} GfiChunkPart;

typedef struct GfiTrailer {
    GfiTrailerKind kind;
    bool chunked;
    GfiChunkPart part;
    uint64_t left;        /* Of this chunk. A body without chunks counts as one. */
    uint64_t sent;        /* Bytes of the stream so far. */
    uint32_t first, last; /* Its first two bytes and its last four, as big-endian numbers. */
    uint32_t expected;    /* What the trailer of the decoded bytes would say. */
} GfiTrailer;

/* `length` is the most that a body without chunks can have. */
GfiTrailer gfi_trailer_begin(GfiTrailerKind kind, bool chunked, uint64_t length);

/* Takes the body as the server sent it, and as it was decoded. */
void gfi_trailer_add_sent(GfiTrailer *trailer, const char *data, size_t size);
void gfi_trailer_add_decoded(GfiTrailer *trailer, const char *data, size_t size);

bool gfi_trailer_is_missing(const GfiTrailer *trailer);

GFI_END_C

#endif
