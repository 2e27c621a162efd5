"""Reads a schema file, and those that it includes."""

import hashlib
import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gfgen.errors import InputError, quote
from gfgen.schema.diagnostics import Diagnostics, error_line
from gfgen.schema.positions import MAX_DEPTH, KeyPath, Position, TooDeepError, scan_positions
from gfgen.schema.shape import check_shape, dotted
from gfgen.schema.tables import Document

MAX_FILE_BYTES = 4 << 20


@dataclass(frozen=True)
class Schema:
    path: Path
    fingerprint: str
    document: Document
    dropped: frozenset[KeyPath]  # Malformed keys, already reported.
    diagnostics: Diagnostics


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: error: cannot read the schema: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: error: a schema may be at most {MAX_FILE_BYTES >> 20} MiB")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].decode().split("\n")
        message = f"byte 0x{error.object[error.start]:02X} is not UTF-8; save the file as UTF-8"
        raise InputError(error_line(str(path), (len(lines), len(lines[-1]) + 1), message)) from None


def _syntax_advice(cause: str, before: str, rest: str) -> str:
    """`before` and `rest` are the two parts of the line, around the place where parsing stopped."""
    if rest.startswith("\r"):
        return "; its lines end in CR alone, so save it with LF or CRLF"
    if (before + rest).startswith("```"):
        return "; remove the ``` lines around the schema"
    # Curly quotes, no-break spaces and the like are hard to see in an editor.
    if not (rest[:1].isascii() and rest[:1].isprintable()):
        return f" (found U+{ord(rest[0]):04X})"
    if cause == "Invalid value" and rest[:1].isalpha():
        return "; text needs quotes, and true and false are in lower case"
    if rest[:1] in ("", "}", "#") and before.count("{") > before.count("}"):
        return "; a table in {braces} goes on one line, with no comma after its last key"
    return ""


def _parse(text: str, file: str) -> tuple[dict[str, Any], dict[KeyPath, Position]]:
    try:
        positions, repeats = scan_positions(text)
    except TooDeepError as error:
        message = f"tables and lists may nest at most {MAX_DEPTH} deep"
        raise InputError(error_line(file, error.position, message)) from None
    try:
        return tomllib.loads(text), positions
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
    except ValueError:
        raise InputError(f"{file}: error: a number has thousands of digits") from None
    lines = text.split("\n")
    line, column = [int(n) for n in re.findall(r"\d+", place)] or (len(lines), len(lines[-1]) + 1)
    before, rest = lines[line - 1][: column - 1], lines[line - 1][column - 1 :]
    if line in repeats and cause.startswith(("Cannot", "Duplicate")):
        first = Diagnostics(file, positions).cite(repeats[line])
        message = f"{dotted(repeats[line])} is already given at {first}"
        column = 1 + len(before) - len(before.lstrip())
    else:
        advice = _syntax_advice(cause, before, rest)
        message = f"not valid TOML: {cause[0].lower()}{cause[1:200]}{advice}"
    raise InputError(error_line(file, (line, column), message))


def _without_comment(line: str) -> str:
    if line.lstrip(" \t").startswith("#"):
        return ""
    start = line.find("#", 1 + max(line.rfind('"'), line.rfind("'")))
    return (line if start < 0 else line[:start]).rstrip(" \t")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _fingerprint(text: str) -> str:
    """Hashes all but comments and blank space at line ends. The CMake package does the same."""
    return _hash("\n".join(filter(None, map(_without_comment, text.split("\n")))))


class _Includer:
    """Gathers the tables of a schema's included files."""

    def __init__(self, schema: Path, diagnostics: Diagnostics) -> None:
        self._schema, self._diagnostics = schema, diagnostics
        self._seen: set[str] = set()
        self.tables: dict[str, Any] = {}
        self.fingerprints: list[str] = []

    def include(self, name: str, key: KeyPath, own: dict[str, Any]) -> None:
        """`own` has the tables of the schema itself."""
        path = self._schema.parent / name
        if problem := self._why_not(path):
            self._diagnostics.error(key, f"cannot include {quote(name)}: {problem}")
            return
        text = _read_text(path)
        data, positions = _parse(text, str(path))
        self.fingerprints.append(_fingerprint(text))
        here = Diagnostics(str(path), positions)
        if "project" in data:
            self._refuse_project(path, data, here)
        for kind, table in data.items():
            if not isinstance(table, dict):
                check_shape({kind: table}, here)
                continue
            for entry in table:
                if any(entry in _table(each, kind) for each in (own, self.tables)):
                    place = self._diagnostics.cite((kind, entry))
                    here.error(
                        (kind, entry), f"{dotted((kind, entry))} is already given at {place}"
                    )
        here.raise_if_failed()
        for kind, table in data.items():
            self.tables.setdefault(kind, {}).update(table)
        self._diagnostics.add_file(str(path), positions)

    def _why_not(self, path: Path) -> str | None:
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for some names.
            return f"there is no file {quote(str(path))}"
        real = os.path.realpath(path)
        if path.samefile(self._schema):
            return "it is this schema, so that is a cycle"
        if real in self._seen:
            return "it is included already"
        self._seen.add(real)
        return None

    def _refuse_project(self, path: Path, data: dict[str, Any], here: Diagnostics) -> None:
        advice = f"only {self._schema} may have one, so list every included file there"
        for index, name in enumerate(_included_names(data)):
            if os.path.realpath(path.parent / name.replace("\0", "")) in (
                os.path.realpath(path),
                os.path.realpath(self._schema),
            ):
                message = (
                    f"including {quote(name)} is a cycle, and an included file has no [project]"
                )
                here.error(("project", "include", index), f"{message}; {advice}")
                here.raise_if_failed()
        here.error(("project",), f"an included file has no [project]; {advice}")
        here.raise_if_failed()


def _table(data: dict[str, Any], kind: str) -> dict[str, Any]:
    table = data.get(kind)
    return table if isinstance(table, dict) else {}


def _included_names(data: dict[str, Any]) -> list[str]:
    """Nothing if the key is malformed, which check_shape reports."""
    names = _table(data, "project").get("include")
    return names if isinstance(names, list) and all(isinstance(n, str) for n in names) else []


def read_schema(path: Path) -> Schema:
    """Raises if a file cannot be parsed or included. Other errors collect in the diagnostics."""
    text = _read_text(path)
    data, positions = _parse(text, str(path))
    diagnostics, fingerprint = Diagnostics(str(path), positions), _fingerprint(text)
    if names := _included_names(data):
        includer = _Includer(path, diagnostics)
        for index, name in enumerate(names):
            includer.include(name, ("project", "include", index), data)
        # Without a file, every use of its types would be an error too.
        diagnostics.raise_if_failed()
        for kind, table in includer.tables.items():
            if isinstance(data.setdefault(kind, {}), dict):
                data[kind] = table | data[kind]
        fingerprint = _hash(" ".join([fingerprint, *includer.fingerprints]))
    document, dropped = check_shape(data, diagnostics)
    return Schema(path, fingerprint, document, frozenset(dropped), diagnostics)
