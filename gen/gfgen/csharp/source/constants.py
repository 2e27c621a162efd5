"""Works out constant expressions: literals, `const` members and the values of enums."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from tree_sitter import Node

from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import parts, simple_name, text
from gfgen.csharp.source.types import Context, Type
from gfgen.model.builtins import BUILTINS, I32
from gfgen.model.field_types import Builtin

Literal = bool | int | float | str

_ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{1,4}|.)")
_UNARY: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "!": operator.not_,
}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    **{"|": operator.or_, "&": operator.and_, "^": operator.xor},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne, "&&": operator.and_, "||": operator.or_},
    "<<": lambda left, right: left << right if right < 64 else None,
    ">>": operator.rshift,
    # Python rounds down where C# rounds toward zero, so negative numbers are left alone.
    "/": lambda a, b: a / b if float in (type(a), type(b)) else a // b if min(a, b) >= 0 else None,
    "%": lambda left, right: left % right if min(left, right) >= 0 else None,
}


def unescape(body: str) -> str:
    def one(found: re.Match[str]) -> str:
        code = found[1]
        return chr(int(code[1:], 16) % 0x110000) if code[1:] else _ESCAPES.get(code, code)

    return _ESCAPE.sub(one, body)


def literal(node: Node) -> Literal | None:
    if not node.type.endswith("_literal"):
        return None
    written = text(node)
    with suppress(ValueError, TypeError):
        match node.type:
            case "boolean_literal":
                return written == "true"
            case "integer_literal":
                digits = written.lower().replace("_", "").rstrip("ul")
                return int(digits, 0 if digits[:2] in ("0x", "0b") else 10)
            case "real_literal":
                return float(written.rstrip("fFdDmM"))
            case "character_literal":
                return ord(unescape(written[1:-1]))
            case "string_literal" if written.endswith('"'):
                return unescape(written[1:-1])
            case "verbatim_string_literal" if written.endswith('"'):
                return written[2:-1].replace('""', '"')
    return None


def operate(sign: str, *values: Literal | None) -> Literal | None:
    """None if a value is unknown, or the result is not certain to be C#'s."""
    has_text = any(isinstance(each, str) for each in values)
    if None in values or (has_text and not all(isinstance(each, str) for each in values)):
        return None
    functions: dict[str, Callable[..., Any]] = _UNARY if len(values) == 1 else _BINARY
    with suppress(KeyError, TypeError, ValueError, ArithmeticError):
        result: Literal | None = functions[sign](*values)
        is_huge = len(result) > 4096 if isinstance(result, str) else abs(result or 0) >= 1 << 128
        return None if is_huge else result
    return None


def wrap(value: int, integer: Builtin) -> int:
    return (value - integer.range[0]) % (1 << 8 * integer.size) + integer.range[0]


class _Enumerator(NamedTuple):
    node: Node
    given: Node | None  # The last value that is written out, its own or an earlier one.
    steps: int  # From that value, or else from 0.


class Constants:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[tuple[str, str], Literal | None] = {}
        self._enums: dict[str, dict[str, _Enumerator]] = {}

    def integer_type(self, held: Type) -> Builtin | None:
        """For an integer type or an enum."""
        if held.kind == "enum":
            bases = self._program.bases(held)
            return self.integer_type(bases[0]) if bases and bases[0].kind != "enum" else I32
        found = BUILTINS.get(framework.VALUES.get(held.name, ""))
        return found if found and found.kind in ("signed", "unsigned") else None

    def convert(self, value: Literal | None, target: Type) -> Literal | None:
        if isinstance(value, int | float) and (integer := self.integer_type(target)):
            return wrap(int(value), integer) if abs(value) < 1 << 64 else None
        if type(value) is int and framework.VALUES.get(target.name) in ("f32", "f64"):
            return float(value)
        return value

    def value(self, node: Node, context: Context) -> Literal | None:
        """None if it is not a constant, or is one that the source does not give."""
        match node.type:
            case "parenthesized_expression" | "checked_expression":
                return self.value(parts(node)[0], context)
            case "prefix_unary_expression" | "binary_expression":
                values = [self.value(each, context) for each in parts(node)]
                return operate(syntax.operator(node), *values)
            case "cast_expression":
                target = self._program.type(syntax.field(node, "type"), context)
                return self.convert(self.value(syntax.field(node, "value"), context), target)
            case "identifier":
                name = simple_name(node)
                for owner in self._program.visible_types(context):
                    if name in self.enumerators(owner) or self._program.member(owner, name):
                        return self.member(owner, name)
            case "member_access_expression":
                holder = self._program.lookup(node.children[0], context)
                return self.member(holder, simple_name(node)) if isinstance(holder, Type) else None
        return literal(node)

    def member(self, owner: Type, name: str) -> Literal | None:
        if (owner.name, name) not in self._known:
            self._known[owner.name, name] = None
            with suppress(RecursionError):
                self._known[owner.name, name] = self._member(owner, name)
        return self._known[owner.name, name]

    def _member(self, owner: Type, name: str) -> Literal | None:
        if owner.declared and owner.declared.rival:
            return None
        if owner.declared and name in self.enumerators(owner):
            _, given, steps = self.enumerators(owner)[name]
            context = Context.inside(owner.declared.parts[0], owner)
            start = self.value(given, context) if given else 0
            return self.convert(operate("+", start, steps), owner)
        if found := self._program.member(owner, name):
            member, context = found
            if member.initial and "const" in member.modifiers:
                held = self._program.type(member.type, context)
                return self.convert(self.value(member.initial, context), held)
        elif name in ("MinValue", "MaxValue") and (integer := self.integer_type(owner)):
            return integer.range[0 if name == "MinValue" else -1]
        return "" if (owner.name, name) == (framework.STRING, "Empty") else None

    def enumerators(self, held: Type) -> dict[str, _Enumerator]:
        if not held.declared or held.kind != "enum":
            return {}
        if held.name not in self._enums:
            found = self._enums[held.name] = {}
            given, steps = None, -1
            for node in held.declared.parts[0].body:
                if node.type == "enum_member_declaration":
                    own = syntax.after_equals(node)
                    given, steps = (own, 0) if own else (given, steps + 1)
                    found[simple_name(node)] = _Enumerator(node, given, steps)
        return self._enums[held.name]
