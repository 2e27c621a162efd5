"""Finds the font that a description names. Importing this needs freetype-py."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import freetype  # type: ignore[import-untyped]

from gfgen.errors import did_you_mean, quote
from gfgen.pack.disk import Disk
from gfgen.pack.errors import MissingFontError, PackError, Warn
from gfgen.pack.fonts.description import Style

_EXTENSIONS = (".ttf", ".ttc", ".otf", ".otc")
_FAMILY_IDS, _FULL_NAME_IDS = (1, 16), (4, 6)  # In a font's table of names.
_PLAIN_WORDS = re.compile("regular|book|roman|normal|plain|bold|italic|oblique")
# Free fonts whose letters have the same widths.
_STAND_INS = {
    "arial": ("Liberation Sans", "Arimo"),
    "helvetica": ("Liberation Sans", "Arimo"),
    "timesnewroman": ("Liberation Serif", "Tinos"),
    "couriernew": ("Liberation Mono", "Cousine"),
    "calibri": ("Carlito",),
    "cambria": ("Caladea",),
}


@dataclass(frozen=True)
class Font:
    """One face of a font file."""

    path: Path
    index: int
    family: str
    style: Style
    variant: str  # What else its style's name says, such as "condensed".
    families: frozenset[str]  # These two are keys, in every language that the font has.
    full_names: frozenset[str]


def open_face(path: Path, index: int) -> freetype.Face:
    # FreeType cannot open every Unicode path on Windows, and the binding then reads the file.
    return freetype.Face(str(path), index)


def installed_folders() -> list[Path]:
    home, variables = Path(os.path.expanduser("~")), os.environ  # noqa: PTH111 - it cannot raise.
    if sys.platform == "win32":
        own = Path(variables.get("LOCALAPPDATA", home), "Microsoft/Windows/Fonts")
        folders = [own, Path(variables.get("WINDIR", "C:/Windows"), "Fonts")]
    elif sys.platform == "darwin":
        folders = [home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts")]
    else:
        own = Path(variables.get("XDG_DATA_HOME") or home / ".local/share", "fonts")
        shared = [*variables.get("XDG_DATA_DIRS", "").split(":"), "/usr/local/share", "/usr/share"]
        folders = [own, home / ".fonts", *(Path(each, "fonts") for each in shared if each)]
    return list(dict.fromkeys(folders))


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _stand_ins(name: str, style: Style) -> tuple[tuple[str, ...], Style]:
    """A name may include a style, as "Arial Bold" does, or be that of a file."""
    key = _key(name).removesuffix(".ttf")
    named = Style(style.bold or "bold" in key, style.italic or "italic" in key)
    return _STAND_INS.get(re.sub("regular|bold|italic", "", key), ()), named


class FontFinder:
    """Reads each folder's fonts once, and only when a search gets that far."""

    def __init__(self, disk: Disk, folders: Sequence[Path], renames: Mapping[str, str]) -> None:
        self._disk = disk
        self._trees = [*folders, *installed_folders()]
        self._renames = {_key(name): other for name, other in renames.items()}
        self._fonts: dict[tuple[Path, bool], list[Font]] = {}

    def find(self, name: str, style: Style, near: Sequence[Path], warn: Warn) -> Font:
        """Searches the folders `near`, and then the trees of given and installed fonts."""
        if _key(name) in self._renames:
            name, near = self._renames[_key(name)], [Path(), *near]
        near = list(dict.fromkeys(near))
        if font := self._as_file(name, style, near) or self._as_name(name, style, near):
            return font
        stand_ins, named_style = _stand_ins(name, style)
        for stand_in in stand_ins:
            if font := self._as_name(stand_in, named_style, near):
                warn(
                    f"{quote(name)} is not installed, so {stand_in} is used; it has the same widths"
                )
                return font
        families = {font.family for fonts in self._places(near) for font in fonts}
        places = ", ".join(map(str, [*near, *self._trees]))
        free = f"install {stand_ins[0]}, " if stand_ins else ""
        raise MissingFontError(
            f"cannot find the font {quote(name)}{did_you_mean(name, sorted(families))} "
            f"(searched {places}); put its file beside the description, {free}or use another "
            f'with --font "{name}=OTHER"'
        )

    def _places(self, near: Sequence[Path]) -> Iterator[list[Font]]:
        for place in [(each, False) for each in near] + [(each, True) for each in self._trees]:
            if place not in self._fonts:
                self._fonts[place] = [font for path in _font_files(*place) for font in _faces(path)]
            yield self._fonts[place]

    def _as_file(self, name: str, style: Style, near: Sequence[Path]) -> Font | None:
        for folder in near:
            for extension in (*_EXTENSIONS, ""):
                path = self._disk.find(folder, name + extension)
                if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file can raise.
                    continue
                if faces := _faces(path):
                    siblings = next(self._places([path.parent]))
                    return _restyled(faces[0], style, [*faces, *siblings])
                if path.suffix.lower() in _EXTENSIONS:
                    raise PackError(f"{path} is damaged, or is not a font")
        return None

    def _as_name(self, name: str, style: Style, near: Sequence[Path]) -> Font | None:
        key = _key(name)
        for fonts in self._places(near):
            if family := [font for font in fonts if key in font.families]:
                return min(family, key=lambda font: (_distance(font, style), len(font.variant)))
            for font in fonts:
                if key in (*font.full_names, _key(font.path.name), _key(font.path.stem)):
                    return _restyled(font, style, fonts)
        return None


def _distance(font: Font, style: Style) -> int:
    """A missing style can be imitated, but one too many cannot be taken off."""
    pairs = (font.style.bold, style.bold), (font.style.italic, style.italic)
    return sum(3 if has else 1 for has, wanted in pairs if has != wanted)


def _restyled(font: Font, style: Style, others: list[Font]) -> Font:
    """A name that picks one face keeps that face's style, and may add to it."""
    wanted = Style(style.bold or font.style.bold, style.italic or font.style.italic)
    kin = [each for each in others if (each.family, each.variant) == (font.family, font.variant)]
    return min([font, *kin], key=lambda each: _distance(each, wanted))


def _font_files(folder: Path, whole_tree: bool) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(folders) if whole_tree else []
        yield from (Path(parent, f) for f in sorted(files) if f.lower().endswith(_EXTENSIONS))


def _faces(path: Path) -> list[Font]:
    try:
        count = open_face(path, 0).num_faces if path.is_file() else 0
        return [_describe(path, index) for index in range(count)]
    except (freetype.FT_Exception, OSError):
        return []


def _describe(path: Path, index: int) -> Font:
    face = open_face(path, index)
    family, style_name = (
        (text or b"").decode("latin-1") for text in (face.family_name, face.style_name)
    )
    families, full_names = {family}, {f"{family} {style_name}"}
    for name in map(face.get_sfnt_name, range(face.sfnt_name_count)):
        if name.name_id in _FAMILY_IDS + _FULL_NAME_IDS:
            is_mac = name.platform_id == freetype.TT_PLATFORM_MACINTOSH
            text = name.string.decode("mac-roman" if is_mac else "utf-16-be", "replace")
            (families if name.name_id in _FAMILY_IDS else full_names).add(text)
    style = Style(
        bool(face.style_flags & freetype.FT_STYLE_FLAG_BOLD),
        bool(face.style_flags & freetype.FT_STYLE_FLAG_ITALIC),
    )
    variant = _PLAIN_WORDS.sub("", _key(style_name))
    keys = (frozenset(map(_key, names)) for names in (families, full_names))
    return Font(path, index, family, style, variant, *keys)
