"""The options of a run, and the assets that come from a file instead of from data."""

from dataclasses import dataclass

from gfgen.pack.errors import optional_module
from gfgen.pack.sound import sound_effect

MEDIA = {"GfTexture2D": "image", "GfSoundEffect": "sound"}


@dataclass(frozen=True)
class Options:
    premultiply: bool = True
    mipmaps: bool = False
    lz4: bool = False
    root_type: str | None = None  # For data files with no "$type".


def convert(kind: str, data: bytes, options: Options) -> bytes:
    """Gives the bare object for an image or a sound."""
    if kind == "sound":
        return sound_effect(data)
    optional_module("PIL.Image", "Pillow", "packing images")
    from gfgen.pack.image import texture2d

    return texture2d(data, options.premultiply, options.mipmaps)
