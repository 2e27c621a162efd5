"""Lays glyphs out on a texture, and writes the SpriteFont. Importing this needs Pillow."""

import math
import struct
from collections.abc import Mapping
from dataclasses import dataclass

from PIL import Image

from gfgen.model.wire import Shape
from gfgen.pack import container
from gfgen.pack.errors import PackError
from gfgen.pack.image import LONGEST_SIDE, MOST_PIXELS
from gfgen.pack.manifest import Manifest
from gfgen.pack.texture import from_pixels, premultiplied

TOO_MANY = "the glyphs do not fit on one texture; use a smaller size or fewer characters"
_BORDER = 1  # Around each glyph, so that filtering does not reach its neighbours.

Rect = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Glyph:
    """Characters that look alike share one, and so its place on the texture."""

    image: Image.Image  # RGBA, or L for how much of each white pixel is covered.
    cropping: Rect
    kerning: tuple[int, int, int]


@dataclass(frozen=True)
class SpriteFont:
    glyphs: Mapping[str, Glyph]
    line_spacing: int
    spacing: float = 0
    default_character: str | None = None


def is_storable(character: str) -> bool:
    """A file holds UTF-16 units, each as UTF-8."""
    return not "\ud800" <= character <= "\udfff" and character <= "\uffff"


def payload(font: SpriteFont, premultiply: bool, manifest: Manifest, shapes: list[Shape]) -> bytes:
    """`shapes` are those of the font, its texture, and its lists of rects, chars and vec3s."""
    root, texture, rects, chars, vectors = (manifest.index(shape) for shape in shapes)
    characters = sorted(font.glyphs)
    glyphs = [font.glyphs[character] for character in characters]
    image, bounds = _atlas(list(dict.fromkeys(glyphs)))
    count = struct.pack("<I", len(glyphs))
    default = font.default_character
    parts = [
        root + texture,
        from_pixels(premultiplied(image) if premultiply else image),
        rects + count,
        *(struct.pack("<4i", *bounds[glyph]) for glyph in glyphs),
        rects + count,
        *(struct.pack("<4i", *glyph.cropping) for glyph in glyphs),
        chars + count + "".join(characters).encode(),
        struct.pack("<if", font.line_spacing, font.spacing),
        vectors + count,
        *(struct.pack("<3f", *glyph.kerning) for glyph in glyphs),
        b"\0" if default is None else b"\1" + default.encode(),
    ]
    return container.payload(manifest.readers, 0, b"".join(parts))


def _power_of_two(least: int) -> int:
    return max(4, 1 << (least - 1).bit_length())


def _atlas(glyphs: list[Glyph]) -> tuple[Image.Image, dict[Glyph, Rect]]:
    """Fills rows, tallest glyphs first."""
    gap = 2 * _BORDER
    area = sum((glyph.image.width + gap) * (glyph.image.height + gap) for glyph in glyphs)
    width = _power_of_two(max(math.isqrt(area), *(glyph.image.width + gap for glyph in glyphs)))
    bounds: dict[Glyph, Rect] = {}
    x = top = bottom = 0
    for glyph in sorted(glyphs, key=lambda each: -each.image.height):
        if x + glyph.image.width + gap > width:
            x, top = 0, bottom
        bounds[glyph] = (x + _BORDER, top + _BORDER, *glyph.image.size)
        x += glyph.image.width + gap
        bottom = max(bottom, top + glyph.image.height + gap)
    size = width, _power_of_two(bottom)
    if max(size) > LONGEST_SIDE or math.prod(size) > MOST_PIXELS:
        raise PackError(TOO_MANY)
    atlas = Image.new(glyphs[0].image.mode, size)
    for glyph, rect in bounds.items():
        atlas.paste(glyph.image, rect[:2])
    if atlas.mode == "L":
        atlas = Image.merge("RGBA", [*[Image.new("L", size, 255)] * 3, atlas])
    return atlas, bounds
