"""The calls of XNA and .NET that matter to a layout: reads, loads, paths and math types."""

from dataclasses import dataclass

from tree_sitter import Node

from gfgen.csharp.readers.storage import Storage, note_home
from gfgen.csharp.readers.values import (
    Asset,
    Constant,
    Datum,
    Form,
    Home,
    Instance,
    Load,
    Name,
    Read,
    Reflected,
    Unknown,
    Value,
    sources,
    type_of,
)
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.files import NOT_UTF8
from gfgen.csharp.source.types import Type
from gfgen.model.builtins import BUILTINS

MAX_UNROLLED = 256
COUNTS = (framework.INT32, "System.UInt32")
BYTE = Type("System.Byte")

_BARE = (
    "bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char decimal string vec2 vec3 vec4 quat mat4 color"
)
_BARE_READS = {f"Read{BUILTINS[e].dotnet_class}": Type(BUILTINS[e].dotnet) for e in _BARE.split()}
# A constructor of these takes the numbers in the order of a file.
_BUILT_IN_ORDER = ("vec2", "vec3", "vec4", "quat", "mat4", "color", "point", "rect", "timespan")


@dataclass(frozen=True)
class Argument:
    value: Value
    type: Type | None  # As the compiler sees it.
    node: Node
    name: str | None = None


def _as_name(value: Value) -> Name | None:
    if isinstance(value, Datum) and value.read.type.name == framework.STRING:
        return Name("", value.read)
    return value if isinstance(value, Name) else None


def join_text(values: list[Value], separator: str = "") -> Value:
    """`a + b`, or with a separator `Path.Combine(a, b)`."""
    *head, last = values
    texts = [e.value for e in head if isinstance(e, Constant) and isinstance(e.value, str)]
    if len(texts) == len(head):
        prefix = "".join(each + separator for each in texts if each)
        if name := _as_name(last):
            return Name(prefix + name.prefix, name.read)
        if isinstance(last, Constant) and isinstance(last.value, str):
            return Constant(prefix + last.value)
    return Unknown(None, sources(*values))


def _folder(prefix: str) -> str | None:
    *folders, rest = prefix.replace("\\", "/").split("/")
    is_plain = prefix.isprintable() and not {":", NOT_UTF8} & set(prefix) and ".." not in folders
    if rest or not is_plain or folders[:1] == [""]:
        return None
    return "/".join(each for each in folders if each not in ("", "."))


class Stream(Storage):
    def call_stream(
        self, name: str, given: Type | None, arguments: list[Argument], node: Node
    ) -> Value | None:
        """None if the ContentReader has no such method."""
        match name, [each.value for each in arguments]:
            case _, [] if name in _BARE_READS:
                return Datum(self.read("raw", _BARE_READS[name], node))
            case "ReadObject" | "ReadRawObject", _:
                return self._read_object(name == "ReadRawObject", given, arguments, node)
            case "ReadExternalReference", [] if given:
                return Datum(self.read("external", given, node))
            case "ReadBytes", [count]:
                return self._read_bytes(count, node)
            case "Read", [Instance() as buffer, Constant(0), count]:
                self.add_all(buffer, self._read_bytes(count, node))
                return Unknown()
            case "Read7BitEncodedInt" | "Read7BitEncodedInt64" | "ReadChars" | "PeekChar", _:
                raise self.unclear(node, f"no field reads as {name} does")
        return None

    def is_type_reader(self, held: Type | None) -> bool:
        lineage = self.program.lineage(held) if held else []
        return any(each.name in (framework.TYPE_READER, framework.TYPED_READER) for each in lineage)

    def _read_object(
        self, is_raw: bool, held: Type | None, arguments: list[Argument], node: Node
    ) -> Value:
        form: Form = "raw" if is_raw else "indexed"
        match arguments:
            case [Argument(Reflected("reader", target)), *arguments]:
                form, held = "raw" if is_raw else "slot", target
            case [first, *rest] if rest or self.is_type_reader(first.type):
                raise self.unclear(node, "it reads with a type reader that is chosen as it runs")
            case [Argument(Unknown() | Instance(), None)] if not (held and held.is_reference):
                raise self.unclear(node, "its argument may be an object or a type reader")
        held = held or (arguments[0].type if arguments else None)
        if not held:
            raise self.unclear(node, "the type that it reads is not written out")
        read = self.read(form, held, node)
        if arguments and isinstance(existing := arguments[0].value, Instance) and held.is_reference:
            read.into = existing
            if existing.home:
                self.add_all(existing, Datum(read))
            else:
                return existing
        return Datum(read)

    def check_count(self, count: Value, node: Node) -> Read:
        """The read that gave the count, if a list can stand for it and for what follows."""
        if not isinstance(count, Datum):
            raise self.unclear(node, "it reads a number of items that is computed as it runs")
        if count.read not in self.reads[-1:] or count.read.form != "raw":
            raise self.unclear(node, "the count of its items does not come just before them")
        if not self.is_last(count.read, *COUNTS):
            raise self.unclear(node, f"its count is a {count.read.type}, and a list's is an int")
        return count.read

    @staticmethod
    def enclose(read: Read, form: Form, inner: list[Read]) -> None:
        """Makes a count into its list, or a bool into its optional."""
        read.form, read.inner, read.homes, read.derived_homes = form, inner, [], []

    def _read_bytes(self, count: Value, node: Node) -> Value:
        self.check_certain(node)
        if isinstance(count, Constant) and isinstance(count.value, int):
            if count.value > MAX_UNROLLED:
                raise self.unclear(node, f"it reads more than {MAX_UNROLLED} bytes with no count")
            array = Instance(Type("[]", (BYTE,)), self.depth, is_new=True, length=count)
            for index in range(count.value):
                note_home(Datum(self.read("raw", BYTE, node)), Home(array, str(index)))
            return array
        self.check_count(count, node)
        self.reads.pop()
        return Datum(self.read("raw", Type("[]", (BYTE,)), node))

    def merge(self, held: Type, values: list[Value]) -> Datum | None:
        """Makes one read of `new Vector2(input.ReadSingle(), input.ReadSingle())`."""
        spelling = framework.VALUES.get(held.name, "")
        if spelling not in _BUILT_IN_ORDER or self.doubts or self.exits:
            return None
        numbers = [Type(number.dotnet) for _, number in BUILTINS[spelling].parts]
        last = self.reads[-len(numbers) :]
        is_bare = all(read.form == "raw" and not read.homes for read in last)
        if not is_bare or values != [*map(Datum, last)] or [*map(type_of, values)] != numbers:
            return None
        self.reads[-len(numbers) :] = [Read("raw", held, last[0].place)]
        return Datum(self.reads[-1])

    def load(self, held: Type, argument: Argument, node: Node) -> Value:
        name = _as_name(argument.value)
        written = " ".join(syntax.text(argument.node).split()).replace("( ", "(")
        written = written.replace("System.IO.Path.", "Path.")
        load = Load(held, _folder(name.prefix) if name else None, self.place(node), written)
        is_needed = not self.exits and not self.survives_loads
        if name and load.folder is not None and name.read in self.reads and is_needed:
            is_string = name.read.form in ("raw", "indexed", "slot")
            if is_string and all(doubt.about is name.read for doubt in self.doubts):
                name.read.loads.append(load)
                return Asset(name.read)
        self.loose_loads.append(load)
        return Unknown(held, sources(argument.value))
