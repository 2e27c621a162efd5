"""How a source is built: from the command line, and then from its item in a content project."""

from dataclasses import dataclass

Color = tuple[int, ...]  # Red, green, blue and alpha.
MAGENTA: Color = (255, 0, 255, 255)


@dataclass(frozen=True)
class Options:
    premultiply: bool = True
    mipmaps: bool = False
    lz4: bool = False
    root_type: str | None = None  # For data files with no "$type".
    color_key: Color | None = None
    dotnet_warnings: bool = True  # Of what only MonoGame or FNA would fail on.
    power_of_two: bool = False
    square: bool = False
    first_character: str = " "  # Of a glyph sheet.
    quality: str = "best"  # Of a song.
    narrow_samples: bool = False  # Whether samples of 24 and 32 bits become 16, as MGCB has it.
