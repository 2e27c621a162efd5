"""`gfgen inspect`: prints a save as JSON."""

import argparse
import sys
from pathlib import Path

from gfgen.errors import InputError

_EPILOG = """\
To see where two games parted:

  gfgen inspect --flat one.sav > one.json
  gfgen inspect --flat two.sav > two.json
  diff one.json two.json

A damaged save prints nothing, and the exit status is 2."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gfgen inspect",
        description="Print a state's save as JSON, one field to a line. It needs no schema.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="the save")
    parser.add_argument("--flat", action="store_true", help="give each line its field's whole path")
    return parser


def run(arguments: list[str]) -> int:
    given = _parser().parse_args(arguments)
    # Imported late, so that --help answers at once.
    from gfgen.saves.document import Document
    from gfgen.saves.entry import SaveError

    try:
        with given.file.open("rb") as file:
            document = Document(file)
    except SaveError as error:
        raise InputError(f"{given.file}: error: {error}") from None
    (document.write_flat if given.flat else document.write)(sys.stdout.write)
    return 0
