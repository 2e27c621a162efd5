"""What generated readers do, step by step. templates/content/readers.c.j2 has the C for each.

A `place` is a C lvalue. A `field` is the C string that names it in messages, and a `descriptor` is
the address of a GfiType.
"""

from dataclasses import dataclass
from typing import Literal

from gfgen.model.wire import Form


@dataclass(frozen=True)
class Step:
    @property
    def kind(self) -> str:
        return type(self).__name__


Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Read(Step):
    place: str
    field: str


@dataclass(frozen=True)
class ReadBuiltin(Read):
    builtin: str


@dataclass(frozen=True)
class ReadOwnInteger(ReadBuiltin):
    """Into the game's own struct, where it may be a bit-field that the value does not fit."""

    c_type: str


@dataclass(frozen=True)
class Aside(Step):
    """Its steps read into `value`, which then goes to a place that may be packed."""

    place: str
    c_type: str
    steps: Steps


@dataclass(frozen=True)
class ReadChars(Read):
    capacity: int


@dataclass(frozen=True)
class ReadIndexedString(Read):
    pass


@dataclass(frozen=True)
class ReadAny(Read):
    form: Form


@dataclass(frozen=True)
class ReadPointer(Read):
    form: Form
    descriptor: str


@dataclass(frozen=True)
class ReadNamed(Read):
    """An asset's plain name under a folder. With no descriptor, it is an `asset<any>`."""

    is_indexed: bool
    folder: str
    descriptor: str | None


@dataclass(frozen=True)
class ReadCollection(Read):
    function: str


@dataclass(frozen=True)
class ReadRecord(Step):
    place: str
    function: str


@dataclass(frozen=True)
class ReadCustom(Step):
    address: str
    function: str


@dataclass(frozen=True)
class ReadStandIn(Step):
    """The game's own struct, which stands for a built-in type."""

    address: str
    field: str
    builtin: str
    c_type: str


@dataclass(frozen=True)
class UnlessNull(Step):
    """A reader index, and the value if it is not 0."""

    field: str
    descriptor: str
    steps: Steps


@dataclass(frozen=True)
class FillArray(Step):
    """`T[N]`. `index` and `count` name the loop's variables."""

    field: str
    capacity: int
    min_bytes: int
    index: str
    count: str
    steps: Steps


@dataclass(frozen=True)
class FillOptional(Step):
    steps: Steps


@dataclass(frozen=True)
class FillItems(Step):
    item_type: str
    min_bytes: int
    steps: Steps


@dataclass(frozen=True)
class CopyItems(Step):
    """Items that lie in a file as they do in memory. `word` is the size of their numbers."""

    item_type: str
    word: int


@dataclass(frozen=True)
class SetDefaults(Step):
    function: str


@dataclass(frozen=True)
class NoteHooks(Step):
    address: str
    hooks: str


@dataclass(frozen=True)
class BoxBuiltin(Step):
    builtin: str


@dataclass(frozen=True)
class BoxRecord(Step):
    function: str


@dataclass(frozen=True)
class BoxCollection(Step):
    function: str


@dataclass(frozen=True)
class Function:
    """It reads into `out`. A boxed one has the signature that a GfiType points to."""

    name: str
    kind: Literal["record", "collection", "boxed"]
    c_type: str
    steps: Steps
    is_public: bool = False


@dataclass(frozen=True)
class Box:
    """What a GfiType needs so that the runtime can read a value into memory of its own."""

    dotnet: str | None
    kind: str  # A GfAnyKind, without its prefix.
    storage: str  # A GfiStorage, without its prefix.
    c_type: str
    min_bytes: int | None
    links: tuple[tuple[str, str], ...]  # Its base, or its key and its item, as descriptors.
    read: str


@dataclass(frozen=True)
class Descriptor:
    """A GfiType."""

    name: str
    spelling: str
    readers: str | None
    box: Box | None
    read: Function | None  # Printed just before it, so that it needs no prototype.
