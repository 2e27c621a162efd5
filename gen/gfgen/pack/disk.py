"""Finds and reads a run's sources, and remembers which files it read."""

import os
from pathlib import Path

from gfgen.model.content_names import name_key
from gfgen.pack.errors import PackError
from gfgen.pack.names import clean

LARGEST_SOURCE = 1 << 30


def spellings_in(folder: Path) -> dict[str, list[str]]:
    """A folder's entries, by the key that ignores case and Unicode form."""
    try:
        names = sorted(path.name for path in folder.iterdir())
    except (OSError, ValueError):
        names = []
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(name_key(name), []).append(name)
    return spellings


class Disk:
    def __init__(self) -> None:
        self.files_read: set[Path] = set()
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def read(self, path: Path) -> bytes:
        try:
            size = path.stat().st_size
            if not path.is_file():
                raise PackError("not a regular file")
            if size > LARGEST_SOURCE:
                raise PackError(f"a source may be at most {LARGEST_SOURCE >> 20} MiB")
            self.files_read.add(path)
            return path.read_bytes()
        except OSError as error:
            raise PackError(f"cannot read the file: {error.strerror}") from None
        except ValueError:
            raise PackError("not a possible file name") from None

    def find(self, folder: Path, written: str) -> Path:
        """Follows a path as Windows would: with either slash, and in any case. It may not exist."""
        if os.path.lexists(exact := folder / written.replace("\\", "/")):
            return exact
        for part in Path(clean(written)).parts:
            folder /= part if os.path.lexists(folder / part) else self._respelled(folder, part)
        return folder

    def _respelled(self, folder: Path, name: str) -> str:
        if folder not in self._listings:
            self._listings[folder] = spellings_in(folder)
        return self._listings[folder].get(name_key(name), [name])[0]
