/* Makes LZX streams for tests. It picks tokens and Huffman codes at random and works out the
 * payload from them, which reaches far more of the format than compressing real data would. */
#ifndef TEST_LZX_ENCODER_H
#define TEST_LZX_ENCODER_H

#include "support.h"

enum { LZX_VERBATIM = 1, LZX_ALIGNED = 2, LZX_STORED = 3, LZX_FRAME = 32768 };

typedef struct LzxBlock {
    unsigned type;
    size_t size;
} LzxBlock;

typedef struct LzxPlan {
    uint64_t seed;
    LzxBlock blocks[12];       /* Up to the first of type 0. */
    uint32_t translation_size; /* Only announced: the payload stays untranslated. */
    const uint8_t *stored;     /* The bytes of stored blocks, by payload offset. NULL: random. */
    bool late_padding;         /* Padding that falls at a frame's end opens the next chunk. */
} LzxPlan;

/* The caller frees both buffers. They have no spare room, so sanitizers see every overrun. */
typedef struct LzxSample {
    uint8_t *stream;
    size_t stream_size;
    uint8_t *payload;
    size_t payload_size;
} LzxSample;

LzxSample lzx_encode(const LzxPlan *plan);

/* A plan of up to 11 blocks of any type, each of at most `largest_block` bytes. */
LzxPlan lzx_random_plan(uint64_t seed, uint32_t largest_block);

#endif
