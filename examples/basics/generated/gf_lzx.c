/* gf_lzx.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
/* The output is its own window: a match copies from what was decoded before it. Functions that
 * return a string return the cause of a failure, or NULL. */
#include "gf_lzx.h"

#include "gf_lzx_codes.h"

enum {
    GFI_FRAME_SIZE = 32768,
    GFI_LZX_LITERALS = 256,
    GFI_MAIN_SYMBOLS = 512,
    GFI_LENGTH_SYMBOLS = 249
};
enum { GFI_ALIGNED_SYMBOLS = 8, GFI_PRE_SYMBOLS = 20, GFI_LONGEST_MATCH = 257 };
enum { GFI_MAIN_BITS = 12, GFI_LENGTH_BITS = 9, GFI_ALIGNED_BITS = 7, GFI_PRE_BITS = 7 };
enum { GFI_LZX_VERBATIM = 1, GFI_LZX_ALIGNED = 2, GFI_LZX_STORED = 3 };

/* A match's entry: its code's length, these flags, its own length up to 9 (4 bits, from bit 8), its
 * count of extra bits (4 bits, from bit 12), and its base offset or recent slot (from bit 16). */
enum { GFI_IS_RECENT = 0x40, GFI_IS_MATCH = 0x80 };

/* How far a fast copy may write past its match. */
enum { GFI_COPY_SLACK = 32 };

typedef struct GfiLzxDecoder {
    GfiLzxBits bits;
    size_t chunk_end;
    uint8_t *out;
    size_t out_size;
    size_t done;
    size_t recent[3];
    size_t block_left;
    unsigned block_type;
    bool owes_padding;
    uint8_t main_lengths[GFI_MAIN_SYMBOLS];
    uint8_t length_lengths[GFI_LENGTH_SYMBOLS];
    uint32_t main_table[1 << GFI_MAIN_BITS];
    uint32_t length_table[1 << GFI_LENGTH_BITS];
    uint32_t aligned_table[1 << GFI_ALIGNED_BITS];
    uint32_t pre_table[1 << GFI_PRE_BITS];
    GfiLzxCode main_code, length_code, small_code;
} GfiLzxDecoder;

static const char gfi_bad_lengths[] = "the lengths of a Huffman code contradict each other";
static const char gfi_bad_symbol[] = "the bits are no symbol of their Huffman code";
static const char gfi_short_chunk[] = "a chunk ends before its frame is complete";

/* ---- Chunks ---- */

typedef struct GfiLzxChunk {
    size_t start, end; /* Of its data, in the input. */
    size_t frame_size;
} GfiLzxChunk;

static size_t gfi_big_endian16(const uint8_t *bytes) {
    return (size_t)bytes[0] << 8 | bytes[1];
}

/* Moves on to the chunk that follows `chunk`. */
static const char *gfi_next_chunk(const uint8_t *in, size_t in_size, GfiLzxChunk *chunk) {
    size_t at = chunk->end;
    size_t header = at < in_size && in[at] == 0xFF ? 5 : 2;
    if (in_size - at < header) {
        return "the data ends before the stated size is reached";
    }
    size_t size = gfi_big_endian16(in + at + header - 2);
    size_t frame_size = header == 5 ? gfi_big_endian16(in + at + 1) : GFI_FRAME_SIZE;
    if (size == 0 || frame_size == 0) {
        return "the chunks hold less than the stated size";
    }
    if (size > in_size - at - header) {
        return "a chunk runs past the end of the file";
    }
    if (frame_size > size * 8 * GFI_LONGEST_MATCH) {
        return gfi_short_chunk;
    }
    *chunk = (GfiLzxChunk){at + header, at + header + size, frame_size};
    return NULL;
}

GfResult gfi_lzx_check(const uint8_t *in, size_t in_size, size_t out_size, GfiLzxFault *fault) {
    GfiLzxChunk chunk = {0};
    for (size_t left = out_size; left > 0; left -= chunk.frame_size) {
        size_t at = chunk.end;
        const char *cause = gfi_next_chunk(in, in_size, &chunk);
        if (!cause && chunk.frame_size > left) {
            cause = "the chunks hold more than the stated size";
        }
        if (cause) {
            *fault = (GfiLzxFault){at, cause};
            return GF_ERR_CORRUPT;
        }
    }
    return GF_OK;
}

/* ---- Block headers ---- */

static uint32_t gfi_plain_meaning(unsigned symbol) {
    return symbol << 8;
}

static uint32_t gfi_main_meaning(unsigned symbol) {
    if (symbol < GFI_LZX_LITERALS) {
        return gfi_plain_meaning(symbol);
    }
    unsigned slot = (symbol - GFI_LZX_LITERALS) >> 3;
    uint32_t match = GFI_IS_MATCH | (2 + (symbol & 7)) << 8;
    if (slot < 3) {
        return match | GFI_IS_RECENT | slot << 16;
    }
    unsigned extra_bits = slot / 2 - 1;
    return match | extra_bits << 12 | (((2 + (slot & 1)) << extra_bits) - 2) << 16;
}

static uint32_t gfi_read_bits(GfiLzxDecoder *d, unsigned count) {
    gfi_lzx_refill(&d->bits);
    return gfi_lzx_take(&d->bits, count);
}

/* Reads the pre-code or the aligned code, whose lengths are plain numbers of `width` bits. */
static bool gfi_read_small_code(GfiLzxDecoder *d, uint32_t *table, unsigned symbols,
                                unsigned width) {
    GFI_STATIC_ASSERT(GFI_PRE_BITS == GFI_ALIGNED_BITS, "both tables have one size");
    uint8_t lengths[GFI_PRE_SYMBOLS];
    for (unsigned i = 0; i < symbols; i++) {
        lengths[i] = (uint8_t)gfi_read_bits(d, width);
    }
    return gfi_lzx_build(&d->small_code, table, GFI_PRE_BITS, lengths, symbols, gfi_plain_meaning);
}

/* Updates `lengths`, which hold those of the block before. */
static const char *gfi_read_lengths(GfiLzxDecoder *d, uint8_t *lengths, unsigned count) {
    if (!gfi_read_small_code(d, d->pre_table, GFI_PRE_SYMBOLS, 4)) {
        return gfi_bad_lengths;
    }
    GfiLzxBits bits = d->bits;
    const char *cause = NULL;
    for (unsigned i = 0; i < count;) {
        gfi_lzx_refill(&bits);
        uint32_t entry = gfi_lzx_symbol(&bits, &d->small_code, d->pre_table, GFI_PRE_BITS);
        unsigned run = 1;
        unsigned step = entry >> 8;
        if (step == 19) {
            run = 4 + gfi_lzx_take(&bits, 1);
            entry = gfi_lzx_symbol(&bits, &d->small_code, d->pre_table, GFI_PRE_BITS);
            step = entry >> 8;
        } else if (step > 16) {
            run = step == 17 ? 4 + gfi_lzx_take(&bits, 4) : 20 + gfi_lzx_take(&bits, 5);
            step = lengths[i];
        }
        if (!entry || step > 16 || run > count - i) {
            cause = entry ? "a run of code lengths is malformed" : gfi_bad_symbol;
            break;
        }
        lengths[i] = (uint8_t)(lengths[i] - step + (lengths[i] < step ? 17 : 0));
        if (run > 1) {
            memset(lengths + i, lengths[i], run);
        }
        i += run;
    }
    d->bits = bits;
    return cause;
}

static const char *gfi_read_codes(GfiLzxDecoder *d) {
    if (d->block_type == GFI_LZX_ALIGNED &&
        !gfi_read_small_code(d, d->aligned_table, GFI_ALIGNED_SYMBOLS, 3)) {
        return gfi_bad_lengths;
    }
    const char *cause = gfi_read_lengths(d, d->main_lengths, GFI_LZX_LITERALS);
    cause = cause ? cause
                  : gfi_read_lengths(d, d->main_lengths + GFI_LZX_LITERALS,
                                     GFI_MAIN_SYMBOLS - GFI_LZX_LITERALS);
    cause = cause ? cause : gfi_read_lengths(d, d->length_lengths, GFI_LENGTH_SYMBOLS);
    if (cause) {
        return cause;
    }
    bool built = gfi_lzx_build(&d->main_code, d->main_table, GFI_MAIN_BITS, d->main_lengths,
                               GFI_MAIN_SYMBOLS, gfi_main_meaning) &&
                 gfi_lzx_build(&d->length_code, d->length_table, GFI_LENGTH_BITS, d->length_lengths,
                               GFI_LENGTH_SYMBOLS, gfi_plain_meaning);
    return built ? NULL : gfi_bad_lengths;
}

static const char *gfi_read_stored_header(GfiLzxDecoder *d) {
    gfi_read_bits(d, 1); /* At least one bit of padding comes before the word boundary. */
    size_t at = gfi_lzx_position(&d->bits);
    if (at + 12 > d->chunk_end) {
        return gfi_short_chunk;
    }
    uint64_t first_two = gfi_lzx_load(d->bits.in + at);
    d->recent[0] = (uint32_t)first_two;
    d->recent[1] = (uint32_t)(first_two >> 32);
    d->recent[2] = (uint32_t)(gfi_lzx_load(d->bits.in + at + 4) >> 32);
    gfi_lzx_restart(&d->bits, at + 12);
    d->owes_padding = d->block_left % 2 != 0;
    return NULL;
}

static const char *gfi_read_block_header(GfiLzxDecoder *d) {
    d->block_type = gfi_read_bits(d, 3);
    d->block_left = gfi_read_bits(d, 24);
    if (d->block_type == GFI_LZX_STORED) {
        return gfi_read_stored_header(d);
    }
    bool coded = d->block_type == GFI_LZX_VERBATIM || d->block_type == GFI_LZX_ALIGNED;
    return coded ? gfi_read_codes(d) : "a block is of no known type";
}

/* ---- Block contents ---- */

/* Copies in whole vectors, so it needs COPY_SLACK bytes of room after the match. */
GFI_INLINE void gfi_copy_match(uint8_t *to, size_t offset, size_t length) {
    const uint8_t *from = to - offset;
    const uint8_t *end = to + length;
    if (offset >= 16) {
        do {
            memcpy(to, from, 16);
            memcpy(to + 16, from + 16, 16);
            to += 32;
            from += 32;
        } while (to < end);
    } else if (offset == 4 || offset == 2 || offset == 1) {
        uint8_t pixel[4] = {from[0], from[1 & (offset - 1)], from[2 & (offset - 1)], to[-1]};
        uint32_t unit;
        memcpy(&unit, pixel, 4);
        const uint32_t pattern[4] = {unit, unit, unit, unit};
        do {
            memcpy(to, pattern, 16);
            memcpy(to + 16, pattern, 16);
            to += 32;
        } while (to < end);
    } else {
        uint8_t pattern[16]; /* Only `offset` bytes count; each store overwrites the last's rest. */
        memcpy(pattern, from, 16);
        do {
            memcpy(to, pattern, 16);
            to += offset;
        } while (to < end);
    }
}

GFI_INLINE const char *gfi_decode_tokens(GfiLzxDecoder *d, size_t size, bool aligned) {
    GfiLzxBits bits = d->bits;
    uint8_t *const out = d->out;
    size_t done = d->done;
    const size_t end = done + size;
    size_t offset = d->recent[0], second = d->recent[1], third = d->recent[2];
    const char *cause = NULL;
    /* A token takes at most 39 of a refill's 64 bits, so the next one's entry can be fetched before
     * the next refill. That keeps the refill off the loop's critical path. */
    gfi_lzx_refill(&bits);
    uint32_t upcoming = d->main_table[bits.buffer >> (64 - GFI_MAIN_BITS)];
    while (done < end) {
        uint32_t entry = upcoming;
        gfi_lzx_refill(&bits);
        gfi_lzx_skip(&bits, entry & 63);
        if (GFI_UNLIKELY(!entry)) {
            entry = gfi_lzx_long_symbol(&bits, &d->main_code, GFI_MAIN_BITS);
            if (!entry) {
                cause = gfi_bad_symbol;
                break;
            }
        }
        if (!(entry & GFI_IS_MATCH)) {
            upcoming = d->main_table[bits.buffer >> (64 - GFI_MAIN_BITS)];
            out[done++] = (uint8_t)(entry >> 8);
            continue;
        }
        size_t length = entry >> 8 & 15;
        if (length == 9) {
            uint32_t more =
                gfi_lzx_symbol(&bits, &d->length_code, d->length_table, GFI_LENGTH_BITS);
            if (GFI_UNLIKELY(!more)) {
                cause = gfi_bad_symbol;
                break;
            }
            length += more >> 8;
        }
        size_t base = entry >> 16;
        size_t first = offset;
        if (entry & GFI_IS_RECENT) {
            offset = base == 0 ? first : base == 1 ? second : third;
            second = base == 1 ? first : second;
            third = base == 2 ? first : third;
        } else {
            unsigned extra_bits = entry >> 12 & 15;
            if (aligned && extra_bits >= 3) {
                base += (size_t)gfi_lzx_take(&bits, extra_bits - 3) << 3;
                uint32_t low = d->aligned_table[bits.buffer >> (64 - GFI_ALIGNED_BITS)];
                if (GFI_UNLIKELY(!low)) {
                    cause = gfi_bad_symbol;
                    break;
                }
                gfi_lzx_skip(&bits, low & 63);
                offset = base + (low >> 8);
            } else {
                offset = base + gfi_lzx_take(&bits, extra_bits);
            }
            third = second;
            second = first;
        }
        upcoming = d->main_table[bits.buffer >> (64 - GFI_MAIN_BITS)];
        if (GFI_UNLIKELY(offset - 1 >= done)) {
            cause = "a match starts before the output does";
            break;
        }
        if (GFI_LIKELY(length + GFI_COPY_SLACK <= end - done)) {
            gfi_copy_match(out + done, offset, length);
            done += length;
        } else if (length <= end - done) {
            for (; length > 0; length--, done++) {
                out[done] = out[done - offset];
            }
        } else {
            cause = "a match runs past its block or frame";
            break;
        }
    }
    d->bits = bits;
    d->recent[0] = offset;
    d->recent[1] = second;
    d->recent[2] = third;
    return cause;
}

static GFI_NOINLINE const char *gfi_decode_verbatim(GfiLzxDecoder *d, size_t size) {
    return gfi_decode_tokens(d, size, false);
}

static GFI_NOINLINE const char *gfi_decode_aligned(GfiLzxDecoder *d, size_t size) {
    return gfi_decode_tokens(d, size, true);
}

static const char *gfi_copy_stored(GfiLzxDecoder *d, size_t size) {
    size_t at = d->bits.next;
    if (size > d->chunk_end - at) {
        return gfi_short_chunk;
    }
    memcpy(d->out + d->done, d->bits.in + at, size);
    d->bits.next += size;
    return NULL;
}

/* When an odd stored block ends with its frame, either chunk may hold the padding. */
static void gfi_skip_padding(GfiLzxDecoder *d) {
    if (d->owes_padding && d->block_left == 0 && d->bits.next < d->chunk_end) {
        d->bits.next++;
        d->owes_padding = false;
    }
}

static const char *gfi_decode_frame(GfiLzxDecoder *d, size_t frame_size) {
    gfi_skip_padding(d);
    while (frame_size > 0) {
        const char *cause = d->block_left == 0 ? gfi_read_block_header(d) : NULL;
        size_t size = d->block_left < frame_size ? d->block_left : frame_size;
        if (!cause) {
            cause = d->block_type == GFI_LZX_STORED    ? gfi_copy_stored(d, size)
                    : d->block_type == GFI_LZX_ALIGNED ? gfi_decode_aligned(d, size)
                                                       : gfi_decode_verbatim(d, size);
        }
        if (gfi_lzx_position(&d->bits) > d->chunk_end) {
            return gfi_short_chunk;
        }
        if (cause) {
            return cause;
        }
        d->done += size;
        d->block_left -= size;
        frame_size -= size;
        gfi_skip_padding(d);
    }
    return NULL;
}

/* Turns the targets of x86 calls back from absolute to relative. Matches refer to the bytes as
 * they were before this, so it runs last. */
static void gfi_translate_calls(const GfiLzxDecoder *d, uint32_t translation_size) {
    GfiLzxChunk chunk = {0};
    for (size_t start = 0; start < d->out_size && start < 1U << 30; start += chunk.frame_size) {
        gfi_next_chunk(d->bits.in, d->bits.in_size, &chunk);
        for (size_t at = start; at + 10 < start + chunk.frame_size; at++) {
            if (d->out[at] != 0xE8) {
                continue;
            }
            uint32_t target = (uint32_t)gfi_lzx_load(d->out + at + 1);
            if (target >> 31 ? 0U - target <= at : target < translation_size) {
                target = target >> 31 ? target + translation_size : target - (uint32_t)at;
            }
            for (unsigned shift = 0; shift < 32; shift += 8) {
                d->out[++at] = (uint8_t)(target >> shift);
            }
        }
    }
}

/* The chunk headers have been checked. */
static GfResult gfi_decode_chunks(GfiLzxDecoder *d, GfiLzxFault *fault) {
    uint32_t translation_size = 0;
    GfiLzxChunk chunk = {0};
    while (d->done < d->out_size) {
        gfi_next_chunk(d->bits.in, d->bits.in_size, &chunk);
        gfi_lzx_restart(&d->bits, chunk.start);
        d->chunk_end = chunk.end;
        if (d->done == 0 && gfi_read_bits(d, 1)) {
            translation_size = gfi_read_bits(d, 32);
        }
        const char *cause = gfi_decode_frame(d, chunk.frame_size);
        if (cause) {
            size_t at = gfi_lzx_position(&d->bits);
            *fault = (GfiLzxFault){at < chunk.end ? at : chunk.end, cause};
            return GF_ERR_CORRUPT;
        }
    }
    if (translation_size != 0) {
        gfi_translate_calls(d, translation_size);
    }
    return GF_OK;
}

GfResult gfi_lzx_decode(const GfiHost *host, const uint8_t *in, size_t in_size, uint8_t *out,
                        size_t out_size, GfiLzxFault *fault) {
    GfResult result = gfi_lzx_check(in, in_size, out_size, fault);
    if (result != GF_OK) {
        return result;
    }
    GfiLzxDecoder *d = gfi_alloc(host, sizeof *d, GFI_ALIGNOF(GfiLzxDecoder));
    if (!d) {
        *fault = (GfiLzxFault){0, "there is no memory for the decoder's tables"};
        return GF_ERR_OUT_OF_MEMORY;
    }
    memset(d, 0, offsetof(GfiLzxDecoder, main_table));
    d->bits.in = in;
    d->bits.in_size = in_size;
    d->out = out;
    d->out_size = out_size;
    d->recent[0] = d->recent[1] = d->recent[2] = 1;
    result = gfi_decode_chunks(d, fault);
    gfi_free(host, d, sizeof *d);
    return result;
}
