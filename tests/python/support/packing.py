"""What the tests of `gfgen pack` share."""

import io
import json
import os
import struct
import zlib
from pathlib import Path

from PIL import Image

from gfgen.commands.pack import run
from gfgen.errors import InputError


def write_files(folder, files):
    """A value that is neither bytes nor text is written as JSON."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, bytes | str) else json.dumps(content)
        path.write_bytes(text.encode() if isinstance(text, str) else text)


def pack(folder, files, *flags, schema="[content.GfTexture2D]"):
    """Packs folder/src into folder/out, and returns each asset's bytes by name."""
    write_files(folder, {"schema.toml": schema, **{f"src/{k}": v for k, v in files.items()}})
    out = folder / "out"
    assert run([str(folder / "schema.toml"), str(folder / "src"), "-o", str(out), *flags]) == 0
    return {p.relative_to(out).as_posix()[:-4]: p.read_bytes() for p in out.rglob("*.xnb")}


def refusal(folder, files, *flags, **options):
    """Returns the errors of a run that must fail and write nothing, without the sources' folder."""
    try:
        pack(folder, files, *flags, **options)
    except InputError as error:
        assert {path.name for path in folder.iterdir()} == {"schema.toml", "src"}
        return str(error).replace(f"{folder / 'src'}{os.sep}", "")
    raise AssertionError("the run succeeded")


def split(xnb):
    """Returns a plain file's reader names, its count of shared resources, and its objects."""
    assert struct.unpack_from("<3scBBI", xnb) == (b"XNB", b"d", 5, 0, len(xnb))
    stream = io.BytesIO(xnb[10:])

    def varint():
        byte = stream.read(1)[0]
        return byte if byte < 128 else byte - 128 + 128 * varint()

    readers = [stream.read(varint() + 4)[:-4].decode() for _ in range(varint())]
    return readers, varint(), stream.read()


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def dot(*color):
    return saved(Image.new("RGBA", (1, 1), color))


def png(width, depth, color_type, row, **chunks):
    """One row of pixels, in forms that Pillow does not write."""
    header = struct.pack(">IIBBBBB", width, 1, depth, color_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + row), "IEND": b""}
    named = [name.encode() + data for name, data in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in named
    )


def chunk(name, data):
    return name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def fmt(tag=1, channels=1, rate=8000, bits=16, extra=b""):
    frame = channels * bits // 8
    return chunk(
        b"fmt ", struct.pack("<HHIIHH", tag, channels, rate, rate * frame, frame, bits) + extra
    )


def wav(*chunks):
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks))
