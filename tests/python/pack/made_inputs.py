"""Fonts, sounds and content projects for the tests, made from nothing."""

import io
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy
import soundfile
from PIL import Image

from gfgen.commands.pack import run
from gfgen.errors import InputError
from packing import saved, write_files

MAGENTA = (255, 0, 255, 255)
UNITS_A_PIXEL = 64  # At 12 points, where the em of 1024 units is 16 pixels.
# Each glyph is a box: left, bottom, right, top and advance, in pixels at 12 points.
BOXES = {
    "": (1, 0, 7, 11, 8),
    " ": (0, 0, 0, 0, 4),
    "?": (1, 0, 5, 10, 6),
    "A": (1, 0, 9, 10, 11),
    "j": (-1, -3, 2, 8, 3),
    "é": (2, 0, 6, 12, 7),
}


def truetype(family="Boxes", style="Regular", wider=0):
    """A font of BOXES, with an ascent of 13 pixels and a descent of 4. `wider` tells it apart."""
    outlines, metrics = [], b""
    for *box, advance in BOXES.values():
        left, bottom, right, top = (UNITS_A_PIXEL * side for side in box)
        outline = struct.pack(">5h2H4B", 1, left, bottom, right, top, 3, 0, 1, 1, 1, 1)
        outline += struct.pack(
            ">8h", left, 0, right - left, 0, bottom, top - bottom, 0, bottom - top
        )
        outlines.append(outline if any(box) else b"")
        metrics += struct.pack(">Hh", UNITS_A_PIXEL * (advance + wider), left)
    count, codes = len(BOXES), [ord(each) for each in BOXES if each]
    groups = b"".join(struct.pack(">3I", code, code, i) for i, code in enumerate(codes, 1))
    flags = ("Bold" in style) + 2 * ("Italic" in style)
    names = {1: family, 2: style, 4: f"{family} {style}"}
    records = texts = b""
    for number, text in names.items():
        records += struct.pack(">6H", 3, 1, 0x409, number, 2 * len(text), len(texts))
        texts += text.encode("utf-16-be")
    tables = {
        b"cmap": struct.pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, len(codes))
        + groups,
        b"glyf": b"".join(outlines),
        b"head": struct.pack(">I8xI2H24x2H3h", 1 << 16, 0x5F0F3CF5, 0, 1024, flags, 8, 2, 1, 0),
        b"hhea": struct.pack(">I3h24xH", 1 << 16, 13 * UNITS_A_PIXEL, -4 * UNITS_A_PIXEL, 0, count),
        b"hmtx": metrics,
        b"loca": b"".join(struct.pack(">I", sum(map(len, outlines[:i]))) for i in range(count + 1)),
        # Room for instructions keeps FreeType's own hinter from moving the edges.
        b"maxp": struct.pack(">I3H4xH10xH4x", 1 << 16, count, 4, 1, 1, 1),
        b"name": struct.pack(">3H", 0, len(names), 6 + len(records)) + records + texts,
    }
    directory, body = struct.pack(">IH6x", 1 << 16, len(tables)), b""
    for tag, table in tables.items():
        directory += struct.pack(">4s4x2I", tag, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body


def spritefont(name="Boxes", regions=((" ", " "), ("A", "A"), ("j", "j")), **elements):
    elements = {"FontName": name, "Size": 12, "UseKerning": "true", **elements}
    listed = "".join(
        f"<CharacterRegion><Start>&#{ord(first)};</Start><End>&#{ord(last)};</End></CharacterRegion>"
        for first, last in regions
    )
    lines = [f"<{key}>{value}</{key}>" for key, value in elements.items() if value is not None]
    lines.append(f"<CharacterRegions>{listed}</CharacterRegions>")
    return "\n".join(
        ['<XnaContent><Asset Type="FontDescription">', *lines, "</Asset></XnaContent>"]
    )


def sheet():
    """Three cells in two rows: an empty one, a red dot in a clear one, and a faint blue one."""
    image = Image.new("RGBA", (11, 10), MAGENTA)
    image.paste((0, 0, 0, 0), (1, 1, 4, 5))
    image.paste((0, 0, 0, 0), (5, 1, 10, 5))
    image.putpixel((7, 2), (255, 0, 0, 255))
    image.paste((0, 0, 255, 51), (1, 6, 3, 9))
    return saved(image)


def tone(kind, subtype=None, rate=44100, **options):
    """Half a second of `sine`."""
    soundfile.write(out := io.BytesIO(), sine(rate), rate, subtype, format=kind, **options)
    return out.getvalue()


def sine(rate=44100):
    return numpy.sin(numpy.arange(rate // 2) * 2 * numpy.pi * 220 / rate) / 2


def item(line, processor="", **parameters):
    settings = [f"/processorParam:{key}={value}" for key, value in parameters.items()]
    return "\n".join([f"/processor:{processor}", *settings, f"/build:{line}", ""])


@dataclass
class Result:
    status: int
    files: dict[str, bytes]
    messages: str  # With paths from the project's folder.


def pack_project(folder, capsys, project, files, *flags):
    """Packs folder/Content/Content.mgcb into folder/out."""
    content, out = Path(folder, "Content"), Path(folder, "out")
    write_files(folder, {"schema.toml": "[content.GfTexture2D]"})
    write_files(content, {"Content.mgcb": project, **files})
    arguments = [folder / "schema.toml", content / "Content.mgcb", "-o", out, "-q", *flags]
    try:
        status, errors = run([str(each) for each in arguments]), ""
    except InputError as error:
        status, errors = 2, f"{error}\n"
    paths = [path for path in out.rglob("*") if path.is_file()]
    written = {path.relative_to(out).as_posix(): path.read_bytes() for path in paths}
    messages = (capsys.readouterr().err + errors).replace(str(content / "_")[:-1], "")
    return Result(status, written, messages)
