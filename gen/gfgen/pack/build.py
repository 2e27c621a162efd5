"""Packs a set of sources into a folder: all of them, or none."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from gfgen.errors import InputError, quote
from gfgen.pack.assets import AssetBuilder
from gfgen.pack.catalog import Catalog
from gfgen.pack.disk import Disk
from gfgen.pack.errors import (
    MissingFontError,
    MissingPackageError,
    PackError,
    Problem,
    SourceError,
    UnsupportedError,
)
from gfgen.pack.fonts.build import FontSettings
from gfgen.pack.names import fold
from gfgen.pack.references import References
from gfgen.pack.sources import COPY, Selection, Source
from gfgen.pack.staging import Staging


@dataclass
class Outcome:
    written: int = 0  # These two count sources.
    unchanged: int = 0
    not_built: list[str] = field(default_factory=list)
    lacks_font: bool = False  # The cause of some item of `not_built`.
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # Written or unchanged.


class Packer:
    def __init__(
        self, catalog: Catalog, disk: Disk, selection: Selection, fonts: FontSettings, folder: Path
    ) -> None:
        self._disk = disk
        self._selection = selection
        self._folder = folder
        self._references = References(s.name for s in selection.sources if s.kind != COPY)
        self._builder = AssetBuilder(catalog, disk, self._references, fonts)
        self._outcome = Outcome(not_built=list(selection.not_built))
        self._errors = list(selection.errors)
        self._other_files: dict[str, tuple[Source, bytes]] = {}

    def pack(self, progress: Callable[[int, Source], None]) -> Outcome:
        """Raises InputError with every source's errors, having written nothing."""
        try:
            with Staging(self._folder) as staging:
                for number, source in enumerate(self._selection.sources, 1):
                    progress(number, source)
                    self._add(source, staging)
                self._errors += staging.overwritten(self._disk.files_read)
                if self._errors:
                    raise InputError(*self._errors)
                notes = staging.commit(self._disk.files_read)
        except MissingPackageError as error:
            raise InputError(*self._errors, f"gfgen pack: error: {error}") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            path = error.filename2 or error.filename or self._folder
            raise InputError(f"{path}: error: cannot write the output: {error.strerror}") from None
        missing = self._references.warnings(self._folder)
        self._outcome.warnings = [*self._builder.warnings, *notes, *missing]
        return self._outcome

    def _add(self, source: Source, staging: Staging) -> None:
        try:
            self._check_inside(source)
            files = self._builder.files(source)
            new = [name for name, data in files.items() if self._is_new(source, name, data)]
        except UnsupportedError as error:
            if source.line:
                self._outcome.not_built.append(f"{source.line}: not built: {source.path}: {error}")
                self._outcome.lacks_font |= isinstance(error, MissingFontError)
            else:
                self._errors.append(Problem(str(error)).describe(source.path))
        except PackError as error:
            self._errors.append(Problem(str(error)).describe(source.path))
        except SourceError as error:
            self._errors += [problem.describe(source.path) for problem in error.problems]
        else:
            if not self._errors:
                changes = sum(staging.add(name, files[name]) for name in new)
                self._outcome.files += [self._folder / name for name in new]
                self._outcome.written += changes > 0
                self._outcome.unchanged += changes == 0

    def _check_inside(self, source: Source) -> None:
        """A project's names are checked as text already, but a folder may be a link."""
        if source.line:
            parent = Path(os.path.realpath((self._folder / source.file).parent))
            if not parent.is_relative_to(os.path.realpath(self._folder)):
                raise PackError(f"a link would take {quote(source.file)} out of {self._folder}")

    def _is_new(self, source: Source, name: str, data: bytes) -> bool:
        """A project may build a song and copy its file too, which is one file if they are equal."""
        if source.kind not in (COPY, "song"):
            return True
        digest = hashlib.sha256(data).digest()
        first, first_digest = self._other_files.setdefault(fold(name), (source, digest))
        if first_digest != digest:
            raise PackError(f"it would write {quote(name)}, and so would {first.path}; rename one")
        return first is source
