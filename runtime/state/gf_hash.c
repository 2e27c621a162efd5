#include "gf_hash.h"

/* Hashes the bytes that a save would hold for these numbers. */
static uint64_t gfi_hash_numbers(const unsigned char *numbers, size_t size, size_t width) {
    uint64_t sum = size;
    uint8_t pair[16];
    size_t pairs = size / sizeof pair;
    for (size_t i = 0; i < pairs; i++) {
        gfi_copy_numbers(pair, numbers + i * sizeof pair, sizeof pair, width);
        sum += gfi_hash_pair(i, gfi_u64_at(pair, 0), gfi_u64_at(pair, 1));
    }
    if (size % sizeof pair) {
        memset(pair, 0, sizeof pair);
        gfi_copy_numbers(pair, numbers + pairs * sizeof pair, size % sizeof pair, width);
        sum += gfi_hash_pair(pairs, gfi_u64_at(pair, 0), gfi_u64_at(pair, 1));
    }
    return sum;
}

static uint64_t gfi_hash_struct(const unsigned char *object, const GfiShape *shape) {
    if (shape->hash) {
        return shape->hash(object);
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < shape->count; i++) {
        const GfiShapeField *field = &shape->fields[i];
        sum += gfi_hash_pair(i, gfi_hash_value(object + field->offset, field->shape), 0);
    }
    return sum;
}

uint64_t gfi_hash_value(const void *value, const GfiShape *shape) {
    const unsigned char *bytes = value;
    size_t size = shape->size;
    while (shape->kind == GFI_SHAPE_ARRAY) {
        shape = shape->item;
    }
    uint64_t sum = 0;
    switch (shape->kind) {
    case GFI_SHAPE_NUMBER:
    case GFI_SHAPE_TUPLE:
    case GFI_SHAPE_BOOL:
    case GFI_SHAPE_ENUM:
        return gfi_hash_numbers(bytes, size, gfi_number_facts[shape->number].width);
    case GFI_SHAPE_TEXT:
        for (size_t at = 0; at < size; at += shape->size) {
            const unsigned char *end = memchr(bytes + at, 0, shape->size);
            size_t length = end ? (size_t)(end - bytes) - at : shape->size;
            sum = gfi_hash_next(sum, gfi_hash_numbers(bytes + at, length, 1));
        }
        return sum;
    case GFI_SHAPE_STRUCT:
    case GFI_SHAPE_OPTIONAL:
        for (size_t at = 0, position = 0; at < size; at += shape->size, position++) {
            sum += gfi_hash_pair(position, gfi_hash_struct(bytes + at, shape), 0);
        }
        return sum;
    default:
        return 0;
    }
}
