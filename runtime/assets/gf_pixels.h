/* A texture's pixels as RGBA8, for renderers that cannot take the stored format. */
#ifndef GF_PIXELS_H
#define GF_PIXELS_H

#include "gf_texture.h"

GFI_BEGIN_C

/** Writes one level into the caller's `out` as bytes R, G, B, A: rows from top to bottom, without
 *  padding. `out_size` is at least 4 bytes for each pixel of the level. Alpha is left as stored,
 *  premultiplied or not. It allocates nothing, and any thread may call it.
 *
 *  Fails, writing nothing, with GF_ERR_INVALID_ARGUMENT (NULL, no such level, or `out` too small),
 *  GF_ERR_UNSUPPORTED (the format) or GF_ERR_CORRUPT (the level is too short for its size). */
GfResult gf_texture2d_rgba8(const GfTexture2D *texture, size_t level, void *out, size_t out_size);

/** The same for one face, from 0 to 5: +X, -X, +Y, -Y, +Z, -Z. The caller owns `out`. */
GfResult gf_texture_cube_rgba8(const GfTextureCube *texture, size_t face, size_t level, void *out,
                               size_t out_size);

/** The same for all slices of a level, front to back. The caller owns `out`. */
GfResult gf_texture3d_rgba8(const GfTexture3D *texture, size_t level, void *out, size_t out_size);

GFI_END_C

#endif
