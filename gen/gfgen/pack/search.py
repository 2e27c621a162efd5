"""Turns the command line's files, folders and content projects into sources."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from gfgen.pack.disk import Disk
from gfgen.pack.kinds import ALL_KINDS, FOLDER_KINDS
from gfgen.pack.options import Options
from gfgen.pack.project import add_project
from gfgen.pack.sources import Selection, Source


def select(arguments: list[Path], ignored: list[Path], options: Options, disk: Disk) -> Selection:
    """Folders are searched, leaving out `ignored` and names that start with a dot or `_`."""
    selection = Selection()
    off_limits = {os.path.realpath(path) for path in ignored}
    for path in arguments:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir can raise.
            _add_folder(selection, path, off_limits, options)
        elif path.suffix.lower() == ".mgcb":
            add_project(selection, path, options, disk)
        elif kind := ALL_KINDS.get(path.suffix.lower()):
            selection.add(Source(path, path.stem, kind, options))
        elif os.path.lexists(path):
            kinds = ", ".join([*ALL_KINDS, ".mgcb"])
            selection.errors.append(f"{path}: error: only {kinds} can be packed")
        else:
            selection.errors.append(f"{path}: error: no such file or folder")
    return selection


def _add_folder(selection: Selection, folder: Path, off_limits: set[str], options: Options) -> None:
    for path in _walk(folder, off_limits, selection.errors):
        if path.name.lower() == "schema.toml":
            selection.warnings.append(
                f"{path}: warning: left out, as it looks like another schema; "
                "if it is data, rename it"
            )
        elif kind := FOLDER_KINDS.get(path.suffix.lower()):
            name = PurePosixPath(*path.relative_to(folder).parent.parts, path.stem)
            selection.add(Source(path, str(name), kind, options))
        else:
            selection.skipped.append(path)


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
