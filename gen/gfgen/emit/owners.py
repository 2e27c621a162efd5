"""Finds out which schema each project in an output folder belongs to.

A file's first line names its project, and the build facts in NAME.h name the project's schema.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from gfgen.emit.banner import owner_of
from gfgen.emit.facts import Facts, read_facts
from gfgen.errors import InputError
from gfgen.model.project import project_name
from gfgen.schema.source import Schema, read_schema

_TYPEDEF = re.compile(r"^(?:typedef .*|\}) (?!Gf)(\w+);$", re.MULTILINE)
_PROTOTYPE = re.compile(r"^(?!static|typedef|GFI_)\w[\w *]*[ *](?!gfi?_)(\w+)\(", re.MULTILINE)


def _located(schema: Path) -> Path:
    return schema.parent.resolve() / schema.name


def recorded_path(schema: Path, folder: Path) -> str:
    """The schema's path from the nearest folder that also holds `folder`.

    It is the same on every machine for code that is checked in, and outlasts a move of `folder`.
    """
    schema, folder = _located(schema), folder.resolve()
    roots = [each for each in (folder, *folder.parents) if schema.is_relative_to(each)]
    return (schema.relative_to(roots[0]) if roots else schema).as_posix()


def _read(path: Path) -> Schema | None:
    try:
        return read_schema(path)
    except InputError:
        return None


@dataclass(frozen=True)
class Resident:
    """The files of one project."""

    name: str
    files: dict[str, str]

    @property
    def facts(self) -> Facts:
        return read_facts(self.files.get(f"{self.name}.h", ""))

    @property
    def is_single(self) -> bool:
        return f"{self.name}.c" in self.files

    def _declared(self, pattern: re.Pattern[str]) -> set[str]:
        headers = (text for name, text in self.files.items() if name.endswith(".h"))
        return {name for text in headers for name in pattern.findall(text)}

    def shared_functions(self, other: "Resident") -> set[str]:
        return self._declared(_PROTOTYPE) & other._declared(_PROTOTYPE)

    def resembles(self, other: "Resident") -> bool:
        return self.facts.fingerprint == other.facts.fingerprint or bool(
            self._declared(_TYPEDEF) & other._declared(_TYPEDEF) or self.shared_functions(other)
        )

    def is_current(self, schema: Path) -> bool:
        source = _read(schema)
        return source is not None and source.fingerprint == self.facts.fingerprint

    def is_named_by(self, schema: Path) -> bool:
        source = _read(schema)
        return source is not None and project_name(source) == self.name

    def schemas(self, folder: Path, running: Path) -> list[Path]:
        """The files that may be the one that this project came from."""
        if recorded := self.facts.schema:
            folder = folder.resolve()
            places = (root / recorded for root in (folder, *folder.parents))
            return [path for path in places if path.is_file()]
        # Release 0.1 recorded no schema, so only one in a usual place can be found.
        usual = {path for root in (running.parent, folder.parent) for path in root.glob("*.toml")}
        return [path for path in sorted(usual) if path.is_file() and self.is_named_by(path)]


def residents(files: dict[str, str]) -> dict[str, Resident]:
    """Sorts gfgen's files by project. The runtime's are under RUNTIME_OWNER."""
    found: dict[str, Resident] = {}
    for name, text in sorted(files.items()):
        if (owner := owner_of(name, text)) is not None:
            found.setdefault(owner, Resident(owner, {})).files[name] = text
    return found
