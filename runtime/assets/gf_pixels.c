#include "gf_pixels.h"

#include <string.h>

enum { GFI_PIXELS_CUBE_FACES = 6 };

/* Widens a channel of 4 to 8 bits by repeating its top bits, so that full stays full. */
GFI_INLINE uint8_t gfi_pixels_channel(unsigned word, unsigned shift, unsigned bits) {
    unsigned value = word >> shift & ((1U << bits) - 1);
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

GFI_INLINE unsigned gfi_pixels_load_word(const uint8_t *bytes, bool xbox) {
    return (unsigned)bytes[!xbox] << 8 | bytes[xbox];
}

GFI_INLINE GfColor gfi_from_word(GfSurfaceFormat format, unsigned w) {
    if (format == GF_SURFACE_BGR565) {
        return (GfColor){gfi_pixels_channel(w, 11, 5), gfi_pixels_channel(w, 5, 6),
                         gfi_pixels_channel(w, 0, 5), 255};
    }
    if (format == GF_SURFACE_BGRA5551) {
        return (GfColor){gfi_pixels_channel(w, 10, 5), gfi_pixels_channel(w, 5, 5),
                         gfi_pixels_channel(w, 0, 5), w >> 15 ? 255 : 0};
    }
    return (GfColor){gfi_pixels_channel(w, 8, 4), gfi_pixels_channel(w, 4, 4),
                     gfi_pixels_channel(w, 0, 4), gfi_pixels_channel(w, 12, 4)};
}

static void gfi_convert_pixels(GfSurfaceFormat format, bool xbox, const uint8_t *in, size_t count,
                               uint8_t *out) {
    const uint8_t *end = out + count * 4;
    if (format == GF_SURFACE_COLOR && !xbox) {
        memcpy(out, in, count * 4);
    } else if (format == GF_SURFACE_COLOR || format == GF_SURFACE_COLOR_BGRA) {
        size_t reverse = xbox ? 3 : 0, red = format == GF_SURFACE_COLOR ? 0 : 2;
        for (; out < end; in += 4, out += 4) {
            GfColor c = {in[red ^ reverse], in[1 ^ reverse], in[red ^ 2 ^ reverse],
                         in[3 ^ reverse]};
            memcpy(out, &c, 4);
        }
    } else if (format == GF_SURFACE_ALPHA8) {
        for (; out < end; in++, out += 4) {
            memcpy(out, &(GfColor){.a = *in}, 4);
        }
    } else {
        for (; out < end; in += 2, out += 4) {
            GfColor c = gfi_from_word(format, gfi_pixels_load_word(in, xbox));
            memcpy(out, &c, 4);
        }
    }
}

/* Half a DXT block, or all of a DXT1 block. */
GFI_INLINE uint64_t gfi_load_words(const uint8_t *bytes, bool xbox) {
    return gfi_pixels_load_word(bytes, xbox) |
           (uint64_t)gfi_pixels_load_word(bytes + 2, xbox) << 16 |
           (uint64_t)gfi_pixels_load_word(bytes + 4, xbox) << 32 |
           (uint64_t)gfi_pixels_load_word(bytes + 6, xbox) << 48;
}

/* The value `step` of `steps` along the way from `a` to `b`. */
GFI_INLINE uint8_t gfi_pixels_blend(unsigned a, unsigned b, unsigned step, unsigned steps) {
    return (uint8_t)((a * (steps - step) + b * step) / steps);
}

GFI_INLINE GfColor gfi_blend_colors(GfColor a, GfColor b, unsigned step, unsigned steps) {
    return (GfColor){gfi_pixels_blend(a.r, b.r, step, steps),
                     gfi_pixels_blend(a.g, b.g, step, steps),
                     gfi_pixels_blend(a.b, b.b, step, steps), 255};
}

static void gfi_decode_colors(uint64_t bits, bool may_be_transparent, GfColor pixels[16]) {
    unsigned first = bits & 0xFFFF, second = bits >> 16 & 0xFFFF;
    GfColor palette[4] = {gfi_from_word(GF_SURFACE_BGR565, first),
                          gfi_from_word(GF_SURFACE_BGR565, second)};
    if (may_be_transparent && first <= second) {
        palette[2] = gfi_blend_colors(palette[0], palette[1], 1, 2);
    } else {
        palette[2] = gfi_blend_colors(palette[0], palette[1], 1, 3);
        palette[3] = gfi_blend_colors(palette[0], palette[1], 2, 3);
    }
    bits >>= 32;
    for (unsigned i = 0; i < 16; i++, bits >>= 2) {
        pixels[i] = palette[bits & 3];
    }
}

static void gfi_decode_explicit_alpha(uint64_t bits, GfColor pixels[16]) {
    for (unsigned i = 0; i < 16; i++, bits >>= 4) {
        pixels[i].a = gfi_pixels_channel((unsigned)bits, 0, 4);
    }
}

static void gfi_decode_blended_alpha(uint64_t bits, GfColor pixels[16]) {
    uint8_t first = (uint8_t)bits, second = (uint8_t)(bits >> 8);
    uint8_t palette[8] = {first, second, 0, 0, 0, 0, 0, 255};
    for (unsigned step = 1; step < (first > second ? 7U : 5U); step++) {
        palette[step + 1] = first > second ? gfi_pixels_blend(first, second, step, 7)
                                           : gfi_pixels_blend(first, second, step, 5);
    }
    bits >>= 16;
    for (unsigned i = 0; i < 16; i++, bits >>= 3) {
        pixels[i].a = palette[bits & 7];
    }
}

/* Decodes one slice, and returns where the next one starts. */
static const uint8_t *gfi_decode_blocks(GfSurfaceFormat format, bool xbox, const uint8_t *in,
                                        size_t width, size_t height, uint8_t *out) {
    bool dxt1 = format == GF_SURFACE_DXT1;
    for (size_t y = 0; y < height; y += 4) {
        for (size_t x = 0; x < width; x += 4, in += dxt1 ? 8 : 16) {
            GfColor pixels[16];
            gfi_decode_colors(gfi_load_words(dxt1 ? in : in + 8, xbox), dxt1, pixels);
            if (format == GF_SURFACE_DXT3) {
                gfi_decode_explicit_alpha(gfi_load_words(in, xbox), pixels);
            } else if (format == GF_SURFACE_DXT5) {
                gfi_decode_blended_alpha(gfi_load_words(in, xbox), pixels);
            }
            for (size_t row = 0; row < 4 && y + row < height; row++) {
                uint8_t *to = out + ((y + row) * width + x) * 4;
                if (width - x >= 4) {
                    memcpy(to, pixels + row * 4, 16);
                } else {
                    memcpy(to, pixels + row * 4, (width - x) * 4);
                }
            }
        }
    }
    return in;
}

/* MonoGame has codes of its own for the same bytes as sRGB, and for DXT1 with alpha. */
static GfSurfaceFormat gfi_plain_format(GfSurfaceFormat format) {
    enum { GFI_COLOR_SRGB = 30, GFI_DXT1_SRGB = 33, GFI_DXT5_SRGB = 35, GFI_DXT1_ALPHA = 70 };
    if (format >= GFI_DXT1_SRGB && format <= GFI_DXT5_SRGB) {
        return GF_SURFACE_DXT1 + (format - GFI_DXT1_SRGB);
    }
    return format == GFI_COLOR_SRGB   ? GF_SURFACE_COLOR
           : format == GFI_DXT1_ALPHA ? GF_SURFACE_DXT1
                                      : format;
}

/* The bytes of a pixel, or of a block of 4 by 4; 0 for a format that is not converted. */
static size_t gfi_unit_size(GfSurfaceFormat format) {
    switch (format) {
    case GF_SURFACE_ALPHA8:
        return 1;
    case GF_SURFACE_BGR565:
    case GF_SURFACE_BGRA5551:
    case GF_SURFACE_BGRA4444:
        return 2;
    case GF_SURFACE_COLOR:
    case GF_SURFACE_COLOR_BGRA:
        return 4;
    case GF_SURFACE_DXT1:
        return 8;
    case GF_SURFACE_DXT3:
    case GF_SURFACE_DXT5:
        return 16;
    default:
        return 0;
    }
}

GfResult gf_texture3d_rgba8(const GfTexture3D *texture, size_t level, void *out, size_t out_size) {
    if (!texture || !out || level >= texture->levels.count) {
        return GF_ERR_INVALID_ARGUMENT;
    }
    GfSurfaceFormat format = gfi_plain_format(texture->format);
    size_t unit = gfi_unit_size(format);
    if (unit == 0) {
        return GF_ERR_UNSUPPORTED;
    }
    size_t width = gf_mip_extent(texture->width, level);
    size_t height = gf_mip_extent(texture->height, level);
    size_t depth = gf_mip_extent(texture->depth, level);
    if (width > out_size / 4 / height / depth) {
        return GF_ERR_INVALID_ARGUMENT;
    }
    bool blocks = unit >= 8;
    size_t slice_units = blocks ? (width + 3) / 4 * ((height + 3) / 4) : width * height;
    GfBytes bytes = texture->levels.items[level];
    if (slice_units * depth > bytes.size / unit) {
        return GF_ERR_CORRUPT;
    }
    if (!blocks) {
        gfi_convert_pixels(format, texture->xbox, bytes.data, slice_units * depth, out);
        return GF_OK;
    }
    for (size_t z = 0; z < depth; z++) {
        uint8_t *slice = (uint8_t *)out + z * width * height * 4;
        bytes.data = gfi_decode_blocks(format, texture->xbox, bytes.data, width, height, slice);
    }
    return GF_OK;
}

GfResult gf_texture2d_rgba8(const GfTexture2D *texture, size_t level, void *out, size_t out_size) {
    if (!texture) {
        return GF_ERR_INVALID_ARGUMENT;
    }
    GfTexture3D slice = {.format = texture->format,
                         .width = texture->width,
                         .height = texture->height,
                         .depth = 1,
                         .levels = texture->levels,
                         .xbox = texture->xbox};
    return gf_texture3d_rgba8(&slice, level, out, out_size);
}

GfResult gf_texture_cube_rgba8(const GfTextureCube *texture, size_t face, size_t level, void *out,
                               size_t out_size) {
    if (!texture || face >= GFI_PIXELS_CUBE_FACES ||
        texture->levels.count < GFI_PIXELS_CUBE_FACES) {
        return GF_ERR_INVALID_ARGUMENT;
    }
    size_t level_count = texture->levels.count / GFI_PIXELS_CUBE_FACES;
    GfTexture2D side = {.format = texture->format,
                        .width = texture->width,
                        .height = texture->height,
                        .levels = {texture->levels.items + face * level_count, level_count},
                        .xbox = texture->xbox};
    return gf_texture2d_rgba8(&side, level, out, out_size);
}
