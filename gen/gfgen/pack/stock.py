"""What stock.toml cannot say about the stock assets."""

import struct

from gfgen.errors import quote
from gfgen.model.builtins import BUILTINS
from gfgen.pack.document import expected
from gfgen.pack.errors import PackError
from gfgen.pack.names import check_name
from gfgen.pack.places import unbox
from gfgen.pack.values import check_keys, encode

_REQUIRED = {
    "GfSong": ("file",),
    "GfVideo": ("file",),
    "GfSpriteFont": ("texture", "glyphs"),
    "GfEffect": ("code",),
}
_FONT_FIELDS = ("texture", "glyphs", "line_spacing", "spacing", "default_character")
_GLYPH_FIELDS = ("character", "bounds", "cropping", "kerning")


def as_stored(asset: str, table: dict[str, object]) -> dict[str, object]:
    """Turns a table in the shape of the asset's C struct into one in the shape of its file."""
    for name in _REQUIRED.get(asset, ()):
        if not table.get(name):
            raise PackError(f"a {asset} needs {quote(name)}")
    if isinstance(file := table.get("file"), str):
        check_name(file)
    if asset == "GfEffectMaterial":
        return {"parameters": {}, **table}
    return _font(table) if asset == "GfSpriteFont" else table


def _font(table: dict[str, object]) -> dict[str, object]:
    """XNA and MonoGame search the characters by halving, so they go in order, each once."""
    check_keys(table, "GfSpriteFont", _FONT_FIELDS)
    rest = dict(table)
    given = rest.pop("glyphs")
    if not isinstance(given, list):
        raise expected("a list for 'glyphs'", given)
    by_code: dict[bytes, dict[str, object]] = {}  # UTF-8 sorts as its characters do.
    for index, each in enumerate(given):
        try:
            glyph = _glyph(each)
            code = _encoded(glyph, "character", "char")
            if by_code.setdefault(code, glyph) is not glyph:
                raise PackError(f"{quote(code.decode())} has a glyph already")
        except PackError as error:
            raise PackError(f"glyphs[{index}]: {error}") from None
    if unbox(rest.get("default_character"))[1] is not None:
        code = _encoded(rest, "default_character", "char")
        if code not in by_code:
            raise PackError(f"default_character: {quote(code.decode())} has no glyph")
    glyphs = [by_code[code] for code in sorted(by_code)]
    return rest | {name: [glyph[name] for glyph in glyphs] for name in _GLYPH_FIELDS}


def _glyph(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise expected("a table with 'character' and 'bounds'", value)
    check_keys(value, "a glyph", _GLYPH_FIELDS)
    width, height = struct.unpack("<8x2i", _encoded(value, "bounds", "rect"))
    glyph = {"cropping": [0, 0, width, height], "kerning": [0, width, 0], **value}
    _encoded(glyph, "cropping", "rect")
    _encoded(glyph, "kerning", "vec3")
    return glyph


def _encoded(table: dict[str, object], key: str, builtin: str) -> bytes:
    """Checks a value here, where the error can still name it as the source does."""
    if key not in table:
        raise PackError(f"a glyph needs {quote(key)}")
    try:
        return encode(BUILTINS[builtin], unbox(table[key])[1])
    except PackError as error:
        raise PackError(f"{key}: {error}") from None
