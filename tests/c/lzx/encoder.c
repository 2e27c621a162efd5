#include "encoder.h"

#include <stdlib.h>
#include <string.h>

typedef struct Code {
    bool used[512];
    uint8_t lengths[512];
    uint16_t bits[512];
} Code;

typedef struct Token {
    unsigned symbol, length, extra, extra_bits;
} Token;

typedef struct Encoder {
    const LzxPlan *plan;
    uint64_t seed;
    LzxSample sample;
    size_t made;    /* Payload bytes chosen. */
    size_t written; /* Payload bytes in the stream. */
    size_t framed;  /* Payload bytes in finished chunks. */
    uint32_t recent[3];
    uint8_t chunk[1 << 17];
    size_t chunk_size;
    unsigned word, word_bits;
    Code main, length;
} Encoder;

static unsigned pick(Encoder *e, size_t bound) {
    return test_random(&e->seed, (uint32_t)bound);
}

static void put_bits(Encoder *e, uint32_t value, unsigned count) {
    while (count-- > 0) {
        e->word = e->word << 1 | (value >> count & 1);
        if (++e->word_bits == 16) {
            e->chunk[e->chunk_size++] = (uint8_t)e->word;
            e->chunk[e->chunk_size++] = (uint8_t)(e->word >> 8);
            e->word_bits = 0;
        }
    }
}

static void put_symbol(Encoder *e, const Code *code, unsigned symbol) {
    put_bits(e, code->bits[symbol], code->lengths[symbol]);
}

/* Closes the chunk if its frame is complete. */
static void advance(Encoder *e, size_t bytes) {
    e->written += bytes;
    size_t frame = e->written - e->framed;
    if (frame < LZX_FRAME && e->written < e->sample.payload_size) {
        return;
    }
    put_bits(e, 0, (16 - e->word_bits) % 16);
    assert_true(e->chunk_size < 0xFF00);
    const uint8_t header[5] = {0xFF, (uint8_t)(frame >> 8), (uint8_t)frame,
                               (uint8_t)(e->chunk_size >> 8), (uint8_t)e->chunk_size};
    size_t header_size = frame == LZX_FRAME ? 2 : 5;
    size_t size = e->sample.stream_size + header_size + e->chunk_size;
    uint8_t *stream = realloc(e->sample.stream, size);
    assert_non_null(stream);
    memcpy(stream + e->sample.stream_size, header + 5 - header_size, header_size);
    memcpy(stream + size - e->chunk_size, e->chunk, e->chunk_size);
    e->sample.stream = stream;
    e->sample.stream_size = size;
    e->chunk_size = 0;
    e->framed = e->written;
}

/* Gives the used symbols a complete code, by splitting leaves of a tree at random. */
static void make_code(Encoder *e, Code *code, unsigned symbols, unsigned longest) {
    unsigned used = 0;
    for (unsigned s = 0; s < symbols; s++) {
        used += code->used[s];
    }
    if (used == 1) {
        code->used[code->used[0] ? 1 : 0] = true;
        used++;
    }
    uint8_t depths[512] = {0};
    for (unsigned leaves = 1; leaves < used;) {
        unsigned leaf = pick(e, 3) == 0 ? leaves - 1 : pick(e, leaves);
        if (depths[leaf] < longest) {
            depths[leaves++] = ++depths[leaf];
        }
    }
    for (unsigned s = 0; s < symbols; s++) {
        code->lengths[s] = code->used[s] ? depths[--used] : 0;
        code->used[s] = false;
    }
    for (unsigned length = 1, next = 0; length <= longest; length++, next *= 2) {
        for (unsigned s = 0; s < symbols; s++) {
            if (code->lengths[s] == length) {
                code->bits[s] = (uint16_t)next++;
            }
        }
    }
}

static void put_lengths(Encoder *e, const uint8_t *before, const uint8_t *now, unsigned count) {
    Code pre = {0};
    memset(pre.used, true, 20);
    make_code(e, &pre, 20, 15);
    for (unsigned s = 0; s < 20; s++) {
        put_bits(e, pre.lengths[s], 4);
    }
    for (unsigned i = 0, run; i < count; i += run) {
        for (run = 1; i + run < count && run < 51 && now[i + run] == now[i]; run++) {
        }
        if (run >= 4 && now[i] == 0 && pick(e, 8) != 0) {
            put_symbol(e, &pre, run >= 20 ? 18 : 17);
            put_bits(e, run - (run >= 20 ? 20 : 4), run >= 20 ? 5 : 4);
            continue;
        }
        run = run < 4 ? 1 : run == 4 ? 4 : 5;
        if (run > 1) {
            put_symbol(e, &pre, 19);
            put_bits(e, run - 4, 1);
        }
        put_symbol(e, &pre, (17U + before[i] - now[i]) % 17);
    }
}

/* Chooses a token of at most `room` bytes, and adds its bytes to the payload. */
static Token make_token(Encoder *e, size_t room, unsigned literal_odds, unsigned longest) {
    unsigned slot = pick(e, 3) == 0 ? pick(e, 3) : pick(e, 32);
    unsigned base = 0;
    Token token = {.extra_bits = slot < 2 ? 0 : slot / 2 - 1};
    for (unsigned s = 0; s < slot; s++) {
        base += s < 2 ? 1 : 1U << (s / 2 - 1);
    }
    token.extra = pick(e, (size_t)1 << token.extra_bits);
    uint32_t offset = slot < 3 ? e->recent[slot] : base + token.extra - 2;
    uint8_t *to = e->sample.payload + e->made;
    if (room < 2 || offset > e->made || pick(e, 8) < literal_odds) {
        *to = (uint8_t)pick(e, 256);
        e->made++;
        return (Token){.symbol = *to, .length = 1};
    }
    if (slot >= 3) {
        e->recent[2] = e->recent[1];
    }
    e->recent[slot < 3 ? slot : 1] = e->recent[0];
    e->recent[0] = offset;
    token.length = 2 + pick(e, (room < longest ? room : longest) - 1);
    token.symbol = 256 + slot * 8 + (token.length < 9 ? token.length - 2 : 7);
    for (size_t i = 0; i < token.length; i++) {
        to[i] = *(to + i - offset);
    }
    e->made += token.length;
    return token;
}

static void put_coded_block(Encoder *e, LzxBlock block) {
    static const unsigned longest_matches[] = {8, 40, 257};
    unsigned longest = longest_matches[pick(e, 3)], literal_odds = 1 + pick(e, 6);
    Token *tokens = malloc((block.size + 1) * sizeof *tokens);
    assert_non_null(tokens);
    size_t count = 0;
    for (size_t end = e->made + block.size; e->made < end; count++) {
        size_t room = LZX_FRAME - e->made % LZX_FRAME;
        Token token =
            make_token(e, room < end - e->made ? room : end - e->made, literal_odds, longest);
        e->main.used[token.symbol] = true;
        if (token.length >= 9) {
            e->length.used[token.length - 9] = true;
        }
        tokens[count] = token;
    }
    Code aligned = {0}, main_before = e->main, length_before = e->length;
    if (block.type == LZX_ALIGNED) {
        memset(aligned.used, true, 8);
        make_code(e, &aligned, 8, 7);
        for (unsigned s = 0; s < 8; s++) {
            put_bits(e, aligned.lengths[s], 3);
        }
    }
    make_code(e, &e->main, 512, 16);
    make_code(e, &e->length, 249, 16);
    put_lengths(e, main_before.lengths, e->main.lengths, 256);
    put_lengths(e, main_before.lengths + 256, e->main.lengths + 256, 256);
    put_lengths(e, length_before.lengths, e->length.lengths, 249);
    for (const Token *token = tokens; token < tokens + count; token++) {
        put_symbol(e, &e->main, token->symbol);
        if (token->length >= 9) {
            put_symbol(e, &e->length, token->length - 9);
        }
        if (block.type == LZX_ALIGNED && token->extra_bits >= 3) {
            put_bits(e, token->extra >> 3, token->extra_bits - 3);
            put_symbol(e, &aligned, token->extra & 7);
        } else {
            put_bits(e, token->extra, token->extra_bits);
        }
        advance(e, token->length);
    }
    free(tokens);
}

static void put_stored_block(Encoder *e, size_t size) {
    put_bits(e, 0, 16 - e->word_bits);
    for (unsigned i = 0; i < 3; i++) {
        e->recent[i] = 1 + pick(e, 60000);
        put_bits(e, e->recent[i], 16);
        put_bits(e, 0, 16);
    }
    for (size_t left = size; left > 0; left--, e->made++) {
        uint8_t byte = e->plan->stored ? e->plan->stored[e->made] : (uint8_t)pick(e, 256);
        e->chunk[e->chunk_size++] = e->sample.payload[e->made] = byte;
        bool pad = left == 1 && size % 2 != 0;
        if (pad && !e->plan->late_padding) {
            e->chunk[e->chunk_size++] = 0xAA;
        }
        advance(e, 1);
        if (pad && e->plan->late_padding) {
            e->chunk[e->chunk_size++] = 0xAA;
        }
    }
}

LzxSample lzx_encode(const LzxPlan *plan) {
    Encoder *e = calloc(1, sizeof *e);
    assert_non_null(e);
    e->plan = plan;
    e->seed = plan->seed;
    e->recent[0] = e->recent[1] = e->recent[2] = 1;
    const LzxBlock *block = plan->blocks;
    do {
        e->sample.payload_size += block->size;
    } while ((++block)->type);
    e->sample.payload = malloc(e->sample.payload_size);
    put_bits(e, plan->translation_size != 0, 1);
    put_bits(e, plan->translation_size, plan->translation_size ? 32 : 0);
    for (block = plan->blocks; block->type; block++) {
        put_bits(e, block->type << 24 | (uint32_t)block->size, 27);
        if (block->type == LZX_STORED) {
            put_stored_block(e, block->size);
        } else {
            put_coded_block(e, *block);
        }
    }
    LzxSample sample = e->sample;
    free(e);
    return sample;
}

LzxPlan lzx_random_plan(uint64_t seed, uint32_t largest_block) {
    LzxPlan plan = {.seed = seed};
    for (uint32_t count = 1 + test_random(&seed, 11); count-- > 0;) {
        plan.blocks[count].type = 1 + test_random(&seed, 3);
        plan.blocks[count].size = 1 + test_random(&seed, largest_block);
    }
    return plan;
}
