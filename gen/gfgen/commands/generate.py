"""`gfgen schema.toml`: the default command."""

import argparse
import os
import re
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from gfgen import __version__
from gfgen.commands import COMMANDS
from gfgen.errors import InputError, did_you_mean
from gfgen.resources import CMAKE

_EPILOG = """\
other commands (each has its own --help):
{commands}

exit status: 0 done, 1 stale (with --check), 2 bad input or usage"""


class _PrintCMakeDir(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(CMAKE.as_posix())
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  gfgen {name:<14}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="gfgen",
        description="Generate C11 pools, caches, task pools and content readers from a schema.",
        epilog=_EPILOG.format(commands=commands),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("schema", type=Path, help="the schema, a TOML file")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="where the code goes (default: generated/ beside the schema)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--check",
        action="store_true",
        help="write nothing; print a diff and exit 1 if DIR is stale",
    )
    mode.add_argument(
        "--list-outputs", action="store_true", help="write nothing; print each output file's path"
    )
    mode.add_argument(
        "--list-inputs",
        action="store_true",
        help="write nothing; print the path of the schema and of each file that it includes",
    )
    parser.add_argument(
        "--depfile",
        type=Path,
        metavar="FILE",
        help="also write FILE, a Make rule that has FILE depend on the schema and its includes",
    )
    parser.add_argument(
        "--runtime",
        choices=["needed", "all", "none"],
        default="needed",
        help="which runtime files to copy (default: needed); with several schemas in one "
        "program, use all once and none for the rest",
    )
    parser.add_argument(
        "--cmake-dir", action=_PrintCMakeDir, nargs=0, help="print the CMake package's folder"
    )
    parser.add_argument("--version", action="version", version=f"gfgen {__version__}")
    return parser


def _refuse_misspelt_command(arguments: list[str]) -> None:
    if not arguments:
        _parser().error("name a schema, or run `gfgen init` to start one")
    word = arguments[0]
    is_word = re.fullmatch(r"\w[\w-]*", word) and not os.path.lexists(word)
    if is_word and (advice := did_you_mean(word, COMMANDS)):
        raise InputError(f"{word}: error: no such schema or command{advice}")


def _make_word(path: Path) -> str:
    return re.sub(r"[ #:*?\[\]]", r"\\\g<0>", path.as_posix()).replace("$", "$$")


def _write_depfile(depfile: Path, inputs: list[Path]) -> None:
    """The empty rules let Make go on when an included file has been removed."""
    words = list(map(_make_word, inputs))
    rules = [f"{_make_word(depfile)}: {' '.join(words)}", *(f"{word}:" for word in words[1:])]
    try:
        depfile.write_bytes(os.fsencode("\n".join(rules) + "\n"))
    except OSError as error:
        raise InputError(f"{depfile}: error: cannot write the depfile: {error.strerror}") from None


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(warning, file=sys.stderr)


def run(arguments: list[str]) -> int:
    _refuse_misspelt_command(arguments)
    options = _parser().parse_args(arguments)
    # Imported late, so that --help and --version answer at once.
    from gfgen.emit.output import output_files, refuse_second_runtime
    from gfgen.emit.plan import plan_output
    from gfgen.emit.write import apply_plan, locked
    from gfgen.model.build import load_model

    schema: Path = options.schema
    model = load_model(schema)
    _warn(model.warnings)
    refuse_second_runtime(model, options.runtime)
    folder: Path = options.output or schema.parent / "generated"
    if options.list_inputs or options.list_outputs:
        outputs = (folder / name for name in output_files(model, options.runtime))
        for path in model.project.inputs if options.list_inputs else outputs:
            print(path.as_posix())
        return 0

    try:
        with nullcontext() if options.check else locked(folder):
            plan = plan_output(model, options.runtime, folder)
            if not options.check:
                apply_plan(plan)
    except OSError as error:
        raise InputError(
            f"{folder}: error: cannot use the output folder: {error.strerror}"
        ) from None
    _warn(plan.warnings)
    if options.check and (plan.writes or plan.removals):
        print(*plan.diff(), sep="\n")
        print(f"{folder} is stale; run gfgen on {schema} again", file=sys.stderr)
        return 1
    if plan.removals:
        print(f"{folder}: removed {', '.join(plan.removals)}")
    if options.depfile:
        _write_depfile(options.depfile, model.project.inputs)
    return 0
