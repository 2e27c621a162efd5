"""Numbers, math types and the other built-ins that hold no further objects."""

import math
import re
import struct
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from gfgen.errors import did_you_mean, one_of, quote
from gfgen.model.builtins import BUILTINS, F32, I32
from gfgen.model.field_types import Builtin
from gfgen.pack.container import string
from gfgen.pack.document import expected
from gfgen.pack.errors import PackError

TICKS_PER_SECOND = 10_000_000
LAST_TICK = 3_155_378_975_999_999_999  # Of the year 9999.
LARGEST_SCALE = 28
_FLOAT_FORMATS = {4: struct.Struct("<f"), 8: struct.Struct("<d")}
_CURVE_LOOPS = {"constant": 0, "cycle": 1, "cycle_offset": 2, "oscillate": 3, "linear": 4}
_CONTINUITIES = {"smooth": 0, "step": 1}
_CURVE_KEY = ("position", "value", "tangent_in", "tangent_out", "continuity")


def encode(builtin: Builtin, value: object) -> bytes:
    """Any built-in but `bytes` and `any`, without a reader index."""
    match builtin.spelling:
        case "string":
            return string(text(value))
        case "char":
            return _char(builtin, value)
        case "datetime":
            ticks, kind = _numbers(builtin, _datetime_parts(value))
            if ticks > LAST_TICK or kind > 2:
                raise PackError("a datetime lies in the years 1 to 9999, and its kind is 0, 1 or 2")
            return struct.pack("<Q", ticks | kind << 62)
        case "decimal":
            *words, scale, negative = _numbers(builtin, _decimal_parts(value))
            if scale > LARGEST_SCALE:
                raise PackError(f"a decimal's scale is at most {LARGEST_SCALE}")
            return struct.pack("<4I", *words, scale << 16 | negative << 31)
        case "curve":
            return _curve(value)
        case "frustum":
            return encode(BUILTINS["mat4"], value)
        case "color":
            value = _color_parts(value)
        case "timespan":
            value = _timespan_parts(value)
    if builtin.parts:
        return b"".join(_encoded_parts(builtin, value))
    return _number(builtin, value)


def text(value: object) -> str:
    if not isinstance(value, str):
        raise expected("text in quotes", value)
    return value


def enum(integer: Builtin, constants: Mapping[str, int], value: object) -> bytes:
    """Takes a name, a number, or a list of them as flags."""
    bits = 0
    for each in value if isinstance(value, list) else [value]:
        if not isinstance(each, str):
            bits |= _integer(integer, each)
        elif each in constants:
            bits |= constants[each]
        else:
            listed = f"; use {one_of(list(constants)[:12])}" if constants else ""
            raise PackError(f"unknown name {quote(each)}{did_you_mean(each, constants) or listed}")
    return _number(integer, bits)


def unknown_key(key: str, owner: str, known: Iterable[str]) -> str:
    return f"{owner} has no field {quote(key)}{did_you_mean(key, known)}"


def _integer(builtin: Builtin, value: object) -> int:
    if isinstance(value, Decimal) and value.is_finite() and value.adjusted() < 30:
        value = int(value) if value == int(value) else value
    if type(value) is not int:
        raise expected("a whole number", value)
    limits = builtin.range
    if value not in limits:
        raise expected(f"a number from {limits[0]} to {limits[-1]} ({builtin.spelling})", value)
    return value


def _number(builtin: Builtin, value: object) -> bytes:
    if builtin.kind == "float":
        if isinstance(value, bool) or not isinstance(value, Decimal | int | float):
            raise expected("a number", value)
        try:
            number = float(value)
            if not math.isinf(number) or number == value:
                return _FLOAT_FORMATS[builtin.size].pack(number)
        except OverflowError:
            pass
        raise expected(f"a number within the range of {builtin.spelling}", value)
    if builtin.kind == "bool":
        if not isinstance(value, bool):
            raise expected("true or false", value)
        return bytes([value])
    return _integer(builtin, value).to_bytes(
        builtin.size, "little", signed=builtin.kind == "signed"
    )


def _char(builtin: Builtin, value: object) -> bytes:
    if isinstance(value, str) and (len(value) != 1 or ord(value) > 0xFFFF):
        raise expected("one character, up to U+FFFF", value)
    code = ord(value) if isinstance(value, str) else _integer(builtin, value)
    if 0xD800 <= code <= 0xDFFF:
        raise PackError(f"U+{code:04X} is half of a surrogate pair, which .NET cannot read")
    return chr(code).encode()


def _encoded_parts(builtin: Builtin, value: object) -> list[bytes]:
    numbers = _flatten([path for path, _ in builtin.parts], builtin.spelling, value)
    return [_number(part, each) for (_, part), each in zip(builtin.parts, numbers, strict=True)]


def _numbers(builtin: Builtin, value: object) -> list[int]:
    return [int.from_bytes(part, "little") for part in _encoded_parts(builtin, value)]


def _flatten(paths: list[str], owner: str, value: object) -> list[object]:
    """Takes a list, nested or not, or a table of the C members, and gives one value per path."""
    if isinstance(value, dict):
        members: dict[str, list[str]] = {}
        for path in paths:
            head, *rest = re.split(r"[.\[]", path, maxsplit=1)
            members.setdefault(head, []).extend(rest)
        check_keys(value, owner, members)
        if missing := [name for name in members if name not in value]:
            raise PackError(f"{owner} needs {quote(missing[0])}")
        return [
            number
            for name, inner in members.items()
            for number in (_flatten(inner, name, value[name]) if inner else [value[name]])
        ]
    numbers = value
    while isinstance(numbers, list) and list in map(type, numbers):
        numbers = [n for each in numbers for n in (each if isinstance(each, list) else [each])]
    if not isinstance(numbers, list) or len(numbers) != len(paths):
        raise expected(f"a list of {len(paths)} numbers for {owner}", numbers)
    return numbers


def check_keys(table: dict[str, object], owner: str, known: Iterable[str]) -> None:
    for key in table:
        if key not in known:
            raise PackError(unknown_key(key, owner, known))


def _color_parts(value: object) -> object:
    if isinstance(value, str):
        if not re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value):
            raise expected("'#RRGGBB' or '#RRGGBBAA'", value)
        value = list(bytes.fromhex(value[1:]))
    if isinstance(value, dict):
        return {"a": 255, **value}
    return [*value, 255] if isinstance(value, list) and len(value) == 3 else value


def _timespan_parts(value: object) -> object:
    if isinstance(value, list | dict):
        return value
    # A bare number has no unit, and is refused.
    written = str(value) if isinstance(value, str | time) else ""
    clock = re.fullmatch(
        r"(-?)(?:(\d{1,8})\.)?(\d{1,9}):([0-5]\d):([0-5]\d)(?:\.(\d{1,7}))?", written
    )
    if not clock:
        raise expected("a duration such as '00:01:30.5', or a table with 'ticks'", value)
    sign, days, hours, minutes, seconds, fraction = clock.groups("0")
    whole = ((int(days) * 24 + int(hours)) * 60 + int(minutes)) * 60 + int(seconds)
    ticks = whole * TICKS_PER_SECOND + int(fraction.ljust(7, "0"))
    return [-ticks if sign else ticks]


def _datetime_parts(value: object) -> object:
    if isinstance(value, list | dict):
        return value
    written = value.isoformat() if isinstance(value, date) else value
    try:
        moment = datetime.fromisoformat(text(written))
    except (ValueError, PackError):
        raise expected("a date such as '2024-05-31T12:00:00Z'", value) from None
    offset = moment.utcoffset()
    elapsed = moment.replace(tzinfo=None) - datetime.min - (offset or timedelta())
    last_tick = re.search(r":\d\d\.\d{6}(\d)", text(written))  # Python stops at microseconds.
    ticks = elapsed // timedelta(microseconds=1) * 10 + (int(last_tick[1]) if last_tick else 0)
    return [ticks, int(offset is not None)]


def _decimal_parts(value: object) -> object:
    if isinstance(value, list | dict):
        return value
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+(\.\d+)?", value):
        value = Decimal(value)
    if isinstance(value, bool) or not isinstance(value, Decimal | int):
        raise expected("a number", value)
    negative, digits, exponent = Decimal(value).as_tuple()
    if isinstance(exponent, int) and abs(exponent) <= LARGEST_SCALE and len(digits) < 30:
        magnitude = int("".join(map(str, digits))) * 10 ** max(exponent, 0)
        if magnitude < 1 << 96:
            words = struct.unpack("<3I", magnitude.to_bytes(12, "little"))
            return [*words, max(-exponent, 0), bool(negative)]
    raise expected(f"a decimal of at most {LARGEST_SCALE} digits", value)


def _curve(value: object) -> bytes:
    if not isinstance(value, dict):
        raise expected("a table with 'keys'", value)
    check_keys(value, "curve", ("pre_loop", "post_loop", "keys"))
    keys = value.get("keys", [])
    if not isinstance(keys, list):
        raise expected("a list for 'keys'", keys)
    parts = [enum(I32, _CURVE_LOOPS, value.get(name, 0)) for name in ("pre_loop", "post_loop")]
    parts.append(struct.pack("<I", len(keys)))
    for index, key in enumerate(keys):
        whole = {**dict.fromkeys(_CURVE_KEY[2:], 0), **key} if isinstance(key, dict) else key
        try:
            *numbers, continuity = _flatten(list(_CURVE_KEY), "a curve's key", whole)
            parts += [*(_number(F32, n) for n in numbers), enum(I32, _CONTINUITIES, continuity)]
        except PackError as error:
            raise PackError(f"keys[{index}]: {error}") from None
    return b"".join(parts)
