"""PNG and JPEG files as Texture2D objects. Importing this needs Pillow."""

import io
import struct

from PIL import Image, ImageChops, ImageOps, UnidentifiedImageError

from gfgen.pack.container import blob
from gfgen.pack.errors import PackError

SURFACE_COLOR = 0
LONGEST_SIDE = 16384
MOST_PIXELS = 8192 * 8192
TOO_LARGE = f"the image is too large; the limits are {LONGEST_SIDE} a side and {MOST_PIXELS} pixels"
PNG_BIT_DEPTH_OFFSET = 24


def texture2d(data: bytes, premultiply: bool, mipmaps: bool) -> bytes:
    image = _decode(data)
    if premultiply:
        *colors, alpha = image.split()
        # multiply rounds down, as XNA does. The mode keeps resize from weighting by alpha again.
        image = Image.merge("RGBa", [*(ImageChops.multiply(c, alpha) for c in colors), alpha])
    levels = [image]
    while mipmaps and levels[-1].size != (1, 1):
        width, height = levels[-1].size
        half = max(1, width // 2), max(1, height // 2)
        levels.append(levels[-1].resize(half, Image.Resampling.BOX))
    header = struct.pack("<iIII", SURFACE_COLOR, *image.size, len(levels))
    return b"".join([header, *(blob(level.tobytes()) for level in levels)])


def _decode(data: bytes) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
        if max(image.size) > LONGEST_SIDE or image.width * image.height > MOST_PIXELS:
            raise PackError(TOO_LARGE)
        depth = data[PNG_BIT_DEPTH_OFFSET] if image.format == "PNG" else 8
        ImageOps.exif_transpose(image, in_place=True)
        return _to_rgba(image, depth)
    except UnidentifiedImageError:
        raise PackError("not a PNG or JPEG image") from None
    except Image.DecompressionBombError:
        raise PackError(TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, TypeError, struct.error) as error:
        raise PackError(f"the image is damaged: {error}") from None


def _to_rgba(image: Image.Image, depth: int) -> Image.Image:
    """Pillow clips 16-bit grey, and leaves a transparent colour at the file's own bit depth."""
    key = image.info.get("transparency")
    if image.mode.startswith("I"):
        wide = image.convert("I")
        grey = wide.point([value >> 8 for value in range(1 << 16)], "L")
        alpha = wide.point([0 if value == key else 255 for value in range(1 << 16)], "L")
        return Image.merge("RGBA", (grey, grey, grey, alpha))
    if image.mode == "RGB" and key is not None and depth == 16:
        image.info["transparency"] = tuple(channel >> 8 for channel in key)
    elif image.mode == "L" and key is not None and key < 1 << depth:
        image.info["transparency"] = key * 255 // ((1 << depth) - 1)
    return image.convert("RGBA")
