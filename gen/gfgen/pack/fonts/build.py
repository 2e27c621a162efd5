"""Builds a SpriteFont's payload from its source. It imports the optional packages late."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gfgen.errors import quote
from gfgen.pack.catalog import Catalog
from gfgen.pack.disk import Disk
from gfgen.pack.errors import PackError, SourceError, Warn, optional_module
from gfgen.pack.fonts.description import Description, read_description, resource_characters
from gfgen.pack.manifest import Manifest
from gfgen.pack.media import need_pillow
from gfgen.pack.sources import Source

if TYPE_CHECKING:
    from gfgen.pack.fonts.finder import FontFinder
    from gfgen.pack.fonts.sprite_font import SpriteFont

_TYPES = ("GfSpriteFont", "GfTexture2D", "list<rect>", "list<char>", "list<vec3>")


@dataclass(frozen=True)
class FontSettings:
    folders: list[Path] = field(default_factory=list)  # Searched before the installed fonts.
    renames: dict[str, str] = field(default_factory=dict)


class FontBuilder:
    def __init__(self, catalog: Catalog, disk: Disk, settings: FontSettings) -> None:
        need_pillow("packing fonts")
        self._catalog = catalog
        self._disk = disk
        self._settings = settings
        self._finder: FontFinder | None = None

    def from_sheet(self, source: Source, data: bytes) -> bytes:
        from gfgen.pack.fonts.sheet import cut
        from gfgen.pack.image import decode

        return self._payload(source, cut(decode(data, True), source.options.first_character))

    def from_description(self, source: Source, data: bytes, warn: Warn) -> bytes:
        optional_module("freetype", "freetype-py", "packing .spritefont files")
        from gfgen.pack.fonts.finder import FontFinder
        from gfgen.pack.fonts.raster import draw

        description = read_description(data, warn)
        near = [source.path.parent, *filter(None, [source.project_folder])]
        characters = self._characters(description, near)
        self._finder = self._finder or FontFinder(
            self._disk, self._settings.folders, self._settings.renames
        )
        font = self._finder.find(description.font_name, description.style, near, warn)
        self._disk.files_read.add(font.path)
        return self._payload(source, draw(font, description, characters, warn))

    def _characters(self, description: Description, near: list[Path]) -> set[str]:
        characters = {*description.characters, *(description.default_character or "")}
        for name in description.resource_files:
            # MGCB starts from the project's folder.
            paths = [self._disk.find(folder, name) for folder in reversed(near)]
            try:
                data = self._disk.read(next(filter(Path.exists, paths), paths[0]))
                characters |= resource_characters(data)
            except PackError as error:
                raise PackError(f"{quote(name)}: {error}") from None
            except SourceError as error:
                [problem] = error.problems
                raise PackError(f"{name}{problem.position}: {problem.message}") from None
        return characters

    def _payload(self, source: Source, font: "SpriteFont") -> bytes:
        from gfgen.pack.fonts.sprite_font import payload

        shapes = [self._catalog.named(name) for name in _TYPES]
        return payload(font, source.options.premultiply, Manifest(self._catalog), shapes)
