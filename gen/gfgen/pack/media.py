"""The assets that come from a file instead of from data."""

from gfgen.pack.errors import Warn, optional_module
from gfgen.pack.options import Options
from gfgen.pack.sound import sound_effect

MEDIA = {"GfTexture2D": "image", "GfSoundEffect": "sound"}


def need_pillow(purpose: str) -> None:
    optional_module("PIL.Image", "Pillow", purpose)


def convert(kind: str, data: bytes, any_format: bool, options: Options, warn: Warn) -> bytes:
    """Gives the bare object for an image or a sound: PNG, JPEG and WAV, or any format."""
    if kind == "sound":
        return sound_effect(data, any_format, options, warn)
    need_pillow("packing images")
    from gfgen.pack.texture import texture2d

    return texture2d(data, any_format, options, warn)
