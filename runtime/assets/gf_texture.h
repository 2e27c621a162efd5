/* Textures. Pixels stay as the file stores them: rows run top to bottom without padding, and the
 * bytes point into the asset's payload with no alignment. */
#ifndef GF_TEXTURE_H
#define GF_TEXTURE_H

#include "gf_content.h"

GFI_BEGIN_C

/** XNA 4.0's SurfaceFormat, whatever the file's version. Codes from 20 to 999 are MonoGame's or
 *  FNA's own, and pass through unchanged. */
typedef int32_t GfSurfaceFormat;
enum {
    GF_SURFACE_COLOR = 0, /**< Bytes R, G, B, A. */
    GF_SURFACE_BGR565 = 1,
    GF_SURFACE_BGRA5551 = 2,
    GF_SURFACE_BGRA4444 = 3,
    GF_SURFACE_DXT1 = 4,
    GF_SURFACE_DXT3 = 5,
    GF_SURFACE_DXT5 = 6,
    GF_SURFACE_NORMALIZED_BYTE2 = 7,
    GF_SURFACE_NORMALIZED_BYTE4 = 8,
    GF_SURFACE_RGBA1010102 = 9,
    GF_SURFACE_RG32 = 10,
    GF_SURFACE_RGBA64 = 11,
    GF_SURFACE_ALPHA8 = 12,
    GF_SURFACE_SINGLE = 13,
    GF_SURFACE_VECTOR2 = 14,
    GF_SURFACE_VECTOR4 = 15,
    GF_SURFACE_HALF_SINGLE = 16,
    GF_SURFACE_HALF_VECTOR2 = 17,
    GF_SURFACE_HALF_VECTOR4 = 18,
    GF_SURFACE_HDR_BLENDABLE = 19,
    GF_SURFACE_COLOR_BGRA = 1000 /**< Bytes B, G, R, A: the Color of XNA 3.1. */
};

/** Mipmap levels, largest first. gf_mip_extent gives their sizes. */
typedef struct GfTextureLevels {
    GfBytes *items;
    size_t count;
} GfTextureLevels;

/** An image, with its mipmap levels. */
typedef struct GfTexture2D {
    GfSurfaceFormat format;
    uint32_t width, height;
    GfTextureLevels levels;
    bool xbox;  /**< The pixels are in the Xbox 360's big-endian order. */
    void *user; /**< The game's; NULL at first. */
} GfTexture2D;

/** A volume of pixels, with its mipmap levels. */
typedef struct GfTexture3D {
    GfSurfaceFormat format;
    uint32_t width, height, depth;
    GfTextureLevels levels; /**< Each holds its slices, front to back. */
    bool xbox;
    void *user;
} GfTexture3D;

/** Six square faces, each with its mipmap levels. */
typedef struct GfTextureCube {
    GfSurfaceFormat format;
    uint32_t width, height; /**< Equal. */
    GfTextureLevels levels; /**< All levels of face +X, then of -X, +Y, -Y, +Z and -Z. */
    bool xbox;
    void *user;
} GfTextureCube;

/** Returns a width, height or depth at a mipmap level: max(1, size >> level). */
static inline uint32_t gf_mip_extent(uint32_t size, size_t level);

/** Each loads and pins an asset, which the manager owns. NULL on failure: see gf_content_error. */
GfTexture2D *gf_texture2d_load(GfContent *content, const char *name);
GfTexture3D *gf_texture3d_load(GfContent *content, const char *name);
GfTextureCube *gf_texture_cube_load(GfContent *content, const char *name);

/** From a load hook: loads an asset as a dependency of the one being loaded, with no pin. The
 *  manager owns it. NULL on failure: see gf_content_error. */
GfTexture2D *gf_texture2d_need(GfContent *content, const char *name);
GfTexture3D *gf_texture3d_need(GfContent *content, const char *name);
GfTextureCube *gf_texture_cube_need(GfContent *content, const char *name);

/** Each returns the object, which its asset owns, or NULL if `any` holds something else. */
GfTexture2D *gf_texture2d_from_any(GfAny any);
GfTexture3D *gf_texture3d_from_any(GfAny any);
GfTextureCube *gf_texture_cube_from_any(GfAny any);

/* ---- Internal from here on. ---- */

extern const GfiType gfi_type_texture2d, gfi_type_texture3d, gfi_type_texture_cube;

static inline uint32_t gf_mip_extent(uint32_t size, size_t level) {
    return level < 32 && size >> level > 0 ? size >> level : 1;
}

GFI_END_C

#endif
