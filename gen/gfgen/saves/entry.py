"""A map of a save, whose getters check each value and name the place of a bad one."""

import sys
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from cbor2 import CBORTag

from gfgen.errors import quote

T = TypeVar("T")

# For each number type: the tag of its typed array, and how it is read. Floats are read as bits.
NUMBERS = {
    "u8": (64, "B"),
    "u16": (69, "H"),
    "u32": (70, "I"),
    "u64": (71, "Q"),
    "i8": (72, "b"),
    "i16": (77, "h"),
    "i32": (78, "i"),
    "i64": (79, "q"),
    "f32": (85, "I"),
    "f64": (86, "Q"),
}


class SaveError(Exception):
    """Says why a file cannot be shown."""


@dataclass(frozen=True, slots=True)
class Entry:
    values: dict[object, object]
    outer: "Entry | None" = None
    key: str = ""

    def damaged(self, cause: str) -> SaveError:
        keys, entry = [], self
        while entry.outer:
            keys.append(entry.key)
            entry = entry.outer
        place = f" at {quote('.'.join(reversed(keys))[-78:])}" if keys else ""
        return SaveError(f"the save is damaged{place}: {cause}")

    def malformed(self, key: object) -> SaveError:
        return self.damaged(f"{quote(key)} is missing or malformed")

    def get(self, key: str, kind: type[T]) -> T:
        value = self.values.get(key)
        if type(value) is not kind:
            raise self.malformed(key)
        return value

    def whole(self, key: str, least: int = 0, most: int = 2**32 - 1) -> int:
        value = self.get(key, int)
        if not least <= value <= most:
            raise self.malformed(key)
        return value

    def map(self, key: str) -> "Entry":
        return Entry(self.get(key, dict), self, key)

    def names(self) -> Iterator[str]:
        for key in self.values:
            if not isinstance(key, str):
                raise self.damaged("a key is not text")
            yield key

    def numbers(self, key: str, type_name: str, count: int | None = None) -> "array[int]":
        tagged, (tag, code) = self.get(key, CBORTag), NUMBERS[type_name]
        numbers = array(code)
        if tagged.tag != tag or len(tagged.value) % numbers.itemsize:
            raise self.malformed(key)
        numbers.frombytes(tagged.value)
        if count is not None and len(numbers) != count:
            raise self.damaged(f"{quote(key)} has the wrong length")
        if sys.byteorder == "big":
            numbers.byteswap()
        return numbers

    def bools(self, key: str, count: int) -> "array[int]":
        flags = self.numbers(key, "u8", count)
        if max(flags, default=0) > 1:
            raise self.damaged(f"a bool in {quote(key)} is neither 0 nor 1")
        return flags
