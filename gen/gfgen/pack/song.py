"""A song is a media file, and a small asset that names it."""

import io
from dataclasses import dataclass

from gfgen.pack import audio
from gfgen.pack.errors import PackError, Warn, optional_module
from gfgen.pack.wav import Wav, is_wav


@dataclass(frozen=True)
class Song:
    media: bytes
    extension: str
    duration_ms: int


def song(data: bytes, quality: str, warn: Warn) -> Song:
    """Ogg Vorbis is the one format that both FNA and MonoGame's DesktopGL play."""
    if extension := audio.only_copied_as(data):
        warn(
            "WMA and AAC cannot be decoded, so the song is copied as it is; "
            "FNA and MonoGame's DesktopGL play only Ogg Vorbis"
        )
        return Song(data, extension, _duration_ms(data))
    if is_wav(data):
        Wav(data)  # libsndfile would take a file that is cut short.
    if vorbis := audio.to_vorbis(data, quality):
        return Song(vorbis[0], ".ogg", vorbis[1])
    raise PackError("not a sound in a known format; export it as Ogg Vorbis")


def _duration_ms(data: bytes) -> int:
    tinytag = optional_module("tinytag", "tinytag", "packing WMA and AAC songs")
    try:
        seconds = tinytag.TinyTag.get(file_obj=io.BytesIO(data), tags=False).duration
    except tinytag.TinyTagException:
        seconds = None
    if not seconds or not 0 < seconds < 2**31 / 1000:
        raise PackError("the song is damaged: it does not say how long it is")
    return int(seconds * 1000)
