"""Draws speeds relative to peers as an SVG bar chart on a logarithmic axis."""

import math
from html import escape

WIDTH, TOP, ROW, BAR = 860, 64, 30, 11
EVEN_X, PIXELS_PER_DOUBLING = 570, 95
TICKS = (0.5, 1, 2, 4)
COLORS = ("#2f6fb7", "#e08a2e", "#4c9a63")


def _x(speed: float) -> float:
    return round(EVEN_X + PIXELS_PER_DOUBLING * max(-1.5, min(2.6, math.log2(speed))), 1)


def _text(x: float, y: float, anchor: str, text: str, size: int = 13) -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-size="{size}">{escape(text)}</text>'
    )


def _box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{color}"/>'


def draw_chart(speeds: dict[str, dict[str, float]], compilers: list[str]) -> str:
    """`speeds` has, for each row's label, how many times as fast gfgen is with each compiler."""
    bottom = TOP + ROW * len(speeds)
    colors = dict(zip(compilers, COLORS, strict=False))
    parts = [
        _box(0, 0, WIDTH, bottom + 30, "#fff"),
        _text(16, 26, "start", "gfgen's speed over its peer's, with every check on", 16),
        _text(EVEN_X - 8, TOP - 8, "end", "the peer is faster", 12),
        _text(EVEN_X + 8, TOP - 8, "start", "gfgen is faster", 12),
    ]
    for i, (compiler, color) in enumerate(colors.items()):
        x = EVEN_X + 100 * i
        parts += [_box(x, 16, BAR, BAR, color), _text(x + 16, 26, "start", compiler)]
    for tick in TICKS:
        parts.append(_box(_x(tick), TOP, 1, bottom - TOP, "#444" if tick == 1 else "#ddd"))
        parts.append(_text(_x(tick), bottom + 18, "middle", f"{tick:g}x"))
    for row, (label, by_compiler) in enumerate(speeds.items()):
        y = TOP + ROW * row + 4
        parts.append(_text(16, y + 15, "start", label))
        for i, (compiler, speed) in enumerate(by_compiler.items()):
            end, top = _x(speed), y + BAR * i
            parts.append(_box(min(end, EVEN_X), top, abs(end - EVEN_X), BAR - 1, colors[compiler]))
            at, anchor = (end + 4, "start") if speed >= 1 else (end - 4, "end")
            parts.append(_text(at, top + 9, anchor, f"{speed:.2f}", 10))
    size = f'width="{WIDTH}" height="{bottom + 30}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" fill="#222">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])
