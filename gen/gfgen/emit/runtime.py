"""Chooses the runtime files to copy."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from gfgen.emit.banner import RUNTIME_OWNER, banner
from gfgen.resources import RUNTIME

_INCLUDE = re.compile(r'\n#include "(gf_\w+)\.h"')


def included_stems(text: str) -> list[str]:
    """The runtime headers that a text includes, without `.h`."""
    return _INCLUDE.findall(f"\n{text}")


@cache
def _paths() -> dict[str, Path]:
    """A game's folder is flat, so a name is enough to find a file in any of the runtime's."""
    return {path.name: path for path in RUNTIME.glob("*/gf_*.[ch]")}


def runtime_path(name: str) -> Path:
    return _paths()[name]


def _copy(name: str) -> str:
    return banner(name, RUNTIME_OWNER) + runtime_path(name).read_text(encoding="utf-8")


def whole_runtime() -> dict[str, str]:
    return {name: _copy(name) for name in sorted(_paths())}


def runtime_for(sources: Iterable[str]) -> dict[str, str]:
    """Each header that these texts include, its source file, and so on from those."""
    files: dict[str, str] = {}
    unread = list(sources)
    while unread:
        for stem in included_stems(unread.pop()):
            for name in (f"{stem}.h", f"{stem}.c"):
                if name not in files and name in _paths():
                    files[name] = _copy(name)
                    unread.append(files[name])
    return files
