/* Vertex and index buffers. Their bytes are as stored, and aligned to 4. */
#ifndef GF_BUFFER_H
#define GF_BUFFER_H

#include "gf_content.h"

GFI_BEGIN_C

/** XNA 4.0's VertexElementFormat, whatever the file's version. */
typedef int32_t GfVertexFormat;
enum {
    GF_VERTEX_FORMAT_SINGLE = 0,
    GF_VERTEX_FORMAT_VECTOR2 = 1,
    GF_VERTEX_FORMAT_VECTOR3 = 2,
    GF_VERTEX_FORMAT_VECTOR4 = 3,
    GF_VERTEX_FORMAT_COLOR = 4, /**< Bytes R, G, B, A. */
    GF_VERTEX_FORMAT_BYTE4 = 5,
    GF_VERTEX_FORMAT_SHORT2 = 6,
    GF_VERTEX_FORMAT_SHORT4 = 7,
    GF_VERTEX_FORMAT_NORMALIZED_SHORT2 = 8,
    GF_VERTEX_FORMAT_NORMALIZED_SHORT4 = 9,
    GF_VERTEX_FORMAT_HALF_VECTOR2 = 10,
    GF_VERTEX_FORMAT_HALF_VECTOR4 = 11,
    GF_VERTEX_FORMAT_COLOR_BGRA = 1000 /**< Bytes B, G, R, A: the Color of XNA 3.1. */
};

/** XNA 4.0's VertexElementUsage, whatever the file's version. */
typedef int32_t GfVertexUsage;
enum {
    GF_VERTEX_USAGE_POSITION = 0,
    GF_VERTEX_USAGE_COLOR = 1,
    GF_VERTEX_USAGE_TEXTURE_COORDINATE = 2,
    GF_VERTEX_USAGE_NORMAL = 3,
    GF_VERTEX_USAGE_BINORMAL = 4,
    GF_VERTEX_USAGE_TANGENT = 5,
    GF_VERTEX_USAGE_BLEND_INDICES = 6,
    GF_VERTEX_USAGE_BLEND_WEIGHT = 7,
    GF_VERTEX_USAGE_DEPTH = 8,
    GF_VERTEX_USAGE_FOG = 9,
    GF_VERTEX_USAGE_POINT_SIZE = 10,
    GF_VERTEX_USAGE_SAMPLE = 11,
    GF_VERTEX_USAGE_TESSELLATE_FACTOR = 12
};

/** One attribute of a vertex, such as its position. */
typedef struct GfVertexElement {
    uint32_t offset; /**< The element lies within the stride. */
    GfVertexFormat format;
    GfVertexUsage usage;
    uint32_t usage_index;
} GfVertexElement;

/** The attributes of a vertex. */
typedef struct GfVertexElementList {
    GfVertexElement *items;
    size_t count;
} GfVertexElementList;

/** How one vertex is laid out. */
typedef struct GfVertexDeclaration {
    uint32_t stride;
    GfVertexElementList elements;
    void *user; /**< The game's; NULL at first. */
} GfVertexDeclaration;

/** Vertices, ready to upload. */
typedef struct GfVertexBuffer {
    /** NULL only in version 4, if no mesh part uses the buffer. */
    GfVertexDeclaration *declaration;
    uint32_t vertex_count;
    GfBytes data;
    bool xbox; /**< The numbers are big-endian. */
    void *user;
} GfVertexBuffer;

/** Indices, ready to upload. */
typedef struct GfIndexBuffer {
    uint32_t index_size; /**< 2 or 4 bytes. */
    uint32_t index_count;
    GfBytes data;
    bool xbox;
    void *user;
} GfIndexBuffer;

/** Each loads and pins an asset, which the manager owns. NULL on failure: see gf_content_error. */
GfVertexDeclaration *gf_vertex_declaration_load(GfContent *content, const char *name);
GfVertexBuffer *gf_vertex_buffer_load(GfContent *content, const char *name);
GfIndexBuffer *gf_index_buffer_load(GfContent *content, const char *name);

/** From a load hook: loads an asset as a dependency of the one being loaded, with no pin. The
 *  manager owns it. NULL on failure: see gf_content_error. */
GfVertexDeclaration *gf_vertex_declaration_need(GfContent *content, const char *name);
GfVertexBuffer *gf_vertex_buffer_need(GfContent *content, const char *name);
GfIndexBuffer *gf_index_buffer_need(GfContent *content, const char *name);

/** Each returns the object, which its asset owns, or NULL if `any` holds something else. */
GfVertexDeclaration *gf_vertex_declaration_from_any(GfAny any);
GfVertexBuffer *gf_vertex_buffer_from_any(GfAny any);
GfIndexBuffer *gf_index_buffer_from_any(GfAny any);

/* ---- Internal from here on. ---- */

extern const GfiType gfi_type_vertex_declaration, gfi_type_vertex_buffer, gfi_type_index_buffer;

GFI_END_C

#endif
