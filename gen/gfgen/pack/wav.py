"""Reads WAV files. The standard wave module knows neither floats nor loops."""

import struct
from dataclasses import dataclass

from gfgen.pack.errors import PackError, Warn

PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
_PLAIN_BITS = {PCM: (8, 16, 24, 32), FLOAT: (32,)}
_ENCODINGS = {
    PCM: "PCM",
    FLOAT: "float",
    2: "ADPCM",
    6: "A-law",
    7: "mu-law",
    17: "ADPCM",
    85: "MP3",
}
# Programs that write to a pipe cannot go back to fill in sizes, and leave one at least this large.
_UNKNOWN_SIZE = 0x7FFF0000
_SIGN_OF = bytes(128) + b"\xff" * 128


@dataclass(frozen=True)
class Samples:
    """Interleaved and little-endian."""

    tag: int
    channels: int
    rate: int
    bits: int
    data: bytes

    @property
    def frame_size(self) -> int:
        return self.channels * self.bits // 8

    @property
    def frames(self) -> int:
        return len(self.data) // self.frame_size


class Wav:
    def __init__(self, data: bytes) -> None:
        self._chunks = _chunks(data)
        header = self._chunks[b"fmt "]
        if len(header) < 16:
            raise PackError("the WAV file's 'fmt ' chunk is cut short")
        fields = struct.unpack_from("<HHIIHH", header)
        self._tag, self._channels, self._rate, self._byte_rate, self._block, self._bits = fields
        if self._tag == EXTENSIBLE and len(header) >= 26:
            (self._tag,) = struct.unpack_from("<H", header, 24)
        if self._channels == 0 or self._rate == 0:
            raise PackError(f"the WAV file claims {self._channels} channels at {self._rate} Hz")

    @property
    def encoding(self) -> str:
        return f"{self._bits}-bit {_ENCODINGS.get(self._tag, f'format {self._tag:#x}')}"

    def samples(self) -> Samples | None:
        """None if they need decoding."""
        width = (self._bits + 7) // 8  # 12 or 20 bits lie at the top of whole bytes.
        if 8 * width not in _PLAIN_BITS.get(self._tag, ()):
            return None
        data = self._chunks[b"data"]
        slot, rest = divmod(self._block, self._channels)
        # Many programs get one of the two sizes wrong, so padding counts only if both allow it.
        if slot > width and self._byte_rate != self._rate * self._channels * width:
            unpadded = None if rest or self._tag != PCM else _unpadded(data, width, slot)
            if unpadded is None:
                raise PackError(
                    f"{self._channels} channels of {self.encoding} do not fill its frames of "
                    f"{self._block} bytes; export it as a 16-bit PCM WAV"
                )
            data = unpadded
        return Samples(self._tag, self._channels, self._rate, 8 * width, data)

    def loop(self, frames: int, warn: Warn) -> tuple[int, int]:
        """Returns the start and length of the first loop, or of the whole sound."""
        sampler = self._chunks.get(b"smpl", b"")
        if len(sampler) < 60 or struct.unpack_from("<I", sampler, 28) == (0,):
            return 0, frames
        direction, first, last = struct.unpack_from("<III", sampler, 40)
        if last == frames:  # The end is inclusive, but some editors write it as exclusive.
            last -= 1
        if not first <= last < frames:
            raise PackError(f"the loop from frame {first} to {last} is outside the {frames} frames")
        if direction:
            warn("its loop runs backward or to and fro, and is stored as a forward loop")
        return first, last - first + 1


def is_wav(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WAVE"


def bytes_of_each(data: bytes, slot: int, first: int, width: int) -> bytes:
    """Keeps `width` bytes of every `slot`, starting with the `first`."""
    count = len(data) // slot
    kept = bytearray(count * width)
    for byte in range(width):
        kept[byte::width] = data[first + byte : count * slot : slot]
    return bytes(kept)


def _unpadded(data: bytes, width: int, slot: int) -> bytes | None:
    """The format puts padding below a sample, and ALSA puts it above. Only the data tells which."""

    def column(byte: int) -> bytes:
        return bytes_of_each(data, slot, byte, 1)

    zeros, signs = bytes(len(data) // slot), column(width - 1).translate(_SIGN_OF)
    if all(column(byte) == zeros for byte in range(slot - width)):
        return bytes_of_each(data, slot, slot - width, width)
    if all(column(byte) in (zeros, signs) for byte in range(width, slot)):
        return bytes_of_each(data, slot, 0, width)
    return None


def _chunks(wav: bytes) -> dict[bytes, bytes]:
    chunks: dict[bytes, bytes] = {}
    at = 12
    while at + 8 <= len(wav):
        name, size = struct.unpack_from("<4sI", wav, at)
        at += 8
        left = len(wav) - at
        if name == b"data" and (size >= _UNKNOWN_SIZE or (size == 0 and _riff_size_unset(wav))):
            size = left
        if name == b"data" and size > left:
            raise PackError(f"the file is cut short: it has {left} of {size} bytes of samples")
        if name == b"data" and size and name in chunks:
            raise PackError("the WAV file has two 'data' chunks; export it as a 16-bit PCM WAV")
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
