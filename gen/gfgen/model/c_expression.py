"""Checks a `c_default`: the C compiler says what it means, but it must stay one expression."""

import re

MAX_EXPRESSION_LENGTH = 1024

_LITERAL = re.compile(r"""  "(?:[^"\\]|\\.)*"  |  '(?:[^'\\]|\\.)+'  """, re.VERBOSE)
_STRAY = re.compile(r"""/[/*]|<[%:]|%[>:]|:>|[;#\\"'@`]""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def why_not_an_expression(text: str) -> str | None:
    """Completes "the c_default of Type.field ...", if the text could spill into other code."""
    if not text.strip():
        return "is empty"
    if len(text) > MAX_EXPRESSION_LENGTH:
        return f"is longer than {MAX_EXPRESSION_LENGTH} characters"
    if not (text.isascii() and text.isprintable()):
        return "must be one line of ASCII"
    if trigraph := re.search(r"\?\?[/=()!<>'-]", text):
        return f"cannot hold {trigraph[0]}, which C reads as a trigraph"
    code = _LITERAL.sub("0", text)
    if stray := _STRAY.search(code):
        return f"must be one C expression, so it cannot hold {stray[0]}"
    expected: list[str] = []
    for char in code:
        if char in _CLOSERS:
            expected.append(_CLOSERS[char])
        elif char in _CLOSERS.values() and (not expected or expected.pop() != char):
            return f"has a {char} that closes nothing"
        elif char == "," and not expected:
            return "must be one C expression; put a struct's values in {braces}"
    return f"lacks a closing {expected[-1]}" if expected else None
