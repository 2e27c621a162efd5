"""Says which source is being built: on one line of a terminal, or else on a line each."""

import shutil
import sys
import unicodedata
from types import TracebackType

from gfgen.pack.sources import Source


class Progress:
    def __init__(self, total: int, quiet: bool) -> None:
        self._total = total
        self._quiet = quiet
        self._in_place = sys.stdout.isatty() and not quiet
        # Writing in the last column would start a new line.
        self._columns = shutil.get_terminal_size().columns - 1

    def __enter__(self) -> "Progress":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        if self._in_place:
            print(f"\r{' ' * self._columns}\r", end="", flush=True)

    def show(self, number: int, source: Source) -> None:
        count = f"[{number}/{self._total}] "
        if self._in_place:
            path = _end_of(str(source.path), self._columns - len(count))
            print(f"\r{count}{path}", end="", flush=True)
        elif not self._quiet:
            print(f"{count}{source.path}", flush=True)


def _end_of(text: str, columns: int) -> str:
    """As much of its end as fits, padded to fill the columns."""
    kept = ""
    for letter in reversed(text):
        width = 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        if width > columns:
            break
        kept = (letter if letter.isprintable() else "?") + kept
        columns -= width
    return kept + " " * columns
