"""Reads .spritefont files, which describe a font in XML."""

import math
import re
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from gfgen.errors import did_you_mean, quote
from gfgen.pack.errors import PackError, Problem, SourceError, Warn

LARGEST_SIZE = 1000
_ELEMENTS = (
    *("FontName", "Size", "Spacing", "UseKerning", "Style", "DefaultCharacter"),
    *("CharacterRegions", "ResourceFiles", "Name", "OpaqueData"),
)
_BOOLS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Style:
    bold: bool = False
    italic: bool = False

    def __str__(self) -> str:
        return " ".join(["bold"] * self.bold + ["italic"] * self.italic) or "regular"


@dataclass(frozen=True)
class Description:
    font_name: str
    size: int  # In points.
    spacing: float
    use_kerning: bool
    style: Style
    default_character: str | None
    characters: frozenset[str]
    resource_files: tuple[str, ...]  # .resx files, whose texts add their characters.


def parse_xml(data: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        line, column = error.position
        problem = Problem(f"not valid XML: {ErrorString(error.code)}", "", f":{line}:{column + 1}")
        raise SourceError([problem]) from None
    except (LookupError, ValueError) as error:
        raise PackError(f"not valid XML: {error}; save the file as UTF-8") from None


def read_description(data: bytes, warn: Warn) -> Description:
    asset = parse_xml(data).find("{*}Asset")
    if asset is None or asset.find("{*}FontName") is None:
        raise PackError("not a font description: it needs <XnaContent><Asset><FontName>")
    texts: dict[str, str] = {}
    for element in asset:
        name = element.tag.rpartition("}")[2]
        if name in texts:
            raise PackError(f"<{name}> is given twice")
        if name not in _ELEMENTS:
            warn(f"<{name}> is ignored{did_you_mean(name, _ELEMENTS)}")
        texts[name] = element.text or ""
    if not texts["FontName"].strip():
        raise PackError("<FontName> is empty")
    size = _number("Size", texts.get("Size", ""), 1, LARGEST_SIZE)
    if size != int(size):
        warn(f"<Size> {size:g} is built as {int(size)}, as MGCB builds it")
    kerning = texts.get("UseKerning", "false").strip()
    if kerning.lower() not in _BOOLS:
        raise PackError(f"<UseKerning> is true or false, not {quote(kerning)}")
    default = texts.get("DefaultCharacter")
    resources = asset.iterfind("{*}ResourceFiles/*")
    return Description(
        texts["FontName"].strip(),
        int(size),
        _number("Spacing", texts.get("Spacing", "0"), -LARGEST_SIZE, LARGEST_SIZE),
        _BOOLS[kerning.lower()],
        _style(texts.get("Style", "")),
        _character("DefaultCharacter", default) if default else None,
        _characters(asset),
        tuple((element.text or "").strip() for element in resources),
    )


def resource_characters(resx: bytes) -> set[str]:
    values = parse_xml(resx).iterfind("data/value")
    return {character for value in values for character in value.text or ""}


def _number(name: str, text: str, least: int, most: int) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise PackError(f"<{name}> is a number from {least} to {most}, not {quote(text.strip())}")
    return number


def _style(text: str) -> Style:
    words = set(text.lower().replace(",", " ").split())
    if not words <= {"regular", "bold", "italic"}:
        shown = quote(text.strip())
        raise PackError(f"<Style> is 'Regular', 'Bold', 'Italic' or 'Bold, Italic', not {shown}")
    return Style("bold" in words, "italic" in words)


def _character(name: str, text: str) -> str:
    """The character itself, its decimal number, or .NET's escape, such as _x0020_."""
    word = text if len(text) == 1 else text.strip()
    if len(word) == 1:
        code = ord(word)
    elif escape := re.fullmatch(r"([0-9]{1,7})|_x([0-9a-fA-F]{4})_", word):
        code = int(escape[1]) if escape[1] else int(escape[2], 16)
    else:
        raise PackError(f"<{name}> is one character, such as A or &#32;, not {quote(text)}")
    if code > 0xFFFF:
        raise PackError(f"<{name}> is U+{code:X}, and a SpriteFont ends at U+FFFF")
    return chr(code)


def _characters(asset: ElementTree.Element) -> frozenset[str]:
    regions = []
    for region in asset.iterfind("{*}CharacterRegions/*"):
        first, last = (
            ord(_character(end, region.findtext(f"{{*}}{end}", ""))) for end in ("Start", "End")
        )
        if first > last:
            raise PackError(f"the region from U+{first:04X} to U+{last:04X} ends before it starts")
        regions.append((first, last))
    characters: set[str] = set()
    reached = 0
    for first, last in sorted(regions):
        characters.update(map(chr, range(max(first, reached), last + 1)))
        reached = max(reached, last + 1)
    return frozenset(characters)
