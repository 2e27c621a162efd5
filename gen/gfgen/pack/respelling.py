"""Keeps one spelling of each name in the output, when a source's case or Unicode form changes.

Otherwise a game that asks for the old spelling would go on loading the old file.
"""

import os
from collections.abc import Collection
from pathlib import Path

from gfgen.errors import quote
from gfgen.model.content_names import name_key
from gfgen.pack.disk import spellings_in


class Respeller:
    def __init__(self, sources: Collection[Path]) -> None:
        """It leaves `sources` alone, and their folders."""
        real = [Path(os.path.realpath(path)) for path in sources]
        self._kept = {
            *real,
            *(up for f in {path.parent for path in real} for up in (f, *f.parents)),
        }
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self.warnings: list[str] = []

    def make_way(self, folder: Path, file: str) -> None:
        """Gives `file` and the folders above it their new spellings, where they have others."""
        *parts, last = file.split("/")
        for part in parts:
            self._settle(folder, part, is_folder=True)
            folder /= part
        self._settle(folder, last, is_folder=False)

    def _settle(self, folder: Path, name: str, is_folder: bool) -> None:
        if folder not in self._listings:
            self._listings[folder] = spellings_in(folder)
        spellings = self._listings[folder].pop(name_key(name), [])
        is_taken = name in spellings
        for old in (folder / each for each in spellings if each != name):
            if old.is_dir() != is_folder or Path(os.path.realpath(old)) in self._kept:
                continue
            if not is_taken:
                old.rename(folder / name)
                is_taken, outcome = True, "so it takes that spelling"
            elif old.is_symlink() or (folder / name).is_symlink():
                continue  # One may be the user's alias for the other.
            elif is_folder:
                outcome = "and a game finds files in only one of them; merge or delete this one"
            else:
                old.unlink()
                outcome = "so it is removed"
            self.warnings.append(f"{old}: warning: it is the same name as {quote(name)}, {outcome}")
