"""How a schema's types lie in a content file. Generated readers and `gfgen pack` both follow it."""

from dataclasses import dataclass
from typing import Literal

from gfgen.model.builtins import STRING
from gfgen.model.field_types import Builtin, FieldType
from gfgen.model.structs import Field, Struct
from gfgen.model.wire_names import Names, builtin_names

Form = Literal["raw", "indexed", "shared", "external", "indexed_external", "named", "indexed_named"]
ShapeKey = tuple[FieldType, str | None]


@dataclass(frozen=True)
class Shape:
    """A bare value: what follows a reader index, if there is one."""

    type: FieldType  # Without object<>, raw<>, shared<> or asset<> around it.
    names: Names  # Of the .NET type.
    readers: Names  # Empty for a [type] with no [content] entry.
    is_reference: bool  # As .NET has it: it can be null, and has an index unless it is raw<>.

    @property
    def parts(self) -> dict[str, "Slot"]:
        """What a collection holds, by GfiType's names, in the order of its .NET arguments."""
        match self:
            case Items():
                return {"item": self.item}
            case Pairs():
                return {"key": self.key, "item": self.value}
            case Maybe():
                return {"item": self.value}
        return {}

    @property
    def folder(self) -> str | None:
        """For a collection of plain asset names, at any depth: the folder that they start from."""
        return next((f for slot in self.parts.values() if (f := slot.any_folder) is not None), None)

    @property
    def identity(self) -> ShapeKey:
        """Equal for shapes that are read alike. A type alone is not, as it has no folder."""
        return self.type, self.folder


@dataclass(frozen=True)
class Slot:
    """A member, an item or a key.

    raw: the bare value. indexed: a reader index, 0 for null, and the bare value. shared: the number
    of a shared resource. external: an asset's name, as a bare string. indexed_external: the index
    of ExternalReferenceReader, 0 for null, and that string. named: an asset's name under `folder`,
    as a bare string. indexed_named: the index of StringReader, 0 for null, and that string.
    """

    form: Form
    shape: Shape
    folder: str | None = None  # With forward slashes, and none at either end. "" is the root.

    @property
    def any_folder(self) -> str | None:
        return self.shape.folder if self.folder is None else self.folder

    @property
    def stored_shape(self) -> Shape:
        """What .NET takes it for, which for a plain name is a string."""
        return self.shape if self.folder is None else primitive(STRING)


@dataclass(frozen=True)
class Primitive(Shape):
    """Any built-in but `any`. For `string<N>`, it is `string` with a capacity."""

    builtin: Builtin
    capacity: int | None = None  # In bytes, with the NUL.


def primitive(builtin: Builtin) -> Primitive:
    names, readers = builtin_names(builtin.spelling)
    return Primitive(builtin, names, readers, builtin.kind in ("class", "view"), builtin)


@dataclass(frozen=True)
class Anything(Shape):
    """`any`. It is never raw."""


@dataclass(frozen=True)
class Enumeration(Shape):
    integer: Builtin


@dataclass(frozen=True)
class Stock(Shape):
    """A stock asset."""


@dataclass(frozen=True)
class Record(Shape):
    """A [type]. Types can refer to themselves, so its members are in `WireModel.layouts`."""


@dataclass(frozen=True)
class Items(Shape):
    """`list<T>`, `array<T>` or `T[N]`: a 32-bit count, and the items."""

    item: Slot
    capacity: int | None = None  # N. A file may hold fewer.


@dataclass(frozen=True)
class Pairs(Shape):
    """`map<K, V>`: a 32-bit count, and each key with its value."""

    key: Slot
    value: Slot


@dataclass(frozen=True)
class Maybe(Shape):
    """`optional<T>`: a bool, and the value if it is true."""

    value: Slot


@dataclass(frozen=True)
class Member:
    field: Field
    slot: Slot


@dataclass(frozen=True)
class Layout:
    """A [type] in a file: the base's layout, with no index, and then the members."""

    shape: Record
    struct: Struct
    base: str | None  # A key of `WireModel.layouts`.
    members: tuple[Member, ...]  # Only those that are stored.
    stands_for: Primitive | None  # Then that is all there is.
    hand_written: bool  # It has `reader`, so it is not ReflectiveReader's.
    custom: bool  # The game reads it, so it has no base or members here.


@dataclass(frozen=True)
class Entry:
    """A [content] table."""

    name: str  # Its key.
    shape: Shape
    hooks: tuple[str, ...]


@dataclass(frozen=True)
class WireModel:
    entries: dict[str, Entry]
    layouts: dict[str, Layout]  # Of each type that a file can hold, after those held by value.
    enums: dict[str, Enumeration]  # Those that have a .NET name.
    stock: dict[str, Stock]  # By C name: those switched on or stored, and those that they need.

    def ancestors(self, name: str) -> list[str]:
        """The classes that an object of this class also is, nearest first."""
        found, struct = [], self.layouts[name].struct
        while struct.base and struct.base.spelling in self.layouts:
            struct = self.layouts[struct.base.spelling].struct
            if struct.type.is_class:
                found.append(struct.type.spelling)
        return found if self.layouts[name].shape.is_reference else []
