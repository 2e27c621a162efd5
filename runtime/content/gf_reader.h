/* Reads values from a payload: the calls behind generated readers, and for `custom = true`.
 *
 * The first failure sticks. After it every call returns zero, and the load fails, so a reader
 * need only check gf_reader_ok in its loops. `field` names the value in the error message, and
 * must be a static string. */
#ifndef GF_READER_H
#define GF_READER_H

#include <string.h>

#include "gf_asset.h"

GFI_BEGIN_C

struct GfReader {
    const uint8_t *at_, *end_;
    GfResult result_;
    GfContent *content_;
    const char *name_;
    GfiAsset *asset_;
    GfiPayload *payload_;
    GfiMissing *missing_;
    GfiArena scratch_; /* Freed when the parse ends. */
    size_t depth_, file_depth_;
    size_t memory_;     /* Left of max_asset_memory. */
    size_t unclaimed_;  /* Bytes that no count has promised to items yet. */
    size_t free_items_; /* Left of the allowance for items that may take no bytes. */
    bool borrowed_;     /* The asset points into the payload. */
    uint8_t *moved_;    /* The array that was aligned inside the payload, if any. */
    size_t moved_size_, moved_by_;
    struct GfiManifestEntry *manifest_;
    size_t manifest_count_, types_made_;
    bool has_external_reader_, has_string_reader_;
    struct GfiResource *resources_, *resource_; /* The root and the shared; the one being read. */
    size_t shared_count_;
    struct GfiLateCheck *late_checks_;
    GfError *refusal_; /* Where gf_content_fail writes, while a load hook runs. */
};

/** Whether nothing has failed so far. */
static inline bool gf_reader_ok(const GfReader *reader) {
    return reader->result_ == GF_OK;
}

/** Fails the load with GF_ERR_CORRUPT, or another code. The cause is a printf format. */
void gf_reader_fail(GfReader *reader, GfResult code, const char *field, const char *format, ...)
    GFI_PRINTF(4, 5);

/** Returns the file's header, which is valid until the reader returns. */
const GfXnbHeader *gf_reader_header(const GfReader *reader);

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

/** Reads a reader index and the object that follows, which the asset owns. */
GfAny gf_read_any(GfReader *reader, const char *field);

/** Reads a reader index alone, and returns that reader's name, valid until the reader returns; or
 *  NULL for null. The caller reads what follows. */
const char *gf_read_index(GfReader *reader, const char *field);

/** Reads an external reference, and loads it as a dependency. Null if there is none. */
GfAny gf_read_asset(GfReader *reader, const char *field);

/** Reads a shared reference. `*out` lies in the asset, and is set just before the hooks run. */
void gf_read_shared(GfReader *reader, GfAny *out, const char *field);

/* Fails, and returns enough zeros for any fixed-size value. */
const uint8_t *gfi_reader_ran_out(GfReader *reader, size_t size, const char *field);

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

/** Each is `Type function(GfReader *reader, const char *field)`, and reads a bare value. */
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

/** Each reads a bare value. */
static inline bool gf_read_bool(GfReader *reader, const char *field) {
    return gf_read_u8(reader, field) != 0;
}
uint16_t gf_read_char(GfReader *reader, const char *field);
GfDateTime gf_read_datetime(GfReader *reader, const char *field);
GfDecimal gf_read_decimal(GfReader *reader, const char *field);

/* ---- Internal from here on. ---- */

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

GFI_INLINE void gfi_reader_leave(GfReader *reader) {
    reader->depth_--;
}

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

GFI_END_C

#endif
