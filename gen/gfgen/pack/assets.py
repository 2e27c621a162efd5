"""Builds the output files of one source."""

import posixpath
from functools import cached_property, partial

from gfgen.model.wire_names import stock_names
from gfgen.pack import container, media
from gfgen.pack.catalog import Catalog
from gfgen.pack.data import DataWriter, Surroundings
from gfgen.pack.disk import Disk
from gfgen.pack.document import parse
from gfgen.pack.errors import Problem
from gfgen.pack.fonts.build import FontBuilder, FontSettings
from gfgen.pack.kinds import FOLDER_KINDS
from gfgen.pack.manifest import Manifest
from gfgen.pack.references import References
from gfgen.pack.song import song
from gfgen.pack.sources import COPY, Source

_MEDIA_READERS = {
    kind: str(stock_names(asset.removeprefix("Gf"))[1][0]) for asset, kind in media.MEDIA.items()
}
_LZ4_WARNING = "this run's files are compressed with LZ4, which FNA cannot read"


class AssetBuilder:
    def __init__(
        self, catalog: Catalog, disk: Disk, references: References, fonts: FontSettings
    ) -> None:
        self._catalog = catalog
        self._disk = disk
        self._references = references
        self._font_settings = fonts
        self._said: set[str] = set()
        self.warnings: list[str] = []

    @cached_property
    def _fonts(self) -> FontBuilder:
        return FontBuilder(self._catalog, self._disk, self._font_settings)

    def files(self, source: Source) -> dict[str, bytes]:
        """By their paths in the output. Raises PackError or SourceError."""
        data = self._disk.read(source.path)
        if source.kind == COPY:
            return {source.file: data}
        beside = {}
        if source.kind == "song":
            built = song(data, source.options.quality, partial(self._warn, source))
            file = source.name + built.extension
            beside[file] = built.media
            value = {"file": posixpath.basename(file), "duration_ms": built.duration_ms}
            payload = self._data(source, {"$type": "GfSong", **value})
        else:
            payload = self._payload(source, data)
        asset = container.wrap(payload, source.options.lz4)
        if container.is_lz4(asset):
            self._warn_of_dotnet(source, _LZ4_WARNING)
        return {source.file: asset, **beside}

    def _payload(self, source: Source, data: bytes) -> bytes:
        warn = partial(self._warn, source)
        if source.kind in _MEDIA_READERS:
            any_format = bool(source.line) or source.path.suffix.lower() not in FOLDER_KINDS
            bare = media.convert(source.kind, data, any_format, source.options, warn)
            return container.payload([_MEDIA_READERS[source.kind]], 0, container.varint(1) + bare)
        if source.kind == "font":
            return self._fonts.from_description(source, data, warn)
        if source.kind == "sheet":
            return self._fonts.from_sheet(source, data)
        return self._data(source, parse(data, source.kind))

    def _data(self, source: Source, root: object) -> bytes:
        refer = partial(self._references.add, source)
        around = Surroundings(source.options, self._disk, source.path.parent, refer)
        manifest = Manifest(self._catalog)
        writer = DataWriter(self._catalog, manifest, around)
        payload = writer.payload(root)
        self.warnings += [each.describe(source.path, "warning") for each in writer.warnings]
        for message in manifest.dotnet_faults:
            self._warn_of_dotnet(source, message)
        return payload

    def _warn(self, source: Source, message: str) -> None:
        self.warnings.append(Problem(message).describe(source.path, "warning"))

    def _warn_of_dotnet(self, source: Source, message: str) -> None:
        """Once a run, as the cause lies in the schema or the options."""
        if source.options.dotnet_warnings and message not in self._said:
            advice = "" if self._said else " (for a game in C alone, pass --no-dotnet-warnings)"
            self._said.add(message)
            self._warn(source, message + advice)
