"""The JSON of single values. Values that differ in a checksum differ in their text."""

import json
import math
import re
import struct

# JSON allows these in a string, but they steer a terminal, break a line or reorder it.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_encode = json.JSONEncoder(ensure_ascii=False).encode
_F32, _F64 = struct.Struct("<f"), struct.Struct("<d")
_USUAL_NANS = (0x7FC00000, 0x7FF8000000000000)

NUMBER_WIDTH = len('"nan(0xfff8000000000000)"')


def text(value: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(value))


def raw_text(value: bytes) -> str:
    """C does not require text to be UTF-8, and `snprintf` may cut it within a character."""
    try:
        return text(value.decode())
    except UnicodeDecodeError:
        return f'{{"text": {text(value.decode(errors="replace"))}, "hex": "{value.hex()}"}}'


def raw_text_width(size: int) -> int:
    return len('{"text": "", "hex": ""}') + len("\\u0001" + "01") * size


def boolean(value: int) -> str:
    return "true" if value else "false"


def handle(slot: int, generation: int) -> str:
    return str(generation << 32 | slot or "null")


def _not_finite(number: float, bits: int) -> str:
    if math.isinf(number):
        return f'"{number}"'
    # Processors disagree on the sign of the NaN that they make, which is enough to part two games.
    return '"nan"' if bits in _USUAL_NANS else f'"nan({bits:#x})"'


def f32(bits: int) -> str:
    packed = bits.to_bytes(4, "little")
    (number,) = _F32.unpack(packed)
    if not math.isfinite(number):
        return _not_finite(number, bits)
    for form in ("%.6g", "%.7g", "%.8g", "%.9g"):
        rounded = float(form % number)
        if _F32.pack(rounded) == packed:
            break
    return repr(rounded)


def f64(bits: int) -> str:
    (number,) = _F64.unpack(bits.to_bytes(8, "little"))
    return repr(number) if math.isfinite(number) else _not_finite(number, bits)


def seconds(ticks: int) -> str:
    """A tick is 2^-32 s, so ten decimals tell any two apart."""
    whole, fraction = divmod(ticks * 10**10 >> 32, 10**10)
    return f"{whole}.{f'{fraction:010}'.rstrip('0') or 0}"
