"""Packs a set of sources into a folder: all of them, or none."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from gfgen.errors import InputError, did_you_mean, quote
from gfgen.model.wire_names import stock_names
from gfgen.pack import container, media
from gfgen.pack.catalog import Catalog
from gfgen.pack.data import DataWriter
from gfgen.pack.document import parse, read_source
from gfgen.pack.errors import MissingPackageError, PackError, Problem, SourceError
from gfgen.pack.names import fold, resolve
from gfgen.pack.sources import Selection, Source
from gfgen.pack.staging import Staging

_MEDIA_READERS = {
    kind: str(stock_names(asset.removeprefix("Gf"))[1][0]) for asset, kind in media.MEDIA.items()
}


@dataclass
class Outcome:
    written: int = 0
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Reference:
    source: Source
    name: str
    where: str


class Packer:
    def __init__(self, catalog: Catalog, options: media.Options, folder: Path) -> None:
        self._catalog = catalog
        self._options = options
        self._folder = folder
        self._references: list[_Reference] = []
        self._outcome = Outcome()

    def pack(self, selection: Selection, progress: Callable[[int, Source], None]) -> Outcome:
        """Raises InputError with every source's errors, having written nothing."""
        errors = list(selection.errors)
        try:
            with Staging(self._folder) as staging:
                for number, source in enumerate(selection.sources, 1):
                    progress(number, source)
                    data = self._asset(source, errors)
                    if not errors:
                        self._outcome.written += staging.add(source.name, data)
                if errors:
                    raise InputError(*errors)
                staging.commit()
        except MissingPackageError as error:
            raise InputError(*errors, f"gfgen pack: error: {error}") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            path = error.filename2 or error.filename or self._folder
            raise InputError(f"{path}: error: cannot write the output: {error.strerror}") from None
        self._check_references()
        return self._outcome

    def _asset(self, source: Source, errors: list[str]) -> bytes:
        try:
            return container.wrap(self._payload(source), self._options.lz4)
        except PackError as error:
            errors.append(Problem(str(error)).describe(source.path))
        except SourceError as error:
            errors += [problem.describe(source.path) for problem in error.problems]
        return b""

    def _payload(self, source: Source) -> bytes:
        data = read_source(source.path)
        if source.kind in _MEDIA_READERS:
            asset = container.varint(1) + media.convert(source.kind, data, self._options)
            return container.payload([_MEDIA_READERS[source.kind]], 0, asset)
        writer = DataWriter(self._catalog, self._options, source.path.parent)
        payload = writer.payload(parse(data, source.kind))
        self._references += [_Reference(source, *each) for each in writer.references]
        self._outcome.warnings += [
            each.describe(source.path, "warning") for each in writer.warnings
        ]
        return payload

    def _check_references(self) -> None:
        """Only warns, since another run or another tool may supply the asset."""
        files = self._folder.rglob("*.[xX][nN][bB]") if self._references else ()
        present = {fold(file.relative_to(self._folder).as_posix()[:-4]) for file in files}
        for reference in self._references:
            target = resolve(reference.source.name, reference.name)
            if target in present or target.startswith("../"):
                continue
            message = (
                f"{self._folder} has no asset {quote(target)}{did_you_mean(target, present)} "
                "(a name starts from this file's folder, and has no extension)"
            )
            problem = Problem(message, reference.where)
            self._outcome.warnings.append(problem.describe(reference.source.path, "warning"))
