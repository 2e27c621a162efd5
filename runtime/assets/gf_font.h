/* Sprite fonts: a texture of glyphs, and how to lay them out. */
#ifndef GF_FONT_H
#define GF_FONT_H

#include "gf_texture.h"

GFI_BEGIN_C

/** One character of a font. */
typedef struct GfGlyph {
    uint16_t character;
    GfRect bounds;   /**< In the texture. */
    GfRect cropping; /**< x and y offset the glyph from the pen. */
    GfVec3 kerning;  /**< The left bearing, the width and the right bearing. */
} GfGlyph;

/** The glyphs of a font. */
typedef struct GfGlyphList {
    GfGlyph *items;
    size_t count;
} GfGlyphList;

/** A font whose glyphs are drawn into one texture. */
typedef struct GfSpriteFont {
    GfTexture2D *texture; /**< Never NULL. */
    GfGlyphList glyphs;   /**< In file order. */
    int32_t line_spacing;
    float spacing;
    bool has_default_character;
    uint16_t default_character;
    void *user; /**< The game's; NULL at first. */
    bool sorted_;
} GfSpriteFont;

/** Loads and pins a font, which the manager owns. NULL on failure: see gf_content_error. */
GfSpriteFont *gf_sprite_font_load(GfContent *content, const char *name);

/** From a load hook: loads an asset as a dependency of the one being loaded, with no pin. The
 *  manager owns it. NULL on failure: see gf_content_error. */
GfSpriteFont *gf_sprite_font_need(GfContent *content, const char *name);

/** Returns the font, which its asset owns, or NULL if `any` holds something else. */
GfSpriteFont *gf_sprite_font_from_any(GfAny any);

/** Returns the font's glyph for a code point, or else for its default character, or else NULL. */
const GfGlyph *gf_sprite_font_glyph(const GfSpriteFont *font, uint32_t code_point);

/** Returns the width and height of UTF-8 text, as XNA's MeasureString does. A line ends at '\n';
 *  '\r' and characters with no glyph take no room. */
GfVec2 gf_sprite_font_measure(const GfSpriteFont *font, const char *text);

/* ---- Internal from here on. ---- */

extern const GfiType gfi_type_sprite_font;

GFI_END_C

#endif
