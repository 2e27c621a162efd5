"""Prepares an MP3 for libsndfile, which needs a frame first and stops at the length it expects.

It takes that length from a Xing header, which may be stale, or else guesses it from one frame.
"""

import re
import struct
from collections.abc import Iterator

_LAYER_3 = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb][\x10-\xef].", re.DOTALL)
_PADDING = re.compile(rb"\0*")
_KILOBITS_V1 = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_KILOBITS_V2 = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_RATES = (44100, 48000, 32000, 0)
_HAS_COUNT, _HAS_SIZE = 1, 2


def recounted(data: bytes) -> bytes:
    """An MP3's frames, after a header that counts them. Any other file comes back as it is."""
    start = _after_tags(data, 0)
    frames = list(_frames(data, start)) if _frame_size(data, start) else []
    if not frames:
        return data
    at = _xing_offset(frames[0])
    flags = int.from_bytes(frames[0][at + 4 : at + 8])
    is_xing = frames[0][at : at + 4] in (b"Xing", b"Info") and len(frames[0]) >= at + 16
    if is_xing and flags & _HAS_COUNT:  # It also says how much silence the encoder added.
        header = bytearray(frames.pop(0))
    else:
        # No checksum, and a bit rate that makes room for the count.
        flags, (_, kind, rate, mode) = _HAS_COUNT, frames[0][:4]
        bare = bytes((0xFF, kind | 1, rate & 0x0C | 0x90, mode))
        header = bytearray(bare.ljust(_frame_size(bare, 0), b"\0"))
        struct.pack_into(">4sI", header, at, b"Xing", flags)
    struct.pack_into(">I", header, at + 8, len(frames))
    if flags & _HAS_SIZE:
        struct.pack_into(">I", header, at + 12, len(header) + sum(map(len, frames)))
    return b"".join([header, *frames])


def _after_tags(data: bytes, at: int) -> int:
    """Passes ID3 tags, and the zeros that tag editors leave."""
    while True:
        padding = _PADDING.match(data, at)
        at = padding.end() if padding else at
        if not data.startswith(b"ID3", at):
            return at
        size = data[at + 6 : at + 10]
        at = min(len(data), at + 10 + sum(byte << 21 - 7 * i for i, byte in enumerate(size)))


def _frames(data: bytes, at: int) -> Iterator[bytes]:
    in_step = True
    while found := _LAYER_3.search(data, start := _after_tags(data, at)):
        at, size = found.start(), _frame_size(data, found.start())
        # Other bytes, such as a cover picture's, can look like one header but hardly like two.
        in_step = (in_step and at == start) or bool(_frame_size(data, at + size))
        if in_step := in_step and 0 < size <= len(data) - at:
            yield data[at : at + size]
        at += size if in_step else 1


def _frame_size(data: bytes, at: int) -> int:
    """0 if no frame starts there."""
    if not _LAYER_3.match(data, at):
        return 0
    version, sizes = data[at + 1] >> 3 & 3, data[at + 2]
    rate = _RATES[sizes >> 2 & 3] >> {3: 0, 2: 1, 0: 2}[version]
    samples, kilobits = (1152, _KILOBITS_V1) if version == 3 else (576, _KILOBITS_V2)
    return rate and samples * 125 * kilobits[sizes >> 4] // rate + (sizes >> 1 & 1)


def _xing_offset(frame: bytes) -> int:
    is_v1, is_mono = frame[1] & 0x18 == 0x18, frame[3] >> 6 == 3
    return 4 + ((17 if is_mono else 32) if is_v1 else (9 if is_mono else 17))
