/* Changes a save in ways that leave it CBOR. Random bytes seldom get past the parser, and could
 * never make a list longer. */
#include <stdlib.h>
#include <string.h>

#include "gf_cbor.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* SLACK is room for heads that grow, and for one more number. */
enum { MOST_BYTES = 1 << 14, SLACK = 32, CRC_BYTES = 4 };

static GfiCbor items[MOST_BYTES];
static uint8_t rest[MOST_BYTES];

static size_t roll(uint64_t *random, size_t bound) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*random >> 33) % bound;
}

/* Returns the new size. `bytes` has room for four more. */
static size_t change_numbers(uint8_t *bytes, size_t size, uint64_t *random) {
    static const uint32_t edges[] = {0, 1, 2, 3, 1U << 31, UINT32_MAX - 2, UINT32_MAX};
    size_t count = size / 4, at = count ? roll(random, count) : 0;
    size_t action = count ? roll(random, 5) : 0;
    if (action == 0) {
        gfi_set_u32_at(bytes + size, 0, (uint32_t)roll(random, 2 * count + 4));
        return size + 4;
    }
    if (action == 1) {
        memmove(bytes + 4 * at, bytes + 4 * at + 4, size - 4 * at - 4);
        return size - 4;
    }
    size_t other = roll(random, count);
    uint32_t old = gfi_u32_at(bytes, at), value = gfi_u32_at(bytes, other);
    if (action == 2) {
        gfi_set_u32_at(bytes, other, old);
    } else {
        value = action == 3 ? old + 1 : edges[roll(random, sizeof edges / sizeof *edges)];
    }
    gfi_set_u32_at(bytes, at, value);
    return size;
}

static bool is_string(const GfiCbor *item) {
    return item->major == GFI_CBOR_BYTES || item->major == GFI_CBOR_TEXT;
}

static void put_item(GfiCborWriter *out, const GfiCbor *item) {
    if (item->tag) {
        gfi_put_head(out, GFI_CBOR_TAG, item->tag);
    }
    gfi_put_head(out, (GfiCborMajor)item->major, item->value);
    if (is_string(item)) {
        memcpy(out->data + out->size, item->data, (size_t)item->value);
        out->size += item->value;
    }
}

static void put_items(GfiCborWriter *out, const GfiCbor *first, const GfiCbor *end) {
    for (; first < end; first++) {
        put_item(out, first);
    }
}

static const GfiCbor *after_entry(const GfiCbor *holder, const GfiCbor *entry) {
    return gfi_cbor_next(holder->major == GFI_CBOR_MAP ? gfi_cbor_next(entry) : entry);
}

/* Writes the items before `end`, with one entry of a map or an array dropped or doubled. */
static void put_resized(GfiCborWriter *out, GfiCbor *holder, const GfiCbor *end, uint64_t *random) {
    const GfiCbor *entry = holder + 1;
    for (size_t skipped = roll(random, (size_t)holder->value); skipped; skipped--) {
        entry = after_entry(holder, entry);
    }
    bool doubles = roll(random, 2);
    holder->value = doubles ? holder->value + 1 : holder->value - 1;
    put_items(out, items, doubles ? after_entry(holder, entry) : entry);
    put_items(out, doubles ? entry : after_entry(holder, entry), end);
}

/* A changed string lies in `rest`, and is at most `room` bytes longer. */
static void change_item(GfiCbor *item, const GfiCbor *other, size_t room, uint64_t *random) {
    size_t size = (size_t)item->value;
    if (!is_string(item)) {
        item->value = roll(random, 2) ? item->value + roll(random, 3) - 1
                                      : (UINT64_C(1) << roll(random, 64)) - roll(random, 2);
    } else if (other->major == item->major && other->value <= size + room && roll(random, 2)) {
        *item = *other;
    } else {
        item->data = memcpy(rest, item->data, size);
        item->value = item->tag && roll(random, 2)
                          ? change_numbers(rest, size, random)
                          : LLVMFuzzerMutate(rest, size, size && roll(random, 4) ? size : size + 4);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static uint8_t changed[2 * MOST_BYTES];
    uint64_t random = seed;
    size_t count, most = max_size < MOST_BYTES ? max_size : MOST_BYTES;
    if (size <= CRC_BYTES || size + SLACK > most || !roll(&random, 5) ||
        gfi_cbor_parse(data, size, items, &count) != GF_OK || count < 3) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    if (!roll(&random, 12)) {
        data[size - 1 - roll(&random, CRC_BYTES)] = (uint8_t)roll(&random, 256);
        return size;
    }
    /* Most items are keys and type names, and the values lead further. */
    GfiCbor *item = &items[roll(&random, count - 1)];
    for (size_t tries = roll(&random, 20);
         tries && (item->major == GFI_CBOR_TEXT || item->major == GFI_CBOR_MAP); tries--) {
        item = &items[roll(&random, count - 1)];
    }
    GfiCborWriter out = {.data = changed};
    const GfiCbor *crc = &items[count - 1];
    if (item->span > 1 && gfi_cbor_next(item) <= crc) {
        put_resized(&out, item, crc, &random);
    } else {
        if (item->major <= GFI_CBOR_TEXT) {
            change_item(item, &items[roll(&random, count)], most - size - SLACK, &random);
        }
        put_items(&out, items, crc);
    }
    if (out.size + 1 + CRC_BYTES > most) {
        return size;
    }
    gfi_put_head(&out, GFI_CBOR_UNSIGNED, UINT32_MAX);
    memcpy(changed + out.size - CRC_BYTES, data + size - CRC_BYTES, CRC_BYTES);
    memcpy(data, changed, (size_t)out.size);
    return (size_t)out.size;
}
