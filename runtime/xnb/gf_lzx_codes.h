/* The bit reader and the Huffman codes of LZX. Internal: only gf_lzx.c includes this. */
#ifndef GF_LZX_CODES_H
#define GF_LZX_CODES_H

#include <string.h>

#include "gf_core.h"

GFI_INLINE uint64_t gfi_lzx_load(const uint8_t *p) {
    return (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
           (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 |
           (uint64_t)p[7] << 56;
}

/* Reads 16-bit little-endian words from the top bit down. It may run past its chunk, and reads
 * zeros past the input, so callers check gfi_lzx_position once they are done. */
typedef struct GfiLzxBits {
    uint64_t buffer; /* The next bit is the top one. */
    unsigned count;  /* Bits in `buffer` that come from before `next`. */
    size_t next;
    const uint8_t *in;
    size_t in_size;
} GfiLzxBits;

static GFI_NOINLINE uint64_t gfi_lzx_load_tail(const uint8_t *in, size_t in_size, size_t next) {
    uint8_t padded[8] = {0};
    if (next < in_size) {
        memcpy(padded, in + next, in_size - next);
    }
    return gfi_lzx_load(padded);
}

/* Leaves at least 48 bits to take, and 64 to look at. */
GFI_INLINE void gfi_lzx_refill(GfiLzxBits *bits) {
    const uint64_t low_words = 0x0000FFFF0000FFFFU;
    uint64_t words = GFI_LIKELY(bits->next + 8 <= bits->in_size)
                         ? gfi_lzx_load(bits->in + bits->next)
                         : gfi_lzx_load_tail(bits->in, bits->in_size, bits->next);
    words = words << 32 | words >> 32;
    words = (words & low_words) << 16 | (words >> 16 & low_words);
    bits->buffer |= words >> bits->count;
    bits->next += (bits->count >> 3 & 6) ^ 6;
    bits->count |= 48;
}

GFI_INLINE void gfi_lzx_restart(GfiLzxBits *bits, size_t position) {
    bits->buffer = 0;
    bits->count = 0;
    bits->next = position;
}

/* The offset just after the last word that a bit was taken from. */
GFI_INLINE size_t gfi_lzx_position(const GfiLzxBits *bits) {
    return bits->next - (size_t)(bits->count / 16) * 2;
}

GFI_INLINE void gfi_lzx_skip(GfiLzxBits *bits, unsigned count) {
    bits->buffer <<= count;
    bits->count -= count;
}

/* `count` may be 0. */
GFI_INLINE uint32_t gfi_lzx_take(GfiLzxBits *bits, unsigned count) {
    uint32_t value = (uint32_t)(bits->buffer >> 1 >> (63 - count));
    gfi_lzx_skip(bits, count);
    return value;
}

enum { GFI_LZX_LONGEST_CODE = 16, GFI_LZX_MOST_SYMBOLS = 512 };

/* A canonical code. A symbol's entry has its meaning above the low byte and its length in it. Short
 * codes are found in a table of entries, where 0 sends the reader to gfi_lzx_long_symbol. */
typedef struct GfiLzxCode {
    uint32_t limit[GFI_LZX_LONGEST_CODE + 1]; /* 16 bits below limit[n] start a code of <= n. */
    uint32_t end[GFI_LZX_LONGEST_CODE + 1];   /* Where the codes of each length end in `sorted`. */
    uint32_t sorted[GFI_LZX_MOST_SYMBOLS];
} GfiLzxCode;

/* Fails if the lengths ask for more codes than there are. A code with gaps is taken, since the
 * length code may be empty; reading a gap fails instead. */
GFI_INLINE bool gfi_lzx_build(GfiLzxCode *code, uint32_t *table, unsigned table_bits,
                              const uint8_t *lengths, unsigned symbols,
                              uint32_t (*meaning)(unsigned symbol)) {
    uint32_t counts[GFI_LZX_LONGEST_CODE + 1] = {0};
    uint16_t used[GFI_LZX_MOST_SYMBOLS];
    unsigned used_count = 0;
    for (unsigned symbol = 0; symbol < symbols; symbol++) {
        used[used_count] = (uint16_t)symbol;
        used_count += lengths[symbol] != 0;
    }
    for (unsigned i = 0; i < used_count; i++) {
        counts[lengths[used[i]]]++;
    }
    code->limit[0] = code->end[0] = 0;
    for (unsigned n = 1; n <= GFI_LZX_LONGEST_CODE; n++) {
        code->limit[n] = code->limit[n - 1] + (counts[n] << (GFI_LZX_LONGEST_CODE - n));
        code->end[n] = code->end[n - 1] + counts[n - 1];
    }
    if (code->limit[GFI_LZX_LONGEST_CODE] > 1U << GFI_LZX_LONGEST_CODE) {
        return false;
    }
    for (unsigned i = 0; i < used_count; i++) {
        unsigned length = lengths[used[i]];
        code->sorted[code->end[length]++] = meaning(used[i]) | length;
    }
    uint32_t *slot = table;
    for (unsigned n = 1; n <= table_bits; n++) {
        size_t copies = (size_t)1 << (table_bits - n);
        for (unsigned i = code->end[n - 1]; i < code->end[n]; i++, slot += copies) {
            uint32_t entry = code->sorted[i];
            const uint32_t four[4] = {entry, entry, entry, entry};
            slot[0] = slot[copies - 1] = entry;
            for (size_t done = 0; done + 4 <= copies; done += 4) {
                memcpy(slot + done, four, sizeof four);
            }
        }
    }
    memset(slot, 0, (size_t)(table + ((size_t)1 << table_bits) - slot) * sizeof *slot);
    return true;
}

/* Takes a symbol whose code is longer than `table_bits`, and returns its entry; 0 for a gap. */
GFI_INLINE uint32_t gfi_lzx_long_symbol(GfiLzxBits *bits, const GfiLzxCode *code,
                                        unsigned table_bits) {
    gfi_lzx_refill(bits);
    uint32_t top = (uint32_t)(bits->buffer >> (64 - GFI_LZX_LONGEST_CODE));
    for (unsigned n = table_bits + 1; n <= GFI_LZX_LONGEST_CODE; n++) {
        if (top < code->limit[n]) {
            uint32_t rank = (top - code->limit[n - 1]) >> (GFI_LZX_LONGEST_CODE - n);
            gfi_lzx_skip(bits, n);
            gfi_lzx_refill(bits);
            return code->sorted[code->end[n - 1] + rank];
        }
    }
    return 0;
}

/* Takes one symbol and returns its entry; 0 for a gap. Uses up `table_bits` of a refill at most. */
GFI_INLINE uint32_t gfi_lzx_symbol(GfiLzxBits *bits, const GfiLzxCode *code, const uint32_t *table,
                                   unsigned table_bits) {
    uint32_t entry = table[bits->buffer >> (64 - table_bits)];
    gfi_lzx_skip(bits, entry & 63);
    return GFI_LIKELY(entry) ? entry : gfi_lzx_long_symbol(bits, code, table_bits);
}

#endif
