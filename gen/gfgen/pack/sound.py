"""WAV files as SoundEffect objects. The standard wave module knows neither floats nor loops."""

import struct

from gfgen.pack.container import blob
from gfgen.pack.errors import PackError

PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
SAMPLE_BITS = {PCM: (8, 16, 24, 32), FLOAT: (32,)}
ENCODINGS = {
    PCM: "PCM",
    FLOAT: "float",
    2: "ADPCM",
    6: "A-law",
    7: "mu-law",
    17: "ADPCM",
    85: "MP3",
}
# Programs that write to a pipe cannot go back to fill in sizes, and leave one at least this large.
UNKNOWN_SIZE = 0x7FFF0000


def sound_effect(wav: bytes) -> bytes:
    chunks = _chunks(wav)
    tag, channels, rate, bits = _format(chunks[b"fmt "])
    frame_size = channels * bits // 8
    frames = len(chunks[b"data"]) // frame_size
    if frames == 0:
        raise PackError("the sound has no samples")
    loop = _loop(chunks.get(b"smpl", b""), frames)
    try:
        header = struct.pack(
            "<HHIIHHH", tag, channels, rate, rate * frame_size, frame_size, bits, 0
        )
        timing = struct.pack("<iii", *loop, frames * 1000 // rate)
    except struct.error:
        raise PackError(f"{channels} channels at {rate} Hz do not fit a SoundEffect") from None
    return blob(header) + blob(chunks[b"data"][: frames * frame_size]) + timing


def _chunks(wav: bytes) -> dict[bytes, bytes]:
    if wav[:4] != b"RIFF" or wav[8:12] != b"WAVE":
        raise PackError("not a RIFF WAVE file; export it as a 16-bit PCM WAV")
    chunks: dict[bytes, bytes] = {}
    at = 12
    while at + 8 <= len(wav):
        name, size = struct.unpack_from("<4sI", wav, at)
        at += 8
        left = len(wav) - at
        if name == b"data" and (size >= UNKNOWN_SIZE or (size == 0 and _riff_size_unset(wav))):
            size = left
        if name == b"data" and size > left:
            raise PackError(f"the file is cut short: it has {left} of {size} bytes of samples")
        chunks.setdefault(name, wav[at : at + size])
        at += size
        # An odd chunk should be padded with a zero, but some programs leave that out.
        if size % 2 and not wav[at : at + 1].isalpha():
            at += 1
    for needed in ("fmt ", "data"):
        if needed.encode() not in chunks:
            raise PackError(f"the WAV file has no '{needed}' chunk")
    return chunks


def _riff_size_unset(wav: bytes) -> bool:
    return int.from_bytes(wav[4:8], "little") != len(wav) - 8


def _format(chunk: bytes) -> tuple[int, int, int, int]:
    if len(chunk) < 16:
        raise PackError("the WAV file's 'fmt ' chunk is cut short")
    tag, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", chunk)
    if tag == EXTENSIBLE and len(chunk) >= 26:
        (tag,) = struct.unpack_from("<H", chunk, 24)
    whole_bits = (bits + 7) // 8 * 8  # 12 or 20 bits lie at the top of whole bytes.
    if whole_bits not in SAMPLE_BITS.get(tag, ()):
        encoding = ENCODINGS.get(tag, f"format {tag:#x}")
        raise PackError(f"{bits}-bit {encoding} cannot be packed; export it as a 16-bit PCM WAV")
    if channels == 0 or rate == 0:
        raise PackError(f"the WAV file claims {channels} channels at {rate} Hz")
    return tag, channels, rate, whole_bits


def _loop(sampler: bytes, frames: int) -> tuple[int, int]:
    """Returns the start and length of the first loop, or of the whole sound."""
    if len(sampler) < 60 or struct.unpack_from("<I", sampler, 28) == (0,):
        return 0, frames
    first, last = struct.unpack_from("<II", sampler, 44)
    if last == frames:  # The end is inclusive, but some editors write it as exclusive.
        last -= 1
    if not first <= last < frames:
        raise PackError(f"the loop from frame {first} to {last} is outside the {frames} frames")
    return first, last - first + 1
