"""`gfgen import`: writes a schema from C# source."""

import argparse
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from gfgen.errors import InputError, quote


def _symbols(text: str) -> list[str]:
    """Takes a project file's DefineConstants too."""
    symbols = re.findall(r"[^;,\s]+", text)
    if bad := next((each for each in symbols if not each.isidentifier()), None):
        raise argparse.ArgumentTypeError(f"{quote(bad)} is not a symbol; in C# they have no value")
    return symbols


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gfgen import",
        description="Write a schema from a C# game's content types, readers, pooled classes and "
        "tasks.",
        epilog="A reader that fields cannot describe gets custom = true and a warning, and the "
        "exit status is still 0. After an error nothing is written, and it is 2.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("sources", type=Path, nargs="+", metavar="SOURCE", help="a .cs file, or a folder of them")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the schema to write")
    add(
        "--type",
        action="append",
        default=[],
        metavar="NAME",
        help="a type that content files hold, and no Load<T> names",
    )
    add(
        "-D",
        "--define",
        type=_symbols,
        action="extend",
        default=[],
        metavar="SYMBOL",
        help="define a symbol for #if",
    )
    add("--pipeline", choices=("xna", "monogame"), help="what built the content files")
    add("--force", action="store_true", help="replace the schema if it exists")
    add("-q", "--quiet", action="store_true", help="print only errors and warnings")
    return parser


def _write(path: Path, text: str, may_replace: bool) -> bool:
    """False if the file has that text already."""
    if path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == text.encode():
        return False
    if os.path.lexists(path) and not may_replace:
        raise InputError(
            f"{path}: error: it exists already; give another name, or --force to replace it"
        )
    real = path.resolve()
    draft = real.with_name(f".gfgen-import-{os.getpid()}")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: error: cannot write the schema: {error.strerror}") from None
    return True


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def run(arguments: list[str]) -> int:
    given = _parser().parse_intermixed_args(arguments)
    output: Path = given.output
    if not (find_spec("tree_sitter") and find_spec("tree_sitter_c_sharp")):
        raise InputError("gfgen import: error: it needs a C# parser: pip install 'gfgen[import]'")
    if output.suffix.lower() == ".cs" or (output.exists() and not output.is_file()):
        raise InputError(f"{output}: error: -o takes the schema's file, such as schema.toml")
    # Imported late, so that --help answers at once and needs no extra.
    from gfgen.csharp.importer import import_schema

    try:
        found = import_schema(
            given.sources, output.name, given.type, frozenset(given.define), given.pipeline
        )
    except RecursionError:
        raise InputError(
            "gfgen import: error: a type's name or a namespace nests hundreds of levels deep"
        ) from None
    for warning in found.warnings:
        print(warning, file=sys.stderr)
    is_new = _write(output, found.text, given.force)
    if not given.quiet:
        entries = found.draft.entries
        enums = sum(each.values is not None for each in entries)
        custom = sum(each.is_custom for each in entries)
        numbers = {"type": len(entries) - enums, "enum": enums}
        numbers |= {"stock asset": len(found.draft.stock), "custom reader": custom}
        counts = ", ".join(_count(number, noun) for noun, number in numbers.items())
        print(f"{output}: {'written' if is_new else 'unchanged'}; {counts}")
        if loads := found.text.count("\n# For a load hook:"):
            print(f"Left to load hooks, as its comments say: {_count(loads, 'call')} of Load.")
        if found.undefined:
            print(f"#if took these as not defined (-D defines one): {' '.join(found.undefined)}")
    return 0
