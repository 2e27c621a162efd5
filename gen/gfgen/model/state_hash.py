"""Packs the saved numbers of a struct into the 64-bit words of its checksum."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gfgen.model.field_types import Builtin, EnumType, Handle
from gfgen.model.state_shapes import Shape

# A field with more pieces than this is left to the runtime, which gives one word for it.
MAX_PIECES = 32


@dataclass(frozen=True)
class Piece:
    """A number `offset` bytes into a place, such as `items[2].count`; or all of a place."""

    place: str
    bits: int
    offset: int = 0
    shape: Shape | None = None  # For all of a place.

    @property
    def place_in_row(self) -> str:
        """The same among the columns of an soa pool: `items[row][2].count`."""
        return re.sub(r"^\w+", r"\g<0>[row]", self.place)


@dataclass(frozen=True)
class Term:
    piece: Piece
    shift: int


Word = tuple[Term, ...]


def _numbers(place: str, builtin: Builtin) -> Iterator[Piece]:
    """No built-in has padding before its last number."""
    offset = 0
    for number in [part for _, part in builtin.parts] or [builtin]:
        yield Piece(place, 8 * number.size, offset)
        offset += number.size


class Hashes:
    """The pairs of words of each struct that needs a function of its own."""

    def __init__(self) -> None:
        self.pairs: dict[Shape, list[tuple[Word, ...]]] = {}
        self._counts: dict[Shape, int] = {}

    def add(self, shape: Shape) -> None:
        while shape.item:
            shape = shape.item
        if shape.kind in ("STRUCT", "OPTIONAL") and shape not in self.pairs:
            words = self._words(shape)
            self.pairs[shape] = [tuple(words[at : at + 2]) for at in range(0, len(words), 2)]

    def _words(self, shape: Shape) -> list[Word]:
        words: list[list[Term]] = []
        filled = 64
        for field in shape.fields:
            for piece in self._pieces(field.name, field.shape):
                if filled + piece.bits > 64:
                    words.append([])
                    filled = 0
                words[-1].append(Term(piece, filled))
                filled += piece.bits
        return [tuple(word) for word in words]

    def _count(self, shape: Shape) -> int:
        if shape not in self._counts:
            if shape.kind in ("STRUCT", "OPTIONAL", "ARRAY"):
                count = sum(map(self._count, shape.parts)) * (shape.count if shape.item else 1)
            else:
                count = len(list(self._leaf("", shape)))
            self._counts[shape] = count
        return self._counts[shape]

    def _pieces(self, place: str, shape: Shape) -> Iterator[Piece]:
        if self._count(shape) > MAX_PIECES:
            self.add(shape)
            yield Piece(place, 64, shape=shape)
        elif not self._count(shape):
            return
        elif shape.item:
            for index in range(shape.count):
                yield from self._pieces(f"{place}[{index}]", shape.item)
        else:
            for field in shape.fields:
                yield from self._pieces(f"{place}.{field.name}", field.shape)
            yield from self._leaf(place, shape)

    @staticmethod
    def _leaf(place: str, shape: Shape) -> Iterator[Piece]:
        match shape.type:
            case Builtin() as builtin:
                yield from _numbers(place, builtin)
            case EnumType(integer=integer):
                yield from _numbers(place, integer)
            case Handle():
                yield from (Piece(place, 32), Piece(place, 32, 4))
            case _ if shape.kind == "TEXT":
                yield Piece(place, 64, shape=shape)
