"""Draws a font's glyphs with FreeType, with MGCB's metrics. Importing this needs freetype-py."""

import ctypes

import freetype  # type: ignore[import-untyped]
from PIL import Image

from gfgen.errors import quote
from gfgen.pack.errors import PackError, Warn
from gfgen.pack.fonts.description import Description, Style
from gfgen.pack.fonts.finder import Font, open_face
from gfgen.pack.fonts.sprite_font import TOO_MANY, Glyph, SpriteFont, is_storable
from gfgen.pack.image import MOST_PIXELS

DPI = 96
_SYMBOL_BASE = 0xF000  # Where fonts such as Wingdings keep the characters up to U+00FF.


def draw(font: Font, description: Description, characters: set[str], warn: Warn) -> SpriteFont:
    if beyond := sorted(each for each in characters if each > "\uffff"):
        warn(f"a SpriteFont ends at U+FFFF, so it leaves out {_listed(beyond)}")
    wanted = sorted(filter(is_storable, characters))
    if not wanted:
        raise PackError("the font has no characters; give it a <CharacterRegion>")
    if not is_storable(description.default_character or " "):
        raise PackError("<DefaultCharacter> is half of a surrogate pair")
    style = description.style
    imitated = Style(style.bold and not font.style.bold, style.italic and not font.style.italic)
    if imitated != Style():
        warn(f"found no {style} face of {quote(font.family)}, so the style is imitated")
    try:
        pen = _Pen(open_face(font.path, font.index), description, imitated)
        indexes = {character: pen.index_of(character) for character in wanted}
        glyphs = {index: pen.glyph(index) for index in dict.fromkeys(indexes.values())}
    except freetype.FT_Exception as error:
        raise PackError(f"cannot draw {font.path} at size {description.size}: {error}") from None
    if missing := [each for each in wanted if not indexes[each] and each.isprintable()]:
        warn(f"{font.path.name} lacks {_listed(missing)}; its 'missing' glyph is used instead")
    return SpriteFont(
        {character: glyphs[index] for character, index in indexes.items()},
        pen.line_spacing,
        description.spacing,
        description.default_character,
    )


def _listed(characters: list[str]) -> str:
    shown = ", ".join(f"U+{ord(each):04X}" for each in characters[:3])
    return shown + (f" and {len(characters) - 3} more" if len(characters) > 3 else "")


class _Pen:
    """FreeType measures in 64ths of a pixel."""

    def __init__(self, face: freetype.Face, description: Description, imitated: Style) -> None:
        self._face = face
        self._use_kerning = description.use_kerning
        self._imitated = imitated
        self._pixels = 0
        encodings = {charmap.encoding for charmap in face.charmaps}
        self._is_symbols = bool(encodings) and freetype.FT_ENCODING_UNICODE not in encodings
        if self._is_symbols:
            face.set_charmap(face.charmaps[-1])
        face.set_char_size(0, description.size << 6, DPI, DPI)
        self.line_spacing = int((face.size.height >> 6) + description.spacing)

    def index_of(self, character: str) -> int:
        index: int = self._face.get_char_index(ord(character))
        if not index and self._is_symbols and character <= "\xff":
            index = self._face.get_char_index(_SYMBOL_BASE + ord(character))
        return index

    def glyph(self, index: int) -> Glyph:
        is_imitated = self._imitated != Style()
        self._face.load_glyph(index, freetype.FT_LOAD_NO_BITMAP if is_imitated else 0)
        slot = self._face.glyph
        if self._imitated.bold:
            freetype.FT_GlyphSlot_Embolden(slot._FT_GlyphSlot)
        if self._imitated.italic:
            freetype.FT_GlyphSlot_Oblique(slot._FT_GlyphSlot)
        slot.render(freetype.FT_RENDER_MODE_NORMAL)
        left, width, advance = slot.bitmap_left, slot.bitmap.width, slot.metrics.horiAdvance >> 6
        top = (-self._face.size.ascender >> 6) * -1 - (slot.metrics.horiBearingY >> 6)
        whole = _coverage(slot.bitmap)
        if ink := whole.getbbox():
            image, top = whole.crop(ink), top + ink[1]
            left, width = left + ink[0], image.width
        else:
            # Without kerning, a glyph is as wide as its image, so a space needs a wide one.
            image = Image.new("L", (1 if self._use_kerning else max(advance, 1), 1))
        self._pixels += image.width * image.height
        if self._pixels > MOST_PIXELS:
            raise PackError(TOO_MANY)
        kerning = (
            (left, width, advance - left - width) if self._use_kerning else (0, image.width, 0)
        )
        return Glyph(image, (0, top, advance, self.line_spacing), kerning)


def _coverage(bitmap: freetype.Bitmap) -> Image.Image:
    size = bitmap.width, bitmap.rows
    if 0 in size:
        return Image.new("L", (1, 1))
    layouts = {
        freetype.FT_PIXEL_MODE_MONO: ("1", "1"),
        freetype.FT_PIXEL_MODE_GRAY: ("L", "L"),
        freetype.FT_PIXEL_MODE_GRAY2: ("L", "L;2"),
        freetype.FT_PIXEL_MODE_GRAY4: ("L", "L;4"),
    }
    if bitmap.pixel_mode not in layouts:
        raise PackError("the font's glyphs are colour images, which cannot be packed")
    mode, layout = layouts[bitmap.pixel_mode]
    # The binding's own `buffer` copies byte by byte.
    data = ctypes.string_at(bitmap._FT_Bitmap.buffer, bitmap.pitch * bitmap.rows)
    return Image.frombytes(mode, size, data, "raw", layout, bitmap.pitch).convert("L")
