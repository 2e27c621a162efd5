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
from gfgen.schema.shape import check_shape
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


def _parse(text: str, file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        numbers = [int(number) for number in re.findall(r"\d+", place)]
        lines = text.split("\n")
        line, column = numbers or (len(lines), len(lines[-1]) + 1)
        found = lines[line - 1][column - 1 : column]
        # Curly quotes, no-break spaces and the like are hard to see in an editor.
        if not (found.isascii() and found.isprintable()):
            cause += f" (found U+{ord(found):04X})"
        message = f"not valid TOML: {cause[0].lower()}{cause[1:]}"
        raise InputError(error_line(file, (line, column), message)) from None


def _fingerprint(text: str) -> str:
    """Hashes all but comments and blank space at line ends. The CMake package does the same."""
    lines = (re.sub(r"""^[ \t]*#.*|#[^"']*+$""", "", line, count=1) for line in text.split("\n"))
    kept = "\n".join(filter(None, (line.rstrip(" \t") for line in lines)))
    return hashlib.sha256(kept.encode()).hexdigest()[:16]


def read_schema(path: Path) -> Schema:
    """Raises if the file cannot be parsed. Other errors collect in the result's diagnostics."""
    text = _read_text(path)
    try:
        diagnostics = Diagnostics(str(path), scan_positions(text))
    except TooDeepError as error:
        message = f"tables and lists may nest at most {MAX_DEPTH} deep"
        raise InputError(error_line(str(path), error.position, message)) from None
    document, dropped = check_shape(_parse(text, str(path)), diagnostics)
    return Schema(path.stem, _fingerprint(text), document, frozenset(dropped), diagnostics)
