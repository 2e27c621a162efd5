"""The XNB container and its building blocks."""

import struct
from collections.abc import Collection

from gfgen.pack.errors import PackError, optional_module

DESKTOP_GL = b"d"  # A platform that both MonoGame and FNA load.
VERSION = 5
LZ4_FLAG = 0x40
HEADER_SIZE = 10
LARGEST_PAYLOAD = 1 << 30


def varint(value: int) -> bytes:
    out = bytearray()
    while value >= 0x80:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def string(text: str) -> bytes:
    try:
        encoded = text.encode()
    except UnicodeEncodeError:
        raise PackError("the text holds half of a surrogate pair, which UTF-8 cannot") from None
    return varint(len(encoded)) + encoded


def blob(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


def payload(readers: Collection[str], shared_count: int, objects: bytes | bytearray) -> bytes:
    manifest = b"".join(string(reader) + struct.pack("<i", 0) for reader in readers)
    return b"".join((varint(len(readers)), manifest, varint(shared_count), objects))


def wrap(body: bytes, compress: bool) -> bytes:
    """Puts the header on a payload. One that LZ4 does not shrink stays plain."""
    if len(body) > LARGEST_PAYLOAD:
        raise PackError(f"the asset takes {len(body)} bytes; the limit is {LARGEST_PAYLOAD}")
    flags = 0
    if compress:
        lz4 = optional_module("lz4.block", "lz4", "--lz4")
        # With store_size, the block starts with the u32 that XNB wants there.
        packed = lz4.compress(body, mode="high_compression", store_size=True)
        if len(packed) < len(body):
            body, flags = packed, LZ4_FLAG
    header = struct.pack("<3scBBI", b"XNB", DESKTOP_GL, VERSION, flags, HEADER_SIZE + len(body))
    return header + body


def is_lz4(asset: bytes) -> bool:
    return bool(asset[5] & LZ4_FLAG)
