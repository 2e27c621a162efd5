#include "gf_trailer.h"

#include <string.h>

/* The shortest streams are a header, an empty block and a trailer. */
enum { GFI_SHORTEST_GZIP = 20, GFI_SHORTEST_ZLIB = 8, GFI_ADLER_BASE = 65521 };

GfiTrailer gfi_trailer_begin(GfiTrailerKind kind, bool chunked, uint64_t length) {
    return (GfiTrailer){.kind = kind,
                        .chunked = chunked,
                        .part = chunked ? GFI_CHUNK_SIZE : GFI_CHUNK_DATA,
                        .left = chunked ? 0 : length,
                        .expected = kind == GFI_TRAILER_ZLIB};
}

/* Returns how many of the bytes are of this chunk. */
static size_t gfi_trailer_read_data(GfiTrailer *trailer, const char *data, size_t size) {
    size_t count = size < trailer->left ? size : (size_t)trailer->left;
    for (size_t i = 0; i < count && trailer->sent + i < 2; i++) {
        trailer->first = trailer->first << 8 | (unsigned char)data[i];
    }
    for (size_t i = count > 4 ? count - 4 : 0; i < count; i++) {
        trailer->last = trailer->last << 8 | (unsigned char)data[i];
    }
    trailer->sent += count;
    trailer->left -= count;
    if (trailer->left == 0) {
        trailer->part = trailer->chunked ? GFI_CHUNK_LINE_END : GFI_CHUNK_NO_MORE;
    }
    return count;
}

/* Steps over what lies between chunks. The client refuses it if it is malformed. */
static void gfi_trailer_read_frame(GfiTrailer *trailer, char letter) {
    static const char digits[] = "0123456789abcdef";
    const char *digit = letter > ' ' ? strchr(digits, letter | 0x20) : NULL;
    if (trailer->part == GFI_CHUNK_LINE_END) {
        trailer->part = letter == '\n' ? GFI_CHUNK_SIZE : GFI_CHUNK_LINE_END;
    } else if (letter == '\n') {
        trailer->part = trailer->left ? GFI_CHUNK_DATA : GFI_CHUNK_NO_MORE;
    } else if (trailer->part == GFI_CHUNK_SIZE && digit) {
        trailer->left = trailer->left << 4 | (uint64_t)(digit - digits);
    } else {
        trailer->part = GFI_CHUNK_EXTENSION;
    }
}

void gfi_trailer_add_sent(GfiTrailer *trailer, const char *data, size_t size) {
    for (size_t at = 0; trailer->kind && at < size && trailer->part != GFI_CHUNK_NO_MORE;) {
        if (trailer->part == GFI_CHUNK_DATA) {
            at += gfi_trailer_read_data(trailer, data + at, size - at);
        } else {
            gfi_trailer_read_frame(trailer, data[at++]);
        }
    }
}

void gfi_trailer_add_decoded(GfiTrailer *trailer, const char *data, size_t size) {
    if (trailer->kind == GFI_TRAILER_GZIP) {
        trailer->expected += (uint32_t)size;
    } else if (trailer->kind == GFI_TRAILER_ZLIB) {
        uint32_t low = trailer->expected & 0xFFFF, high = trailer->expected >> 16;
        for (size_t i = 0; i < size; i++) {
            low = (low + (unsigned char)data[i]) % GFI_ADLER_BASE;
            high = (high + low) % GFI_ADLER_BASE;
        }
        trailer->expected = high << 16 | low;
    }
}

bool gfi_trailer_is_missing(const GfiTrailer *trailer) {
    uint32_t last = trailer->last;
    if (trailer->kind == GFI_TRAILER_GZIP) {
        uint32_t length = last >> 24 | (last >> 8 & 0xFF00) | (last & 0xFF00) << 8 | last << 24;
        return trailer->sent < GFI_SHORTEST_GZIP || length != trailer->expected;
    }
    /* Some servers send "deflate" without zlib's header, and then it has no trailer either. */
    bool bare = trailer->sent >= 2 && ((trailer->first & 0x0F00) != 0x0800 || trailer->first % 31);
    return trailer->kind == GFI_TRAILER_ZLIB && !bare &&
           (trailer->sent < GFI_SHORTEST_ZLIB || last != trailer->expected);
}
