#include "gf_crc.h"

#include "gf_shape.h"

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#define GFI_CRC_FOLDS
#include <immintrin.h>
#elif defined(__ARM_FEATURE_CRC32)
#include <arm_acle.h>
#endif

static uint32_t gfi_crc_bit_by_bit(uint32_t crc, const uint8_t *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (UINT32_C(0xEDB88320) & (0 - (crc & 1)));
        }
    }
    return crc;
}

/* Eight bytes a step. The tables take a few microseconds to make, and the runtime keeps no
 * globals, so they are made for each call. */
uint32_t gfi_crc32_portable(const uint8_t *data, size_t size) {
    uint32_t tables[8][256];
    for (unsigned byte = 0; byte < 256; byte++) {
        uint8_t alone = (uint8_t)byte;
        tables[0][byte] = gfi_crc_bit_by_bit(0, &alone, 1);
    }
    for (unsigned later = 1; later < 8; later++) {
        for (unsigned byte = 0; byte < 256; byte++) {
            uint32_t before = tables[later - 1][byte];
            tables[later][byte] = before >> 8 ^ tables[0][before & 255];
        }
    }
    uint32_t crc = UINT32_MAX;
    for (; size >= 8; data += 8, size -= 8) {
        uint32_t low = crc ^ gfi_u32_at(data, 0), high = gfi_u32_at(data, 1);
        crc = tables[3][high & 255] ^ tables[2][high >> 8 & 255] ^ tables[1][high >> 16 & 255] ^
              tables[0][high >> 24] ^ tables[7][low & 255] ^ tables[6][low >> 8 & 255] ^
              tables[5][low >> 16 & 255] ^ tables[4][low >> 24];
    }
    return ~gfi_crc_bit_by_bit(crc, data, size);
}

#ifdef GFI_CRC_FOLDS
/* Multiplying 16 bytes by x^n, modulo the CRC's polynomial, moves them n bits on without changing
 * the CRC. So the data is folded onto its own end, in four lanes that do not wait for each other.
 * For a distance of n bits, the factors are x^(n-32) and x^(n+32), bit-reversed. */
#define GFI_CRC_BY_16_BYTES _mm_set_epi64x(0x0ccaa009e, 0x1751997d0)
#define GFI_CRC_BY_64_BYTES _mm_set_epi64x(0x1c6e41596, 0x154442bd4)
#define GFI_CRC_BY_128_BYTES _mm_set_epi64x(0x14a7fe880, 0x1e88ef372)
#define GFI_CRC_BY_256_BYTES _mm_set_epi64x(0x1322d1430, 0x11542778a)
#define GFI_CRC_WIDEST __attribute__((target("pclmul,avx512f,vpclmulqdq")))
#define GFI_CRC_NARROW __attribute__((target("pclmul")))
#define GFI_CRC_WIDE __attribute__((target("pclmul,avx2,vpclmulqdq")))

GFI_CRC_NARROW static inline __m128i gfi_crc_load(const uint8_t *data) {
    return _mm_loadu_si128((const __m128i *)(const void *)data);
}

GFI_CRC_NARROW static inline __m128i gfi_crc_fold(__m128i lane, __m128i factors, __m128i onto) {
    __m128i low = _mm_clmulepi64_si128(lane, factors, 0x00);
    return _mm_xor_si128(_mm_xor_si128(low, onto), _mm_clmulepi64_si128(lane, factors, 0x11));
}

/* `lanes` stand for all that came before `data`. */
GFI_CRC_NARROW static uint32_t gfi_crc_finish(const uint8_t *lanes, size_t lane_bytes,
                                              const uint8_t *data, size_t size) {
    __m128i sum = gfi_crc_load(lanes);
    for (size_t at = 16; at < lane_bytes; at += 16) {
        sum = gfi_crc_fold(sum, GFI_CRC_BY_16_BYTES, gfi_crc_load(lanes + at));
    }
    for (; size >= 16; data += 16, size -= 16) {
        sum = gfi_crc_fold(sum, GFI_CRC_BY_16_BYTES, gfi_crc_load(data));
    }
    return ~gfi_crc_bit_by_bit(gfi_crc_bit_by_bit(0, (const uint8_t *)&sum, 16), data, size);
}

GFI_CRC_NARROW static uint32_t gfi_crc_narrow(const uint8_t *data, size_t size) {
    __m128i a = _mm_xor_si128(gfi_crc_load(data), _mm_cvtsi32_si128(-1));
    __m128i b = gfi_crc_load(data + 16), c = gfi_crc_load(data + 32), d = gfi_crc_load(data + 48);
    for (data += 64, size -= 64; size >= 64; data += 64, size -= 64) {
        a = gfi_crc_fold(a, GFI_CRC_BY_64_BYTES, gfi_crc_load(data));
        b = gfi_crc_fold(b, GFI_CRC_BY_64_BYTES, gfi_crc_load(data + 16));
        c = gfi_crc_fold(c, GFI_CRC_BY_64_BYTES, gfi_crc_load(data + 32));
        d = gfi_crc_fold(d, GFI_CRC_BY_64_BYTES, gfi_crc_load(data + 48));
    }
    const __m128i lanes[] = {a, b, c, d};
    return gfi_crc_finish((const uint8_t *)lanes, sizeof lanes, data, size);
}

/* GCC on Windows does not align the stack for 32-byte registers. */
#if (__GNUC__ >= 9 || __clang_major__ >= 9) && !defined(_WIN32)
#define GFI_CRC_FOLDS_WIDE

GFI_CRC_WIDE static inline __m256i gfi_crc_load_wide(const uint8_t *data) {
    return _mm256_loadu_si256((const __m256i *)(const void *)data);
}

GFI_CRC_WIDE static inline __m256i gfi_crc_fold_wide(__m256i lane, const uint8_t *onto) {
    __m256i factors = _mm256_broadcastsi128_si256(GFI_CRC_BY_128_BYTES);
    __m256i low = _mm256_clmulepi64_epi128(lane, factors, 0x00);
    return _mm256_xor_si256(_mm256_xor_si256(low, gfi_crc_load_wide(onto)),
                            _mm256_clmulepi64_epi128(lane, factors, 0x11));
}

GFI_CRC_WIDE static uint32_t gfi_crc_wide(const uint8_t *data, size_t size) {
    __m256i a = _mm256_xor_si256(gfi_crc_load_wide(data), _mm256_set_epi64x(0, 0, 0, UINT32_MAX));
    __m256i b = gfi_crc_load_wide(data + 32), c = gfi_crc_load_wide(data + 64);
    __m256i d = gfi_crc_load_wide(data + 96);
    for (data += 128, size -= 128; size >= 128; data += 128, size -= 128) {
        a = gfi_crc_fold_wide(a, data);
        b = gfi_crc_fold_wide(b, data + 32);
        c = gfi_crc_fold_wide(c, data + 64);
        d = gfi_crc_fold_wide(d, data + 96);
    }
    const __m256i lanes[] = {a, b, c, d};
    /* GCC leaves this out here, and the game's SSE code then runs several times slower. */
    _mm256_zeroupper();
    return gfi_crc_finish((const uint8_t *)lanes, sizeof lanes, data, size);
}

GFI_CRC_WIDEST static inline __m512i gfi_crc_fold_widest(__m512i lane, const uint8_t *onto) {
    __m512i factors = _mm512_broadcast_i32x4(GFI_CRC_BY_256_BYTES);
    __m512i low = _mm512_clmulepi64_epi128(lane, factors, 0x00);
    return _mm512_xor_si512(_mm512_xor_si512(low, _mm512_loadu_si512(onto)),
                            _mm512_clmulepi64_epi128(lane, factors, 0x11));
}

GFI_CRC_WIDEST static uint32_t gfi_crc_widest(const uint8_t *data, size_t size) {
    __m512i a = _mm512_xor_si512(_mm512_loadu_si512(data), _mm512_maskz_set1_epi32(1, -1));
    __m512i b = _mm512_loadu_si512(data + 64), c = _mm512_loadu_si512(data + 128);
    __m512i d = _mm512_loadu_si512(data + 192);
    for (data += 256, size -= 256; size >= 256; data += 256, size -= 256) {
        a = gfi_crc_fold_widest(a, data);
        b = gfi_crc_fold_widest(b, data + 64);
        c = gfi_crc_fold_widest(c, data + 128);
        d = gfi_crc_fold_widest(d, data + 192);
    }
    const __m512i lanes[] = {a, b, c, d};
    _mm256_zeroupper();
    return gfi_crc_finish((const uint8_t *)lanes, sizeof lanes, data, size);
}
#endif
#endif

uint32_t gfi_crc32(const uint8_t *data, size_t size) {
#ifdef GFI_CRC_FOLDS_WIDE
    if (size >= 4096 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("vpclmulqdq")) {
        return gfi_crc_widest(data, size);
    }
    if (size >= 1024 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("vpclmulqdq")) {
        return gfi_crc_wide(data, size);
    }
#endif
#ifdef GFI_CRC_FOLDS
    if (size >= 64 && __builtin_cpu_supports("pclmul")) {
        return gfi_crc_narrow(data, size);
    }
#endif
#ifdef __ARM_FEATURE_CRC32
    uint32_t crc = UINT32_MAX;
    for (; size >= 8; data += 8, size -= 8) {
        crc = __crc32d(crc, gfi_u64_at(data, 0));
    }
    return ~gfi_crc_bit_by_bit(crc, data, size);
#else
    return gfi_crc32_portable(data, size);
#endif
}
