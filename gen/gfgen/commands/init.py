"""`gfgen init`: starts a game."""

import argparse
import os
import shlex
from contextlib import ExitStack
from pathlib import Path

from gfgen.errors import InputError
from gfgen.resources import CMAKE, TEMPLATES

_STARTER = TEMPLATES / "init"
_FILES = {
    "schema.toml": _STARTER / "schema.toml",
    "main.c": _STARTER / "main.c",
    "CMakeLists.txt": _STARTER / "CMakeLists.txt",
    "cmake/gfgenConfig.cmake": CMAKE / "gfgenConfig.cmake",
    "cmake/gfgenConfigVersion.cmake": CMAKE / "gfgenConfigVersion.cmake",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gfgen init",
        description="Start a game that builds and runs as it is: a commented schema, its "
        "generated code, main.c and CMakeLists.txt.",
        epilog="If any of the files exists, nothing is written and the exit status is 2.",
    )
    parser.add_argument(
        "folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="default: this folder"
    )
    return parser


def _start(folder: Path) -> None:
    # Imported late, so that --help answers at once.
    from gfgen.emit.plan import plan_output
    from gfgen.emit.write import apply_plan
    from gfgen.model.build import load_model

    if taken := [name for name in (*_FILES, "generated") if os.path.lexists(folder / name)]:
        raise InputError(
            *(f"{folder / name}: error: it exists already" for name in taken),
            "gfgen init overwrites nothing; give it a new folder, and copy what you need",
        )
    with ExitStack() as undo:
        for name, source in _FILES.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                undo.callback(path.unlink)
                file.write(source.read_text(encoding="utf-8"))
        apply_plan(plan_output(load_model(folder / "schema.toml"), "needed", folder / "generated"))
        undo.pop_all()


def run(arguments: list[str]) -> int:
    folder: Path = _parser().parse_args(arguments).folder
    try:
        _start(folder)
    except OSError as error:
        raise InputError(f"{folder}: error: cannot use the folder: {error.strerror}") from None
    print(f"Wrote {', '.join(_FILES)} and generated/. To run the game:\n")
    if folder != Path():
        print(f"  cd {shlex.quote(str(folder))}")
    print("  cmake -B build && cmake --build build && build/game")
    return 0
