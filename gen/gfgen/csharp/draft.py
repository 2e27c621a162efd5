"""A schema whose entries have no final names yet."""

from dataclasses import dataclass, field

from gfgen.csharp.source.constants import Literal
from gfgen.csharp.source.syntax import Place

Keys = dict[str, Literal]


@dataclass(eq=False)
class Enumerator:
    name: str
    value: int
    doc: str = ""


@dataclass(eq=False)
class Field:
    name: str
    type: "Spelling"
    keys: Keys = field(default_factory=dict)
    default: Literal | Enumerator | None = None
    doc: str = ""
    comment: str = ""


@dataclass(eq=False)
class Entry:
    """An enum, a type, or a [content] table with `is`; and the tables that use it."""

    name: str
    qualifiers: list[str]  # Words to put before a name that is taken, nearest first.
    order: tuple[int, ...]
    place: Place | None = None
    doc: str = ""
    comments: list[str] = field(default_factory=list)
    keys: Keys = field(default_factory=dict)  # Of an enum.
    values: list[Enumerator] | None = None
    alias_of: "Spelling | None" = None
    base: "Entry | None" = None
    fields: list[Field] = field(default_factory=list)
    content: Keys | None = None
    use: str | None = None  # "pool" or "task".
    is_spread: bool = False  # An enum with each value on a line.
    tries: int = 0  # How often the generator has refused it.

    @property
    def is_custom(self) -> bool:
        return bool(self.content and self.content.get("custom"))


# A field's type, as pieces of text and the entries that it names.
Spelling = tuple[str | Entry, ...]

ANY: Spelling = ("any",)


def generic(form: str, *arguments: Spelling) -> Spelling:
    pieces = [piece for each in arguments for piece in (", ", *each)]
    return f"{form}<", *pieces[1:], ">"


def spell(spelling: Spelling) -> str:
    return "".join(each if isinstance(each, str) else each.name for each in spelling)


@dataclass
class Draft:
    entries: list[Entry] = field(default_factory=list)
    stock: set[str] = field(default_factory=set)
    project: str | None = None
    warnings: list[tuple[Place | None, str]] = field(default_factory=list)

    def warn(self, place: Place | None, message: str) -> None:
        self.warnings.append((place, message))

    def make_custom(self, entry: Entry, place: Place, reason: str) -> None:
        if entry.content is not None and not entry.is_custom:
            entry.content["custom"] = True
            entry.comments.insert(0, f"Custom, because of {place.short}: {reason}.")
            self.warn(place, f"{entry.name} needs a custom reader: {reason}")
