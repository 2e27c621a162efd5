#include "gf_font.h"

#include "gf_stock.h"
#include "gf_text.h"

#define GFI_LIST_OF(dotnet_name) GFI_XNA_READER "ListReader`1[[" dotnet_name "]]"

/* The file has four lists side by side. They are read straight into one list of glyphs. */
static const GfiType gfi_rect_list = {.name = "list<rect>",
                                      .readers = GFI_LIST_OF(GFI_XNA "Rectangle")};
static const GfiType gfi_char_list = {.name = "list<char>", .readers = GFI_LIST_OF("System.Char")};
static const GfiType gfi_vec3_list = {.name = "list<vec3>",
                                      .readers = GFI_LIST_OF(GFI_XNA "Vector3")};

/* Returns how many items to read: one for each glyph, or none after a failure. */
static size_t gfi_begin_list(GfReader *reader, const GfiType *type, size_t glyphs,
                             const char *field) {
    const uint8_t *at = reader->at_;
    size_t count = gfi_read_index_of(reader, type, field) ? gf_read_u32(reader, field) : 0;
    if (count != glyphs) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field, "%zu items for %zu glyphs", count,
                           glyphs);
    }
    return gf_reader_ok(reader) ? count : 0;
}

static void gfi_read_bounds_and_characters(GfReader *reader, GfSpriteFont *font) {
    const char *field = "GfGlyph.bounds";
    size_t count = gfi_read_index_of(reader, &gfi_rect_list, field)
                       ? gf_read_count(reader, sizeof(GfRect), field)
                       : 0;
    GfGlyph *glyphs = gf_reader_alloc(reader, count, sizeof *glyphs, _Alignof(GfGlyph), field);
    if (!glyphs) {
        return;
    }
    font->glyphs = (GfGlyphList){glyphs, count};
    for (size_t i = 0; i < count; i++) {
        glyphs[i].bounds = gf_read_rect(reader, field);
    }
    field = "GfGlyph.cropping";
    for (size_t i = 0, n = gfi_begin_list(reader, &gfi_rect_list, count, field); i < n; i++) {
        glyphs[i].cropping = gf_read_rect(reader, field);
    }
    field = "GfGlyph.character";
    font->sorted_ = true;
    for (size_t i = 0, n = gfi_begin_list(reader, &gfi_char_list, count, field); i < n; i++) {
        glyphs[i].character = gf_read_char(reader, field);
        font->sorted_ = font->sorted_ && (i == 0 || glyphs[i - 1].character < glyphs[i].character);
    }
}

static void gfi_read_sprite_font(GfReader *reader, void *out, const char *field) {
    GfSpriteFont *font = out;
    field = "GfSpriteFont.texture";
    font->texture = gfi_read_object(reader, &gfi_type_texture2d, field);
    if (!font->texture && !gfi_reader_is_waiting(reader)) {
        gf_reader_fail(reader, GF_ERR_CORRUPT, field, "it is null");
    }
    gfi_read_bounds_and_characters(reader, font);
    font->line_spacing = gf_read_i32(reader, "GfSpriteFont.line_spacing");
    font->spacing = gf_read_f32(reader, "GfSpriteFont.spacing");
    field = "GfGlyph.kerning";
    for (size_t i = 0, n = gfi_begin_list(reader, &gfi_vec3_list, font->glyphs.count, field); i < n;
         i++) {
        font->glyphs.items[i].kerning = gf_read_vec3(reader, field);
    }
    field = "GfSpriteFont.default_character";
    font->has_default_character = gf_read_bool(reader, field);
    font->default_character = font->has_default_character ? gf_read_char(reader, field) : 0;
    gfi_reader_stock_hook(reader, &gfi_type_sprite_font, font);
}

GFI_DEFINE_STOCK(GfSpriteFont, sprite_font, "Graphics", "SpriteFont")

static const GfGlyph *gfi_find_glyph(const GfSpriteFont *font, uint32_t code_point) {
    const GfGlyph *glyph = font->glyphs.items;
    size_t count = font->glyphs.count;
    while (font->sorted_ && count > 1) {
        size_t half = count / 2;
        glyph += glyph[half].character <= code_point ? half : 0;
        count -= half;
    }
    for (size_t i = 0; i < count; i++) {
        if (glyph[i].character == code_point) {
            return &glyph[i];
        }
    }
    return NULL;
}

const GfGlyph *gf_sprite_font_glyph(const GfSpriteFont *font, uint32_t code_point) {
    const GfGlyph *glyph = gfi_find_glyph(font, code_point);
    return glyph || !font->has_default_character ? glyph
                                                 : gfi_find_glyph(font, font->default_character);
}

static float gfi_font_larger(float a, float b) {
    return a > b ? a : b;
}

GfVec2 gf_sprite_font_measure(const GfSpriteFont *font, const char *text) {
    const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text);
    GfVec2 size = {0, 0};
    float pen = 0, line_height = *text ? (float)font->line_spacing : 0;
    bool first_on_line = true;
    while (at < end) {
        uint32_t code_point = gfi_utf8_next(&at, end);
        if (code_point == '\n') {
            line_height = (float)font->line_spacing;
            size.y += line_height;
            first_on_line = true;
            continue;
        }
        const GfGlyph *glyph = code_point == '\r' ? NULL : gf_sprite_font_glyph(font, code_point);
        if (!glyph) {
            continue;
        }
        /* A bearing that overhangs either end of the line does not count. */
        pen = first_on_line ? gfi_font_larger(glyph->kerning.x, 0)
                            : pen + font->spacing + glyph->kerning.x;
        pen += glyph->kerning.y;
        size.x = gfi_font_larger(size.x, pen + gfi_font_larger(glyph->kerning.z, 0));
        pen += glyph->kerning.z;
        line_height = gfi_font_larger(line_height, (float)glyph->cropping.height);
        first_on_line = false;
    }
    size.y += line_height;
    return size;
}
