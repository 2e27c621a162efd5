"""Cuts a font from an image whose glyphs lie on magenta, as FontTextureProcessor does."""

from collections.abc import Iterator

from PIL import Image

from gfgen.pack.errors import PackError
from gfgen.pack.fonts.sprite_font import Glyph, Rect, SpriteFont, is_storable
from gfgen.pack.options import MAGENTA
from gfgen.pack.png import differs_from


def cut(sheet: Image.Image, first_character: str) -> SpriteFont:
    glyphs = {}
    for code, box in enumerate(_cells(sheet), ord(first_character)):
        if not is_storable(chr(code)):
            raise PackError(f"the sheet's glyphs run on to U+{code:04X}, which no font can hold")
        cell = sheet.crop(box)
        # Of an empty cell, MGCB keeps the last pixel.
        ink = cell.getchannel("A").getbbox() or (cell.width - 1, cell.height - 1, *cell.size)
        glyphs[chr(code)] = Glyph(cell.crop(ink), (*ink[:2], *cell.size), (0, cell.width, 0))
    return SpriteFont(glyphs, max(glyph.image.height for glyph in glyphs.values()))


def _cells(sheet: Image.Image) -> Iterator[Rect]:
    """Each cell's left, top, right and bottom, in the order of their top left corners."""
    width = sheet.width
    unclaimed = bytearray(differs_from(list(sheet.split()), list(MAGENTA)).tobytes())
    if 0 not in unclaimed or 255 not in unclaimed:
        raise PackError("not a glyph sheet: its glyphs must lie on opaque magenta, #FF00FF")
    start = 0
    while (start := unclaimed.find(255, start)) >= 0:
        top, left = divmod(start, width)
        end = unclaimed.find(0, start, start - left + width)
        across = (end - start) if end >= 0 else width - left
        bottom = top
        while bottom < sheet.height and unclaimed[at := bottom * width + left]:
            unclaimed[at : at + across] = bytes(across)
            bottom += 1
        yield left, top, left + across, bottom
