"""Applies `#if`. The parser cannot: a branch may hold half of a statement."""

import re
from dataclasses import dataclass, field
from functools import cache

from tree_sitter import Node

from gfgen.csharp.source.syntax import operator, parse, parts, text

_DIRECTIVE = r"^[^\S\n]*#[^\S\n]*(?P<word>\w*)(?P<rest>.*)"
_IN_SKIPPED_TEXT = re.compile(_DIRECTIVE, re.MULTILINE)
# In a comment or a string, a line that starts with # is no directive.
_IN_CODE = re.compile(
    _DIRECTIVE
    + r"""|//.*|/\*(?s:.*?)(?:\*/|\Z)|(?P<quotes>"{3,})(?s:.*?)(?:(?P=quotes)|\Z)"""
    + r"""|@\$?"(?:[^"]|"")*+"?|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""",
    re.MULTILINE,
)


@dataclass
class Selected:
    text: str = ""  # Directives and skipped branches are empty lines, so line numbers hold.
    undefined: set[str] = field(default_factory=set)  # The symbols tested and not defined.
    bad_line: int | None = None


@cache
def _parse_condition(condition: str) -> Node | None:
    root = parse(f"_ = {condition};")
    return None if root.has_error else parts(parts(parts(parts(root)[0])[0])[0])[-1]


class _Selector:
    def __init__(self, source: str, defined: frozenset[str]) -> None:
        self._source = source
        self._defined = set(defined)
        self._result = Selected()
        # For each open #if: whether this branch is taken, and whether no later one can be.
        self._open: list[tuple[bool, bool]] = []

    @property
    def _is_active(self) -> bool:
        return not self._open or self._open[-1][0]

    def select(self) -> Selected:
        source, kept, copied, at = self._source, [], 0, 0
        while found := (_IN_CODE if self._is_active else _IN_SKIPPED_TEXT).search(source, at):
            at = found.end()
            if found["word"] is not None:
                between = source[copied : found.start()]
                kept.append(between if self._is_active else "\n" * between.count("\n"))
                copied = at
                try:
                    self._apply(found["word"], found["rest"].partition("//")[0].strip())
                except ValueError:
                    self._fail(at)
        if self._open:
            self._fail(copied)
        self._result.text = "".join(kept) + (source[copied:] if self._is_active else "")
        return self._result

    def _fail(self, at: int) -> None:
        self._result.bad_line = self._result.bad_line or self._source.count("\n", 0, at) + 1

    def _apply(self, word: str, rest: str) -> None:
        if word == "if":
            self._open.append((False, not self._is_active))
        if word in ("if", "elif", "else", "endif"):
            if not self._open:
                raise ValueError
            _, is_settled = self._open[-1]
            if word == "endif":
                self._open.pop()
            else:
                taken = not is_settled and (word == "else" or self._holds(_parse_condition(rest)))
                self._open[-1] = taken, taken or is_settled
        elif word == "define" and self._is_active:
            self._defined.add(rest)
        elif word == "undef" and self._is_active:
            self._defined.discard(rest)

    def _holds(self, node: Node | None) -> bool:
        if node is None:
            raise ValueError
        if node.type == "identifier":
            self._result.undefined |= {text(node)} - self._defined
            return text(node) in self._defined
        if node.type == "boolean_literal":
            return text(node) == "true"
        values = [self._holds(each) for each in parts(node)]
        match values and operator(node), values:
            case "(", [value]:
                return value
            case "!", [value]:
                return not value
            case "&&", _:
                return all(values)
            case "||", _:
                return any(values)
            case "==" | "!=" as sign, [left, right]:
                return (left == right) == (sign == "==")
        raise ValueError


def select_branches(source: str, defined: frozenset[str]) -> Selected:
    return _Selector(source, defined).select()
