"""Finds the files to pack, and gives each its asset name."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from gfgen.errors import quote
from gfgen.pack.errors import PackError
from gfgen.pack.names import check_name, fold

KINDS = {
    ".json": "JSON",
    ".toml": "TOML",
    ".png": "image",
    ".jpg": "image",
    ".jpeg": "image",
    ".wav": "sound",
}


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # With forward slashes, and no extension.
    kind: str


@dataclass
class Selection:
    sources: list[Source] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # In a folder, and of no known kind.
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def select(arguments: list[Path], ignored: list[Path]) -> Selection:
    """Folders are searched, leaving out `ignored` and names that start with a dot or `_`."""
    selection, taken = Selection(), dict[str, Source]()
    off_limits = {os.path.realpath(path) for path in ignored}
    for argument in arguments:
        is_folder = os.path.isdir(argument)  # noqa: PTH112 - Path.is_dir can raise.
        for path in _walk(argument, off_limits, selection.errors) if is_folder else [argument]:
            kind = KINDS.get(path.suffix.lower())
            if is_folder and path.name.lower() == "schema.toml":
                selection.warnings.append(
                    f"{path}: warning: left out, as it looks like another schema; "
                    "if it is data, rename it"
                )
            elif kind:
                relative = path.relative_to(argument if is_folder else path.parent)
                source = Source(path, str(PurePosixPath(*relative.parent.parts, path.stem)), kind)
                _claim(source, taken, selection)
            elif is_folder:
                selection.skipped.append(path)
            elif os.path.lexists(path):
                selection.errors.append(f"{path}: error: only {', '.join(KINDS)} can be packed")
            else:
                selection.errors.append(f"{path}: error: no such file or folder")
    _check_folders(selection)
    return selection


def _check_folders(selection: Selection) -> None:
    """A loader on a case-sensitive disk looks in only one of two folders that differ in case."""
    spellings: dict[str, str] = {}
    reported: set[str] = set()
    for source in selection.sources:
        for folder in map(str, reversed(PurePosixPath(source.name).parents)):
            first = spellings.setdefault(fold(folder), folder)
            if first != folder:
                if folder not in reported:
                    selection.errors.append(
                        f"{source.path}: error: the folders {quote(first)} and {quote(folder)} "
                        "would be one, as names ignore case; spell them alike"
                    )
                reported.add(folder)
                break


def _claim(source: Source, taken: dict[str, Source], selection: Selection) -> None:
    try:
        check_name(source.name)
        if "\\" in source.name:
            raise PackError("a backslash in a name would load as a slash")
    except PackError as error:
        selection.errors.append(f"{source.path}: error: {error}")
        return
    first = taken.setdefault(fold(source.name), source)
    if first is source:
        selection.sources.append(source)
    elif os.path.realpath(first.path) != os.path.realpath(source.path):
        selection.errors.append(
            f"{source.path}: error: it would be the asset {quote(source.name)}, and so would "
            f"{first.path}; rename one, as names ignore case and extension"
        )


def _walk(folder: Path, off_limits: set[str], errors: list[str]) -> Iterator[Path]:
    """Follows links, except back into a folder that is being searched."""
    off_limits = off_limits | {os.path.realpath(folder)}
    try:
        for path in sorted(folder.iterdir(), key=lambda each: each.name):
            if path.name.startswith((".", "_")) or os.path.realpath(path) in off_limits:
                continue
            yield from _walk(path, off_limits, errors) if path.is_dir() else [path]
    except OSError as error:
        errors.append(f"{folder}: error: cannot read the folder: {error.strerror}")
