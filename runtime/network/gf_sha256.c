/* As FIPS 180-4 defines it. */
#include "gf_sha256.h"

#include <string.h>

/* The first 32 bits after the point of the cube roots of the first 64 primes. */
static const uint32_t gfi_sha256_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

/* The same of the square roots of the first 8. */
GfiHasher gfi_hasher_begin(void) {
    return (GfiHasher){{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c,
                        0x1f83d9ab, 0x5be0cd19},
                       0};
}

GFI_INLINE uint32_t gfi_sha256_rotate(uint32_t word, unsigned bits) {
    return word >> bits | word << (32 - bits);
}

/* The eight working words stay in place, and each round starts one further back among them. With
 * `turn` a constant, they all live in registers. */
GFI_INLINE void gfi_sha256_round(uint32_t words[8], unsigned turn, uint32_t input) {
    uint32_t a = words[(8 - turn) % 8], b = words[(9 - turn) % 8], c = words[(10 - turn) % 8];
    uint32_t e = words[(12 - turn) % 8], f = words[(13 - turn) % 8], g = words[(14 - turn) % 8];
    uint32_t sum = words[(15 - turn) % 8] + input + (g ^ (e & (f ^ g))) +
                   (gfi_sha256_rotate(e, 6) ^ gfi_sha256_rotate(e, 11) ^ gfi_sha256_rotate(e, 25));
    words[(11 - turn) % 8] += sum;
    words[(15 - turn) % 8] =
        sum + (b ^ ((a ^ b) & (b ^ c))) +
        (gfi_sha256_rotate(a, 2) ^ gfi_sha256_rotate(a, 13) ^ gfi_sha256_rotate(a, 22));
}

GFI_INLINE uint32_t gfi_sha256_input(uint32_t schedule[64], unsigned round) {
    if (round >= 16) {
        uint32_t early = schedule[round - 15], late = schedule[round - 2];
        schedule[round] =
            schedule[round - 16] + schedule[round - 7] +
            (gfi_sha256_rotate(early, 7) ^ gfi_sha256_rotate(early, 18) ^ early >> 3) +
            (gfi_sha256_rotate(late, 17) ^ gfi_sha256_rotate(late, 19) ^ late >> 10);
    }
    return schedule[round] + gfi_sha256_constants[round];
}

static void gfi_sha256_block(uint32_t state[8], const uint8_t *bytes) {
    uint32_t schedule[64], words[8];
    for (unsigned i = 0; i < 16; i++, bytes += 4) {
        schedule[i] = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 |
                      (uint32_t)bytes[2] << 8 | bytes[3];
    }
    memcpy(words, state, sizeof words);
    for (unsigned i = 0; i < 64; i += 8) {
        gfi_sha256_round(words, 0, gfi_sha256_input(schedule, i));
        gfi_sha256_round(words, 1, gfi_sha256_input(schedule, i + 1));
        gfi_sha256_round(words, 2, gfi_sha256_input(schedule, i + 2));
        gfi_sha256_round(words, 3, gfi_sha256_input(schedule, i + 3));
        gfi_sha256_round(words, 4, gfi_sha256_input(schedule, i + 4));
        gfi_sha256_round(words, 5, gfi_sha256_input(schedule, i + 5));
        gfi_sha256_round(words, 6, gfi_sha256_input(schedule, i + 6));
        gfi_sha256_round(words, 7, gfi_sha256_input(schedule, i + 7));
    }
    for (unsigned i = 0; i < 8; i++) {
        state[i] += words[i];
    }
}

void gfi_hasher_add(GfiHasher *hasher, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += GFI_SHA256_BLOCK) {
        gfi_sha256_block(hasher->state, (const uint8_t *)data + at);
    }
    hasher->size += size;
}

GfSha256 gfi_hasher_end(GfiHasher *hasher, const void *data, size_t size) {
    uint8_t tail[2 * GFI_SHA256_BLOCK] = {0};
    uint64_t bits = (hasher->size + size) * 8;
    size_t rest = size % GFI_SHA256_BLOCK;
    size_t padded = rest + 1 + sizeof bits <= GFI_SHA256_BLOCK ? GFI_SHA256_BLOCK : sizeof tail;
    gfi_hasher_add(hasher, data, size - rest);
    if (rest > 0) {
        memcpy(tail, (const uint8_t *)data + size - rest, rest);
    }
    tail[rest] = 0x80;
    for (unsigned i = 0; i < sizeof bits; i++) {
        tail[padded - 1 - i] = (uint8_t)(bits >> 8 * i);
    }
    gfi_hasher_add(hasher, tail, padded);
    GfSha256 hash = {""};
    for (unsigned i = 0; i < 64; i++) {
        hash.hex[i] = "0123456789abcdef"[hasher->state[i / 8] >> (28 - i % 8 * 4) & 15];
    }
    return hash;
}

GfSha256 gf_sha256(const void *data, size_t size) {
    GfiHasher hasher = gfi_hasher_begin();
    return gfi_hasher_end(&hasher, data, size);
}
