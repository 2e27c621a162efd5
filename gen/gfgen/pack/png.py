"""PNG files, exactly. Pillow decodes the pixels; what it gets wrong or lets pass is done here."""

import io
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from PIL import ExifTags, Image, ImageChops

from gfgen.pack.errors import PackError

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, PALETTE = 0, 2, 3
_CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, 4: 2, 6: 4}
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_TEXTS_WITH_ORIENTATION = (b"XML:com.adobe.xmp\0", b"Raw profile type exif\0", b"exif\0")
# The first column and row of each pass, and its steps across and down.
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2))
_PASSES = (((0, 0, 1, 1),), (*_ADAM7, (0, 1, 1, 2)))


@dataclass(frozen=True)
class _Chunk:
    name: bytes
    whole: memoryview  # With its size, name and checksum.

    @property
    def data(self) -> memoryview:
        return self.whole[8:-4]


def _damaged(cause: str) -> PackError:
    return PackError(f"the image is damaged: {cause}")


class Png:
    """Metadata never reaches the decoder, so no size or fault of it can stop an image."""

    def __init__(self, data: bytes) -> None:
        self._chunks = _chunks(memoryview(data))
        header = self._data(b"IHDR")
        if len(header) != 13:
            raise _damaged("it has no header")
        width, height, self.depth, self._kind, interlace = struct.unpack(">IIBB2xB", header)
        if self._kind not in _CHANNELS or interlace >= len(_PASSES):
            raise _damaged("its header names no kind of PNG")
        self.size, self._passes = (width, height), _PASSES[interlace]

    def rgba(self) -> Image.Image:
        self._check_rows()
        key = self._data(b"tRNS")
        if self._kind == PALETTE and not self._data(b"PLTE"):
            raise _damaged("it has no palette")
        image = self._open()
        if self._kind not in (GREY, RGB):
            return image.convert("RGBA")
        largest = (1 << self.depth) - 1
        count = _CHANNELS[self._kind]
        words = struct.unpack_from(f">{count}H", key) if len(key) >= 2 * count else ()
        if self.depth == 16:
            high, low = self._halves(image)
            bands = [*high.split(), *low.split()] if words else []
            wanted = [word >> 8 for word in words] + [word & 0xFF for word in words]
        else:
            high = image.convert("L" if self._kind == GREY else "RGB")
            bands = list(high.split()) if words else []
            wanted = [(word & largest) * 255 // largest for word in words]
        result = high.convert("RGBA")
        if words:
            result.putalpha(differs_from(bands, wanted))
        return result

    def orientation(self) -> object:
        """Pillow reads it from a one-pixel image that has only the chunks which may hold it."""
        carriers = [
            chunk.whole
            for chunk in self._chunks
            if chunk.name == b"eXIf" or bytes(chunk.data[:24]).startswith(_TEXTS_WITH_ORIENTATION)
        ]
        if carriers:
            Image.new("1", (1, 1)).save(dot := io.BytesIO(), "PNG")
            header_end = len(SIGNATURE) + 25
            joined = b"".join([dot.getvalue()[:header_end], *carriers, dot.getvalue()[header_end:]])
            with suppress(OSError, SyntaxError, ValueError, TypeError, struct.error):
                return Image.open(io.BytesIO(joined)).getexif().get(ExifTags.Base.Orientation)
        return None

    def _data(self, name: bytes) -> bytes:
        return next((bytes(chunk.data) for chunk in self._chunks if chunk.name == name), b"")

    def _open(self) -> Image.Image:
        names = [name for name in _PIXEL_CHUNKS if name != b"tRNS" or self._kind == PALETTE]
        kept = [chunk.whole for name in names for chunk in self._chunks if chunk.name == name]
        return Image.open(io.BytesIO(b"".join([SIGNATURE, *kept])), formats=("PNG",))

    def _halves(self, image: Image.Image) -> tuple[Image.Image, Image.Image]:
        """The high and the low bytes of 16-bit samples."""
        if self._kind == GREY:
            pairs = Image.frombytes("LA", image.size, image.tobytes("raw", "I;16B"))
            return pairs.getchannel(0), pairs.getchannel(1)
        # Pillow keeps only the high bytes of colour. With the wrong byte order, it keeps the low.
        low = self._open()
        low.tile = [tile._replace(args="RGB;16L") for tile in low.tile]  # type: ignore[attr-defined]
        return image, low

    def _check_rows(self) -> None:
        """Pillow leaves missing rows black, and says nothing."""
        bits = self.depth * _CHANNELS[self._kind]
        missing = 0
        for left, top, across, down in self._passes:
            if columns := len(range(left, self.size[0], across)):
                missing += len(range(top, self.size[1], down)) * (1 + (columns * bits + 7) // 8)
        stream = zlib.decompressobj()
        for data in (chunk.data for chunk in self._chunks if chunk.name == b"IDAT"):
            # Small steps bound the memory, as data can grow a thousandfold.
            for at in range(0, len(data), 4096):
                try:
                    missing -= len(stream.decompress(data[at : at + 4096]))
                except zlib.error as error:
                    raise _damaged(str(error)) from None
                if missing <= 0:
                    return
        raise _damaged("its last rows are missing")


def differs_from(bands: list[Image.Image], values: list[int]) -> Image.Image:
    """A mask that is 0 where every band has its value, and 255 elsewhere."""
    masks = (
        band.point([0 if level == value else 255 for level in range(256)])
        for band, value in zip(bands, values, strict=True)
    )
    return reduce(ImageChops.lighter, masks)


def _chunks(data: memoryview) -> list[_Chunk]:
    chunks, at = [], len(SIGNATURE)
    while at + 12 <= len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        if name == b"IEND":
            break
        whole = data[at : at + size + 12]
        if name == b"CgBI":
            raise PackError("Xcode has rewritten this PNG for iOS; pack the original")
        if name in _PIXEL_CHUNKS and len(whole) < size + 12:
            raise _damaged("it is cut short")
        if name in _PIXEL_CHUNKS and zlib.crc32(whole[4:-4]) != int.from_bytes(whole[-4:]):
            raise _damaged(f"its {name.decode()} chunk has a wrong checksum")
        chunks.append(_Chunk(name, whole))
        at += size + 12
    return chunks
