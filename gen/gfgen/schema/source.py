"""Reads a schema file."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gfgen.errors import InputError
from gfgen.schema.diagnostics import Diagnostics, error_line
from gfgen.schema.positions import MAX_DEPTH, KeyPath, TooDeepError, scan_positions
from gfgen.schema.shape import check_shape, dotted
from gfgen.schema.tables import Document

MAX_FILE_BYTES = 4 << 20


@dataclass(frozen=True)
class Schema:
    stem: str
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
    # Curly quotes, no-break spaces and the like are hard to see in an editor.
    if not (rest[:1].isascii() and rest[:1].isprintable()):
        return f" (found U+{ord(rest[0]):04X})"
    if cause == "Invalid value" and rest[:1].isalpha():
        return "; text needs quotes, and true and false are in lower case"
    if rest[:1] in ("", "}", "#") and before.count("{") > before.count("}"):
        return "; a table in {braces} goes on one line, with no comma after its last key"
    return ""


def _parse(text: str, file: str) -> tuple[dict[str, Any], Diagnostics]:
    try:
        positions, repeats = scan_positions(text)
    except TooDeepError as error:
        message = f"tables and lists may nest at most {MAX_DEPTH} deep"
        raise InputError(error_line(file, error.position, message)) from None
    diagnostics = Diagnostics(file, positions)
    try:
        return tomllib.loads(text), diagnostics
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
    except ValueError:
        raise InputError(f"{file}: error: a number has thousands of digits") from None
    lines = text.split("\n")
    line, column = [int(n) for n in re.findall(r"\d+", place)] or (len(lines), len(lines[-1]) + 1)
    before, rest = lines[line - 1][: column - 1], lines[line - 1][column - 1 :]
    if line in repeats and cause.startswith(("Cannot", "Duplicate")):
        message = f"{dotted(repeats[line])} is already given at {diagnostics.cite(repeats[line])}"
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


def _fingerprint(text: str) -> str:
    """Hashes all but comments and blank space at line ends. The CMake package does the same."""
    kept = "\n".join(filter(None, map(_without_comment, text.split("\n"))))
    return hashlib.sha256(kept.encode()).hexdigest()[:16]


def read_schema(path: Path) -> Schema:
    """Raises if the file cannot be parsed. Other errors collect in the result's diagnostics."""
    text = _read_text(path)
    data, diagnostics = _parse(text, str(path))
    document, dropped = check_shape(data, diagnostics)
    return Schema(path.stem, _fingerprint(text), document, frozenset(dropped), diagnostics)
