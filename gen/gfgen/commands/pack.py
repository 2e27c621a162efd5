"""`gfgen pack`: builds .xnb files."""

import argparse
import sys
import warnings
from pathlib import Path

from gfgen.errors import InputError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gfgen pack",
        description="Build .xnb files from JSON or TOML data, PNG or JPEG images, and WAV sounds.",
        epilog="If any source is wrong, nothing is written and the exit status is 2.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("schema", type=Path, help="the schema, a TOML file")
    add("sources", type=Path, nargs="+", metavar="SOURCE", help="a file, or a folder of them")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="where the assets go")
    add("--type", metavar="NAME", help='the type of data files that have no "$type"')
    add("--lz4", action="store_true", help="compress; the game then needs liblz4")
    add("--mipmaps", action="store_true", help="give textures every level, down to 1x1")
    add("--no-premultiply", action="store_true", help="do not multiply colours by alpha")
    add("-q", "--quiet", action="store_true", help="print only errors and warnings")
    return parser


def run(arguments: list[str]) -> int:
    given = _parser().parse_intermixed_args(arguments)
    # Imported late, so that --help answers at once.
    from gfgen.pack.build import Packer
    from gfgen.pack.catalog import Catalog
    from gfgen.pack.errors import PackError
    from gfgen.pack.media import Options
    from gfgen.pack.sources import KINDS, Source, select

    # Pillow warns of odd metadata, which no asset keeps.
    warnings.filterwarnings("ignore", module="PIL")
    catalog = Catalog(given.schema)
    if given.type is not None:
        try:
            catalog.named(given.type)
        except PackError as error:
            raise InputError(f"gfgen pack: error: --type: {error}") from None
    selection = select(given.sources, ignored=[given.schema, given.output])
    for warning in selection.warnings:
        print(warning, file=sys.stderr)
    total = len(selection.sources)
    if not total and not selection.errors:
        raise InputError(f"gfgen pack: error: found nothing to pack; it takes {', '.join(KINDS)}")

    def say(text: str) -> None:
        if not given.quiet:
            print(text, flush=True)

    def progress(number: int, source: Source) -> None:
        say(f"[{number}/{total}] {source.path}")

    for path in selection.skipped:
        say(f"skipped {path}: not a kind of file that can be packed")
    options = Options(not given.no_premultiply, given.mipmaps, given.lz4, given.type)
    outcome = Packer(catalog, options, given.output).pack(selection, progress)
    for warning in outcome.warnings:
        print(warning, file=sys.stderr)
    say(f"{given.output}: {outcome.written} written, {total - outcome.written} unchanged")
    return 0
