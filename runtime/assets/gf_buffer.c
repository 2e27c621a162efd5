#include "gf_buffer.h"

#include <inttypes.h>

#include "gf_stock.h"

#define GFI_BUFFER_COUNT(array) (sizeof(array) / sizeof *(array))

enum { GFI_BUFFER_NONE = -1, GFI_ELEMENT_BYTES_V4 = 8, GFI_ELEMENT_BYTES_V5 = 16 };

static const char gfi_elements_field[] = "GfVertexDeclaration.elements";

/* 0 for an unknown format. */
static uint32_t gfi_format_size(GfVertexFormat format) {
    static const uint8_t sizes[] = {4, 8, 12, 16, 4, 4, 4, 8, 4, 8, 4, 8};
    if (format == GF_VERTEX_FORMAT_COLOR_BGRA) {
        return 4;
    }
    return (uint32_t)format < GFI_BUFFER_COUNT(sizes) ? sizes[format] : 0;
}

/* XNA 3.1 numbers formats and usages as Direct3D 9 does. */
static GfVertexElement gfi_read_element_v4(GfReader *reader) {
    static const int16_t formats[] = {0,
                                      1,
                                      2,
                                      3,
                                      GF_VERTEX_FORMAT_COLOR_BGRA,
                                      5,
                                      6,
                                      7,
                                      4,
                                      8,
                                      9,
                                      GFI_BUFFER_NONE,
                                      GFI_BUFFER_NONE,
                                      GFI_BUFFER_NONE,
                                      GFI_BUFFER_NONE,
                                      10,
                                      11};
    static const int16_t usages[] = {0, 7, 6, 3, 10, 2, 5, 4, 12, GFI_BUFFER_NONE, 1, 9, 8, 11};
    const uint8_t *at = reader->at_;
    const uint8_t *bytes = gfi_read_fixed(reader, GFI_ELEMENT_BYTES_V4, gfi_elements_field);
    GfVertexElement element = {
        .offset = gfi_load_u16(bytes + 2),
        .format = bytes[4] < GFI_BUFFER_COUNT(formats) ? formats[bytes[4]] : GFI_BUFFER_NONE,
        .usage = bytes[6] < GFI_BUFFER_COUNT(usages) ? usages[bytes[6]] : GFI_BUFFER_NONE,
        .usage_index = bytes[7],
    };
    if (gfi_load_u16(bytes) != 0 || element.format == GFI_BUFFER_NONE ||
        element.usage == GFI_BUFFER_NONE) {
        gfi_reader_fail_at(reader, at, GF_ERR_UNSUPPORTED, gfi_elements_field,
                           "version 5 has nothing for stream %d, format %d, usage %d",
                           gfi_load_u16(bytes), bytes[4], bytes[6]);
    }
    return element;
}

static GfVertexElement gfi_read_element_v5(GfReader *reader, uint32_t stride) {
    const uint8_t *at = reader->at_;
    GfVertexElement element;
    gfi_read_words(reader, &element, sizeof element, 4, gfi_elements_field);
    uint32_t size = gfi_format_size(element.format);
    if (size == 0 || (uint32_t)element.usage > GF_VERTEX_USAGE_TESSELLATE_FACTOR) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, gfi_elements_field,
                           "format %" PRId32 " or usage %" PRId32 " is unknown", element.format,
                           element.usage);
    } else if ((uint64_t)element.offset + size > stride) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, gfi_elements_field,
                           "an element at %" PRIu32 " passes the stride, %" PRIu32, element.offset,
                           stride);
    }
    return element;
}

static void gfi_read_vertex_declaration(GfReader *reader, void *out, const char *field) {
    GfVertexDeclaration *declaration = out;
    GfVertexElementList *elements = &declaration->elements;
    const uint8_t *at = reader->at_;
    bool old = gf_reader_header(reader)->version == 4;
    field = "GfVertexDeclaration.stride";
    declaration->stride = old ? 0 : gf_read_u32(reader, field);
    elements->items =
        gfi_read_items(reader, &elements->count, sizeof(GfVertexElement), 4,
                       old ? GFI_ELEMENT_BYTES_V4 : GFI_ELEMENT_BYTES_V5, gfi_elements_field);
    for (size_t i = 0; i < elements->count && gf_reader_ok(reader); i++) {
        GfVertexElement element =
            old ? gfi_read_element_v4(reader) : gfi_read_element_v5(reader, declaration->stride);
        uint32_t end = element.offset + gfi_format_size(element.format);
        declaration->stride = end > declaration->stride ? end : declaration->stride;
        elements->items[i] = element;
    }
    gfi_reader_leave(reader);
    if (declaration->stride == 0) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field, "it is 0");
    }
    gfi_reader_stock_hook(reader, &gfi_type_vertex_declaration, declaration);
}

static void gfi_read_vertex_buffer(GfReader *reader, void *out, const char *field) {
    GfVertexBuffer *buffer = out;
    field = "GfVertexBuffer.data";
    if (gf_reader_header(reader)->version == 4) {
        buffer->data = gfi_read_aligned(reader, 1, field);
    } else {
        buffer->declaration = gfi_read_new(reader, &gfi_type_vertex_declaration, field);
        if (!buffer->declaration) {
            return;
        }
        buffer->data = gfi_read_aligned(reader, buffer->declaration->stride, field);
        buffer->vertex_count = (uint32_t)(buffer->data.size / buffer->declaration->stride);
    }
    buffer->xbox = gfi_reader_is_xbox(reader);
    gfi_reader_stock_hook(reader, &gfi_type_vertex_buffer, buffer);
}

static void gfi_read_index_buffer(GfReader *reader, void *out, const char *field) {
    GfIndexBuffer *buffer = out;
    field = "GfIndexBuffer.data";
    buffer->index_size = gf_read_bool(reader, "GfIndexBuffer.index_size") ? 2 : 4;
    const uint8_t *at = reader->at_;
    buffer->data = gfi_read_aligned(reader, 1, field);
    buffer->index_count = (uint32_t)(buffer->data.size / buffer->index_size);
    if (buffer->data.size % buffer->index_size != 0) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "%zu bytes are no whole number of indices", buffer->data.size);
    }
    buffer->xbox = gfi_reader_is_xbox(reader);
    gfi_reader_stock_hook(reader, &gfi_type_index_buffer, buffer);
}

GFI_DEFINE_STOCK(GfVertexDeclaration, vertex_declaration, "Graphics", "VertexDeclaration")
GFI_DEFINE_STOCK(GfVertexBuffer, vertex_buffer, "Graphics", "VertexBuffer")
GFI_DEFINE_STOCK(GfIndexBuffer, index_buffer, "Graphics", "IndexBuffer")
