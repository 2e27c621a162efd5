"""The names by which a run's assets refer to other assets."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gfgen.errors import did_you_mean, quote
from gfgen.pack.disk import Disk
from gfgen.pack.errors import Problem
from gfgen.pack.names import clean, fold, leads_up
from gfgen.pack.sources import Source

_MOST_SUGGESTIONS = 20  # Each one searches every name.


@dataclass(frozen=True)
class _Missing:
    source: Source
    where: str
    target: str
    folder: str | None


class References:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name): name for name in names}
        self._missing: list[_Missing] = []

    def add(self, source: Source, where: str, written: str, folder: str | None) -> str:
        """Takes a name under `folder`, or beside the source. Gives the text to store.

        That has the target's own spelling, as MonoGame, FNA and a game's archive may need it.
        """
        start = posixpath.dirname(source.name) if folder is None else folder
        target = clean(posixpath.join(start, written))
        actual = self._names.get(fold(target))
        if actual is None:
            self._missing.append(_Missing(source, where, target, folder))
        if actual in (None, target):
            return written
        parts = clean(written).split("/")
        ups = parts.count("..")
        return "/".join(parts[:ups] + str(actual).split("/")[ups - len(parts) :])

    def warnings(self, output: Path) -> Iterator[str]:
        """They are no errors, since another run or another tool may supply the asset."""
        disk, suggestions = Disk(), 0
        for each in self._missing:
            if os.path.isfile(disk.find(output, f"{each.target}.xnb")):  # noqa: PTH113
                continue
            message = f"{output} has no asset {quote(each.target)}"
            if leads_up(each.target):
                message += "; it can load only if the content root lies above that folder"
            else:
                suggestions += 1
                if suggestions <= _MOST_SUGGESTIONS:
                    message += did_you_mean(each.target, self._names.values())
                start = "this file's folder" if each.folder is None else _shown(each.folder)
                message += f" (a name starts from {start}, and has no extension)"
            yield Problem(message, each.where).describe(each.source.path, "warning")


def _shown(folder: str) -> str:
    return f"the folder {quote(folder)}" if folder else "the content root"
