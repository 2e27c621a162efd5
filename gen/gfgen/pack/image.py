"""Image files as upright RGBA pixels. Importing this needs Pillow."""

import io
import struct
from contextlib import suppress

from PIL import ExifTags, Image, UnidentifiedImageError

from gfgen.pack.errors import PackError
from gfgen.pack.png import SIGNATURE, Png

LONGEST_SIDE = 16384
MOST_PIXELS = 8192 * 8192
TOO_LARGE = f"the image is too large; the limits are {LONGEST_SIDE} a side and {MOST_PIXELS} pixels"
# TGA has no signature, so it is tried last.
_FORMATS = "JPEG BMP GIF TIFF WEBP DDS PSD ICO PCX PPM QOI SGI JPEG2000 AVIF TGA"
_BMP_INFO_SIZE = 40  # OS/2's header is shorter, and has no 32-bit form.
_FAULTS = (OSError, SyntaxError, ValueError, TypeError, IndexError, EOFError, struct.error)
_UPRIGHT: dict[object, Image.Transpose] = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def check_size(size: tuple[int, int]) -> None:
    if max(size) > LONGEST_SIDE or size[0] * size[1] > MOST_PIXELS:
        raise PackError(TOO_LARGE)


def decode(data: bytes, any_format: bool) -> Image.Image:
    """Takes PNG and JPEG, or every common format. Of several frames, it takes the first."""
    try:
        if data.startswith(SIGNATURE):
            png = Png(data)
            check_size(png.size)
            image, orientation = png.rgba(), png.orientation()
        else:
            image, orientation = _decode_other(data, any_format)
    except UnidentifiedImageError:
        kinds = "an image in a known format" if any_format else "a PNG or JPEG image"
        raise PackError(f"not {kinds}") from None
    except Image.DecompressionBombError:
        raise PackError(TOO_LARGE) from None
    except NotImplementedError as error:
        raise PackError(f"this kind of image cannot be read: {error}") from None
    except _FAULTS as error:
        raise PackError(f"the image is damaged: {error}") from None
    return image.transpose(_UPRIGHT[orientation]) if orientation in _UPRIGHT else image


def _decode_other(data: bytes, any_format: bool) -> tuple[Image.Image, object]:
    formats = ["JPEG"]
    if any_format:
        Image.init()
        formats = [name for name in _FORMATS.split() if name in Image.OPEN]
    image = Image.open(io.BytesIO(data), formats=formats)
    check_size(image.size)
    image.load()
    if _is_plain_32_bit_bmp(image, data):
        return _with_fourth_byte_as_alpha(image, data), None
    if image.format == "TGA" and image.mode == "RGBA" and data[16] == 16:
        # Programs disagree on what the top bit means, and MonoGame ignores it.
        image.putalpha(255)
    orientation = None
    with suppress(*_FAULTS):
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    return _to_rgba(image), orientation


def _is_plain_32_bit_bmp(image: Image.Image, data: bytes) -> bool:
    is_plain = image.format == "BMP" and image.info["compression"] == 0
    return is_plain and data[14] >= _BMP_INFO_SIZE and data[28] == 32


def _with_fourth_byte_as_alpha(image: Image.Image, data: bytes) -> Image.Image:
    """Pillow drops that byte, but XNA and MonoGame keep it, and their glyph sheets rely on it."""
    start, height = struct.unpack_from("<I8xi", data, 10)
    direction = -1 if height > 0 else 1
    whole = Image.frombytes("RGBA", image.size, data[start:], "raw", "BGRA", 0, direction)
    # A program that knows nothing of alpha leaves zeros there.
    return whole if whole.getchannel("A").getbbox() else image.convert("RGBA")


def _to_rgba(image: Image.Image) -> Image.Image:
    """Pillow would clip grey that has more than 8 bits."""
    if image.mode == "F":
        image = image.point(lambda value: value * 255 + 0.5)
    elif image.mode.startswith("I"):
        image = image.convert("I").point([value >> 8 for value in range(1 << 16)], "L")
    return image.convert("RGBA")
