"""What a run builds: each source, under a name that no other has."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from gfgen.errors import quote
from gfgen.pack.errors import PackError
from gfgen.pack.names import check_file_name, check_name, fold
from gfgen.pack.options import Options

COPY = "copy"


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # With forward slashes. Only a copy's has an extension.
    kind: str
    options: Options
    line: str | None = None  # The line of a content project that lists it, as file:number.
    project_folder: Path | None = None

    @property
    def file(self) -> str:
        """Its path in the output."""
        return self.name if self.kind == COPY else f"{self.name}.xnb"


@dataclass
class Selection:
    sources: list[Source] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # In a folder, and of no known kind.
    not_built: list[str] = field(default_factory=list)  # A line for each such item of a project.
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    _files: dict[str, Source] = field(default_factory=dict)
    _folders: dict[str, str] = field(default_factory=dict)
    _misspelled: set[str] = field(default_factory=set)

    def add(self, source: Source) -> None:
        try:
            check_name(source.name)
            check_file_name(source.file)
            if "\\" in source.name:
                raise PackError("a backslash in a name would load as a slash")
            source = self._in_known_folders(source)
            if self._claim(source):
                self.sources.append(source)
        except PackError as error:
            self.errors.append(f"{source.line or source.path}: error: {error}")

    def _claim(self, source: Source) -> bool:
        """False if the same file has that name already."""
        if fold(source.file) in self._folders:
            raise PackError(f"{quote(source.file)} would be both a file and a folder")
        first = self._files.setdefault(fold(source.file), source)
        is_same = os.path.realpath(first.path) == os.path.realpath(source.path)
        if not is_same or (first.kind, first.options) != (source.kind, source.options):
            what = "file" if source.kind == COPY else "asset"
            raise PackError(
                f"it would be the {what} {quote(source.name)}, and so would {first.path}; "
                f"rename one, as names ignore case{' and extension' * (source.kind != COPY)}"
            )
        return first is source

    def _in_known_folders(self, source: Source) -> Source:
        """A loader on a case-sensitive disk looks in only one of two folders that differ in case.

        A project may spell one folder in several ways, as Windows allows. The first way holds.
        """
        *parts, last = source.name.split("/")
        start = ""
        for part in parts:
            folder = start + part
            if fold(folder) in self._files:
                raise PackError(f"{quote(folder)} would be both a file and a folder")
            first = self._folders.setdefault(fold(folder), folder)
            if first != folder and not source.line:
                if folder not in self._misspelled:
                    self.errors.append(
                        f"{source.path}: error: the folders {quote(first)} and {quote(folder)} "
                        "would be one, as names ignore case; spell them alike"
                    )
                self._misspelled.add(folder)
                return source
            start = f"{first}/"
        return replace(source, name=start + last)
