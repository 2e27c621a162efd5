/* gf_read_values.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Bare values, for custom readers: those that are stored with no reader index before them.
 * gf_reader.h includes this, and says how reading fails. */
#ifndef GF_READ_VALUES_H
#define GF_READ_VALUES_H

#include <string.h>

#include "gf_reader_state.h"

GFI_BEGIN_C

/** Whether nothing has failed so far. */
static inline bool gf_reader_ok(const GfReader *reader);

/** Fails the load with GF_ERR_CORRUPT, or another code. The cause is a printf format. */
void gf_reader_fail(GfReader *reader, GfResult code, const char *field, const char *format, ...)
    GFI_PRINTF(4, 5);

/** Returns the file's header, which is valid until the reader returns. */
const GfXnbHeader *gf_reader_header(const GfReader *reader);

/** Returns how many bytes of the file are still unread; 0 after a failure. */
size_t gf_reader_remaining(const GfReader *reader);

/** Returns zeroed memory for `count` items, which the asset owns; NULL after a failure. */
void *gf_reader_alloc(GfReader *reader, size_t count, size_t size, size_t align, const char *field);

/** Reads a 32-bit count, and fails unless the file has `min_bytes` left for each item. */
size_t gf_read_count(GfReader *reader, size_t min_bytes, const char *field);

/** Reads a number in .NET's 7-bit encoding. */
uint32_t gf_read_varint(GfReader *reader, const char *field);

/** Reads a string with no reader index before it. The asset owns the text. */
GfString gf_read_string(GfReader *reader, const char *field);

/** Reads a 32-bit size and that many bytes. The asset owns them; they are not aligned. */
GfBytes gf_read_bytes(GfReader *reader, const char *field);

/** Reads `size` bytes with no size before them. The asset owns them; they are not aligned. */
GfBytes gf_read_raw(GfReader *reader, size_t size, const char *field);

/** Each reads one value, and returns a copy. */
static inline bool gf_read_bool(GfReader *reader, const char *field);
static inline int8_t gf_read_i8(GfReader *reader, const char *field);
static inline int16_t gf_read_i16(GfReader *reader, const char *field);
static inline int32_t gf_read_i32(GfReader *reader, const char *field);
static inline int64_t gf_read_i64(GfReader *reader, const char *field);
static inline uint8_t gf_read_u8(GfReader *reader, const char *field);
static inline uint16_t gf_read_u16(GfReader *reader, const char *field);
static inline uint32_t gf_read_u32(GfReader *reader, const char *field);
static inline uint64_t gf_read_u64(GfReader *reader, const char *field);
static inline float gf_read_f32(GfReader *reader, const char *field);
static inline double gf_read_f64(GfReader *reader, const char *field);
static inline GfVec2 gf_read_vec2(GfReader *reader, const char *field);
static inline GfVec3 gf_read_vec3(GfReader *reader, const char *field);
static inline GfVec4 gf_read_vec4(GfReader *reader, const char *field);
static inline GfQuat gf_read_quat(GfReader *reader, const char *field);
static inline GfMat4 gf_read_mat4(GfReader *reader, const char *field);
static inline GfColor gf_read_color(GfReader *reader, const char *field);
static inline GfPoint gf_read_point(GfReader *reader, const char *field);
static inline GfRect gf_read_rect(GfReader *reader, const char *field);
static inline GfPlane gf_read_plane(GfReader *reader, const char *field);
static inline GfRay gf_read_ray(GfReader *reader, const char *field);
static inline GfBox gf_read_box(GfReader *reader, const char *field);
static inline GfSphere gf_read_sphere(GfReader *reader, const char *field);
static inline GfTimeSpan gf_read_timespan(GfReader *reader, const char *field);
uint16_t gf_read_char(GfReader *reader, const char *field);
GfDateTime gf_read_datetime(GfReader *reader, const char *field);
GfDecimal gf_read_decimal(GfReader *reader, const char *field);

/* ---- Internal from here on. ---- */

/* Fails, and returns enough zeros for any fixed-size value. */
const uint8_t *gfi_reader_ran_out(GfReader *reader, size_t size, const char *field);

/* Like gf_reader_fail, for a value that began at `at`. */
void gfi_reader_fail_at(GfReader *reader, const uint8_t *at, GfResult code, const char *field,
                        const char *format, ...) GFI_PRINTF(5, 6);

/* Memory from `arena` that counts towards the limit, and is not zeroed. */
void *gfi_reader_take(GfReader *reader, GfiArena *arena, size_t before, size_t count, size_t size,
                      size_t align, const char *field);

/* Zeroed memory for the length of the parse. */
void *gfi_reader_scratch(GfReader *reader, size_t count, size_t size, const char *field);

/* Checks a count that began at `at`, as gf_read_count does. Returns it, or 0. */
size_t gfi_reader_claim(GfReader *reader, const uint8_t *at, uint64_t count, size_t min_bytes,
                        const char *field);

/* Goes one level deeper, and fails beyond max_depth. Leave again in every case. */
void gfi_reader_enter(GfReader *reader, const char *field);

/* A bare string, or a counted blob, inside the payload: not terminated, and only for the parse. */
GfString gfi_read_text(GfReader *reader, const char *field);
GfBytes gfi_read_blob(GfReader *reader, const char *field);

/* A bare string into `capacity` bytes. */
void gfi_read_chars(GfReader *reader, char *out, size_t capacity, const char *field);

/* The count of a fixed array, which may be smaller than `capacity`. */
size_t gfi_read_length(GfReader *reader, size_t capacity, size_t min_bytes, const char *field);

/* A count and that many items, each `size` bytes as it lies in memory. They come out aligned. */
void *gfi_read_plain(GfReader *reader, size_t *count, size_t size, size_t align, size_t word,
                     const char *field);

/* The same for bytes that the hardware or the game will read as numbers: aligned to 4. */
GfBytes gfi_read_aligned(GfReader *reader, size_t item_size, const char *field);

/* A count, and zeroed memory for the caller to read that many items into. It enters a level. */
void *gfi_read_items(GfReader *reader, size_t *count, size_t size, size_t align, size_t min_bytes,
                     const char *field);

/* Puts the payload back as it was before the parse. */
void gfi_reader_restore(GfReader *reader);

GFI_INLINE void gfi_reader_leave(GfReader *reader) {
    reader->depth_--;
}

/* Whether some external reference has read as NULL because its asset has yet to load. */
GFI_INLINE bool gfi_reader_is_waiting(const GfReader *reader) {
    return reader->parse_->waiting;
}

GFI_INLINE bool gfi_reader_is_xbox(const GfReader *reader) {
    return reader->parse_->payload->header.platform == 'x';
}

GFI_INLINE const uint8_t *gfi_read_fixed(GfReader *reader, size_t size, const char *field) {
    if (GFI_UNLIKELY((size_t)(reader->end_ - reader->at_) < size)) {
        return gfi_reader_ran_out(reader, size, field);
    }
    reader->at_ += size;
    return reader->at_ - size;
}

/* Turns little-endian numbers of `word` bytes into the machine's order. */
GFI_INLINE void gfi_from_little_endian(void *data, size_t size, size_t word) {
    const uint16_t one = 1;
    uint8_t *bytes = (uint8_t *)data;
    for (size_t at = 0; *(const uint8_t *)&one == 0 && at < size; at += word) {
        for (size_t low = at, high = at + word - 1; low < high; low++, high--) {
            uint8_t byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
    }
}

GFI_INLINE void gfi_read_words(GfReader *reader, void *out, size_t size, size_t word,
                               const char *field) {
    memcpy(out, gfi_read_fixed(reader, size, field), size);
    gfi_from_little_endian(out, size, word);
}

/* Each type that is stored as it lies in memory: its name, its struct, the size of its numbers. */
#define GFI_DEFINE_READ(function, Type, word)                          \
    static inline Type function(GfReader *reader, const char *field) { \
        Type value;                                                    \
        gfi_read_words(reader, &value, sizeof value, word, field);     \
        return value;                                                  \
    }

GFI_DEFINE_READ(gf_read_i8, int8_t, 1)
GFI_DEFINE_READ(gf_read_i16, int16_t, 2)
GFI_DEFINE_READ(gf_read_i32, int32_t, 4)
GFI_DEFINE_READ(gf_read_i64, int64_t, 8)
GFI_DEFINE_READ(gf_read_u8, uint8_t, 1)
GFI_DEFINE_READ(gf_read_u16, uint16_t, 2)
GFI_DEFINE_READ(gf_read_u32, uint32_t, 4)
GFI_DEFINE_READ(gf_read_u64, uint64_t, 8)
GFI_DEFINE_READ(gf_read_f32, float, 4)
GFI_DEFINE_READ(gf_read_f64, double, 8)
GFI_DEFINE_READ(gf_read_vec2, GfVec2, 4)
GFI_DEFINE_READ(gf_read_vec3, GfVec3, 4)
GFI_DEFINE_READ(gf_read_vec4, GfVec4, 4)
GFI_DEFINE_READ(gf_read_quat, GfQuat, 4)
GFI_DEFINE_READ(gf_read_mat4, GfMat4, 4)
GFI_DEFINE_READ(gf_read_color, GfColor, 1)
GFI_DEFINE_READ(gf_read_point, GfPoint, 4)
GFI_DEFINE_READ(gf_read_rect, GfRect, 4)
GFI_DEFINE_READ(gf_read_plane, GfPlane, 4)
GFI_DEFINE_READ(gf_read_ray, GfRay, 4)
GFI_DEFINE_READ(gf_read_box, GfBox, 4)
GFI_DEFINE_READ(gf_read_sphere, GfSphere, 4)
GFI_DEFINE_READ(gf_read_timespan, GfTimeSpan, 8)

static inline bool gf_read_bool(GfReader *reader, const char *field) {
    return gf_read_u8(reader, field) != 0;
}

static inline bool gf_reader_ok(const GfReader *reader) {
    return reader->result_ == GF_OK;
}

GFI_END_C

#endif
