"""Finds and parses the source files."""

import os
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node

from gfgen.csharp.source.directives import select_branches
from gfgen.csharp.source.syntax import Place, line, parse
from gfgen.errors import InputError

_BUILD_FOLDERS = ("bin", "obj")
NOT_UTF8 = "\N{REPLACEMENT CHARACTER}"


@dataclass(frozen=True, eq=False)
class File:
    path: Path
    order: int
    text: str  # As written, with every branch of each #if.
    code: bytes  # As parsed.
    root: Node
    undefined: frozenset[str]
    bad_line: int | None  # The first that does not parse.

    @property
    def is_text(self) -> bool:
        """False for UTF-16, of which nothing is parsed."""
        return bool(self.code) or not self.bad_line

    @property
    def start(self) -> Place:
        return Place(self.path, 1)

    def place(self, node: Node) -> Place:
        return Place(self.path, line(node))


def _raise(error: OSError) -> None:
    raise error


def _in_folder(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [f for f in folders if f not in _BUILD_FOLDERS and not f.startswith(".")]
        found += [Path(parent, n) for n in names if n.lower().endswith(".cs") and n[0] != "."]
    if not found:
        raise InputError(f"{folder}: error: there is no .cs file in this folder")
    return found


def find_files(sources: list[Path]) -> list[Path]:
    """Each file once, in an order that does not depend on that of `sources`."""
    found: dict[tuple[str, ...], Path] = {}
    for source in sources:
        if not source.exists():
            raise InputError(f"{source}: error: there is no such file or folder")
        if not source.is_dir() and source.suffix.lower() != ".cs":
            raise InputError(f"{source}: error: not a .cs file; give the folder of the source")
        for path in _in_folder(source) if source.is_dir() else [source]:
            found.setdefault(path.resolve().parts, path)
    return [found[key] for key in sorted(found)]


def _first_error(node: Node) -> int:
    while not node.is_error and (inner := next((c for c in node.children if c.has_error), None)):
        node = inner
    return line(node)


def read_file(path: Path, order: int, defined: frozenset[str]) -> File:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        return File(path, order, text.replace("\0", ""), b"", parse(""), frozenset(), 1)
    selected = select_branches(text, defined)
    root = parse(selected.text)
    bad_line = selected.bad_line or (_first_error(root) if root.has_error else None)
    code, undefined = selected.text.encode(), frozenset(selected.undefined)
    return File(path, order, text, code, root, undefined, bad_line)
