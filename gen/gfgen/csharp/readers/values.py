"""What a reader reads, and the symbols that stand for its values."""

from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from gfgen.csharp.source import constants
from gfgen.csharp.source.declarations import Member
from gfgen.csharp.source.files import File
from gfgen.csharp.source.syntax import Place
from gfgen.csharp.source.types import Context, Type

# raw: the bare value. indexed: a reader index comes first. slot: indexed if it is a class.
# list: a count, and then the inner reads that often. optional: a bool, and then they, if it is set.
Form = Literal["raw", "indexed", "slot", "shared", "external", "list", "optional"]


@dataclass(frozen=True)
class Home:
    """Where a value was put: in a member of an object, or else in an element of a collection."""

    holder: "Instance | None"
    name: str | None = None
    member: Member | None = None


@dataclass(frozen=True)
class Load:
    """A call of ContentManager.Load."""

    type: Type
    folder: str | None  # None if the name is not a folder followed by a string of the file.
    place: Place
    name: str  # The argument, as it is written.


@dataclass(eq=False)
class Read:
    """One step through the file."""

    form: Form
    type: Type
    place: Place
    inner: list["Read"] = field(default_factory=list)
    into: "Instance | None" = None  # The existing object that it fills.
    cast: Type | None = None  # The enum that it is cast to.
    loads: list[Load] = field(default_factory=list)  # Those that certainly take it as a name.
    is_key: bool = False
    homes: list[Home] = field(default_factory=list)
    asset_homes: list[Home] = field(default_factory=list)  # Of the asset that it names.
    derived_homes: list[Home] = field(default_factory=list)  # Of what is computed from it.
    variables: list[str] = field(default_factory=list)

    def with_inner(self) -> list["Read"]:
        return [self, *(read for each in self.inner for read in each.with_inner())]


@dataclass(frozen=True)
class Unknown:
    type: Type | None = None
    sources: tuple[Read, ...] = ()  # What it was computed from.


@dataclass(frozen=True)
class Constant:
    value: constants.Literal | None  # None is null.


@dataclass(frozen=True)
class Datum:
    """A value just as it was read."""

    read: Read


@dataclass(frozen=True)
class Name:
    """A string of the file, or each of a list of them, after a constant text."""

    prefix: str
    read: Read


@dataclass(frozen=True)
class Asset:
    """What ContentManager.Load gave for a string of the file."""

    read: Read


@dataclass(frozen=True)
class IsFilled:
    """Whether a string is not empty, or a count is not zero. `expected` false negates it."""

    read: Read
    expected: bool = True


@dataclass(frozen=True)
class Service:
    """The ContentReader, its ContentManager, or the manager of type readers."""

    kind: Literal["stream", "content", "readers"]


@dataclass(frozen=True)
class Reflected:
    """`typeof(T)`, or the type reader for T."""

    kind: Literal["type", "reader"]
    type: Type


@dataclass(frozen=True)
class Static:
    """A type or a namespace, to the left of a dot."""

    holder: Type | str


@dataclass(eq=False)
class Variable:
    type: Type | None
    value: "Value"
    depth: int  # How many loops and doubts were open when it was made.


@dataclass(eq=False)
class Instance:
    type: Type | None
    depth: int
    is_new: bool = False  # Made here, so its type is exact.
    may_be_null: bool = False
    home: Home | None = None
    variable: str | None = None
    length: "Value | None" = None
    members: dict[str, "Value"] = field(default_factory=dict)


@dataclass(eq=False)
class Frame:
    """A call that is running."""

    context: Context
    file: File
    this: "Value | None"
    assigned: frozenset[str]  # The names that its code assigns to, anywhere.
    variables: dict[str, Variable] = field(default_factory=dict)
    depth: int = 0


@dataclass(frozen=True)
class Function:
    """A lambda, a local function or a method, with what it captures."""

    node: Node
    frame: Frame


Value = (
    Unknown
    | Constant
    | Datum
    | Name
    | Asset
    | IsFilled
    | Service
    | Reflected
    | Static
    | Instance
    | Function
)

NULL = Constant(None)
STREAM = Service("stream")


def sources(*values: Value) -> tuple[Read, ...]:
    found: dict[Read, None] = {}
    for value in values:
        if isinstance(value, Unknown):
            found.update(dict.fromkeys(value.sources))
        elif isinstance(value, Datum | Name | IsFilled):
            found[value.read] = None
    return tuple(found)


def type_of(value: Value) -> Type | None:
    if isinstance(value, Datum):
        return value.read.cast or value.read.type
    return value.type if isinstance(value, Unknown | Instance) else None


def blurred(value: Value) -> Unknown:
    return Unknown(type_of(value), sources(value))
