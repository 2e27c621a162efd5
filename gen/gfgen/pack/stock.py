"""What stock.toml cannot say about the stock assets."""

from gfgen.errors import quote
from gfgen.pack.document import expected
from gfgen.pack.errors import PackError
from gfgen.pack.names import check_name
from gfgen.pack.values import check_keys

_REQUIRED = {
    "GfSong": ("file",),
    "GfVideo": ("file",),
    "GfSpriteFont": ("texture", "glyphs"),
    "GfEffect": ("code",),
}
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
    if asset != "GfSpriteFont":
        return table
    check_keys(table, asset, ("texture", "glyphs", "line_spacing", "spacing", "default_character"))
    rest = dict(table)
    glyphs = rest.pop("glyphs")
    if not isinstance(glyphs, list):
        raise expected("a list for 'glyphs'", glyphs)
    for index, glyph in enumerate(glyphs):
        if not isinstance(glyph, dict) or set(glyph) != set(_GLYPH_FIELDS):
            raise PackError(f"glyphs[{index}] must have exactly {', '.join(_GLYPH_FIELDS)}")
    return rest | {name: [glyph[name] for glyph in glyphs] for name in _GLYPH_FIELDS}
