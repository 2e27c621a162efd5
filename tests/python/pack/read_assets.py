"""Reads packed stock assets back, by the XNB format alone."""

import io
import struct
from types import SimpleNamespace

from packing import split


class _Stream(io.BytesIO):
    def take(self, layout):
        return struct.unpack(f"<{layout}", self.read(struct.calcsize(f"<{layout}")))

    def blob(self):
        return self.read(*self.take("I"))

    def character(self):
        first = self.read(1)
        return (first + self.read((first >= b"\xc0") + (first >= b"\xe0"))).decode()

    def list(self, read_item):
        return [read_item() for _ in range(self.take("xI")[0])]

    def texture(self):
        surface, width, height, count = self.take("xiIII")
        levels = [self.blob() for _ in range(count)]
        pixels = list(struct.iter_unpack("4B", levels[0]))
        return SimpleNamespace(surface=surface, size=(width, height), levels=levels, pixels=pixels)


def _open(xnb, reader):
    readers, _, body = split(xnb)
    assert readers[0].split(",")[0] == f"Microsoft.Xna.Framework.Content.{reader}"
    return _Stream(body)


def read_texture(xnb):
    return _open(xnb, "Texture2DReader").texture()


def read_sound(xnb):
    stream = _open(xnb, "SoundEffectReader")
    stream.read(1)
    tag, channels, rate, _, _, bits, _ = struct.unpack("<HHIIHHH", stream.blob())
    return SimpleNamespace(
        format=(tag, channels, rate, bits), samples=stream.blob(), timing=stream.take("3i")
    )


def read_song(xnb):
    """The media file's name, and the milliseconds."""
    stream = _open(xnb, "SongReader")
    return stream.read(*stream.take("xB")).decode(), *stream.take("xi")


def read_font(xnb):
    stream = _open(xnb, "SpriteFontReader")
    stream.read(1)
    texture = stream.texture()
    bounds, cropping = (stream.list(lambda: stream.take("4i")) for _ in range(2))
    characters = stream.list(stream.character)
    line_spacing, spacing = stream.take("if")
    kerning = stream.list(lambda: stream.take("3f"))
    default = stream.character() if stream.take("?")[0] else None
    assert not stream.read()
    assert characters == sorted(set(characters))  # MonoGame refuses any other order.
    glyphs = {}
    for character, (x, y, w, h), crop, kern in zip(
        characters, bounds, cropping, kerning, strict=True
    ):
        assert 0 <= x <= texture.size[0] - w
        assert 0 <= y <= texture.size[1] - h
        starts = (row * texture.size[0] + x for row in range(y, y + h))
        pixels = [pixel for start in starts for pixel in texture.pixels[start : start + w]]
        glyphs[character] = SimpleNamespace(size=(w, h), cropping=crop, kerning=kern, pixels=pixels)
    return SimpleNamespace(
        texture=texture, glyphs=glyphs, line_spacing=line_spacing, spacing=spacing, default=default
    )
