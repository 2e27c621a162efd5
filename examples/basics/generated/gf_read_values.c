/* gf_read_values.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_read_values.h"

#include <inttypes.h>
#include <stdarg.h>

#include "gf_text.h"

enum { GFI_COUNT_SIZE = 4, GFI_WORTH_KEEPING_PAYLOAD = 4096 };

size_t gf_reader_remaining(const GfReader *reader) {
    return (size_t)(reader->end_ - reader->at_);
}

GFI_PRINTF(5, 0)
static void gfi_reader_fail(GfReader *reader, const uint8_t *at, GfResult code, const char *field,
                            const char *format, va_list arguments) {
    if (!gf_reader_ok(reader)) {
        return;
    }
    GfError *error = reader->parse_->error;
    char cause[sizeof error->message];
    vsnprintf(cause, sizeof cause, format, arguments);
    bool packed = reader->parse_->payload->header.compression != GF_COMPRESSION_NONE;
    size_t offset =
        (size_t)(at - reader->parse_->payload->data) + (packed ? 0 : GFI_XNB_HEADER_SIZE);
    reader->result_ = code == GF_OK ? GF_ERR_CORRUPT : code;
    gfi_fail(error, reader->result_, "'%s': byte %zu%s, %s: %s", reader->parse_->name, offset,
             packed ? " after decompression" : "", field ? field : "a field", cause);
    gfi_make_printable(error->message);
    gfi_payload_explain(reader->parse_->payload, error);
    reader->at_ = reader->end_;
}

void gf_reader_fail(GfReader *reader, GfResult code, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gfi_reader_fail(reader, reader->at_, code, field, format, arguments);
    va_end(arguments);
}

void gfi_reader_fail_at(GfReader *reader, const uint8_t *at, GfResult code, const char *field,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gfi_reader_fail(reader, at, code, field, format, arguments);
    va_end(arguments);
}

const uint8_t *gfi_reader_ran_out(GfReader *reader, size_t size, const char *field) {
    static const uint8_t zeros[sizeof(GfMat4)] = {0};
    gf_reader_fail(reader, GF_ERR_CORRUPT, field, "the file ends after %zu of %zu bytes",
                   gf_reader_remaining(reader), size);
    return zeros;
}

const GfXnbHeader *gf_reader_header(const GfReader *reader) {
    return &reader->parse_->payload->header;
}

/* ---- Memory and limits. ---- */

void *gfi_reader_take(GfReader *reader, GfiArena *arena, size_t before, size_t count, size_t size,
                      size_t align, const char *field) {
    if (!gf_reader_ok(reader)) {
        return NULL;
    }
    bool overflows = count > 1 && size > SIZE_MAX / count;
    if (overflows || before > reader->memory_ || count * size > reader->memory_ - before) {
        gf_reader_fail(reader, GF_ERR_LIMIT, field,
                       "the asset needs more than max_asset_memory, %zu bytes",
                       reader->parse_->rules->max_asset_memory);
        return NULL;
    }
    reader->memory_ -= before + count * size;
    void *memory = gfi_arena_alloc(arena, reader->parse_->host, before, count * size, align,
                                   2 * gf_reader_remaining(reader));
    if (!memory) {
        gf_reader_fail(reader, GF_ERR_OUT_OF_MEMORY, field, "no memory for %zu bytes",
                       count * size);
    }
    return memory;
}

static void *gfi_take_bytes(GfReader *reader, size_t count, size_t size, size_t align,
                            const char *field) {
    return gfi_reader_take(reader, reader->parse_->arena, 0, count, size, align, field);
}

void *gf_reader_alloc(GfReader *reader, size_t count, size_t size, size_t align,
                      const char *field) {
    if (align == 0 || (align & (align - 1)) != 0) {
        gf_reader_fail(reader, GF_ERR_INVALID_ARGUMENT, field, "%zu is no alignment", align);
    }
    void *memory = gfi_take_bytes(reader, count, size, align, field);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *gfi_reader_scratch(GfReader *reader, size_t count, size_t size, const char *field) {
    void *memory = gfi_reader_take(reader, &reader->scratch_, 0, count, size, 8, field);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void gfi_reader_enter(GfReader *reader, const char *field) {
    if (++reader->depth_ > reader->parse_->rules->max_depth) {
        gf_reader_fail(reader, GF_ERR_LIMIT, field, "objects nest deeper than max_depth, %zu",
                       reader->parse_->rules->max_depth);
    }
}

/* Each byte is promised only once, or lists within lists could each lay claim to the whole file. */
size_t gfi_reader_claim(GfReader *reader, const uint8_t *at, uint64_t count, size_t min_bytes,
                        const char *field) {
    if (min_bytes == 0) {
        if (count > reader->free_items_) {
            gfi_reader_fail_at(reader, at, GF_ERR_LIMIT, field,
                               "%" PRIu64 " items are too many for a file of this size", count);
            return 0;
        }
        reader->free_items_ -= (size_t)count;
        return (size_t)count;
    }
    size_t room = gf_reader_remaining(reader) < reader->unclaimed_ ? gf_reader_remaining(reader)
                                                                   : reader->unclaimed_;
    if (count > room / min_bytes) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "a count of %" PRIu64 " is more than the %zu bytes left can hold", count,
                           room);
        return 0;
    }
    reader->unclaimed_ -= (size_t)count * min_bytes;
    return (size_t)count;
}

size_t gf_read_count(GfReader *reader, size_t min_bytes, const char *field) {
    const uint8_t *at = reader->at_;
    return gfi_reader_claim(reader, at, gf_read_u32(reader, field), min_bytes, field);
}

/* ---- Single values. ---- */

uint32_t gf_read_varint(GfReader *reader, const char *field) {
    const uint8_t *at = reader->at_;
    if (GFI_LIKELY(at < reader->end_ && *at < 0x80)) {
        return *reader->at_++;
    }
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint32_t byte = gf_read_u8(reader, field);
        if (shift == 28 && byte > 0x0F) {
            gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field, "a 7-bit number is too long");
            return 0;
        }
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            return gf_reader_ok(reader) ? value : 0;
        }
    }
}

uint16_t gf_read_char(GfReader *reader, const char *field) {
    const uint8_t *at = reader->at_;
    if (at == reader->end_) {
        return *gfi_reader_ran_out(reader, 1, field);
    }
    uint32_t code = gfi_utf8_next(&reader->at_, reader->end_);
    if (code > UINT16_MAX) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "a char is not 1 to 3 bytes of UTF-8");
        return 0;
    }
    return (uint16_t)code;
}

GfDateTime gf_read_datetime(GfReader *reader, const char *field) {
    uint64_t bits = gf_read_u64(reader, field);
    uint8_t kind = (uint8_t)(bits >> 62);
    /* .NET marks the hour that daylight saving repeats with 3, which is also local time. */
    return (GfDateTime){bits & (UINT64_MAX >> 2), kind == 3 ? 2 : kind};
}

GfDecimal gf_read_decimal(GfReader *reader, const char *field) {
    const uint8_t *bytes = gfi_read_fixed(reader, 16, field);
    return (GfDecimal){gfi_load_u32(bytes), gfi_load_u32(bytes + 4), gfi_load_u32(bytes + 8),
                       bytes[14], bytes[15] >= 0x80};
}

static GfBytes gfi_read_span(GfReader *reader, size_t size, const char *field) {
    const uint8_t *data = gfi_read_fixed(reader, size, field);
    return (GfBytes){data, gf_reader_ok(reader) ? size : 0};
}

GfString gfi_read_text(GfReader *reader, const char *field) {
    GfBytes bytes = gfi_read_span(reader, gf_read_varint(reader, field), field);
    return (GfString){(const char *)bytes.data, bytes.size};
}

GfBytes gfi_read_blob(GfReader *reader, const char *field) {
    return gfi_read_span(reader, gf_read_u32(reader, field), field);
}

GfString gf_read_string(GfReader *reader, const char *field) {
    GfString text = gfi_read_text(reader, field);
    char *copy = gfi_take_bytes(reader, 1, text.size + 1, 1, field);
    if (!copy) {
        return (GfString){NULL, 0};
    }
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (GfString){copy, text.size};
}

void gfi_read_chars(GfReader *reader, char *out, size_t capacity, const char *field) {
    const uint8_t *at = reader->at_;
    GfString text = gfi_read_text(reader, field);
    if (text.size >= capacity) {
        gfi_reader_fail_at(reader, at, GF_ERR_LIMIT, field,
                           "%zu bytes and a NUL do not fit in string<%zu>", text.size, capacity);
        return;
    }
    memcpy(out, text.data, text.size);
    memset(out + text.size, 0, capacity - text.size);
}

GfBytes gf_read_raw(GfReader *reader, size_t size, const char *field) {
    GfBytes bytes = gfi_read_span(reader, size, field);
    reader->parse_->borrowed = true;
    return gf_reader_ok(reader) ? bytes : (GfBytes){NULL, 0};
}

GfBytes gf_read_bytes(GfReader *reader, const char *field) {
    return gf_read_raw(reader, gf_read_u32(reader, field), field);
}

/* ---- Collections. ---- */

size_t gfi_read_length(GfReader *reader, size_t capacity, size_t min_bytes, const char *field) {
    const uint8_t *at = reader->at_;
    size_t count = gf_read_count(reader, min_bytes, field);
    if (count > capacity) {
        gfi_reader_fail_at(reader, at, GF_ERR_LIMIT, field,
                           "%zu items do not fit in an array of %zu", count, capacity);
        return 0;
    }
    return count;
}

/* An array that is most of the payload stays there. If it is not aligned, it moves back over its
 * own count, which is cheaper than a copy and needs no second buffer. */
static uint8_t *gfi_read_array(GfReader *reader, size_t size, size_t align, const char *field) {
    uint8_t *data = reader->parse_->payload->data + (reader->at_ - reader->parse_->payload->data);
    size_t excess = (uintptr_t)data & (align - 1);
    if (size >= GFI_WORTH_KEEPING_PAYLOAD &&
        size > reader->parse_->payload->header.payload_size / 2 && excess <= GFI_COUNT_SIZE) {
        reader->at_ += size;
        reader->parse_->borrowed = true;
        reader->moved_ = data - excess;
        reader->moved_size_ = size;
        reader->moved_by_ = excess;
        /* The count's bytes go to the end, from where gfi_reader_restore fetches them. */
        uint8_t saved[GFI_COUNT_SIZE];
        memcpy(saved, reader->moved_, excess);
        memmove(reader->moved_, data, excess ? size : 0);
        memcpy(reader->moved_ + size, saved, excess);
        return reader->moved_;
    }
    uint8_t *copy = gfi_take_bytes(reader, 1, size, align, field);
    return copy ? memcpy(copy, gfi_read_fixed(reader, size, field), size) : NULL;
}

void gfi_reader_restore(GfReader *reader) {
    if (reader->moved_by_ > 0) {
        uint8_t saved[GFI_COUNT_SIZE];
        memcpy(saved, reader->moved_ + reader->moved_size_, reader->moved_by_);
        memmove(reader->moved_ + reader->moved_by_, reader->moved_, reader->moved_size_);
        memcpy(reader->moved_, saved, reader->moved_by_);
    }
}

void *gfi_read_plain(GfReader *reader, size_t *count, size_t size, size_t align, size_t word,
                     const char *field) {
    const uint16_t one = 1;
    size_t bytes = gf_read_count(reader, size, field) * size;
    uint8_t *items;
    if (*(const uint8_t *)&one == 1) {
        items = gfi_read_array(reader, bytes, align, field);
    } else if ((items = gfi_take_bytes(reader, 1, bytes, align, field)) != NULL) {
        gfi_read_words(reader, items, bytes, word, field);
    }
    *count = items ? bytes / size : 0;
    return items;
}

GfBytes gfi_read_aligned(GfReader *reader, size_t item_size, const char *field) {
    size_t size = gf_read_count(reader, item_size, field) * item_size;
    const uint8_t *data = gfi_read_array(reader, size, 4, field);
    return (GfBytes){data, data ? size : 0};
}

void *gfi_read_items(GfReader *reader, size_t *count, size_t size, size_t align, size_t min_bytes,
                     const char *field) {
    gfi_reader_enter(reader, field);
    size_t stored = gf_read_count(reader, min_bytes, field);
    void *items = gf_reader_alloc(reader, stored, size, align, field);
    *count = items ? stored : 0;
    return items;
}
