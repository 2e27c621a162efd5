"""Chooses the runtime files that a schema needs."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from gfgen.resources import RUNTIME

_INCLUDE = re.compile(r'\n#include "(gf_\w+)\.h(?:pp)?"')
_SUFFIXES = (".h", ".hpp", ".c")
# Each library, by the header that shows that a text needs it.
_LIBRARIES = {"threads": "<pthread.h>", "curl": "<curl/curl.h>", "lz4": "<lz4.h>"}
# They cannot be built without their library, so even the whole runtime has them only when needed.
_ONLY_IF_NEEDED = ("gf_libcurl.c", "gf_libcurl.h")


def included_stems(text: str) -> list[str]:
    """The runtime headers that a text includes, without their suffixes."""
    return _INCLUDE.findall(f"\n{text}")


@cache
def _paths() -> dict[str, Path]:
    """A game's folder is flat, so a name is enough to find a file in any of the runtime's."""
    return {path.name: path for path in RUNTIME.glob("*/gf_*") if path.suffix in _SUFFIXES}


def runtime_path(name: str) -> Path:
    return _paths()[name]


def _read(name: str) -> str:
    return runtime_path(name).read_text(encoding="utf-8")


def whole_runtime() -> dict[str, str]:
    return {name: _read(name) for name in sorted(_paths()) if name not in _ONLY_IF_NEEDED}


def runtime_for(sources: Iterable[str]) -> dict[str, str]:
    """Each header that these texts include, its source file, and so on from those."""
    files: dict[str, str] = {}
    unread = list(sources)
    while unread:
        for stem in included_stems(unread.pop()):
            for name in (stem + suffix for suffix in _SUFFIXES):
                if name not in files and name in _paths():
                    files[name] = _read(name)
                    unread.append(files[name])
    return files


def libraries_for(texts: Iterable[str]) -> tuple[str, ...]:
    code = "".join(texts)
    return tuple(name for name, header in _LIBRARIES.items() if f"\n#include {header}" in code)
