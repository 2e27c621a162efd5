"""Breaks C lines that a schema's names made too long, where a person would."""

import re
import textwrap

WIDTH = 100

# The last line of a macro has no backslash of its own, and must stay whole too.
_LONG_LINE = re.compile(rf"^(?<!\\\n).{{{WIDTH + 1},}}", re.MULTILINE)
_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|/\*.*|[(){}]|, | && | \|\| ')
_COMMENT = re.compile(r"( *)(/\*\*? | \* )(.*?)( \*/)?")


def _wrap_comment(indent: str, opening: str, text: str, closing: str | None) -> list[str]:
    lines = textwrap.wrap(
        text,
        WIDTH - len(" */"),
        initial_indent=indent + opening,
        subsequent_indent=f"{indent} * ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [*lines[:-1], lines[-1] + (closing or "")]


def _wrap_code(line: str) -> list[str]:
    """Breaks after the outermost, latest comma or operator that fits, and aligns to its bracket."""
    lines: list[str] = []
    brackets: list[int] = []  # The columns of those still open at the line's start.
    while len(line) > WIDTH:
        best, open_here = None, list(brackets)
        for piece in _PIECE.finditer(line):
            if piece.end() > WIDTH + 1:
                break
            if piece[0] in "({":
                open_here.append(piece.end())
            elif piece[0] in ")}":
                del open_here[-1:]
            elif piece[0][0] in ", " and open_here and (not best or len(open_here) <= len(best[1])):
                best = piece.end(), list(open_here)
        if not best:
            break
        end, brackets = best
        lines.append(line[:end].rstrip())
        line = " " * brackets[-1] + line[end:]
    return [*lines, line]


def _wrap(line: str) -> list[str]:
    if line.startswith("#") or line.endswith("\\"):
        return [line]
    comment = _COMMENT.fullmatch(line)
    return _wrap_comment(*comment.groups()) if comment else _wrap_code(line)


def wrap_long_lines(text: str) -> str:
    return _LONG_LINE.sub(lambda line: "\n".join(_wrap(line[0])), text)
