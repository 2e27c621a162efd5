"""`gfgen pack`: builds .xnb files."""

import argparse
import os
import re
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path

from gfgen.errors import InputError, quote
from gfgen.pack.kinds import ALL_KINDS, FOLDER_KINDS
from gfgen.pack.options import MAGENTA, Color, Options


def _color(text: str) -> Color:
    if not re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", text):
        raise argparse.ArgumentTypeError(f"expected RRGGBB or RRGGBBAA, not {quote(text)}")
    return (*bytes.fromhex(text.removeprefix("#")), 255)[:4]


def _rename(text: str) -> tuple[str, str]:
    name, _, other = (part.strip() for part in text.partition("="))
    if not name or not other:
        raise argparse.ArgumentTypeError(f"expected NAME=OTHER, not {quote(text)}")
    return name, other


def _folder(text: str) -> Path:
    if not os.path.isdir(text):  # noqa: PTH112 - Path.is_dir can raise.
        raise argparse.ArgumentTypeError(f"there is no folder {quote(text)}")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gfgen pack",
        description="Build .xnb files from JSON or TOML data, images, sounds, songs and fonts, "
        "or from a MonoGame content project.",
        epilog="If any source is wrong, nothing is written and the exit status is 2. If a project "
        "has items that cannot be built, such as shaders, or names a missing font, the rest is "
        "written and it is 1.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("schema", type=Path, help="the schema, a TOML file")
    add("sources", type=Path, nargs="+", metavar="SOURCE", help="a file, a folder or a .mgcb file")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="where the assets go")
    add("--type", metavar="NAME", help='the type of data files that have no "$type"')
    add("--lz4", action="store_true", help="compress; the game then needs liblz4")
    add("--skip-unsupported", action="store_true", help="succeed though some items are not built")
    add("--no-dotnet-warnings", action="store_true", help="the files are not for MonoGame or FNA")
    add("--inputs", type=Path, metavar="FILE", help="list there every file that was read")
    add("--outputs", type=Path, metavar="FILE", help="list there every file that the sources give")
    add("-q", "--quiet", action="store_true", help="print only errors and warnings")
    add = parser.add_argument_group("images").add_argument
    add("--mipmaps", action="store_true", help="give textures every level, down to 1x1")
    add("--no-premultiply", action="store_true", help="do not multiply colours by alpha")
    add("--color-key", action="store_true", help="make opaque magenta transparent")
    add("--key-color", type=_color, metavar="RRGGBB", help="the same, for another colour")
    add = parser.add_argument_group("fonts").add_argument
    add("--font-dir", type=_folder, action="append", metavar="DIR", help="search there for fonts")
    add("--font", type=_rename, action="append", metavar="NAME=OTHER", help="replace a font")
    return parser


def _options(given: argparse.Namespace) -> Options:
    return Options(
        premultiply=not given.no_premultiply,
        mipmaps=given.mipmaps,
        lz4=given.lz4,
        root_type=given.type,
        color_key=given.key_color or (MAGENTA if given.color_key else None),
        dotnet_warnings=not given.no_dotnet_warnings,
    )


def _report(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def _why_skipped(path: Path) -> str:
    if path.suffix.lower() in (*ALL_KINDS, ".mgcb"):
        return "not a kind of file that a folder packs; name it on the command line to pack it"
    return "not a kind of file that can be packed"


def _write_paths(file: Path, paths: Iterable[Path]) -> None:
    lines = sorted({f"{path.absolute().as_posix()}\n" for path in paths})
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(lines), "utf-8", "surrogateescape", newline="\n")


def run(arguments: list[str]) -> int:
    given = _parser().parse_intermixed_args(arguments)
    # Imported late, so that --help answers at once.
    from gfgen.pack.build import Packer
    from gfgen.pack.catalog import Catalog
    from gfgen.pack.disk import Disk
    from gfgen.pack.errors import PackError
    from gfgen.pack.fonts.build import FontSettings
    from gfgen.pack.progress import Progress
    from gfgen.pack.search import select

    def say(text: str) -> None:
        if not given.quiet:
            print(text, flush=True)

    # Pillow warns of odd metadata, which no asset keeps.
    warnings.filterwarnings("ignore", module="PIL")
    catalog, disk = Catalog(given.schema), Disk()
    disk.files_read.update(catalog.files)
    if given.type is not None:
        try:
            catalog.named(given.type)
        except PackError as error:
            raise InputError(f"gfgen pack: error: --type: {error}") from None
    selection = select(given.sources, [*catalog.files, given.output], _options(given), disk)
    _report(selection.warnings)
    # MGCB builds a project that lists nothing, such as a new game's.
    has_project = any(path.suffix.lower() == ".mgcb" for path in given.sources)
    if not (selection.sources or selection.errors or has_project):
        kinds = ", ".join(FOLDER_KINDS)
        raise InputError(f"gfgen pack: error: found nothing to pack; it takes {kinds}")
    for path in selection.skipped:
        say(f"skipped {path}: {_why_skipped(path)}")
    fonts = FontSettings(given.font_dir or [], dict(given.font or []))
    with Progress(len(selection.sources), given.quiet) as progress:
        outcome = Packer(catalog, disk, selection, fonts, given.output).pack(progress.show)
    _report([*outcome.warnings, *outcome.not_built])
    if given.inputs:
        _write_paths(given.inputs, disk.files_read)
    if given.outputs:
        # A project may copy a file onto itself, and a build deletes outputs that are gone.
        read = set(map(os.path.realpath, disk.files_read))
        _write_paths(given.outputs, (p for p in outcome.files if os.path.realpath(p) not in read))
    left_out = f", {len(outcome.not_built)} not built" if outcome.not_built else ""
    say(f"{given.output}: {outcome.written} written, {outcome.unchanged} unchanged{left_out}")
    if outcome.lacks_font:
        _report(["gfgen pack: the output is not whole, since a font is missing"])
        return 1
    if outcome.not_built and not given.skip_unsupported:
        _report(["gfgen pack: the output is not whole; to accept that, pass --skip-unsupported"])
        return 1
    return 0
