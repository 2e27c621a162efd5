"""Puts a user's text and numbers into C, where they stay text and numbers."""

import math
import re
import struct
import textwrap
import unicodedata

MAX_LITERAL_BYTES = 4095  # The longest string literal that every C compiler must take.

_ESCAPES = {'"': '\\"', "\\": "\\\\", "?": "\\?", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_COMMENT_WIDTH = 88


def string_literal(text: str) -> str:
    """An ASCII literal that holds the text's UTF-8 bytes."""
    pieces = (
        _ESCAPES.get(chr(byte)) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")
        for byte in text.encode()
    )
    return f'"{"".join(pieces)}"'


def comment_lines(text: str) -> tuple[str, ...]:
    """Wraps text into lines that can neither end a block comment nor upset a compiler."""
    lines: list[str] = []
    for line in textwrap.dedent(text).strip().splitlines():
        visible = "".join(
            f"<U+{ord(char):04X}>" if unicodedata.category(char) in ("Cc", "Cf") else char
            for char in line.expandtabs(4)
        )
        inert = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?\?)(?=[/=()!<>'-])", " ", visible)
        lines += textwrap.wrap(inert, _COMMENT_WIDTH, break_long_words=False) or [""]
    return tuple(lines)


def integer_literal(value: int) -> str:
    if value == -(1 << 63):
        return "INT64_MIN"
    if abs(value) < 1 << 31:
        return str(value)
    return f"INT64_C({value})" if value < 1 << 63 else f"UINT64_C({value})"


def float_literal(value: float, size: int) -> str:
    """The shortest literal for the nearest float of `size` bytes. May raise OverflowError."""
    if not math.isfinite(value):
        return {"inf": "GFI_INFINITY", "-inf": "-GFI_INFINITY", "nan": "GFI_NAN"}[repr(value)]
    if size == 8:
        return repr(value)
    bits = struct.pack("<f", value)
    (nearest,) = struct.unpack("<f", bits)
    for digits in range(1, 9):
        short = float(f"{nearest:.{digits}g}")
        if abs(short) < 3.4028235e38 and struct.pack("<f", short) == bits:
            return f"{short!r}f"
    return f"{float(f'{nearest:.9g}')!r}f"


def c_block(opening: str, statements: list[str]) -> list[str]:
    return [f"{opening}{{", *(f"    {statement}" for statement in statements), "}"]


def loop_index(depth: int, length: int) -> tuple[str, str]:
    """The variable and the opening of a loop over an array, inside `depth - 1` others."""
    index = "i" if depth == 1 else f"i{depth}"
    return index, f"for (size_t {index} = 0; {index} < {length}; {index}++) "
