"""`gfgen schema.toml`: the default command."""

import argparse
import os
import re
import sys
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


def run(arguments: list[str]) -> int:
    _refuse_misspelt_command(arguments)
    options = _parser().parse_args(arguments)
    # Imported late, so that --help and --version answer at once.
    from gfgen.emit.plan import output_files, plan_output
    from gfgen.emit.write import apply_plan
    from gfgen.model.build import load_model

    schema: Path = options.schema
    model = load_model(schema)
    for warning in model.warnings:
        print(warning, file=sys.stderr)
    folder: Path = options.output or schema.parent / "generated"
    if options.list_outputs:
        for name in output_files(model, options.runtime):
            print((folder / name).as_posix())
        return 0

    try:
        plan = plan_output(model, options.runtime, folder)
        if not options.check:
            apply_plan(plan)
            return 0
    except OSError as error:
        raise InputError(
            f"{folder}: error: cannot use the output folder: {error.strerror}"
        ) from None
    if not plan.writes and not plan.removals:
        return 0
    print(*plan.diff(), sep="\n")
    print(f"{folder} is stale; run gfgen on {schema} again", file=sys.stderr)
    return 1
