"""Holds finished files aside until every source has packed, and then moves them into place."""

import errno
import os
import shutil
from collections.abc import Collection
from pathlib import Path
from types import TracebackType

from gfgen.pack.respelling import Respeller


class Staging:
    """Raises OSError. Until `commit`, the output folder is neither changed nor created."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # On the output's own disk, so that each move is an atomic rename.
        self._drafts = _nearest_folder(folder) / f".gfgen-pack-{os.urandom(6).hex()}"
        self._files: list[str] = []
        self._moves: dict[Path, Path] = {}

    def __enter__(self) -> "Staging":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)

    def add(self, file: str, data: bytes) -> bool:
        """Returns whether the file changes."""
        target = self._folder / file
        self._files.append(file)
        if target.is_dir():
            raise _error(errno.EISDIR, target)
        if target.is_file() and target.stat().st_size == len(data) and target.read_bytes() == data:
            return False
        if not os.access(parent := _nearest_folder(target.parent), os.W_OK):
            raise _error(errno.EACCES, parent)
        self._drafts.mkdir(exist_ok=True)
        draft = self._drafts / str(len(self._moves))
        draft.write_bytes(data)
        self._moves[draft] = target
        return True

    def overwritten(self, sources: Collection[Path]) -> list[str]:
        """An error for each of these files that `commit` would replace."""
        real = {os.path.realpath(path) for path in sources}
        return [
            f"{target}: error: the output would replace this source; pack into another folder"
            for target in self._moves.values()
            if os.path.realpath(target) in real
        ]

    def commit(self, sources: Collection[Path]) -> list[str]:
        """Returns warnings."""
        respeller = Respeller(sources)
        for file in self._files:
            respeller.make_way(self._folder, file)
        for parent in {target.parent for target in self._moves.values()}:
            parent.mkdir(parents=True, exist_ok=True)
        for draft, target in self._moves.items():
            draft.replace(target)
        return respeller.warnings


def _nearest_folder(path: Path) -> Path:
    found = next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))
    if not found.is_dir():
        raise _error(errno.ENOTDIR, found)
    return found


def _error(code: int, path: Path) -> OSError:
    return OSError(code, os.strerror(code), str(path))
