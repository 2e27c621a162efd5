"""Decodes and encodes compressed sound, through libsndfile."""

import io
import struct
import zlib
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from gfgen.pack import mp3
from gfgen.pack.container import LARGEST_PAYLOAD
from gfgen.pack.errors import PackError, optional_module
from gfgen.pack.wav import PCM, Samples

_BLOCK_FRAMES = 8192  # libvorbis keeps each block on the stack.
_COMPRESSION = {"low": 0.8, "medium": 0.6, "best": 0.4}
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def _soundfile() -> ModuleType:
    return optional_module("soundfile", "soundfile", "packing compressed sound")


def only_copied_as(data: bytes) -> str | None:
    """The extension for the two formats that MGCB takes and libsndfile cannot decode."""
    if data.startswith(b"\x30\x26\xb2\x75"):
        return ".wma"
    return ".m4a" if data[4:8] == b"ftyp" else None


class _Input(io.BytesIO):
    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        """A damaged file can ask for a place before its start, and a callback must not raise."""
        return super().seek(max(offset, 0) if whence == io.SEEK_SET else offset, whence)


def _open(data: bytes) -> Any:
    try:
        sound = _soundfile().SoundFile(_Input(mp3.recounted(data)))
    except _soundfile().SoundFileError:
        return None
    # The binding seeks after each read if it can, and a seek makes an MP3 click.
    sound.seekable = lambda: False
    return sound


def _blocks(sound: Any) -> Iterator[Any]:
    """Floats from -1 to 1. libsndfile's own integers wrap around where lossy sound overshoots."""
    try:
        while len(block := sound.read(_BLOCK_FRAMES, "float32", always_2d=True)):
            yield block.clip(-1, 1)
    except _soundfile().SoundFileError as error:
        raise PackError(f"the sound is damaged: {error}") from None


def decode(data: bytes) -> Samples | None:
    """Gives 16-bit PCM, or None for an unknown format."""
    if (sound := _open(data)) is None:
        return None
    with sound:
        pcm = bytearray()
        for block in _blocks(sound):
            pcm += (block * 32768).round().clip(max=32767).astype("<i2").tobytes()
            if len(pcm) > LARGEST_PAYLOAD:
                raise PackError(f"the sound decodes to over {LARGEST_PAYLOAD >> 20} MiB")
        return Samples(PCM, sound.channels, sound.samplerate, 16, bytes(pcm))


def to_vorbis(data: bytes, quality: str) -> tuple[bytes, int] | None:
    """Gives an Ogg Vorbis file and its milliseconds, or None for an unknown format."""
    if (sound := _open(data)) is None:
        return None
    with sound:
        if sound.subtype == "VORBIS":
            frames = sum(map(len, _blocks(sound)))
        else:
            data, frames = _encode(sound, quality)
        if frames == 0:
            raise PackError("the sound has no samples")
        return data, frames * 1000 // sound.samplerate


def _encode(sound: Any, quality: str) -> tuple[bytes, int]:
    # libsndfile crashes, instead of failing, outside what libvorbis can encode.
    if not (1000 <= sound.samplerate <= 192000 and sound.channels <= 8):
        described = f"{sound.channels} channels at {sound.samplerate} Hz"
        raise PackError(f"Ogg Vorbis cannot hold {described}; export it as stereo at 44100 Hz")
    out, frames = io.BytesIO(), 0
    shape = sound.samplerate, sound.channels, "VORBIS"
    with _soundfile().SoundFile(
        out, "w", *shape, format="OGG", compression_level=_COMPRESSION[quality]
    ) as song:
        for block in _blocks(sound):
            song.write(block)
            frames += len(block)
    return _with_fixed_serial(out.getvalue()), frames


def _with_fixed_serial(ogg: bytes) -> bytes:
    """libsndfile numbers each stream at random, which would change the file on every run."""
    pages, at = bytearray(ogg), 0
    while at < len(pages):
        body = at + 27 + pages[at + 26]
        end = body + sum(pages[at + 27 : body])
        struct.pack_into("<I", pages, at + 14, 1)
        struct.pack_into("<I", pages, at + 22, 0)
        # Ogg's checksum is zlib's, with the bits reversed and without the two inversions.
        crc = zlib.crc32(pages[at:end].translate(_REVERSED_BITS), 0xFFFFFFFF) ^ 0xFFFFFFFF
        pages[at + 22 : at + 26] = crc.to_bytes(4, "big").translate(_REVERSED_BITS)
        at = end
    return bytes(pages)
