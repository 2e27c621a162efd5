"""Images as Texture2D objects. Importing this needs Pillow."""

import struct
from collections.abc import Iterator

from PIL import Image, ImageChops, ImageMath

from gfgen.pack import dds
from gfgen.pack.container import blob
from gfgen.pack.errors import Warn
from gfgen.pack.image import check_size, decode
from gfgen.pack.options import Color, Options
from gfgen.pack.png import differs_from

SURFACE_COLOR = 0
# The weight of a clear pixel's colour: nothing beside a visible one, and all where none is.
_CLEAR_WEIGHT = 1e-4


def texture2d(data: bytes, any_format: bool, options: Options, warn: Warn) -> bytes:
    if any_format and (blocks := dds.compressed_levels(data)):
        check_size(blocks.size)
        if (options.mipmaps and len(blocks.levels) == 1) or options.power_of_two or options.square:
            warn("a compressed DDS file is stored as it is, with its own size and mipmaps")
        return _stored(blocks.surface, blocks.size, blocks.levels)
    image = decode(data, any_format)
    if options.color_key:
        image = _keyed(image, options.color_key)
    if options.premultiply:
        image = premultiplied(image)
    if (size := _wanted_size(image.size, options)) != image.size:
        check_size(size)
        image = _resized(image, size, Image.Resampling.BILINEAR)
    return from_pixels(image, options.mipmaps)


def from_pixels(image: Image.Image, mipmaps: bool = False) -> bytes:
    levels = _levels(image) if mipmaps else [image]
    return _stored(SURFACE_COLOR, image.size, [level.tobytes() for level in levels])


def premultiplied(image: Image.Image) -> Image.Image:
    *colors, alpha = image.split()
    # multiply rounds down, as XNA does. The mode keeps resize from weighting by alpha again.
    return Image.merge("RGBa", [*(ImageChops.multiply(each, alpha) for each in colors), alpha])


def _stored(surface: int, size: tuple[int, int], levels: list[bytes]) -> bytes:
    return b"".join([struct.pack("<iIII", surface, *size, len(levels)), *map(blob, levels)])


def _keyed(image: Image.Image, key: Color) -> Image.Image:
    kept = differs_from(list(image.split()), list(key))
    return Image.composite(image, Image.new("RGBA", image.size), kept)


def _wanted_size(size: tuple[int, int], options: Options) -> tuple[int, int]:
    width, height = (max(size),) * 2 if options.square else size
    if options.power_of_two:
        return 1 << (width - 1).bit_length(), 1 << (height - 1).bit_length()
    return width, height


def _levels(image: Image.Image) -> Iterator[Image.Image]:
    yield image
    while image.size != (1, 1):
        half = max(1, image.width // 2), max(1, image.height // 2)
        yield (image := _resized(image, half, Image.Resampling.BOX))


def _resized(image: Image.Image, size: tuple[int, int], method: Image.Resampling) -> Image.Image:
    """Straight colours are weighted by alpha in floats; Pillow's 8 bits lose faint ones."""
    if image.mode == "RGBa" or image.getchannel("A").getextrema() == (255, 255):
        return image.resize(size, method)
    *colors, alpha = image.split()
    weight = alpha.convert("F").point(lambda value: value + _CLEAR_WEIGHT)
    total = weight.resize(size, method)
    bands = []
    for color in colors:
        weighted = ImageMath.lambda_eval(lambda v: v["c"] * v["w"], c=color, w=weight)
        mean = ImageMath.lambda_eval(
            lambda v: v["sum"] / v["total"] + 0.5, sum=weighted.resize(size, method), total=total
        )
        bands.append(mean.convert("L"))
    return Image.merge("RGBA", [*bands, alpha.resize(size, method)])
