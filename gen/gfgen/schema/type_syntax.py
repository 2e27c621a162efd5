"""Parses a field's type, such as `map<string, list<i32[4]>>`, without knowing any names."""

import re
from dataclasses import dataclass

from gfgen.errors import quote

MAX_TYPE_DEPTH = 16
_C_INTEGER = re.compile(r"\b(unsigned|signed|short|long)\s+(unsigned|signed|char|short|int|long)\b")
_LENGTH_EXPRESSION = re.compile(r"[\[<]\s*\w+\s*[-+*/]\s*\w")


class BadTypeError(Exception):
    """Says what is wrong with a type, and how to mend it. The caller adds where it is."""

    def __init__(self, problem: str, advice: str = "") -> None:
        self.problem = problem
        self.advice = advice


@dataclass(frozen=True)
class TypeSyntax:
    """`T[N]` has the name `[]` and the arguments T and N; `T[]` is `array<T>`.

    `const T` has the name `const` and the argument T. A constant looks like a type.
    """

    name: str
    arguments: tuple["TypeSyntax | int", ...] = ()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = re.findall(r"\w+|\S", text)[::-1]

    def parse(self) -> TypeSyntax:
        parsed, _ = self._type(1)
        if self._tokens:
            raise self._expected("nothing more")
        return parsed

    def _expected(self, what: str) -> BadTypeError:
        found = quote(self._tokens[-1]) if self._tokens else "the end"
        advice = f"; expected {what} at {found}"
        if _LENGTH_EXPRESSION.search(self._text):
            advice = "; a length is one number or one constant, so write the result"
        elif "*" in self._tokens:
            advice = "; a pointer is ptr or ptr<T>, and text is string, string<N> or cstring"
        elif _C_INTEGER.search(self._text):
            advice = "; name an integer by its size, such as u8, u32 or i64"
        return BadTypeError(f"malformed type {quote(self._text)}", advice)

    def _take(self, token: str) -> bool:
        found = self._tokens[-1:] == [token]
        if found:
            self._tokens.pop()
        return found

    def _number(self) -> int | None:
        is_number = self._tokens and re.fullmatch(r"[0-9]{1,20}", self._tokens[-1])
        return int(self._tokens.pop()) if is_number else None

    def _is_at_name(self) -> bool:
        return bool(self._tokens) and self._tokens[-1].isidentifier()

    def _type(self, depth: int) -> tuple[TypeSyntax, int]:
        """Also returns the depth of the innermost part."""
        _check_depth(depth)
        if not self._is_at_name():
            raise self._expected("a type's name")
        name, deepest = self._tokens.pop(), depth
        if name == "const" and self._is_at_name():
            target, deepest = self._type(depth + 1)
            return TypeSyntax("const", (target,)), deepest
        arguments: list[TypeSyntax | int] = []
        if self._take("<"):
            while not arguments or self._take(","):
                number = self._number()
                argument, inner = self._type(depth + 1) if number is None else (number, depth)
                arguments.append(argument)
                deepest = max(deepest, inner)
            if not self._take(">"):
                raise self._expected("'>'")
        parsed = TypeSyntax(name, tuple(arguments))
        if self._take("?"):
            parsed, deepest = TypeSyntax("optional", (parsed,)), deepest + 1

        lengths: list[TypeSyntax | int | None] = []
        while self._take("["):
            lengths.append(TypeSyntax(self._tokens.pop()) if self._is_at_name() else self._number())
            if not self._take("]"):
                raise self._expected("a number, a constant or ']'")
        _check_depth(deepest + len(lengths))
        for length in reversed(lengths):  # As in C, the first length is the outermost.
            fixed = length is not None
            parsed = (
                TypeSyntax("[]", (parsed, length or 0)) if fixed else TypeSyntax("array", (parsed,))
            )
        return parsed, deepest + len(lengths)


def _check_depth(depth: int) -> None:
    if depth > MAX_TYPE_DEPTH:
        raise BadTypeError(f"type nested more than {MAX_TYPE_DEPTH} deep")


def parse_type(text: str) -> TypeSyntax:
    return _Parser(text).parse()
