"""Parses JSON and TOML into plain values. Fractions stay exact, as Decimal."""

import json
import re
import tomllib
from decimal import Decimal

from gfgen.errors import quote
from gfgen.pack.errors import PackError, Problem, SourceError

# Stands for the value of a key that a JSON object has twice, so that the error has a path.
REPEATED = object()


def decode_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"byte 0x{error.object[error.start]:02X} is not UTF-8; save the file as UTF-8"
        raise SourceError([Problem(message, position=f":{line}")]) from None


def parse(data: bytes, language: str) -> object:
    """`language` is JSON or TOML."""
    text, position = decode_text(data), ""
    try:
        if not text.strip():  # It would be valid TOML, and pack as all defaults.
            raise PackError("the file is empty")
        if language == "TOML":
            return tomllib.loads(text, parse_float=Decimal)
        return json.loads(text, parse_float=Decimal, object_pairs_hook=_table)
    except json.JSONDecodeError as error:
        position = f":{error.lineno}:{error.colno}"
        message = f"not valid JSON: {_json_cause(error)}"
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        numbers = [int(number) for number in re.findall(r"\d+", place)]
        position = "".join(f":{number}" for number in numbers)
        message = f"not valid TOML: {cause}{_found_in_toml(text, numbers)}"
    except (ValueError, ArithmeticError):
        message = "a number has too many digits"
    except RecursionError:
        message = "the values nest too deep"
    raise SourceError([Problem(message, position=position)])


def _table(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        table[key] = REPEATED if key in table else value
    return table


def _found_in_toml(text: str, position: list[int]) -> str:
    """Quoting shows what an editor hides, such as a no-break space."""
    found = text.split("\n")[position[0] - 1][position[1] - 1 :][:1] if position else ""
    return f" (found {quote(found)})" if found else ""


def _json_cause(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if found == "/":
        return 'comments are not allowed; use a "$comment" key, or TOML'
    if found in ("}", "]") and error.doc[: error.pos].rstrip().endswith(","):
        return f"a trailing comma is not allowed before '{found}'"
    return f"{error.msg} (found {quote(found)})" if found else "the text ends too soon"


def expected(what: str, value: object) -> PackError:
    if value is REPEATED:
        return PackError("the key is given more than once")
    return PackError(f"expected {what}, not {_show(value)}")


def _show(value: object) -> str:
    match value:
        case None | bool():
            return json.dumps(value)
        case str():
            return quote(value)
        case list():
            return f"a list of {len(value)}"
        case dict():
            return "a table"
        case int() if value.bit_length() > 128:
            return "so large a number"
    return str(value)[:80]
