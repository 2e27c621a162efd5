"""Maps TOML key paths to lines and columns, which tomllib does not give."""

import re
import tomllib
from dataclasses import dataclass

KeyPath = tuple[str | int, ...]
Position = tuple[int, int]

MAX_DEPTH = 64

_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | "{3} (?: [^"\\] | \\. | "(?!"") )*+ (?: "{3,5} )?
    | '{3} (?: [^'] | '(?!'') )*+ (?: '{3,5} )?
    | " (?: [^"\\\n] | \\. )*+ "?
    | ' [^'\n]*+ '?
    | [\w+:-]+
    | [][{}=,\n]
    """,
    re.VERBOSE | re.DOTALL,
)


class TooDeepError(Exception):
    def __init__(self, position: Position) -> None:
        self.position = position


@dataclass
class _Container:
    path: KeyPath
    next_index: int | None  # None in a table


def _key_text(token: str) -> str:
    if token[0] not in "\"'":
        return token
    try:
        return next(iter(tomllib.loads(f"{token} = 0")))
    except tomllib.TOMLDecodeError:
        return token


def scan_positions(text: str) -> tuple[dict[KeyPath, Position], dict[int, KeyPath]]:
    """Finds where each key and array element first appears, and by line, keys that appear again.

    It runs before tomllib, to refuse deep nesting quickly, so it must get through any text.
    """
    positions: dict[KeyPath, Position] = {}
    repeats: dict[int, KeyPath] = {}
    is_repeat = False
    stack = [_Container((), None)]
    path: KeyPath = ()
    expecting = "key"  # or "header", "value", "separator"
    line, line_start, statement_column = 1, 0, 0

    for match in _TOKEN.finditer(text):
        token, inside = match[0], stack[-1]
        column = match.start() - line_start + 1
        statement_column = statement_column or column
        if is_repeat and path and (token == "=" or expecting + token == "header]"):
            repeats.setdefault(line, path)
        if token == "\n":
            if len(stack) == 1:
                expecting, path, statement_column = "key", inside.path, 0
        elif token[0] == "#":
            pass
        elif token in "]}":
            if expecting == "header":
                inside.path = path
            elif len(stack) > 1:
                stack.pop()
            expecting = "separator"
        elif token == ",":
            expecting, path = "key" if inside.next_index is None else "value", inside.path
        elif token == "=":
            expecting = "value"
        elif expecting == "value":
            if inside.next_index is not None:
                path = (*inside.path, inside.next_index)
                inside.next_index += 1
                positions[path] = (line, column)
            expecting = {"[": "value", "{": "key"}.get(token, "separator")
            if token in "[{":
                stack.append(_Container(path, 0 if token == "[" else None))
        elif token == "[":
            expecting, path = "header", ()
        elif expecting != "separator":
            path = (*path, _key_text(token))
            is_repeat = path in positions
            positions.setdefault(
                path, (line, statement_column if expecting == "header" else column)
            )

        if len(path) > MAX_DEPTH or len(stack) > MAX_DEPTH:
            raise TooDeepError((line, column))
        if "\n" in token:
            line += token.count("\n")
            line_start = match.start() + token.rindex("\n") + 1
    return positions, repeats
