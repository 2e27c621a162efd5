"""Reads a save's file: its mark, CRC-32, format number, limits and CBOR."""

import os
import zlib
from typing import BinaryIO

import cbor2

from gfgen.saves.entry import NUMBERS, Entry, SaveError

FORMAT = 1
MAX_BYTES = 1 << 30
# These two are the runtime's, in gf_cbor.h.
MAX_ITEMS = 1 << 22
MAX_DEPTH = 160

# Every format has these after the head of its map, and then its number.
_MARK = cbor2.dumps("gfgen") + cbor2.dumps("save")
_FORMAT_KEY = cbor2.dumps("format")
_CRC_BYTES = 4
_BYTES, _TEXT, _ARRAY, _MAP, _TAG = range(2, 7)
_TYPED_ARRAYS = {tag for tag, _ in NUMBERS.values()}


def read_bytes(file: BinaryIO) -> bytearray:
    """Stops early at a file that is no save, or is too large. The file may be a pipe."""
    data = bytearray(file.read(1 + len(_MARK)))
    if not data:
        raise SaveError("the file is empty")
    if data[1:] != _MARK:
        raise SaveError("this is not a gfgen save, or its start is damaged")
    stated_size = os.fstat(file.fileno()).st_size
    while max(stated_size, len(data)) <= MAX_BYTES:
        if not (more := file.read(1 << 20)):
            return data
        data += more
    raise SaveError(f"the save is larger than the limit of {MAX_BYTES >> 30} GiB")


def _check_crc(data: bytearray) -> None:
    if zlib.crc32(memoryview(data)[:-_CRC_BYTES]) != int.from_bytes(data[-_CRC_BYTES:]):
        raise SaveError("the save is damaged: its CRC-32 is wrong, so it was cut short or changed")


def _check_format(data: bytearray) -> None:
    """It comes before decoding, since a later format may hold CBOR that this one forbids."""
    at = 1 + len(_MARK) + len(_FORMAT_KEY)
    if not data.startswith(_MARK + _FORMAT_KEY, 1) or len(data) <= at or not 0 < data[at] < 32:
        raise SaveError("the save is damaged: 'format' is missing or malformed")
    if data[at] != FORMAT:
        raise SaveError(f"the save is in a later format than {FORMAT}; it needs a newer gfgen")


def _check_items(data: bytearray) -> None:
    """Skims the heads for what cbor2 cannot be told to refuse: too many items, bytes after the
    end, and tags that would have it build patterns, fractions or shared references."""
    at, seen, announced, is_tagged = 0, 0, 1, False
    while seen < announced and at < len(data):
        major, value = divmod(data[at], 32)
        at += 1
        if value >= 24:
            size = 1 << (value - 24)
            if size > 8 or major > _TAG:
                break
            value = int.from_bytes(data[at : at + size])
            at += size
        if (is_tagged and major != _BYTES) or (major == _TAG and value not in _TYPED_ARRAYS):
            raise SaveError("the save is damaged: it has a CBOR tag that is no typed array")
        is_tagged = major == _TAG
        seen += not is_tagged
        if major in (_BYTES, _TEXT):
            at += value
        elif major in (_ARRAY, _MAP):
            announced += value * 2 if major == _MAP else value
            if announced > MAX_ITEMS:
                raise SaveError(f"the save has more than the limit of {MAX_ITEMS:,} CBOR items")
    if seen < announced or at != len(data):
        raise SaveError("the save is damaged: its CBOR is malformed")


def decode(data: bytearray) -> Entry:
    """Gives the outermost map of what `read_bytes` read."""
    _check_crc(data)
    _check_format(data)
    _check_items(data)
    try:
        root = cbor2.loads(
            data, max_depth=MAX_DEPTH, allow_duplicate_keys=False, strict_hashable_types=True
        )
    except cbor2.CBORDecodeError as error:
        # The cause may quote a key of the file's.
        raise SaveError(f"the save's CBOR is refused: {ascii(str(error)[:160])[1:-1]}") from None
    if not isinstance(root, dict):
        raise SaveError("the save is damaged: it is not a CBOR map")
    return Entry(root)
