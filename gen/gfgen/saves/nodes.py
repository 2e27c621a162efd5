"""Prints JSON from columns, one field to a line.

A node stands for one place in the JSON, such as the health of a ship. That place may come up many
times, and each time the node gives its next value. So the rows of a save are never all in memory.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice, repeat

from gfgen.saves import scalars

Write = Callable[[str], object]

_INDENT = "  "
_LARGEST_PIECE = 1 << 16  # A value that may be longer is written part by part.
_LABEL_WIDTH = len("[slot 4294967295]")


class Node(ABC):
    # Upper bounds for one value, nested or flat.
    lines: int
    width: int

    @abstractmethod
    def texts(self, indent: str) -> Iterator[str]:
        """The values to come. Each is used up only when it is taken."""

    @abstractmethod
    def write_flat(self, write: Write, path: str) -> None:
        """Writes the next value as members of an open object, with paths for keys."""

    def write(self, write: Write, indent: str) -> None:
        """Writes the next value."""
        write(next(self.texts(indent)))


class Leaf(Node):
    def __init__(self, texts: Iterable[str], width: int = scalars.NUMBER_WIDTH) -> None:
        self._texts, self.lines, self.width = iter(texts), 1, width + len(',\n  "": ')

    def texts(self, indent: str) -> Iterator[str]:
        return self._texts

    def write_flat(self, write: Write, path: str) -> None:
        write(f',\n{_INDENT}"{path}": {next(self._texts)}')


def constant(text: str) -> Leaf:
    return Leaf(repeat(text), len(text))


class _Group(Node):
    """Parts that differ from each other. A lead goes before a part, and a step into its path."""

    def __init__(self, brackets: tuple[str, str], parts: list[tuple[str, str, Node]]) -> None:
        self._brackets, self._parts = brackets, parts
        self.lines = 2 + sum(node.lines for _, _, node in parts)
        self.width = 16 + sum(node.width + node.lines * (len(step) + 8) for _, step, node in parts)

    def texts(self, indent: str) -> Iterator[str]:
        inner, (opening, closing) = indent + _INDENT, self._brackets
        body = ",".join(f"\n{inner}{lead.replace('%', '%%')}%s" for lead, _, _ in self._parts)
        rows = zip(*(node.texts(inner) for _, _, node in self._parts), strict=False)
        return map(f"{opening}{body}\n{indent}{closing}".__mod__, rows)

    def write(self, write: Write, indent: str) -> None:
        inner, (before, closing) = indent + _INDENT, self._brackets
        for lead, _, node in self._parts:
            write(f"{before}\n{inner}{lead}")
            node.write(write, inner)
            before = ","
        write(f"\n{indent}{closing}")

    def write_flat(self, write: Write, path: str) -> None:
        for _, step, node in self._parts:
            node.write_flat(write, path + step if path else step.removeprefix("."))


def record(fields: dict[str, Node]) -> Node:
    keys = zip(map(scalars.text, fields), fields.values(), strict=True)
    parts = [(f"{key}: ", f".{key[1:-1]}", node) for key, node in keys]
    return _Group(("{", "}"), parts) if parts else constant("{}")


def sequence(items: list[Node]) -> Node:
    parts = [("", f"[{index}]", node) for index, node in enumerate(items)]
    return _Group(("[", "]"), parts) if parts else constant("[]")


class _Repeated(Node):
    def __init__(self, item: Node, length: int, labels: Iterator[str] | None) -> None:
        self._item, self._length, self._labels = item, length, labels
        self.lines = 2 + length * item.lines
        self.width = 16 + length * (item.width + item.lines * _LABEL_WIDTH)

    def texts(self, indent: str) -> Iterator[str]:
        inner = indent + _INDENT
        items, join = self._item.texts(inner), f",\n{inner}".join
        return (f"[\n{inner}{join(islice(items, self._length))}\n{indent}]" for _ in count())

    def write(self, write: Write, indent: str) -> None:
        inner, before = indent + _INDENT, "["
        batch = _LARGEST_PIECE // self._item.width
        items, join = self._item.texts(inner), f",\n{inner}".join
        for done in range(0, self._length, batch or 1):
            write(f"{before}\n{inner}")
            if batch:
                write(join(islice(items, min(batch, self._length - done))))
            else:
                self._item.write(write, inner)
            before = ","
        write(f"\n{indent}]")

    def write_flat(self, write: Write, path: str) -> None:
        for label in islice(self._labels or count(), self._length):
            self._item.write_flat(write, f"{path}[{label}]")


def repeated(item: Node, length: int, labels: Iterator[str] | None = None) -> Node:
    """A list of the item's next values. In a path, labels stand in place of their indices."""
    return _Repeated(item, length, labels) if length else constant("[]")


class Optional(Node):
    """An empty one keeps a value, which counts in a checksum. Only the flat form shows that."""

    def __init__(self, flags: Iterable[int], value: Node) -> None:
        self._flags, self._value = iter(flags), value
        self._whole = record({"has_value": Leaf(map(scalars.boolean, self._flags)), "value": value})
        self.lines, self.width = self._whole.lines, self._whole.width

    def texts(self, indent: str) -> Iterator[str]:
        pairs = zip(self._flags, self._value.texts(indent), strict=False)
        return (text if has_value else "null" for has_value, text in pairs)

    def write(self, write: Write, indent: str) -> None:
        if next(self._flags):
            self._value.write(write, indent)
        else:
            self._value.write(len, indent)
            write("null")

    def write_flat(self, write: Write, path: str) -> None:
        self._whole.write_flat(write, path)
