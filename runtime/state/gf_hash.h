/* Internal: the parts of a checksum. Generated code packs a type's fields into 64-bit words, and
 * sums a 128-bit product for each pair of words. The products do not wait for each other, so a
 * processor overlaps them. This notices accidents, and is no defence against a cheat. */
#ifndef GF_HASH_H
#define GF_HASH_H

#include "gf_shape.h"

GFI_BEGIN_C

/* The two halves of the product, one over the other. */
GFI_INLINE uint64_t gfi_hash_fold(uint64_t a, uint64_t b) {
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
    uint64_t high; /* GCC passes a 128-bit product through the stack in a busy loop. */
    __asm__("mul{q} %2" : "+a"(a), "=d"(high) : "r"(b) : "cc");
    return a ^ high;
#elif defined(__SIZEOF_INT128__)
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    return a * b ^ (a_high * b_high + (first >> 32) + (second >> 32));
#endif
}

/* Each position has its own keys, so values that trade places change the sum. */
GFI_INLINE uint64_t gfi_hash_pair(uint64_t position, uint64_t a, uint64_t b) {
    return gfi_hash_fold(a ^ (position + 1) * UINT64_C(0x9e3779b97f4a7c15),
                         b ^ (position + 1) * UINT64_C(0xd1342543de82ef95));
}

/* An object's share of its pool's sum. It holds the handle, so the order of adding is free. */
GFI_INLINE uint64_t gfi_hash_object(uint64_t fields, uint32_t slot, uint32_t generation) {
    return gfi_hash_fold(fields ^ UINT64_C(0xa0761d6478bd642f),
                         ((uint64_t)generation << 32 | slot) ^ UINT64_C(0xe7037ed1a0b428db));
}

/* Adds a value to a hash of things whose order matters. */
GFI_INLINE uint64_t gfi_hash_next(uint64_t hash, uint64_t value) {
    return hash +
           gfi_hash_fold(hash ^ UINT64_C(0x8ebc6af09c88c6e3), value ^ UINT64_C(0x589965cc75374cc3));
}

/* ---- The bits of the number that starts `offset` bytes into a field ---- */

GFI_INLINE uint64_t gfi_bits8(const void *field, size_t offset) {
    return ((const unsigned char *)field)[offset];
}

GFI_INLINE uint64_t gfi_bits16(const void *field, size_t offset) {
    uint16_t bits;
    memcpy(&bits, (const char *)field + offset, sizeof bits);
    return bits;
}

GFI_INLINE uint64_t gfi_bits32(const void *field, size_t offset) {
    uint32_t bits;
    memcpy(&bits, (const char *)field + offset, sizeof bits);
    return bits;
}

GFI_INLINE uint64_t gfi_bits64(const void *field, size_t offset) {
    uint64_t bits;
    memcpy(&bits, (const char *)field + offset, sizeof bits);
    return bits;
}

/* One word for a whole value of any shape: for text, long arrays and large structs. */
uint64_t gfi_hash_value(const void *value, const GfiShape *shape);

GFI_END_C

#endif
