"""DDS files whose blocks a Texture2D can hold as they are."""

import struct
from dataclasses import dataclass

from gfgen.pack.errors import PackError, UnsupportedError

_HEADER = struct.Struct("<12xII8xI52x4s24xI12x")
_CUBE_OR_VOLUME = 0x200 | 0x200000
# The surface format, and the bytes in a block of 4x4 pixels.
_FORMATS = {b"DXT1": (4, 8), b"DXT2": (5, 16), b"DXT3": (5, 16), b"DXT4": (6, 16), b"DXT5": (6, 16)}


@dataclass(frozen=True)
class Blocks:
    surface: int
    size: tuple[int, int]
    levels: list[bytes]


def compressed_levels(data: bytes) -> Blocks | None:
    """None for any file but a DDS in a DXT format."""
    if not data.startswith(b"DDS ") or len(data) < _HEADER.size:
        return None
    height, width, count, code, shape = _HEADER.unpack_from(data)
    if shape & _CUBE_OR_VOLUME:
        raise UnsupportedError("it is a cube or 3D texture")
    if code not in _FORMATS or not width or not height:
        return None
    surface, block_size = _FORMATS[code]
    levels, at = [], _HEADER.size
    for level in range(min(max(count, 1), max(width, height).bit_length())):
        across, down = ((max(1, side >> level) + 3) // 4 for side in (width, height))
        end = at + across * down * block_size
        if end > len(data):
            raise PackError("the image is damaged: it is cut short")
        levels.append(data[at:end])
        at = end
    return Blocks(surface, (width, height), levels)
