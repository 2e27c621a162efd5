"""The .NET names of types and readers, as content files list them."""

import re
from dataclasses import dataclass
from itertools import product
from math import prod

from gfgen.model.builtins import BUILTINS, XNA

XNA_READER = XNA + "Content."
MAX_NAME_BYTES = 512
MAX_NAMES = 4

_MAX_COMBINATIONS = 16
_MAX_PATTERN_BYTES = 3000
_ASSEMBLY = re.compile(r",(?![\[\],])[^\]]*")
_PADDED = re.compile(r" ?([\[\],]) ?")


@dataclass(frozen=True)
class DotNetName:
    """`str()` gives the form that a loader compares: no assemblies, at any level."""

    name: str  # With the arity, such as "System.Nullable`1". "[]" is an array of its argument.
    arguments: tuple["DotNetName", ...] = ()
    given: str | None = None  # For a name from the schema: as typed, with any assemblies.

    def __str__(self) -> str:
        if self.name == "[]":
            return f"{self.arguments[0]}[]"
        arguments = ",".join(f"[{argument}]" for argument in self.arguments)
        return f"{self.name}[{arguments}]" if arguments else self.name

    @property
    def is_known(self) -> bool:
        return self.name != "*" and all(argument.is_known for argument in self.arguments)


# Every spelling that loads. A writer uses the first.
Names = tuple[DotNetName, ...]

# Of a type that the schema gives no .NET name. A loader takes any name in its place.
UNKNOWN: Names = (DotNetName("*"),)

_STOCK_SPACES = {"SoundEffect": "Audio", "Song": "Media", "Video": "Media"}


def generic(name: str, *arguments: Names) -> Names:
    """Every combination of the arguments' names, or a wildcard if that would be too many."""
    if prod(map(len, arguments)) <= _MAX_COMBINATIONS:
        names = tuple(DotNetName(name, chosen) for chosen in product(*arguments))
        if sum(len(str(each).encode()) for each in names) <= _MAX_PATTERN_BYTES:
            return names
    return (DotNetName(name, UNKNOWN * len(arguments)),)


def array_of(element: Names) -> Names:
    # A wildcard stands for a whole argument, so it cannot have a suffix.
    return UNKNOWN if element == UNKNOWN else generic("[]", element)


def builtin_names(spelling: str) -> tuple[Names, Names]:
    """The type's names, and its readers'."""
    if spelling == "bytes":
        byte, _ = builtin_names("u8")
        return array_of(byte), generic(XNA_READER + "ArrayReader`1", byte)
    builtin = BUILTINS[spelling]
    names: Names = (DotNetName(builtin.dotnet),)
    if spelling == "color":
        names += (DotNetName(XNA + "Graphics.Color"),)  # XNA 3.1
    if spelling == "any":
        return names, generic(XNA_READER + "ReflectiveReader`1", names)
    return names, (DotNetName(f"{XNA_READER}{builtin.dotnet_class}Reader"),)


def stock_names(name: str) -> tuple[Names, Names]:
    space = _STOCK_SPACES.get(name, "Graphics")
    return (DotNetName(f"{XNA}{space}.{name}"),), (DotNetName(f"{XNA_READER}{name}Reader"),)


def from_schema(text: str) -> DotNetName:
    return DotNetName(_ASSEMBLY.sub("", _PADDED.sub(r"\1", text)).strip(), given=text.strip())


def why_not_a_name(text: str) -> str | None:
    name = from_schema(text).name
    if len(name.encode()) > MAX_NAME_BYTES:
        return f"is longer than {MAX_NAME_BYTES} bytes"
    if "<" in name:
        return "is written as in C#; a file spells generics like Game.Box`1[[System.Int32]]"
    if not name or not name.isprintable() or re.search(r"[|* ]", name):
        return "is not a .NET type name, such as Game.Items.Weapon"
    if name.count("[") != name.count("]"):
        return "has unbalanced brackets"
    return None
