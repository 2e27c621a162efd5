#include "gf_texture.h"

#include <inttypes.h>

#include "gf_stock.h"

enum {
    GFI_LARGEST_SIDE = 65536,
    GFI_TEXTURE_CUBE_FACES = 6,
    GFI_BLOB_MIN_BYTES = 4,
    GFI_MONOGAME_BGR32 = 20,
    GFI_MONOGAME_PVRTC_2BPP = 52,
    GFI_MONOGAME_PVRTC_4BPP = 53
};

/* What the three kinds of texture share. */
typedef struct GfiTextureSurface {
    GfSurfaceFormat format;
    uint32_t width, height, depth;
} GfiTextureSurface;

/* A block is `side` pixels square. */
typedef struct GfiTextureBlock {
    uint8_t side, bytes;
} GfiTextureBlock;

static GfiTextureBlock gfi_block_of(GfSurfaceFormat format) {
    static const struct {
        GfSurfaceFormat first, last;
        GfiTextureBlock block;
    } formats[] = {
        {0, 0, {1, 4}},
        {1, 3, {1, 2}},
        {4, 4, {4, 8}},
        {5, 6, {4, 16}},
        {7, 7, {1, 2}},
        {8, 10, {1, 4}},
        {11, 11, {1, 8}},
        {12, 12, {1, 1}},
        {13, 13, {1, 4}},
        {14, 14, {1, 8}},
        {15, 15, {1, 16}},
        {16, 16, {1, 2}},
        {17, 17, {1, 4}},
        {18, 18, {1, 8}},
        {19, 21, {1, 4}},
        /* FNA's sRGB Dxt5, BC7, byte and ushort. */
        {22, 24, {4, 16}},
        {25, 25, {1, 1}},
        {26, 26, {1, 2}},
        /* MonoGame's sRGB forms, PVRTC, ETC1, Dxt1a, ATC, ETC2 and ASTC. */
        {30, 32, {1, 4}},
        {33, 33, {4, 8}},
        {34, 35, {4, 16}},
        {50, 50, {4, 4}},
        {51, 51, {4, 8}},
        {52, 52, {4, 4}},
        {53, 53, {4, 8}},
        {60, 60, {4, 8}},
        {70, 70, {4, 8}},
        {80, 81, {4, 16}},
        {90, 93, {4, 8}},
        {94, 96, {4, 16}},
        {GF_SURFACE_COLOR_BGRA, GF_SURFACE_COLOR_BGRA, {1, 4}},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (format >= formats[i].first && format <= formats[i].last) {
            return formats[i].block;
        }
    }
    return (GfiTextureBlock){1, 0}; /* A newer format, whose size cannot be checked. */
}

/* Returns -1 for a format that version 5 does not have. */
static GfSurfaceFormat gfi_from_version_4(int32_t code) {
    /* Dxt2 and Dxt4 are Dxt3 and Dxt5 with premultiplied alpha. */
    static const int16_t pairs[][2] = {
        {1, GF_SURFACE_COLOR_BGRA},
        {2, GFI_MONOGAME_BGR32},
        {4, GF_SURFACE_COLOR},
        {6, GF_SURFACE_RGBA1010102},
        {7, GF_SURFACE_RG32},
        {8, GF_SURFACE_RGBA64},
        {9, GF_SURFACE_BGR565},
        {10, GF_SURFACE_BGRA5551},
        {12, GF_SURFACE_BGRA4444},
        {15, GF_SURFACE_ALPHA8},
        {18, GF_SURFACE_NORMALIZED_BYTE2},
        {19, GF_SURFACE_NORMALIZED_BYTE4},
        {22, GF_SURFACE_SINGLE},
        {23, GF_SURFACE_VECTOR2},
        {24, GF_SURFACE_VECTOR4},
        {25, GF_SURFACE_HALF_SINGLE},
        {26, GF_SURFACE_HALF_VECTOR2},
        {27, GF_SURFACE_HALF_VECTOR4},
        {28, GF_SURFACE_DXT1},
        {29, GF_SURFACE_DXT3},
        {30, GF_SURFACE_DXT3},
        {31, GF_SURFACE_DXT5},
        {32, GF_SURFACE_DXT5},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        if (pairs[i][0] == code) {
            return pairs[i][1];
        }
    }
    return -1;
}

static GfSurfaceFormat gfi_read_format(GfReader *reader, const char *field) {
    const uint8_t *at = reader->at_;
    int version = gf_reader_header(reader)->version;
    int32_t code = gf_read_i32(reader, field);
    GfSurfaceFormat format = version == 4 ? gfi_from_version_4(code) : code;
    if (format < 0 || code >= GF_SURFACE_COLOR_BGRA) {
        gfi_reader_fail_at(reader, at, GF_ERR_UNSUPPORTED, field,
                           "surface format %" PRId32 " of version %d is not supported", code,
                           version);
    }
    return format;
}

static uint32_t gfi_read_side(GfReader *reader, const char *field) {
    const uint8_t *at = reader->at_;
    uint32_t side = gf_read_u32(reader, field);
    if (side == 0 || side > GFI_LARGEST_SIDE) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field, "%" PRIu32 " is not from 1 to %d",
                           side, GFI_LARGEST_SIDE);
    }
    return side;
}

static GfBytes gfi_read_level(GfReader *reader, GfiTextureSurface surface, size_t level,
                              const char *field) {
    const uint8_t *at = reader->at_;
    GfiTextureBlock block = gfi_block_of(surface.format);
    uint32_t width = gf_mip_extent(surface.width, level),
             height = gf_mip_extent(surface.height, level);
    uint64_t needed = (uint64_t)((width + block.side - 1U) / block.side) *
                      ((height + block.side - 1U) / block.side) *
                      gf_mip_extent(surface.depth, level) * block.bytes;
    GfBytes bytes = gf_read_bytes(reader, field);
    if (bytes.size < needed) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "level %zu has %zu bytes, but %" PRIu32 "x%" PRIu32 " needs %" PRIu64,
                           level, bytes.size, width, height, needed);
    }
    return bytes;
}

static GfTextureLevels gfi_read_levels(GfReader *reader, GfiTextureSurface surface, size_t faces,
                                       const char *field) {
    const uint8_t *at = reader->at_;
    size_t count = gf_read_count(reader, faces * GFI_BLOB_MIN_BYTES, field);
    size_t most = 0;
    for (uint32_t side = surface.width | surface.height | surface.depth; side; side >>= 1) {
        most++;
    }
    if (count == 0 || count > most) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "%zu levels, where this size has from 1 to %zu", count, most);
    }
    GfBytes *items =
        gf_reader_alloc(reader, faces * count, sizeof *items, _Alignof(GfBytes), field);
    for (size_t i = 0; i < faces * count && gf_reader_ok(reader); i++) {
        items[i] = gfi_read_level(reader, surface, i % count, field);
    }
    return (GfTextureLevels){items, faces * count};
}

/* MonoGame 3.0's iOS processor stored PVRTC under the codes of Dxt3 and Dxt5, and said nothing else
 * of it. What tells is the size of the first level: half or a quarter of the Dxt's. */
static GfSurfaceFormat gfi_true_format(const GfReader *reader, const GfTexture2D *texture) {
    uint64_t width = texture->width, height = texture->height;
    bool is_dxt = texture->format == GF_SURFACE_DXT3 || texture->format == GF_SURFACE_DXT5;
    if (!is_dxt || width % 4 || height % 4 || width < 8 || height < 8 ||
        gf_reader_remaining(reader) < 8) {
        return texture->format;
    }
    uint32_t size = gfi_load_u32(reader->at_ + 4); /* After the count of levels. */
    if (size == (width < 16 ? 16 : width) * height / 4 && texture->format == GF_SURFACE_DXT3) {
        return GFI_MONOGAME_PVRTC_2BPP;
    }
    return size == width * height / 2 ? GFI_MONOGAME_PVRTC_4BPP : texture->format;
}

static void gfi_read_texture2d(GfReader *reader, void *out, const char *field) {
    GfTexture2D *texture = out;
    (void)field;
    texture->format = gfi_read_format(reader, "GfTexture2D.format");
    texture->width = gfi_read_side(reader, "GfTexture2D.width");
    texture->height = gfi_read_side(reader, "GfTexture2D.height");
    texture->format = gfi_true_format(reader, texture);
    GfiTextureSurface surface = {texture->format, texture->width, texture->height, 1};
    texture->levels = gfi_read_levels(reader, surface, 1, "GfTexture2D.levels");
    texture->xbox = gfi_reader_is_xbox(reader);
    gfi_reader_stock_hook(reader, &gfi_type_texture2d, texture);
}

static void gfi_read_texture3d(GfReader *reader, void *out, const char *field) {
    GfTexture3D *texture = out;
    (void)field;
    texture->format = gfi_read_format(reader, "GfTexture3D.format");
    texture->width = gfi_read_side(reader, "GfTexture3D.width");
    texture->height = gfi_read_side(reader, "GfTexture3D.height");
    texture->depth = gfi_read_side(reader, "GfTexture3D.depth");
    GfiTextureSurface surface = {texture->format, texture->width, texture->height, texture->depth};
    texture->levels = gfi_read_levels(reader, surface, 1, "GfTexture3D.levels");
    texture->xbox = gfi_reader_is_xbox(reader);
    gfi_reader_stock_hook(reader, &gfi_type_texture3d, texture);
}

static void gfi_read_texture_cube(GfReader *reader, void *out, const char *field) {
    GfTextureCube *texture = out;
    (void)field;
    texture->format = gfi_read_format(reader, "GfTextureCube.format");
    texture->width = texture->height = gfi_read_side(reader, "GfTextureCube.width");
    GfiTextureSurface surface = {texture->format, texture->width, texture->height, 1};
    texture->levels =
        gfi_read_levels(reader, surface, GFI_TEXTURE_CUBE_FACES, "GfTextureCube.levels");
    texture->xbox = gfi_reader_is_xbox(reader);
    gfi_reader_stock_hook(reader, &gfi_type_texture_cube, texture);
}

GFI_DEFINE_STOCK(GfTexture2D, texture2d, "Graphics", "Texture2D")
GFI_DEFINE_STOCK(GfTexture3D, texture3d, "Graphics", "Texture3D")
GFI_DEFINE_STOCK(GfTextureCube, texture_cube, "Graphics", "TextureCube")
